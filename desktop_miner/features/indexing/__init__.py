"""Indexing runs, the state of each file, and checking the index."""
