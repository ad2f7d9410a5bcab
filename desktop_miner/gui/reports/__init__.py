"""The Reports page, and its exports."""
