"""`library.passwords`"""

from collections.abc import Iterable
from itertools import count
from pathlib import Path

from desktop_miner.engine.indexing.recorder import Recorder
from desktop_miner.engine.passwords import SavedPasswords
from desktop_miner.engine.store.catalog import FileRecord
from desktop_miner.engine.workspace import Workspace
from desktop_miner.errors import MinerError
from desktop_miner.features.indexing.api import purge_now, update
from desktop_miner.model import Report
from desktop_miner.system import keychain
from desktop_miner.system.files import absolute
from desktop_miner.values.passwords import SavedPassword

_LONGEST = 255


class Passwords:
    """Passwords that are tried on locked PDFs, Office files and archives. They are kept in the system's keyring."""

    def __init__(self, space: Workspace) -> None:
        self._space = space
        self._saved = SavedPasswords(space.home)

    def all(self) -> list[SavedPassword]:
        return sorted(
            (self._described(key, name) for key, name in self._saved.names().items()), key=lambda one: one.name
        )

    def require_keyring(self) -> None:
        """Raises where there is none, so that a caller need not ask for a password in vain."""
        keychain.require()

    def add(
        self, password: str, name: str = "", *, file: str | Path | None = None, progress: Report | None = None
    ) -> SavedPassword:
        """Save a password, and read the locked files again. The text of those that it opens enters the index.

        With `file`, it is saved only if it opens that file. `name` is for the list, and is not secret.
        """
        name = " ".join(name.split())
        if not 0 < len(password) <= _LONGEST or not password.replace("\xa0", " ").isprintable():
            raise MinerError(f"A password is one line of 1 to {_LONGEST} characters.")
        if name == password.strip() != "":
            raise MinerError("The name is shown and stored in the open, so it must not be the password.")
        with self._space.reading() as index:
            locked = {found.path: found for found in index.catalog.locked_files()}
        if file and absolute(file) not in locked:
            raise MinerError(f"{file} is not a locked file in the index.")
        names = self._saved.names()
        key = next((key for key, known in self._saved.fetch().items() if known == password), None)
        if is_new := key is None:
            if name in names.values():
                raise MinerError(f"There is a password named '{name}' already. Choose another name, or remove it.")
            name = name or next(free for number in count(1) if (free := f"Password {number}") not in names.values())
        key = key or self._saved.add(name, password)
        if file:
            try:
                self._read_again([wanted := locked.pop(absolute(file))], progress)
                if wanted.path not in {found.path for found in self._opened_by(key)}:
                    raise MinerError(f"That password does not open {Path(file).name}.")
            except BaseException:
                # Also when the user cancels, since the password is untried then.
                if is_new:
                    self._remove(key, None)
                raise
        self._read_again(locked.values(), progress)
        return self._described(key, names.get(key, name))

    def remove(self, name: str, *, progress: Report | None = None) -> int:
        """Delete a password, and the text of the files that it opened, also offline ones. Returns their number."""
        for key, known in self._saved.names().items():
            if known == name:
                return self._remove(key, progress)
        raise MinerError(f"There is no password named '{name}'.")

    def _remove(self, key: str, progress: Report | None) -> int:
        # The text goes first, since it must go even if the keyring does not answer.
        opened = self._opened_by(key)
        self._saved.unlist(key)
        with self._space.apart() as space:
            if Recorder(space.index, space.settings).lock_again() or opened:
                space.home.remove_member_copies()
                purge_now(space, cache_too=True)
        try:
            keychain.delete(key)
        except MinerError as error:
            raise MinerError(
                f"The text is out of the index, but the keyring could not be opened. Delete its entry {key} there."
            ) from error
        # For what needs no password, such as the rest of a mailbox, and what another password opens.
        self._read_again(opened, progress)
        return len(opened)

    def _opened_by(self, key: str) -> list[FileRecord]:
        with self._space.reading() as index:
            return index.catalog.files_opened_by(key)

    def _described(self, key: str, name: str) -> SavedPassword:
        return SavedPassword(name, len(self._opened_by(key)))

    def _read_again(self, files: Iterable[FileRecord], progress: Report | None) -> None:
        if paths := [file.path for file in files]:
            with self._space.apart() as space:
                with space.index.writing() as writer:
                    writer.retry(file.id for file in space.index.catalog.files(paths) if file)
                update(space, progress or (lambda _: None), paths=paths)
