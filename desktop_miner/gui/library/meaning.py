"""Turning search by meaning on and off."""

from functools import partial

from desktop_miner.gui.calls import Job
from desktop_miner.gui.context import Context
from desktop_miner.gui.library.card import Card, setting
from desktop_miner.gui.widgets.buttons import Button
from desktop_miner.gui.widgets.dialogs import pick_folder
from desktop_miner.gui.widgets.labels import Banner, Label, ProgressBar
from desktop_miner.gui.widgets.layout import frame, row
from desktop_miner.model import MeaningStatus, Progress


class MeaningCard(Card):
    tab = "Reading"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._busy = ""
        self._failure: str | None = None
        self.state = Label(role="muted", wrap=True)
        self._meter = ProgressBar("Progress of search by meaning")
        self.advice = Banner(context.theme)
        self._off = Button("Turn off", partial(self._run, "Turning off…", lambda library: library.meaning.disable()))
        self._download = Button("Download and turn on", partial(self.enable, None), "primary")
        folder = Button("Use a model folder…", lambda: pick_folder(self, "Choose the model’s folder", self.enable))
        self._enable_buttons = frame(row(self._download, folder, None))
        self.fill(setting("Search by meaning", self.state, self._off), self._meter, self.advice, self._enable_buttons)
        for widget in (self._meter, self._off, self._enable_buttons):
            widget.hide()

    def refresh(self) -> None:
        meaning = self.context.monitor.meaning
        if meaning is None:
            return
        started = meaning.enabled or meaning.requested
        preparing = meaning.done < meaning.total
        self.state.setText(self._busy or _state(meaning))
        if preparing and not self._busy:
            self._meter.set(meaning.done, meaning.total)
        self._meter.setVisible(preparing or bool(self._busy))
        self.advice.say(None if self._busy else self._failure or meaning.advice)
        self._off.setVisible(started and not self._busy)
        action = "Download" if meaning.enabled else "Download and turn on"
        self._download.setText(f"{action} ({meaning.download_mb} MB)" if meaning.download_mb else "Turn on")
        offered = bool(meaning.download_mb) if meaning.enabled else meaning.available and not meaning.requested
        self._enable_buttons.setVisible(offered and not self._busy)

    def enable(self, folder: str | None) -> None:
        def report(progress: Progress) -> None:
            self.context.workers.post(partial(self._meter.set, progress.done, progress.total))

        meaning = self.context.monitor.meaning
        doing = "Downloading the model…" if meaning and meaning.download_mb and not folder else "Checking the model…"
        self._run(doing, lambda library: library.meaning.enable(folder, report))

    def _run(self, doing: str, job: Job[None]) -> None:
        self._busy, self._failure = doing, None
        self._meter.set(0, 0)
        self.context.workers.slow(job, self._finish, self._finish)
        self.refresh()

    def _finish(self, failure: str | None) -> None:
        self._busy, self._failure = "", failure
        self.context.monitor.refresh()
        self.refresh()


def _state(meaning: MeaningStatus) -> str:
    count = f"{meaning.done:,} of {meaning.total:,}"
    if meaning.requested:
        return "The model is downloaded once your files have been read, since it depends on their languages."
    if meaning.next_model:
        return f"On. Changing to a new model: {count} prepared. The old one answers meanwhile."
    if meaning.done < meaning.total:
        return f"On. Prepared so far: {count}. You can search meanwhile."
    if meaning.enabled:
        return "On. Searches also find documents that say the same in other words."
    return "“Car repair” then finds the garage’s invoice. It takes a language model, which runs on this computer."
