"""What the window and the terminal need to know of the platform."""

import io
import os
import sys

PATHS_ARE_BYTES = SOCKETS_ARE_FILES = os.name == "posix"


def prepare_output() -> None:
    """Make any character printable without an error. In a pipe, Windows would use a code page that lacks most."""
    for stream, errors in ((sys.stdout, "replace"), (sys.stderr, "backslashreplace")):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8" if sys.platform == "win32" else None, errors=errors)


def qt_without_display() -> list[str]:
    """Qt's arguments to draw without a display. On Windows and macOS the native plugin can, and only it has fonts."""
    return [] if sys.platform in ("win32", "darwin") else ["-platform", "offscreen"]
