LINE_HYPHEN = "\ufffe"
"""Stands for a hyphen and the line break after it: `insur-ance` or `part-time`, nobody can tell which."""
