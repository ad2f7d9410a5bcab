"""Suggest, plan, move through a journal, undo."""
