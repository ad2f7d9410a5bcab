"""The window. It shows what the library returns and holds no logic of its own."""
