"""One name, several spellings: composed or decomposed accents, and on some drives upper or lower case."""

import os
import unicodedata


def composed(text: str) -> str:
    """With each accented letter as one character, as keyboards type it. macOS stores a letter and an accent."""
    return unicodedata.normalize("NFC", text)


def folded(text: str) -> str:
    """The same for every spelling of a name."""
    return composed(text.lower())


class Speller:
    """Finds how the disk spells a path. It keeps what it has seen, so use one for one job."""

    def __init__(self) -> None:
        self._names: dict[tuple[str, str], str] = {}
        self._listings: dict[str, dict[str, list[str]]] = {}

    def on_disk(self, path: str, below: str = "") -> str:
        """`path` is absolute and normalised. The folder `below`, and parts that are not there, stay as given."""
        names = []
        while path != below and os.path.dirname(path) != path:
            path, name = os.path.split(path)
            names.append(name)
        for name in reversed(names):
            if (path, name) not in self._names:
                self._names[path, name] = self._name(path, name)
            path = os.path.join(path, self._names[path, name])
        return path

    def _name(self, folder: str, name: str) -> str:
        opens = os.path.lexists(os.path.join(folder, name))
        others = {name.swapcase(), composed(name), unicodedata.normalize("NFD", name)} - {name}
        # Listing a folder is slow, and only needed if the drive may have taken one spelling for another.
        if not any(os.path.lexists(os.path.join(folder, other)) for other in others) and (opens or name.isascii()):
            return name
        alike = self._listing(folder).get(folded(name), [])
        if not opens:
            # Here, a name in another case is another file.
            alike = [other for other in alike if composed(other) == composed(name)]
        return alike[0] if len(alike) == 1 else name

    def _listing(self, folder: str) -> dict[str, list[str]]:
        if folder not in self._listings:
            listing = self._listings.setdefault(folder, {})
            try:
                names = os.listdir(folder)
            except OSError:
                names = []
            for name in names:
                listing.setdefault(folded(name), []).append(name)
        return self._listings[folder]
