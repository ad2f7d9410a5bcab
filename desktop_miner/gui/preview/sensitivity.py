"""Sensitive files in the preview: the bar that reveals masked secrets, and the section that marks a file."""

from PySide6.QtWidgets import QFrame

from desktop_miner.gui import wording
from desktop_miner.gui.context import Context
from desktop_miner.gui.preview.section import Section, Subject
from desktop_miner.gui.theme import Theme
from desktop_miner.gui.widgets.buttons import Button, Handler
from desktop_miner.gui.widgets.labels import Glyph, Label
from desktop_miner.gui.widgets.layout import column, row
from desktop_miner.library import Library
from desktop_miner.model import Preview
from desktop_miner.values.documents import SensitiveFile


class SecretsBar(QFrame):
    def __init__(self, theme: Theme, toggled: Handler) -> None:
        super().__init__()
        self.setProperty("role", "banner")
        self._label = Label(role="warning", wrap=True)
        self._button = Button("Reveal", toggled, "link")
        glyph = Glyph(theme, "lock", "warning")
        self.setLayout(row(glyph, self._label, self._button, margins=(10, 3, 4, 3), grow=self._label))
        self.hide()

    def say(self, has_secrets: bool, revealed: bool) -> None:
        self._label.setText("Secrets are showing." if revealed else "Secrets in this file are masked.")
        self._button.set_label("Mask again" if revealed else "Reveal")
        self.setVisible(has_secrets)


def verdict(file: SensitiveFile | None) -> str:
    if file is None:
        return "Nothing sensitive was found in this file."
    if file.cleared:
        return f"{wording.sentence(file.why)} It is judged afresh if it changes."
    effect = (
        "It stays out of cluster labels and topics." if file.kept_out else "An IBAN alone keeps no file out of topics."
    )
    return f"{wording.sentence(file.why)} {effect}"


class Sensitivity(Section):
    tab = "Details"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._path, self._sensitive = "", False
        self._note = Label(role="muted", wrap=True)
        self._switch = Button("Mark as sensitive", self._change)
        self.setLayout(column(Label("Sensitivity", "strong"), self._note, row(self._switch, None), spacing=6))

    def load(self, subject: Subject, preview: Preview) -> None:
        path = self._path = subject.hit.path
        self._note.setText("Looking…")
        self._switch.setEnabled(False)
        self.latest.call(lambda library: library.documents.sensitive.of(path), self._show, self._note.setText)

    def _show(self, file: SensitiveFile | None) -> None:
        self._sensitive = bool(file and file.kept_out)
        self._note.setText(verdict(file))
        self._switch.set_label("Not sensitive" if self._sensitive else "Mark as sensitive")
        self._switch.setEnabled(True)

    def _change(self) -> None:
        path, wanted = self._path, not self._sensitive

        def change(library: Library) -> None:
            library.documents.sensitive.mark(path, sensitive=wanted)

        # Not through `latest`, which would skip the change if the user moved on at once.
        self.context.workers.extras.call(change, lambda _: self.context.thumbnails.recheck())
        self.latest.call(lambda library: library.documents.sensitive.of(path), self._show, self._note.setText)
