"""Filing, joined to the index and the settings."""
