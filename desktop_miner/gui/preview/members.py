"""An archive's entries or a mail's attachments, under the preview."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from desktop_miner.gui.calls import Latest, ignore
from desktop_miner.gui.context import Context
from desktop_miner.gui.files.list import FileList
from desktop_miner.gui.widgets.labels import Line
from desktop_miner.gui.widgets.layout import column, row
from desktop_miner.model import Hit, Results
from desktop_miner.values import phrases

_UNLIMITED = (1 << 24) - 1
_ROWS_BESIDE_TEXT = 3


class MembersView(QFrame):
    loaded = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._latest = Latest(context.workers.preview)
        self._heading = Line(role="strong")
        self.files = FileList(context, "Inside this file", snippet_lines=0)
        self.setLayout(column(row(self._heading, margins=(16, 8, 8, 0)), self.files, spacing=2, grow=self.files))
        self.hide()

    @property
    def has_any(self) -> bool:
        return bool(self.files.rows.hits)

    def load(self, hit: Hit) -> None:
        self.files.show_hits([])
        self.hide()
        self._latest.call(lambda library: library.documents.members(hit.place), lambda r: self._take(hit, r), ignore)

    def fill(self, alone: bool) -> None:
        """Take all the room, or that of a few rows."""
        rows = min(len(self.files.rows.hits), _ROWS_BESIDE_TEXT) * self.files.sizeHintForRow(0) + 4
        self.files.setMinimumHeight(0 if alone else max(rows, 0))
        self.files.setMaximumHeight(_UNLIMITED if alone else max(rows, 0))

    def _take(self, container: Hit, members: Results) -> None:
        if container.kind != "mail":
            heading = phrases.count(members.total, "entry", "entries")
        elif any(hit.kind == "mail" for hit in members.hits):
            heading = f"{members.total:,} messages and attachments" if members.total > 1 else "1 message"
        else:
            heading = phrases.count(members.total, "attachment")
        rest = f". The first {len(members.hits):,} are listed; a search finds the others." if members.more else ""
        self._heading.setText(heading + rest)
        self.files.show_hits(members.hits)
        if members.hits:
            self.loaded.emit()
