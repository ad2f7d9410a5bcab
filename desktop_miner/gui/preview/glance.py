"""The Summary tab: a document's summary, key phrases, event and entities."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from PySide6.QtWidgets import QCheckBox

from desktop_miner.gui.calls import Latest
from desktop_miner.gui.context import Context
from desktop_miner.gui.long_work import LongWork
from desktop_miner.gui.preview import jobs
from desktop_miner.gui.preview.chips import Chip, Chips
from desktop_miner.gui.preview.entity_view import EntityView
from desktop_miner.gui.preview.section import Section, Subject
from desktop_miner.gui.preview.summary_length import SummaryLength
from desktop_miner.gui.widgets.buttons import Button
from desktop_miner.gui.widgets.labels import Label
from desktop_miner.gui.widgets.layout import clear, column, frame, row
from desktop_miner.model import Place, Preview
from desktop_miner.values.documents import Entities, Keywords, Summary

T = TypeVar("T")

_MOST_PARTS_IN_A_THREAD = 4
"""About 80 pages. Beyond that, the work would make the window stutter."""


class Glance(Section):
    """The three answers come one after the other, and each shows as soon as it is there."""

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
        self._ask(partial(jobs.summary, self._place, self._length.sentences, query), self._show_summary)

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
            self._ask(partial(jobs.keywords, self._place), self._show_keywords)

    def _show_keywords(self, found: Keywords) -> None:
        clear(self._phrases)
        if found.keywords:
            # Not in quotes: a phrase is in its dictionary form, and plain words find the others.
            chips = [Chip(phrase, phrase.lower()) for phrase in found.keywords]
            self._phrases.addWidget(Label("Key phrases", "strong"))
            self._phrases.addWidget(Chips(self.context, chips, len(chips)))
        self._ask(partial(jobs.entities, self._place), self._show_entities)

    def _show_entities(self, found: Entities) -> None:
        self._entities.show_entities(found)
        self._complete = True
        self._finish(found.whole)

    def _finish(self, whole: bool) -> None:
        self._note.say(None if whole else "This is from the first four million characters of a longer document.")
