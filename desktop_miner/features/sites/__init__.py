"""Saving a web site into a folder: the one use of the network, beside the model download."""
