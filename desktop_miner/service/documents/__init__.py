"""Mining one document."""
