"""Summaries, key phrases and entities of documents, and sensitive files."""
