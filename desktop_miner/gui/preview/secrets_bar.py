"""Says that the preview hides secrets, and reveals them on request."""

from PySide6.QtWidgets import QFrame

from desktop_miner.gui.theme import Theme
from desktop_miner.gui.widgets.buttons import Button, Handler
from desktop_miner.gui.widgets.labels import Glyph, Label
from desktop_miner.gui.widgets.layout import row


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
