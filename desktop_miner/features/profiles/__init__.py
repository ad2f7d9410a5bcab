"""Interest profiles: their examples, scores and alerts."""
