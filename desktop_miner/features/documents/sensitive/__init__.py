"""Sensitive files: found by a chore, or marked by the user."""
