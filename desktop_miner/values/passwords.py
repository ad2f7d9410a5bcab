"""Passwords for locked files."""

from dataclasses import dataclass

TEXT_ENTERS_INDEX = (
    "The password is kept in this computer's keyring and tried on every locked file. The text of the files that it "
    "opens enters the index, which is not encrypted."
)


@dataclass(frozen=True)
class SavedPassword:
    """The password itself is never given out."""

    name: str
    files: int
    """How many indexed files it opens, whole or in part."""
