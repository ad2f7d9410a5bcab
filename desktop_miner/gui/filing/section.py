"""The preview's suggested folder."""

import os
from functools import partial

from desktop_miner.gui import wording
from desktop_miner.gui.context import Context
from desktop_miner.gui.filing import jobs
from desktop_miner.gui.filing.plan_dialog import review_plan
from desktop_miner.gui.filing.reasons import Reasons, worth_showing
from desktop_miner.gui.long_work import LongWork
from desktop_miner.gui.preview.section import Section, Subject
from desktop_miner.gui.widgets.labels import Label
from desktop_miner.gui.widgets.layout import column
from desktop_miner.model import Preview, Progress
from desktop_miner.values.filing import Advice


class SuggestedFolder(Section):
    tab = "Details"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._path = ""
        self._suggested: dict[str, str] = {}
        self._work = LongWork(context.workers, self._show_progress)
        self.reasons = Reasons(context, "Move here", self._move)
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
                partial(jobs.second_opinion, path),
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
        elsewhere = [one for one in worth_showing(advice) if one.folder != here]
        self._suggested = {advice.path: advice.suggestions[0].folder} if advice.suggestions else {}
        fits = self._suggested.get(advice.path) == here
        self.reasons.tell("It fits where it is." if fits else advice.reason or "", elsewhere)

    def _move(self, folder: str) -> None:
        title = f"Move {wording.file_name(self._path)}"
        review_plan(self, self.context, [(self._path, folder)], title, suggested=self._suggested)
