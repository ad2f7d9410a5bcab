"""Tags and notes: their editor, their section of the preview, and the actions on them."""
