"""What the window and the terminal need to know of the platform."""

import io
import os
import sys

PATHS_ARE_BYTES = SOCKETS_ARE_FILES = os.name == "posix"


def prepare_output() -> None:
    """No character may end a command. In a pipe, Windows would write a code page that lacks most of them."""
    for stream, errors in ((sys.stdout, "replace"), (sys.stderr, "backslashreplace")):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8" if sys.platform == "win32" else None, errors=errors)


def qt_without_display() -> list[str]:
    """Qt's arguments for that. On Windows and macOS its own platform needs no display, and only that has the fonts."""
    return [] if sys.platform in ("win32", "darwin") else ["-platform", "offscreen"]
