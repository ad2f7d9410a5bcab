"""Bringing the index up to date, and telling what is in it."""
