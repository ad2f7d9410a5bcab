"""Summaries: the Summary tab of one document, and the dialog for a cluster or a set of results."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QCheckBox, QDialog, QStackedWidget, QWidget

from desktop_miner.gui import wording
from desktop_miner.gui.calls import Latest
from desktop_miner.gui.context import Context
from desktop_miner.gui.long_work import LongWork
from desktop_miner.gui.plain import one_line, shortened
from desktop_miner.gui.preview import document_jobs
from desktop_miner.gui.preview.entity_view import Chip, Chips, EntityView
from desktop_miner.gui.preview.section import Section, Subject
from desktop_miner.gui.widgets.buttons import Button, Choice
from desktop_miner.gui.widgets.dialogs import fit_window
from desktop_miner.gui.widgets.labels import Label
from desktop_miner.gui.widgets.layout import clear, column, frame, row, scrolling
from desktop_miner.gui.widgets.message import Message
from desktop_miner.model import Place, Preview
from desktop_miner.values import phrases
from desktop_miner.values.documents import Entities, Keywords, Summary

_LENGTHS = (1, 2, 3, 5, 8, 12, 20)
T = TypeVar("T")

_MOST_PARTS_IN_A_THREAD = 4
"""About 80 pages. A longer document goes to a child process, since a thread would make the window stutter."""


class SummaryLength(QWidget):
    """Chooses the number of sentences, and saves it under the preference `key`."""

    changed = Signal()

    def __init__(self, context: Context, key: str, usual: int) -> None:
        super().__init__()
        options = {str(length): f"{length} sentence{'s' * (length > 1)}" for length in _LENGTHS}
        self._choice = Choice(context.theme, "Length", options, context.preferences.choice(key, [str(usual), *options]))
        self._choice.changed.connect(lambda: context.preferences.set(key, self._choice.value))
        self._choice.changed.connect(self.changed)
        self.setLayout(row(self._choice))

    @property
    def sentences(self) -> int:
        return int(self._choice.value)


class SummarySection(Section):
    """Loads the summary, the key phrases and the entities in turn, and shows each as soon as it arrives."""

    tab = "Summary"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        # A thread of its own, so that a search's counts never wait for a summary.
        self.latest = Latest(context.workers.new())
        self._long = LongWork(context.workers, lambda _progress: None)
        self._place, self._query, self._is_long, self._complete = Place(""), "", False, False
        self._length = SummaryLength(context, "preview/sentences", 3)
        self._lean = QCheckBox("Lean toward my search")
        self._lean.setChecked(True)
        self._lean.setAccessibleName(self._lean.text())
        self._sentences, self._phrases = column(spacing=7), column(spacing=6)
        self._entities = EntityView(context)
        self._note = Label(role="muted", wrap=True)
        self._retry = Button("Try again", self._summarize)
        heading = row(Label("Summary", "strong"), None, self._length)
        self._summary = frame(column(heading, self._sentences, self._lean, spacing=6))
        self.setLayout(
            column(self._summary, self._phrases, self._entities, self._note, row(self._retry, None), spacing=16)
        )
        self._length.changed.connect(self._summarize)
        self._lean.clicked.connect(self._summarize)

    def load(self, subject: Subject, preview: Preview) -> None:
        self._place, self._query = subject.hit.place, subject.query
        self._is_long, self._complete = preview.parts > _MOST_PARTS_IN_A_THREAD, False
        self._lean.setVisible(bool(subject.query.strip()))
        clear(self._sentences)
        clear(self._phrases)
        self._entities.clear()
        self._retry.hide()
        has_text = bool(preview.text.strip()) or preview.parts > 1
        self._summary.setVisible(has_text)
        if has_text:
            self._summarize()
        else:
            self._note.say("This file has no text to summarize.")

    def cancel(self) -> None:
        super().cancel()
        self._long.cancel()

    def _summarize(self) -> None:
        self._retry.hide()
        self._note.say("Reading a long document…" if self._is_long else "Reading…")
        query = self._query if self._lean.isChecked() else ""
        self._ask(partial(document_jobs.summary, self._place, self._length.sentences, query), self._show_summary)

    def _ask(self, job: Callable[..., T], done: Callable[[T], object]) -> None:
        (self._long.start if self._is_long else self.latest.call)(job, done, self._fail)

    def _fail(self, message: str) -> None:
        self._note.say(message)
        self._retry.show()

    def _show_summary(self, summary: Summary) -> None:
        clear(self._sentences)
        for sentence in summary.sentences:
            self._sentences.addWidget(Label(sentence.text, wrap=True, selectable=True))
        if not summary.sentences:
            self._sentences.addWidget(Label("This file has no running text to take sentences from.", "muted", True))
        if self._complete:
            self._finish(summary.whole)
        else:
            self._ask(partial(document_jobs.keywords, self._place), self._show_keywords)

    def _show_keywords(self, found: Keywords) -> None:
        clear(self._phrases)
        if found.keywords:
            # Not in quotes: a phrase is in its dictionary form, and plain words find the others.
            chips = [Chip(phrase, phrase.lower()) for phrase in found.keywords]
            self._phrases.addWidget(Label("Key phrases", "strong"))
            self._phrases.addWidget(Chips(self.context, chips, len(chips)))
        self._ask(partial(document_jobs.entities, self._place), self._show_entities)

    def _show_entities(self, found: Entities) -> None:
        self._entities.show_entities(found)
        self._complete = True
        self._finish(found.whole)

    def _finish(self, whole: bool) -> None:
        self._note.say(None if whole else "This is from the first four million characters of a longer document.")


def show_summary(parent: QWidget, context: Context, title: str, places: Sequence[Place], query: str = "") -> None:
    """`places` has the most typical or the best first."""
    dialog = SummaryDialog(parent.window(), context, title, places, query)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.open()


class SummaryDialog(QDialog):
    def __init__(self, parent: QWidget, context: Context, title: str, places: Sequence[Place], query: str) -> None:
        super().__init__(parent)
        self._context, self._places, self._query = context, list(places), query
        self._worker = context.workers.new()
        self._latest = Latest(self._worker)
        self._text = ""
        self._length = SummaryLength(context, "summary/sentences", 5)
        self._message = Message(context.theme)
        self._sentences = column(spacing=12)
        self._sheet = scrolling(column(self._sentences, None, margins=16), "sheet")
        self._body = QStackedWidget()
        self._body.addWidget(self._message)
        self._body.addWidget(self._sheet)
        self._note = Label(role="muted", wrap=True)
        self._copy, close = Button("Copy", self._copy_text), Button("Close", self.accept, "primary")
        heading = Label(shortened(one_line(title), 160), "heading", wrap=True)
        top = frame(row(heading, self._length, margins=16, grow=heading), "bar")
        foot = frame(row(self._note, self._copy, close, margins=12, grow=self._note), "footer")
        self.setLayout(column(top, self._body, foot, spacing=0, grow=self._body))
        self.setWindowTitle("Summary")
        self.setAccessibleName(f"Summary of {one_line(title)}")
        fit_window(self, 700, 540)
        close.setFocus()
        self._length.changed.connect(self._ask)
        self._ask()

    def done(self, result: int) -> None:
        self._latest.cancel()
        self._worker.finish()
        super().done(result)

    def _ask(self) -> None:
        self._say("kind-document", "", "Reading the documents…")
        places, sentences, query = self._places, self._length.sentences, self._query
        self._latest.call(
            lambda library: library.documents.summarize_all(places, sentences, query),
            self._show,
            lambda message: self._say("warning", "No summary", message),
        )

    def _say(self, icon: str, heading: str, detail: str) -> None:
        self._message.say(icon, heading, detail)
        self._body.setCurrentWidget(self._message)
        self._copy.setEnabled(False)

    def _show(self, summary: Summary) -> None:
        read = f"From {'' if summary.whole else 'the first '}{phrases.count(summary.documents, 'document')}"
        left_out = f"{phrases.count(summary.left_out, 'sensitive document')} left out" if summary.left_out else None
        self._note.setText(phrases.joined(read if summary.documents else None, left_out))
        if not summary.sentences:
            self._say("info", "Nothing to summarize", "These files have no running text to take sentences from.")
            return
        clear(self._sentences)
        for sentence in summary.sentences:
            name = wording.file_name(sentence.place.member or sentence.place.path)
            source = Button(name, partial(self._context.opener.open, sentence.place), "link")
            source.setAccessibleName(f"Open {one_line(name)}")
            text = Label(sentence.text, wrap=True, selectable=True)
            text.setIndent(8)
            self._sentences.addLayout(column(text, row(source, None), spacing=0))
        self._text = "\n".join(sentence.text for sentence in summary.sentences)
        self._body.setCurrentWidget(self._sheet)
        self._copy.setEnabled(True)

    def _copy_text(self) -> None:
        QGuiApplication.clipboard().setText(self._text)
        self._context.notify("Summary copied")
