"""The passwords for locked files. The keyring holds each under a random id; the home holds only ids and names."""

import os

from desktop_miner.engine.home import Home
from desktop_miner.system import keychain
from desktop_miner.system.files import write_atomically


class SavedPasswords:
    def __init__(self, home: Home) -> None:
        self._home = home

    def names(self) -> dict[str, str]:
        """By id. This does not touch the keyring."""
        names = {}
        for path in self._home.passwords.glob("*.name"):
            try:
                names[path.stem] = path.read_text("utf-8", "replace")
            except FileNotFoundError:
                continue  # Another process has just removed it.
        return names

    def fetch(self) -> dict[str, str]:
        """The passwords by id, without any that the user has deleted from the keyring."""
        return {key: password for key in sorted(self.names()) if (password := keychain.read(key))}

    def add(self, name: str, password: str) -> str:
        """Returns its id."""
        key = os.urandom(8).hex()
        self._home.create()
        keychain.write(key, password)
        try:
            self._home.passwords.mkdir(exist_ok=True)
            write_atomically(self._home.passwords / f"{key}.name", name.encode(errors="replace"))
        except OSError as error:
            keychain.delete(key)
            raise self._home.cannot_write(error) from error
        return key

    def unlist(self, key: str) -> None:
        """From here on, the password is not tried. The keyring still has it."""
        try:
            (self._home.passwords / f"{key}.name").unlink(missing_ok=True)
        except OSError as error:
            raise self._home.cannot_write(error) from error
