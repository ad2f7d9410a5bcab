"""Clusters of the library: gathered, named, matched and turned into folders."""
