"""Passwords for locked files: the question for one, and the list."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QLineEdit, QWidget

from desktop_miner.gui import wording
from desktop_miner.gui.context import Context
from desktop_miner.gui.library.card import Card, setting
from desktop_miner.gui.widgets.buttons import Button, icon_button
from desktop_miner.gui.widgets.dialogs import ask_form, confirm, inform
from desktop_miner.gui.widgets.labels import Banner, Label, Line
from desktop_miner.gui.widgets.layout import clear, column, frame, row
from desktop_miner.values import phrases
from desktop_miner.values.passwords import TEXT_ENTERS_INDEX, SavedPassword


def ask_password(
    context: Context, parent: QWidget, file: str | None = None, done: Callable[[], object] = lambda: None
) -> None:
    """Asks for a password and saves it. With `file`, it asks again until one opens that file."""

    def ask(complaint: str | None = None, named: str = "") -> None:
        password = QLineEdit(placeholderText="Password", echoMode=QLineEdit.EchoMode.Password)
        password.setAccessibleName("Password")
        name = QLineEdit(named, placeholderText="A name for your list, such as Bank (optional)")
        name.setAccessibleName("A name for the password")
        banner = Banner(context.theme)
        body = frame(column(banner, password, name, Label(TEXT_ENTERS_INDEX, "muted", wrap=True), spacing=10))
        banner.say(complaint)
        question = f"Password for {wording.file_name(file)}" if file else "Add a password"
        ask_form(parent, question, body, "Unlock", lambda: save(password.text(), name.text()))

    def save(password: str, name: str) -> None:
        context.notify("Trying the password…")
        context.workers.slow(
            lambda library: library.passwords.add(password, name, file=file), saved, partial(ask, named=name)
        )

    def saved(password: SavedPassword) -> None:
        context.notify(f"Saved as “{password.name}”. It opens {phrases.count(password.files, 'file')}.")
        context.monitor.refresh()
        done()

    context.workers.slow(
        lambda library: library.passwords.require_keyring(),
        lambda _: ask(),
        partial(inform, parent, "Passwords cannot be saved"),
    )


class PasswordsCard(Card):
    tab = "Not read"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._saved: list[SavedPassword] = []
        self._rows = column(spacing=0)
        add = Button("Add a password…", lambda: ask_password(context, self, done=self.refresh))
        about = "Tried on locked PDFs, Office files and archives. The text of those that open enters the index."
        self.fill(setting("Passwords", about, add), self._rows)

    def refresh(self) -> None:
        self.context.workers.quick.call(lambda library: library.passwords.all(), self._show)

    def _show(self, saved: list[SavedPassword]) -> None:
        if saved != self._saved:
            self._saved = saved
            clear(self._rows)
            for one in saved:
                name, opens = Line(one.name), Label(f"opens {phrases.count(one.files, 'file')}", "muted")
                remove = icon_button(
                    self.context.theme, "close", f"Remove {one.name}", partial(self._ask_to_remove, one)
                )
                self._rows.addLayout(row(4, name, opens, remove, grow=name))

    def _ask_to_remove(self, password: SavedPassword) -> None:
        detail = (
            f"It is deleted from the keyring, and what it opened in {phrases.count(password.files, 'file')} leaves "
            "the index. The files stay as they are."
        )
        confirm(self, f"Remove “{password.name}”?", detail, "Remove", partial(self._remove, password.name))

    def _remove(self, name: str) -> None:
        self.context.workers.slow(lambda library: library.passwords.remove(name), self._removed)

    def _removed(self, _files: int) -> None:
        self.context.monitor.refresh()
        self.refresh()
