"""The Accuracy tab: how often suggestions are right on the user's own folders."""

from functools import partial

from PySide6.QtWidgets import QStackedWidget, QWidget

from desktop_miner.features.filing.api import Filing
from desktop_miner.gui.context import Context
from desktop_miner.gui.filing import words
from desktop_miner.gui.filing.tree import Row, Tree
from desktop_miner.gui.long_work import LongWork, feature_job
from desktop_miner.gui.widgets.buttons import Advanced, Choice
from desktop_miner.gui.widgets.labels import Label, ProgressBar
from desktop_miner.gui.widgets.layout import column, frame, row
from desktop_miner.gui.widgets.message import Message
from desktop_miner.values.filing import Evaluation, TermSelection, Weights

_WEIGHTS: dict[Weights, str] = {
    "tf-idf": "tf-idf",
    "tf": "tf",
    "augmented": "Augmented",
    "log-entropy": "Log-entropy",
    "lsi": "LSI",
}
_SELECTIONS: dict[TermSelection, str] = {
    "df": "Document frequency",
    "chi-square": "Chi-square",
    "information-gain": "Information gain",
    "entropy": "Entropy",
}
_HOW = "Each filed file is hidden in turn, in five rounds, and its folder is guessed from the rest. Nothing moves."


class AccuracyTab(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context, theme = context, context.theme
        self._meter, self._message = ProgressBar("Progress"), Message(theme)
        self._work = LongWork(context.workers, lambda now: self._meter.set(now.done, now.total))
        self._method = Choice(theme, "Method", words.METHODS, "auto")
        self._weights = Choice(theme, "Weighting", _WEIGHTS, "tf-idf")
        self._selection = Choice(theme, "Terms", _SELECTIONS, "df")
        self._summary = Label(role="heading", wrap=True, selectable=True)
        self.folders = Tree("Accuracy by folder", ["Folder", "Files", "Precision", "Recall", "F1"], (0, 64, 84, 64, 56))
        self.confused = Tree("Folders that get confused", ["Files of", "Were taken for", "Files"], (0, 0, 56))
        caveat = Label(
            "New files are often harder than these, above all where your subjects shift.", "muted", wrap=True
        )
        tables = row(self.folders, self.confused, spacing=20)
        self._results = frame(column(self._summary, caveat, 4, tables, margins=(14, 14, 14, 0), grow=tables), "sheet")
        self._stack = QStackedWidget()
        self._stack.addWidget(self._message)
        self._stack.addWidget(self._results)
        choices = (self._method, self._weights, self._selection)
        bar = frame(row(Advanced(theme, *choices), None, margins=(14, 9, 14, 10)), "bar")
        self.setLayout(column(bar, self._meter, self._stack, spacing=0, grow=self._stack))
        for tree in (self.folders, self.confused):
            tree.setRootIsDecorated(False)
        for choice in choices:
            choice.changed.connect(self._measure)
        self._offer()

    def refresh(self) -> None:
        """Measuring takes long, so it is only done when asked for."""

    def _offer(self) -> None:
        self._work.cancel()
        self._meter.hide()
        self._message.say("organize", "How accurate is it on your folders?", _HOW, ("Measure", self._measure))

    def _measure(self) -> None:
        self._meter.set(0, 0)
        self._meter.show()
        self._message.say("organize", "Measuring…", _HOW, ("Stop", self._offer))
        self._stack.setCurrentWidget(self._message)
        job = feature_job(
            "filing",
            Filing.evaluate,
            self._method.value,
            weighting=self._weights.value,
            selection=self._selection.value,
        )
        self._work.start(job, self._show, self._failed)

    def _failed(self, message: str) -> None:
        self._meter.hide()
        self._message.say("warning", "It could not be measured", message, ("Try again", self._measure))

    def _show(self, result: Evaluation) -> None:
        trail = partial(words.trail_of, context=self._context)
        self._meter.hide()
        self._summary.setText(result.summary)
        self.folders.show_rows(
            [
                Row(
                    None,
                    trail(one.folder),
                    f"{one.files:,}",
                    *(f"{x:.0%}" for x in (one.precision, one.recall, one.f1)),
                )
                for one in sorted(result.folders, key=lambda one: one.f1)
            ]
        )
        confused = [Row(None, trail(one.folder), trail(one.taken_for), f"{one.files:,}") for one in result.confused]
        self.confused.show_rows(confused or [Row(None, "No folders were confused.")])
        self._stack.setCurrentWidget(self._results)
