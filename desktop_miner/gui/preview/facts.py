"""A paper's facts in the preview, where the user can correct them."""

from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QGridLayout, QLineEdit

from desktop_miner.gui import wording
from desktop_miner.gui.context import Context
from desktop_miner.gui.plain import one_line
from desktop_miner.gui.preview.section import Section, Subject
from desktop_miner.gui.widgets.buttons import Button, Choice, icon_button
from desktop_miner.gui.widgets.labels import Label
from desktop_miner.gui.widgets.layout import column, row
from desktop_miner.model import Place, Preview
from desktop_miner.values import phrases
from desktop_miner.values.facts import TYPES, DocumentFacts

_LABELS = {
    "from": "From",
    "type": "Type",
    "date": "Date",
    "total": "Total",
    "due": "Due or ends",
    "reference": "Reference",
}
_UNKNOWN = "Not stated"


class FactsSection(Section):
    tab = "Details"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        # One thread, so that corrections are saved in the order in which they were made.
        self._saving = context.workers.new()
        self._place: Place | None = None
        self.facts: DocumentFacts | None = None
        self.fields: dict[str, QLineEdit] = {}
        self._resets: dict[str, Button] = {}
        types = {type: phrases.type_name(type) or _UNKNOWN for type in sorted(TYPES)}
        self.type = Choice(context.theme, "Type", types, "", "field")
        self.type.changed.connect(lambda: self._correct("type", self.type.value))
        self._error = Label(role="danger", wrap=True)
        grid = QGridLayout()
        grid.setHorizontalSpacing(8)
        grid.setVerticalSpacing(1)
        grid.setColumnStretch(1, 1)
        for number, (fact, label) in enumerate(_LABELS.items()):
            reset = self._resets[fact] = icon_button(
                context.theme, "refresh", f"Take back your correction of “{label}”", partial(self._correct, fact, None)
            )
            grid.addWidget(Label(label, "muted"), number, 0)
            if fact == "type":
                grid.addLayout(row(self.type, None), number, 1)
            else:
                grid.addWidget(self._field(fact), number, 1)
            grid.addWidget(reset, number, 2)
        heading = row(Label("What it says", "strong"), None, Label("Click to correct", "muted"))
        self.setLayout(column(heading, grid, self._error, spacing=6))

    def load(self, subject: Subject, preview: Preview) -> None:
        place = subject.hit.place
        if place != self._place:
            # A click on a chip changes the document without taking the focus from a field.
            for fact in self.fields:
                self._finish_editing(fact)
            self._place = place
            self._show(None)
        self.latest.call(lambda library: library.facts.of(place)[0], self._show, self._error.say)

    def _field(self, fact: str) -> QLineEdit:
        field = self.fields[fact] = QLineEdit(placeholderText=_UNKNOWN)
        field.setProperty("role", "field")
        field.setAccessibleName(_LABELS[fact])
        field.editingFinished.connect(partial(self._finish_editing, fact))
        return field

    def _finish_editing(self, fact: str) -> None:
        field = self.fields[fact]
        if field.isModified():
            field.setModified(False)
            if self.facts and field.text().strip() != _texts(self.facts)[fact]:
                self._correct(fact, field.text())

    def _correct(self, fact: str, value: str | None) -> None:
        if place := self._place:
            self._saving.call(
                lambda library: library.facts.correct(place, {fact: value}),
                partial(self._saved, place),
                partial(self._refused, place),
            )

    def _saved(self, place: Place, facts: DocumentFacts) -> None:
        if place == self._place:
            self.latest.cancel()
            self._show(facts)
        self.context.monitor.refresh()

    def _refused(self, place: Place, message: str) -> None:
        message = f"Not saved. {message}"
        self._error.say(message) if place == self._place and self.isVisible() else self.context.notify(message)

    def _show(self, facts: DocumentFacts | None) -> None:
        """None clears the fields while another document's facts are on their way."""
        self.facts = facts
        self._error.say(None)
        for fact, text in _texts(facts or DocumentFacts()).items():
            field = self.fields[fact]
            field.setReadOnly(facts is None)
            # What the user is typing stays.
            if facts is None or not (field.isModified() or field.text() == text):
                field.setText(text)
                field.setCursorPosition(0)
        with QSignalBlocker(self.type):
            self.type.choose((facts and facts.type) or "")
        for fact, reset in self._resets.items():
            reset.setVisible(facts is not None and fact in facts.corrected)


def _texts(facts: DocumentFacts) -> dict[str, str]:
    return {
        "from": one_line(facts.issuer or ""),
        "date": wording.written_day(facts.date),
        "total": phrases.money(facts.total),
        "due": wording.written_day(facts.due),
        "reference": one_line(facts.reference or ""),
    }
