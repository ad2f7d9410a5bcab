"""The summary of a cluster or of a set of results."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDialog, QStackedWidget, QWidget

from desktop_miner.gui import wording
from desktop_miner.gui.calls import Latest
from desktop_miner.gui.context import Context
from desktop_miner.gui.plain import one_line, shortened
from desktop_miner.gui.preview import jobs
from desktop_miner.gui.preview.summary_length import SummaryLength
from desktop_miner.gui.widgets.buttons import Button
from desktop_miner.gui.widgets.labels import Label
from desktop_miner.gui.widgets.layout import clear, column, frame, row, scrolling
from desktop_miner.gui.widgets.message import Message
from desktop_miner.model import Place
from desktop_miner.values.documents import Summary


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
        self.resize(700, 540)
        close.setFocus()
        self._length.changed.connect(self._ask)
        self._ask()

    def done(self, result: int) -> None:
        self._latest.cancel()
        self._worker.finish()
        super().done(result)

    def _ask(self) -> None:
        self._say("kind-document", "", "Reading the documents…")
        self._latest.call(
            partial(jobs.summary_of_set, self._places, self._length.sentences, self._query),
            self._show,
            lambda message: self._say("warning", "No summary", message),
        )

    def _say(self, icon: str, heading: str, detail: str) -> None:
        self._message.say(icon, heading, detail)
        self._body.setCurrentWidget(self._message)
        self._copy.setEnabled(False)

    def _show(self, summary: Summary) -> None:
        read = f"From {'' if summary.whole else 'the first '}{wording.count(summary.documents, 'document')}"
        left_out = f"{wording.count(summary.left_out, 'sensitive document')} left out" if summary.left_out else None
        self._note.setText(wording.joined(read if summary.documents else None, left_out))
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
