"""Whole jobs: an indexing run, the watcher, and the upkeep between them."""
