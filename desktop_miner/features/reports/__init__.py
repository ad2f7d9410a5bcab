"""What the files are, where the space went, and which of them are there twice."""
