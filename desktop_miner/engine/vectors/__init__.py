"""Algorithms on documents as term vectors: weighting, LSI and k-means."""
