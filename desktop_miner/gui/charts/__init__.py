"""Charts on QPainter. A `Figure` draws on a `Canvas`; a `Chart` shows it in the window, and an export in a file."""
