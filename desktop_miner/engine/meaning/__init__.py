"""Sentence embeddings: the model, and the vectors of the library's texts."""
