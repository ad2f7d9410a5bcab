"""One package for each feature. A feature uses another only through its `api` module."""
