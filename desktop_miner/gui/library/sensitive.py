"""The files that hold secrets, and the user's own sensitive words."""

from functools import partial

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from desktop_miner.gui import wording
from desktop_miner.gui.calls import Job
from desktop_miner.gui.context import Context
from desktop_miner.gui.library.card import Card, ReasonTable, setting
from desktop_miner.gui.long_work import LongWork
from desktop_miner.gui.preview.document_jobs import sensitive_files
from desktop_miner.gui.preview.sensitivity import verdict
from desktop_miner.gui.widgets.buttons import Button, Handler, icon_button
from desktop_miner.gui.widgets.dialogs import pick_file
from desktop_miner.gui.widgets.labels import Label, Line
from desktop_miner.gui.widgets.layout import clear, column, frame, row
from desktop_miner.model import Place, Progress
from desktop_miner.values import phrases
from desktop_miner.values.documents import SensitiveFile

_BATCH = 200


class SensitiveFilesCard(Card):
    tab = "Sensitive"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.files: list[SensitiveFile] | None = None
        # In a child process: where the background pass has not run, this reads all the library's text.
        self._work = LongWork(context.workers, self._show_progress)
        self._asked: object = None
        self._note = Label("Looking…", "muted", wrap=True)
        self.table = ReasonTable(context, "Sensitive files", 300)
        self._why = Label(wrap=True, selectable=True)
        self._clear = Button("Not sensitive", self._clear_or_restore)
        tools = row(Button("Open", self._open), Button("Show in folder", self._show_in_folder), None, self._clear)
        self._listing = frame(column(self.table, self._why, tools, spacing=10))
        mark = Button("Mark a file…", lambda: pick_file(self, "Which file is sensitive?", self._mark))
        self.words = SensitiveWords(context, self._show_change)
        self.fill(setting("Sensitive files", self._note, mark), self._listing, frame(role="rule"), self.words)
        self._listing.hide()
        self.table.currentItemChanged.connect(self._show_current)
        self.table.itemActivated.connect(self._show_in_folder)
        self.table.verticalScrollBar().valueChanged.connect(self._on_scroll)

    def refresh(self) -> None:
        self.words.refresh()
        if not self.context.monitor.indexing.folders:
            self._note.setText("No folder is indexed yet. Add one under Folders.")
        elif not self._work.busy and self._asked != self.context.monitor.indexing.generation:
            self._ask()

    def hideEvent(self, event: QHideEvent) -> None:
        # The preview or the command line may mark a file meanwhile.
        self._asked = None

    def _ask(self) -> None:
        self._asked = self.context.monitor.indexing.generation
        self._work.start(sensitive_files, self._show, self._note.setText)

    def _change(self, change: Job[None]) -> None:
        self.context.workers.quick.call(change, lambda _: self._show_change())

    def _show_change(self) -> None:
        self.words.refresh()
        self.context.thumbnails.recheck()
        if self.context.monitor.indexing.folders:
            self._ask()

    def _show_progress(self, progress: Progress) -> None:
        if self.files is None:
            self._note.setText(f"Looking through the library: {progress.done:,} of {progress.total:,} documents…")

    def _show(self, files: list[SensitiveFile]) -> None:
        listed, out = sum(not file.cleared for file in files), sum(file.kept_out for file in files)
        self._note.setText(
            f"{phrases.count(listed, 'file')}, {out:,} of them kept out of cluster labels and topics. "
            "All stay searchable, and secrets are masked wherever text is shown."
            if listed
            else "None was found. Files with card numbers, IBANs, id numbers, passwords or keys are listed here."
        )
        self._listing.setVisible(bool(files))
        if files != self.files:
            current, paths = self._current(), [file.path for file in files]
            at = paths.index(current.path) if current and current.path in paths else 0
            self.table.clear()
            self.files = files
            self._fill(at + _BATCH)
            self.table.setCurrentIndex(self.table.model().index(at, 0))

    def _fill(self, count: int) -> None:
        for file in (self.files or [])[self.table.topLevelItemCount() : count]:
            self.table.add(file.path, file.why[:1].upper() + file.why[1:])

    def _on_scroll(self, value: int) -> None:
        if value and value == self.table.verticalScrollBar().maximum():
            self._fill(self.table.topLevelItemCount() + _BATCH)

    def _current(self) -> SensitiveFile | None:
        number = self.table.currentIndex().row()
        return self.files[number] if self.files and 0 <= number < len(self.files) else None

    def _show_current(self) -> None:
        if file := self._current():
            self._why.setText(f"{wording.file_name(file.path)}: {verdict(file)}")
            self._clear.set_label("Undo clearing" if file.cleared else "Not sensitive")

    def _mark(self, path: str) -> None:
        self._change(lambda library: library.documents.sensitive.mark(path))

    def _clear_or_restore(self) -> None:
        if file := self._current():
            # A file that only the user's mark put here needs no record that it was cleared.
            choice = None if file.cleared or file.kinds == ["marked"] else False
            self._change(lambda library: library.documents.sensitive.mark(file.path, sensitive=choice))

    def _open(self) -> None:
        if file := self._current():
            self.context.opener.open(Place(file.path))

    def _show_in_folder(self) -> None:
        if file := self._current():
            self.context.opener.show_in_folder(file.path)


class SensitiveWords(QWidget):
    """`changed` is called after a word was added or removed."""

    def __init__(self, context: Context, changed: Handler) -> None:
        super().__init__()
        self._context, self._changed = context, changed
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
        """A word that is refused stays in the field, and so does what is typed meanwhile."""
        typed = self.field.text()

        def added(_result: None) -> None:
            self.field.setText(self.field.text().removeprefix(typed))
            self._changed()

        if typed.strip():
            self._context.workers.quick.call(lambda library: library.documents.sensitive.add_word(typed), added)

    def _remove(self, word: str) -> None:
        self.field.setFocus()
        self._context.workers.quick.call(
            lambda library: library.documents.sensitive.remove_word(word), lambda _: self._changed()
        )
