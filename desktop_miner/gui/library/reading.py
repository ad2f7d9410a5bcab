"""OCR and languages."""

from PySide6.QtCore import QLocale

from desktop_miner.gui.calls import Latest
from desktop_miner.gui.context import Context
from desktop_miner.gui.library.card import Card, setting
from desktop_miner.gui.widgets.buttons import Switch
from desktop_miner.gui.widgets.labels import Banner, Label
from desktop_miner.model import OcrStatus, State
from desktop_miner.values import phrases


class OcrCard(Card):
    tab = "Reading"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._latest = Latest(context.workers.extras)
        self.state = Label("Checking…", "muted", wrap=True)
        self.switch = Switch(context.theme, "Read text in scans", self._set)
        self._advice = Banner(context.theme)
        self.fill(setting("Read text in scans (OCR)", self.state, self.switch), self._advice)

    def refresh(self) -> None:
        if self._latest.busy:
            return
        self._latest.call(
            lambda library: (library.background.ocr_enabled(), library.ocr_status()),
            lambda found: self._show(*found),
            self.state.setText,
        )

    def _set(self, on: bool) -> None:
        self._latest.cancel()
        # On the same worker as `refresh`, so that an older result cannot flip the switch back.
        self.context.workers.extras.call(lambda library: library.background.set_ocr(on))
        self.refresh()

    def _show(self, on: bool, ocr: OcrStatus) -> None:
        status = self.context.monitor.status
        waiting = status.states.get(State.NEEDS_OCR, 0) if status else 0
        if not on:
            state = "Off. Scans are found by name only."
        elif not ocr.installed:
            state = "RapidOCR does not run on this computer, and Tesseract is not installed."
        else:
            engines = " and ".join(ocr.engines)
            state = f"Scans, photographed papers and screenshots are read on this computer, with {engines}."
            state += f" Not read yet: {_names(ocr.missing)}." if ocr.missing else ""
        self.switch.setChecked(on)
        self.state.setText(state + (f" Waiting: {phrases.count(waiting, 'file')}." if waiting else ""))
        self._advice.say(ocr.advice if on else None)


class LanguagesCard(Card):
    tab = "Reading"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.found = Label(wrap=True)
        how = "Each document’s language is recognised, so that a search finds every form of a word."
        self.fill(setting("Languages", how), self.found)

    def refresh(self) -> None:
        status = self.context.monitor.status
        counts = [f"{_names([code])} ({count:,})" for code, count in status.languages.items()] if status else []
        self.found.setText(phrases.joined(*counts) or "They are listed here once documents have been read.")


def _names(codes: list[str]) -> str:
    languages = [(code, QLocale.codeToLanguage(code)) for code in codes]
    unknown = QLocale.Language.AnyLanguage
    return ", ".join(code if each == unknown else QLocale.languageToString(each) for code, each in languages)
