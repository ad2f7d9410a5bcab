"""The system's store for secrets: Secret Service or KWallet, Windows' Credential Manager, or the macOS Keychain."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from desktop_miner.errors import MinerError

if TYPE_CHECKING:
    from keyring.backend import KeyringBackend

_SERVICE = "Desktop Miner"
_MISSING = "There is no keyring to keep passwords in, and Desktop Miner stores them nowhere else."
_HOW = " Install GNOME Keyring, KWallet or KeePassXC, and use Desktop Miner from your desktop session."


def read(key: str) -> str | None:
    with _keyring() as keyring:
        return keyring.get_password(_SERVICE, key)


def write(key: str, secret: str) -> None:
    with _keyring() as keyring:
        keyring.set_password(_SERVICE, key, secret)


def delete(key: str) -> None:
    with _keyring() as keyring:
        if keyring.get_password(_SERVICE, key) is not None:
            keyring.delete_password(_SERVICE, key)


def require() -> None:
    """Raises where there is no keyring."""
    with _keyring():
        pass


@contextmanager
def _keyring() -> Iterator["KeyringBackend"]:
    from keyring import core

    try:
        # The backends that are not recommended keep secrets in plain files, or drop them.
        core.init_backend(core.recommended)
        if not core.recommended(keyring := core.get_keyring()):
            raise MinerError(_MISSING + _HOW * (sys.platform == "linux"))
        yield keyring
    except MinerError:
        raise
    except Exception as error:  # Each backend has its own errors. Their text is left out, as it might quote a secret.
        raise MinerError(
            f"The system's keyring is locked or does not answer ({type(error).__name__}). Unlock it, and try again."
        ) from None
