"""The rows of a file list."""

from collections.abc import Sequence

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, Qt

from desktop_miner.engine.text import secrets
from desktop_miner.gui import wording
from desktop_miner.gui.plain import one_line, shortened, tooltip
from desktop_miner.model import Hit, Place
from desktop_miner.values import phrases

ModelIndex = QModelIndex | QPersistentModelIndex
_FLAGS = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsDragEnabled


class HitModel(QAbstractListModel):
    """Read `hits` directly: Qt's item data would lose the bytes of a name that are not UTF-8."""

    def __init__(self) -> None:
        super().__init__()
        self.hits: list[Hit] = []

    def replace(self, hits: Sequence[Hit]) -> None:
        self.beginResetModel()
        self.hits = list(hits)
        self.endResetModel()

    def extend(self, hits: Sequence[Hit]) -> None:
        # The index may have changed since the rows above were fetched.
        known = {(hit.path, hit.member) for hit in self.hits}
        if new := [hit for hit in hits if (hit.path, hit.member) not in known]:
            self.beginInsertRows(QModelIndex(), len(self.hits), len(self.hits) + len(new) - 1)
            self.hits += new
            self.endInsertRows()

    def row_of(self, place: Place) -> int | None:
        return next((row for row, hit in enumerate(self.hits) if hit.place == place), None)

    def rowCount(self, parent: ModelIndex | None = None) -> int:
        return 0 if parent is not None and parent.isValid() else len(self.hits)

    def flags(self, index: ModelIndex) -> Qt.ItemFlag:
        return _FLAGS if index.isValid() else Qt.ItemFlag.NoItemFlags

    def data(self, index: ModelIndex, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if not index.isValid():
            return None
        hit = self.hits[index.row()]
        if role == Qt.ItemDataRole.DisplayRole:
            return one_line(hit.name)
        if role == Qt.ItemDataRole.ToolTipRole:
            note = hit.note and secrets.mask(hit.note)
            lines = wording.short_path(hit.path), hit.member and hit.name, ", ".join(hit.tags), note
            return tooltip("\n".join(shortened(line, 500) for line in lines if line))
        if role == Qt.ItemDataRole.AccessibleDescriptionRole:
            facts = (
                *(wording.what_it_is(hit), phrases.money(hit.total), wording.whereabouts(hit, ())),
                *(wording.day(hit.date), hit.locality, wording.page(hit), *badges(hit), *hit.tags, hit.snippet),
            )
            return one_line(", ".join(filter(None, facts)))
        return None


def badges(hit: Hit) -> dict[str, bool]:
    """What is unusual about a hit, and whether each is a warning."""
    found = {}
    if hit.offline:
        found["Offline"] = True
    if hit.related:
        found["Related by meaning"] = False
    elif hit.missing:
        found["Missing: " + ", ".join(hit.missing)] = True
    if hit.copies:
        found["+" + phrases.count(len(hit.copies), "copy", "copies")] = False
    return found
