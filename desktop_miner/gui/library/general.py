"""Appearance, start at login, history, and checking the index."""

from desktop_miner.gui.context import Context
from desktop_miner.gui.library.card import Card, setting
from desktop_miner.gui.theme import APPEARANCES
from desktop_miner.gui.widgets.buttons import Button, Choice, Switch
from desktop_miner.gui.widgets.dialogs import confirm
from desktop_miner.gui.widgets.labels import Glyph, Label
from desktop_miner.gui.widgets.layout import clear, column, frame, row
from desktop_miner.model import Finding
from desktop_miner.system import desktop
from desktop_miner.values import phrases


class GeneralCard(Card):
    tab = "Settings"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        theme = context.theme
        self.appearance = Choice(theme, "Appearance", APPEARANCES, theme.appearance, role="")
        self.appearance.changed.connect(lambda: theme.set_appearance(self.appearance.value))
        self.login = Switch(theme, "Start at login", self._set_login)
        erase = Button("Erase history…", self._confirm_erase)
        self.fill(
            setting("Appearance", "Light, dark, or whichever your desktop uses.", self.appearance),
            frame(role="rule"),
            setting("Start at login", "Starts without a window and keeps the index current.", self.login),
            frame(role="rule"),
            setting("History", "Recent searches are listed, and files that you opened rank a little higher.", erase),
        )
        self._read_login()

    def _read_login(self) -> None:
        self.context.workers.quick.call(lambda _library: desktop.starts_at_login(), self.login.setChecked)

    def _set_login(self, on: bool) -> None:
        self.context.workers.quick.call(lambda _library: desktop.set_start_at_login(on))
        self._read_login()

    def _confirm_erase(self) -> None:
        detail = "Recent searches and the record of opened files are erased. Saved searches stay."
        confirm(self, "Erase your history?", detail, "Erase", self._erase)

    def _erase(self) -> None:
        self.context.workers.slow(
            lambda library: library.history.erase(), lambda _: self.context.notify("History erased")
        )


class DoctorCard(Card):
    tab = "Settings"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.verdict = Label("Compares the parts of the index with each other and with the disk.", "muted", wrap=True)
        self._check = Button("Check now", self._run)
        self._findings = column(spacing=8)
        self.fill(setting("Check the index", self.verdict, self._check), self._findings)

    def _run(self) -> None:
        self._check.setEnabled(False)
        self.verdict.setText("Checking… In a large library this takes a while.")
        clear(self._findings)
        self.context.workers.slow(lambda library: library.doctor(), self._show, self._finish)

    def _show(self, findings: list[Finding]) -> None:
        for finding in findings:
            glyph = Glyph(self.context.theme, *(("done", "good") if finding.ok else ("warning", "danger")))
            text = f"{finding.check}: {finding.detail}"
            label = Label(text, "" if finding.ok else "danger", wrap=True, selectable=True)
            self._findings.addLayout(row(glyph, label, grow=label))
        faults = sum(not finding.ok for finding in findings)
        self._finish(f"{phrases.count(faults, 'problem')} found." if faults else "Everything is in order.")

    def _finish(self, verdict: str) -> None:
        self.verdict.setText(verdict)
        self._check.setEnabled(True)
