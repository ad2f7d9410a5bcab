"""One file's best folders with the similar files that explain them, in the inbox and in the preview."""

import os
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from desktop_miner.features.filing.api import Filing
from desktop_miner.gui import wording
from desktop_miner.gui.context import Context
from desktop_miner.gui.filing import words
from desktop_miner.gui.filing.plan_dialog import review_plan
from desktop_miner.gui.long_work import LongWork, feature_job
from desktop_miner.gui.plain import shortened, tooltip
from desktop_miner.gui.preview.section import Section, Subject
from desktop_miner.gui.widgets.buttons import Button, NameButton, key_names
from desktop_miner.gui.widgets.labels import Label, Line
from desktop_miner.gui.widgets.layout import clear, column, row
from desktop_miner.model import Place, Preview, Progress
from desktop_miner.values.filing import Advice, Suggestion

MOST_SHOWN = 3


class SuggestionList(QWidget):
    """`verb` names the button that calls `chosen` with a folder. With `keys`, its tooltip names Alt and a digit."""

    def __init__(self, context: Context, verb: str, chosen: Callable[[str], object], keys: bool = False) -> None:
        super().__init__()
        self._context, self._verb, self._chosen, self._keys = context, verb, chosen, keys
        self.verdict = Label(role="muted", wrap=True)
        self._rows = column(spacing=4)
        self.setLayout(column(self.verdict, self._rows, spacing=4))

    def tell(self, verdict: str, suggestions: list[Suggestion] | None = None) -> None:
        self.verdict.say(verdict)
        clear(self._rows)
        for number, one in enumerate(suggestions or (), 1):
            trail = words.trail_of(one.folder, self._context)
            name = Line(trail + "  (new folder)" * one.new, "strong", Qt.TextElideMode.ElideLeft)
            button = Button(self._verb, partial(self._chosen, one.folder), "link")
            button.setAccessibleName(f"{self._verb}: {trail}")
            button.setToolTip(key_names(f"Alt+{number}") if self._keys else "")
            rule = Label(f"By your rule: {one.rule}", "muted", wrap=True) if one.rule else None
            top = row(name, Label(words.confidence(one)), button, grow=name)
            self._rows.addLayout(column(top, rule or row(*self._neighbours(one), None, spacing=0), spacing=0))

    def _neighbours(self, suggestion: Suggestion) -> list[QWidget]:
        links: list[QWidget] = [Label("Like" if suggestion.because else "By its subject; no similar file", "muted")]
        for path in suggestion.because:
            link = NameButton(shortened(wording.file_name(path), 26), partial(self._context.opener.open, Place(path)))
            link.setToolTip(tooltip(f"Open {wording.short_path(path)}"))
            links.append(link)
        return links


class SuggestedFolder(Section):
    tab = "Details"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._path = ""
        self._suggested: dict[str, str] = {}
        self._work = LongWork(context.workers, self._show_progress)
        self.reasons = SuggestionList(context, "Move here", self._move)
        self.setLayout(column(Label("Suggested folder", "strong"), self.reasons, spacing=4))

    def load(self, subject: Subject, preview: Preview) -> None:
        self._path = subject.hit.path if subject.hit.member is None and not subject.hit.offline else ""
        self.setVisible(bool(self._path))
        self.reasons.tell("Looking…")
        # A new job would cancel the learning that is under way, so it waits its turn.
        if not self._work.busy:
            self._ask()

    def _ask(self) -> None:
        if path := self._path:
            self._work.start(
                feature_job("filing", Filing.second_opinion, path),
                self._take,
                lambda message: self._take(Advice(path, reason=message)),
            )

    def _show_progress(self, progress: Progress) -> None:
        self.reasons.tell("Learning from your folders…")

    def _take(self, advice: Advice) -> None:
        if advice.path != self._path:
            self._ask()
            return
        here = os.path.dirname(advice.path)
        elsewhere = [one for one in advice.plausible[:MOST_SHOWN] if one.folder != here]
        self._suggested = {advice.path: advice.suggestions[0].folder} if advice.suggestions else {}
        fits = self._suggested.get(advice.path) == here
        self.reasons.tell("It fits where it is." if fits else advice.reason or "", elsewhere)

    def _move(self, folder: str) -> None:
        title = f"Move {wording.file_name(self._path)}"
        review_plan(self, self.context, [(self._path, folder)], title, suggested=self._suggested)
