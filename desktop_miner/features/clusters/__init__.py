"""Grouping documents that have no classes."""
