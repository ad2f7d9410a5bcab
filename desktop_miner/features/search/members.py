"""Attachments and archive entries as files that another program can open."""

import os
from pathlib import Path

from desktop_miner.engine.home import MEMBER_COPY, Home
from desktop_miner.engine.passwords import SavedPasswords
from desktop_miner.errors import MinerError
from desktop_miner.model import Place
from desktop_miner.system.files import remove_tree


class MemberCopies:
    """Private, read-only copies that last until `close`."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._folder: Path | None = None

    def file_for(self, place: Place) -> Path:
        from desktop_miner.engine import readers

        try:
            os.stat(place.path)
            if place.member is None:
                return Path(place.path)
            with open(place.path, "rb") as stream:
                options = readers.Options(passwords=SavedPasswords(self._home).fetch)
                name, content = readers.extract(stream, os.path.basename(place.path), place.member, options)
        except OSError as error:
            raise MinerError(
                f"Cannot open {place.path}: {error.strerror}. It may have moved, or be offline."
            ) from error
        import tempfile

        try:
            self._folder = self._folder or self._home.scratch_folder()
            copy = Path(tempfile.mkdtemp(prefix=MEMBER_COPY, dir=self._folder), name)
            copy.write_bytes(content)
            copy.chmod(0o400)
        except OSError as error:
            raise self._home.cannot_write(error) from error
        return copy

    def close(self) -> None:
        if self._folder:
            remove_tree(self._folder)
            self._folder = None
