"""Saving a web site into a folder."""

import os

from PySide6.QtWidgets import QLineEdit, QPlainTextEdit

from desktop_miner.gui.context import Context
from desktop_miner.gui.library.card import Card, setting
from desktop_miner.gui.long_work import LongWork, feature_job
from desktop_miner.gui.plain import shown
from desktop_miner.gui.widgets.buttons import Button, Choice
from desktop_miner.gui.widgets.dialogs import pick_folder
from desktop_miner.gui.widgets.labels import Banner, Label, ProgressBar
from desktop_miner.gui.widgets.layout import column, frame, row
from desktop_miner.model import Progress
from desktop_miner.values.sites import Crawl, CrawlLimits

_DEPTHS = {"0": "This page only", "1": "With the pages it links to", "2": "Two links deep", "5": "Five links deep"}
_REASONS_SHOWN = 500


class SitesCard(Card):
    tab = "Web sites"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._work = LongWork(context.workers, self._advance, gentle=True)
        self._stopping = False
        self.address = self._field("Web address", "https://example.org/manual/")
        self.folder = self._field("Folder to save into", "The folder to save into")
        self.reach = Choice(context.theme, "How much", _DEPTHS, str(CrawlLimits.depth), role="")
        choose = Button("Choose folder…", lambda: pick_folder(self, "Save the site into", self.folder.setText))
        save = Button("Save site", self._start, "primary")
        self._form = frame(column(self.address, row(self.folder, choose), row(self.reach, None, save)))
        self._meter = ProgressBar("Progress of saving the site")
        self._stop_button = Button("Stop", self._stop)
        self._running = frame(row(self._meter, self._stop_button, grow=self._meter))
        self.state = Label(wrap=True)
        self.failure = Banner(context.theme)
        self.skipped = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.skipped.setAccessibleName("What was skipped, and why")
        self.skipped.setFixedHeight(self.fontMetrics().height() * 9)
        about = (
            f"Downloads up to {CrawlLimits.addresses} of a site’s pages and documents, so that you can search them. "
            "It stays on that site and obeys its robots.txt. Saving it again fetches only what changed."
        )
        self.fill(setting("Save a web site", about), self._form, self._running, self.state, self.failure, self.skipped)
        self._show()

    def _field(self, name: str, example: str) -> QLineEdit:
        field = QLineEdit(placeholderText=example)
        field.setAccessibleName(name)
        field.returnPressed.connect(self._start)
        return field

    def _start(self) -> None:
        address, folder = self.address.text().strip(), os.path.expanduser(self.folder.text().strip())
        if not address:
            self.address.setFocus()
            self._show(failure="Type or paste the address of a page.")
        elif not os.path.isabs(folder):
            self.folder.setFocus()
            self._show(failure="Choose a folder to save into, or type its whole path.")
        else:
            from desktop_miner.features.sites.api import Sites  # Loads the HTTP client, so not before it is needed.

            self._stopping = False
            self._work.start(
                feature_job("sites", Sites.crawl, address, folder, CrawlLimits(int(self.reach.value))),
                self._done,
                self._failed,
            )
            self._meter.set(0, 0)
            self._show("Asking the site…")
            self._stop_button.setFocus()

    def _stop(self) -> None:
        self._stopping = True
        self._work.cancel()
        self.state.say("Stopping…")

    def _advance(self, now: Progress) -> None:
        self._meter.set(now.done, now.total)
        if not self._stopping:
            self.state.say(f"Fetching {now.done + 1:,} of {now.total:,}…" if now.phase == "crawling" else "Indexing…")

    def _done(self, result: Crawl) -> None:
        lines = [f"Skipped {one.url} — {one.reason}" for one in result.skipped[:_REASONS_SHOWN]]
        if more := len(result.skipped) - len(lines):
            lines.append(f"… and {more:,} more.")
        self._show(f"{result.summary} You can search the site now.", skipped="\n".join(lines))
        self.context.monitor.refresh()

    def _failed(self, message: str) -> None:
        if self._stopping:
            self._show("Stopped. What was saved is kept; save the site again to go on.")
        else:
            self._show(failure=message)

    def _show(self, state: str = "", failure: str = "", skipped: str = "") -> None:
        self._form.setEnabled(not self._work.busy)
        if self._stop_button.hasFocus():
            self.address.setFocus()
        self._running.setVisible(self._work.busy)
        self.state.say(state)
        self.failure.say(failure)
        self.skipped.setPlainText(shown(skipped))
        self.skipped.setVisible(bool(skipped))
