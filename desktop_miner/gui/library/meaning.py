"""Turning search by meaning on and off."""

from functools import partial

from desktop_miner.gui.calls import Job
from desktop_miner.gui.context import Context
from desktop_miner.gui.library.card import Card, setting
from desktop_miner.gui.widgets.buttons import Button
from desktop_miner.gui.widgets.dialogs import pick_folder
from desktop_miner.gui.widgets.labels import Banner, Label, ProgressBar
from desktop_miner.gui.widgets.layout import frame, row
from desktop_miner.model import Progress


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
        download = Button("Download and turn on", partial(self.enable, None), "primary")
        folder = Button("Use a model folder…", lambda: pick_folder(self, "Choose the model’s folder", self.enable))
        self._enable_buttons = frame(row(download, folder, None))
        self.fill(setting("Search by meaning", self.state, self._off), self._meter, self.advice, self._enable_buttons)

    def refresh(self) -> None:
        meaning = self.context.monitor.meaning
        on = bool(meaning and meaning.enabled)
        preparing = bool(meaning and on and meaning.done < meaning.total)
        if self._busy:
            state = self._busy
        elif meaning and preparing:
            state = f"On. Prepared so far: {meaning.done:,} of {meaning.total:,}. You can search meanwhile."
            self._meter.set(meaning.done, meaning.total)
        elif on:
            state = "On. The Best ranking also finds documents that say the same in other words."
        else:
            state = (
                "“Car repair” then finds the garage’s invoice. It takes a small language model, "
                "downloaded once, which runs on this computer."
            )
        self.state.setText(state)
        self._meter.setVisible(preparing or bool(self._busy))
        self.advice.say(self._failure or (meaning.advice if meaning and (on or not meaning.available) else None))
        self._off.setVisible(on and not self._busy)
        self._enable_buttons.setVisible(bool(meaning and meaning.available) and not on and not self._busy)

    def enable(self, folder: str | None) -> None:
        def report(progress: Progress) -> None:
            self.context.workers.post(partial(self._meter.set, progress.done, progress.total))

        doing = "Checking the model…" if folder else "Downloading the model…"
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
