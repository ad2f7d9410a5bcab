"""Changing the user's files, through a journal that allows undo."""
