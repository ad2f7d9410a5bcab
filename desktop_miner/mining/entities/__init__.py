"""Who, where, when and how much: what a text names."""
