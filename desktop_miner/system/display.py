"""What the window needs to know of the platform."""

import os
import sys

PATHS_ARE_BYTES = SOCKETS_ARE_FILES = os.name == "posix"


def qt_without_display() -> list[str]:
    """Qt's arguments for that. On Windows and macOS its own platform needs no display, and only that has the fonts."""
    return [] if sys.platform in ("win32", "darwin") else ["-platform", "offscreen"]
