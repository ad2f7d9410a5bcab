"""The user's own sensitive words."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QLineEdit, QWidget

from desktop_miner.gui.calls import Job
from desktop_miner.gui.context import Context
from desktop_miner.gui.library.card import setting
from desktop_miner.gui.widgets.buttons import Button, icon_button
from desktop_miner.gui.widgets.labels import Line
from desktop_miner.gui.widgets.layout import clear, column, row


class SensitiveWords(QWidget):
    """`change` runs a change to the words, and then has the files listed again."""

    def __init__(self, context: Context, change: Callable[[Job[None]], None]) -> None:
        super().__init__()
        self._context, self._change = context, change
        self._words: list[str] = []
        self._rows = column(spacing=0)
        self.field = QLineEdit(placeholderText="For example:  payslip  or  diagnos*")
        self.field.setAccessibleName("A sensitive word or phrase")
        self.field.returnPressed.connect(self._add)
        how = "A file that holds one of these words or phrases is sensitive too. End with * for any ending."
        entry = row(self.field, Button("Add word", self._add), grow=self.field)
        self.setLayout(column(setting("Your own words", how), entry, self._rows, spacing=10))

    def refresh(self) -> None:
        self._context.workers.quick.call(lambda library: library.documents.sensitive.words(), self._show)

    def _show(self, words: list[str]) -> None:
        if words != self._words:
            self._words = words
            clear(self._rows)
            for word in words:
                line = Line(word)
                remove = icon_button(self._context.theme, "close", f"Remove {word}", partial(self._remove, word))
                self._rows.addLayout(row(4, line, remove, grow=line))

    def _add(self) -> None:
        if word := self.field.text().strip():
            self.field.clear()
            self._change(lambda library: library.documents.sensitive.add_word(word))

    def _remove(self, word: str) -> None:
        self.field.setFocus()
        self._change(lambda library: library.documents.sensitive.remove_word(word))
