"""Putting documents into known classes."""
