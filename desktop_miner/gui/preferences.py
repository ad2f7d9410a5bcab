"""What only the window remembers, in an ini file in the library's home."""

from collections.abc import Collection
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QByteArray, QSettings

T = TypeVar("T", bound=str)


class Preferences:
    def __init__(self, home: Path) -> None:
        self._settings = QSettings(str(home / "window.ini"), QSettings.Format.IniFormat)

    def choice(self, key: str, allowed: Collection[T]) -> T:
        """The stored value if it is allowed, else the first that is."""
        stored = self._settings.value(key)
        return next((value for value in allowed if value == stored), next(iter(allowed)))

    def layout(self, key: str) -> QByteArray:
        """A widget's saved state; empty if there is none."""
        stored = self._settings.value(key)
        return stored if isinstance(stored, QByteArray) else QByteArray()

    def set(self, key: str, value: str | QByteArray) -> None:
        self._settings.setValue(key, value)

    def save(self) -> None:
        self._settings.sync()
