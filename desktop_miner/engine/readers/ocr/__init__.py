"""Text recognition (OCR). Readers use `recogniser`, which chooses an engine and keeps its results."""
