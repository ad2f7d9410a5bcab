"""Clustering documents into labelled groups."""
