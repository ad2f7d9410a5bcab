"""Widgets that every page can use."""
