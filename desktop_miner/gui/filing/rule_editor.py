"""The form for a new rule, which shows what the rule matches before it is saved."""

import os

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from desktop_miner.gui import wording
from desktop_miner.gui.calls import Latest
from desktop_miner.gui.context import Context
from desktop_miner.gui.filing import words
from desktop_miner.gui.filing.picker import FolderPicker
from desktop_miner.gui.filing.tree import Row, Tree
from desktop_miner.gui.widgets.buttons import Button
from desktop_miner.gui.widgets.labels import Label
from desktop_miner.gui.widgets.layout import column, row
from desktop_miner.values import phrases
from desktop_miner.values.filing import RuleMatch, RuleTrial
from desktop_miner.values.tags import split_tags

_CHOOSE = "Choose its folder…"
_TYPING_MS = 250


class RuleEditor(QWidget):
    added = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context, self._worker = context, context.workers.new()
        self._trial = Latest(self._worker)
        self.base: str | None = None
        """Where a new folder is made."""
        self._folder: str | None = None
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_MS)
        self._pause.timeout.connect(self._try)
        self.query = self._field("A new rule's search", "Search, such as type:invoice from:acme")
        self.name = self._field("A new rule's file name", "New name, such as {date} {from}")
        self.tags = self._field("A new rule's tags", "Tags, with commas between them")
        self._choose, self._add = Button(_CHOOSE, self._ask_folder), Button("Add rule", self._save, "primary")
        self._summary = Label(role="muted", wrap=True)
        self.matches = Tree("What the rule matches", ["File", "What would happen"], (220, 0))
        self.matches.setRootIsDecorated(False)
        self.matches.setFixedHeight(190)
        self.query.returnPressed.connect(self._ask_folder)
        fields = row(self.query, self._choose, grow=self.query), row(self.name, self.tags, self._add)
        self.setLayout(column(*fields, self._summary, self.matches))
        self._try()

    def _field(self, name: str, example: str) -> QLineEdit:
        field = QLineEdit(placeholderText=example)
        field.setAccessibleName(name)
        field.textChanged.connect(lambda: self._pause.start())
        return field

    def _ask_folder(self) -> None:
        FolderPicker(self, self._context, self.base or os.path.expanduser("~"), self._set_folder).ask()

    def _set_folder(self, folder: str | None) -> None:
        self._folder = folder
        self._choose.set_label(words.trail_of(folder, self._context) if folder else _CHOOSE, 40)
        self._try()

    def _try(self) -> None:
        query, folder, name = self.query.text(), self._folder, self.name.text()
        self._add.setEnabled(bool(query.strip()))
        if query.strip():
            self._trial.call(lambda library: library.filing.try_rule(query, folder, name=name), self._show, self._say)
        else:
            self._trial.cancel()
            self._say("")

    def _say(self, message: str) -> None:
        self._summary.say(message)
        self.matches.hide()

    def _show(self, trial: RuleTrial) -> None:
        self._summary.say(trial.summary)
        self.matches.show_rows(list(map(self._line, trial.matches)))
        self.matches.setVisible(bool(trial.matches))

    def _line(self, match: RuleMatch) -> Row[None]:
        folder = match.folder and words.trail_of(match.folder, self._context)
        outcome = phrases.joined(wording.STEP.join(filter(None, (folder, match.name))), match.note)
        stays = f"Stays in {words.trail_of(os.path.dirname(match.path), self._context)}"
        line = Row(None, wording.file_name(match.path), outcome if match.in_inbox else stays)
        line.explain(1, outcome)
        return line

    def _save(self) -> None:
        query, folder, name, tags = self.query.text(), self._folder, self.name.text(), self.tags.text()
        self._worker.call(
            lambda library: library.filing.add_rule(query, folder, tags=split_tags(tags), name=name),
            lambda _: self._saved(),
            self._summary.say,
        )

    def _saved(self) -> None:
        for field in (self.query, self.name, self.tags):
            field.clear()
        self._set_folder(None)
        self.added.emit()
