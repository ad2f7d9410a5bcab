"""Time series, for trends."""
