"""What the window and the terminal need to know of the platform."""

import io
import os
import re
import sys
from typing import Any, TextIO

PATHS_ARE_BYTES = SOCKETS_ARE_FILES = os.name == "posix"


# A terminal obeys control characters, and the marks that set the direction of text can disguise a name's ending.
_UNSAFE = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"


def without_controls(text: str) -> str:
    """Safe for a terminal, and of the same length. Tabs and line feeds stay."""
    return re.sub(_UNSAFE, "\ufffd", text)


class _FilteredStream:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        return self._stream.write(without_controls(text))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


def filter_error_output() -> None:
    """Usage errors, tracebacks and the warnings of libraries may quote a file's name or text."""
    if sys.stderr:
        sys.stderr = _FilteredStream(sys.stderr)


def prepare_output() -> None:
    """Make any character printable without an error. In a pipe, Windows would use a code page that lacks most."""
    for stream, errors in ((sys.stdout, "replace"), (sys.stderr, "backslashreplace")):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8" if sys.platform == "win32" else None, errors=errors)


def qt_without_display() -> list[str]:
    """Qt's arguments to draw without a display. On Windows and macOS the native plugin can, and only it has fonts."""
    return [] if sys.platform in ("win32", "darwin") else ["-platform", "offscreen"]
