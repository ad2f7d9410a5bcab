"""Topics over time, and the words that come before trends in a time series."""
