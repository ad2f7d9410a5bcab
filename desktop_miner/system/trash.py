"""The system's trash: putting a file there, and finding it again."""

import os
import re
import sys
from collections import defaultdict
from contextlib import suppress
from functools import cache
from pathlib import Path
from urllib.parse import unquote_to_bytes

from desktop_miner.errors import MinerError

_RECORD = ".trashinfo"


def send_to_trash(path: str) -> str | None:
    """Put a file or folder in the trash. Where there is no trash, it stays and this raises.

    Returns its path in the trash, or None on Linux, where `Contents` finds it.
    """
    if not os.path.lexists(path):
        raise MinerError(f"There is no file {path}.")
    try:
        if sys.platform in ("win32", "darwin"):
            return _send_with_qt(path)
        from send2trash import send2trash  # type: ignore[import-untyped, unused-ignore]

        # As bytes, a name that is not UTF-8 survives. Qt cannot take such a name.
        send2trash(os.fsencode(path))
        return None
    except OSError as error:
        raise MinerError(f"{path} cannot be moved to the trash: {error.strerror or error}.") from error


def _send_with_qt(path: str) -> str | None:
    """Qt stops when Windows is about to delete instead of recycle; send2trash lets it delete."""
    from PySide6.QtCore import QFile

    file = QFile(path)
    if not file.moveToTrash():
        raise OSError("its drive has no trash, the trash has no room for it, or it is in use")
    return os.path.normpath(file.fileName()) if file.fileName() else None


def drop_record(trashed: str) -> None:
    """Remove the trash's record of a file that has been taken out of it."""
    file = Path(trashed)
    with suppress(OSError):
        if file.parent.name == "files":
            (file.parent.parent / "info" / (file.name + _RECORD)).unlink()
        elif file.name.startswith("$R") and file.parent.parent.name.casefold() == "$recycle.bin":
            file.with_name("$I" + file.name[2:]).unlink()


class Contents:
    """What lies in the freedesktop.org trash folders of Linux. Each folder is read once."""

    def __init__(self) -> None:
        self._records = cache(_read_records)

    def find(self, path: str) -> list[str]:
        """The trashed files that came from `path`."""
        if sys.platform == "win32":
            return []
        data, user = os.path.expanduser(os.environ.get("XDG_DATA_HOME", "~/.local/share")), os.getuid()
        trashes = [(data, "Trash")]
        trashes += [(str(top), name) for top in Path(path).parents for name in (f".Trash/{user}", f".Trash-{user}")]
        return [found for top, name in trashes for found in self._records(top, name).get(path, ())]


def _read_records(top: str, name: str) -> dict[str, list[str]]:
    """By original path, the files in one trash folder. A relative original path starts at `top`."""
    trash, found = Path(top, name), defaultdict(list)
    with suppress(OSError):
        for record in (trash / "info").iterdir():
            with suppress(OSError):
                if line := re.search(rb"^Path=(.+)$", record.read_bytes(), re.MULTILINE):
                    original = os.path.join(os.path.realpath(top), os.fsdecode(unquote_to_bytes(line[1])))
                    found[original].append(str(trash / "files" / record.name.removesuffix(_RECORD)))
    return found
