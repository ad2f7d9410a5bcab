"""Drawing where there is no screen."""

import sys


def qt_without_display() -> list[str]:
    """Qt's arguments for that. On Windows and macOS its own platform needs no display, and only that has the fonts."""
    return [] if sys.platform in ("win32", "darwin") else ["-platform", "offscreen"]
