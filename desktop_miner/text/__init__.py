"""The one analyser, for documents and queries alike."""
