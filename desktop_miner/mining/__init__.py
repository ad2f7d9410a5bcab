"""Algorithms on matrices and token lists: no files, no SQL, no Qt."""
