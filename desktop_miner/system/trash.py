"""Deleting means the trash."""

import os

from desktop_miner.errors import MinerError


def send_to_trash(path: str) -> None:
    """Put a file or folder in the system's trash. Where there is no trash, it stays and this raises."""
    from send2trash import send2trash  # type: ignore[import-untyped, unused-ignore]

    if not os.path.lexists(path):
        raise MinerError(f"There is no file {path}.")
    try:
        # As bytes, a name that is not UTF-8 survives.
        send2trash(os.fsencode(path) if os.name == "posix" else path)
    except OSError as error:
        raise MinerError(f"{path} cannot be moved to the trash: {error.strerror or error}.") from error
