"""Stands in for the system's keyring, in child processes too, so that tests never touch the user's own."""

import os
from pathlib import Path

from keyring.backend import KeyringBackend
from keyring.errors import KeyringLocked


class FileKeyring(KeyringBackend):
    priority = 1

    def _path(self, username):
        folder = Path(os.environ["TEST_KEYRING"])
        if (folder / "locked").exists():
            raise KeyringLocked
        return folder / username

    def get_password(self, service, username):
        path = self._path(username)
        return path.read_text("utf-8") if path.exists() else None

    def set_password(self, service, username, password):
        self._path(username).write_text(password, "utf-8")

    def delete_password(self, service, username):
        self._path(username).unlink()
