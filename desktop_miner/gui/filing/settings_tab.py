"""The Auto-filing tab: inboxes, rules, and the limits on destinations."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QBoxLayout, QCheckBox, QWidget

from desktop_miner.engine.settings import Rule, Settings
from desktop_miner.gui import wording
from desktop_miner.gui.calls import Job
from desktop_miner.gui.context import Context
from desktop_miner.gui.filing import words
from desktop_miner.gui.filing.rule_editor import RuleEditor
from desktop_miner.gui.library.card import setting
from desktop_miner.gui.widgets.buttons import Button, Menu, Switch, icon_button
from desktop_miner.gui.widgets.dialogs import confirm, pick_folder
from desktop_miner.gui.widgets.labels import Label, Line
from desktop_miner.gui.widgets.layout import Item, centred, clear, column, frame, row, scrolling
from desktop_miner.library import Library
from desktop_miner.values import phrases
from desktop_miner.values.filing import MARKS, FolderMark

_INBOXES = (
    "With auto-filing on, sure files are moved once they are complete, and you are told, with a way to undo. "
    "A file that you bring back is never taken again."
)
_RULES = (
    "A search, with a folder, a new name or tags. Rules are tried in order, before any suggestion, and a file needs "
    "all the words. Folder and name may hold {from}, {type}, {date}, {year}, {month} and {reference}."
)
_LIMITS = (
    "Source trees, apps' own libraries and inboxes are never suggested. "
    "Auto-filing enters a synced folder or another volume only where you allow it."
)
_MARK_VERBS: dict[FolderMark, str] = {
    "barred": "Never suggest a folder…",
    "only": "Suggest only inside a folder…",
    "allowed": "Let auto-filing enter a synced folder or volume…",
    "backup": "Mark a folder as a backup…",
}
Choices = tuple[Settings, list[tuple[str, FolderMark]], str | None]


class SettingsTab(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context, self._worker = context, context.workers.new()
        self._shown: Choices | None = None
        self._inboxes, self._rules, self._marks = (column(spacing=2) for _ in range(3))
        self.new_rule = RuleEditor(context)
        self.new_rule.added.connect(self.refresh)
        self._mark = Button("Add a limit…", self._offer_marks)
        add = Button("Add an inbox…", lambda: pick_folder(self, "Choose an inbox", partial(self._set_inbox, None)))
        cards = (
            _card(setting("Inboxes", _INBOXES, add), self._inboxes),
            _card(setting("Rules", _RULES), self._rules, self.new_rule),
            _card(setting("Destinations", _LIMITS, self._mark), self._marks),
        )
        self.setLayout(column(scrolling(column(centred(column(*cards, spacing=14), 860), None, margins=18))))

    def refresh(self) -> None:
        self._worker.call(_read, self._show)

    def _change(self, job: Job[None], then: Callable[[], object] | None = None) -> None:
        self._worker.call(job, lambda _: then and then())
        self.refresh()

    def _show(self, choices: Choices) -> None:
        if choices == self._shown:
            return
        self._shown, (settings, marks, self.new_rule.base) = choices, choices
        for rows in (self._inboxes, self._rules, self._marks):
            clear(rows)
        for inbox in settings.inboxes:
            name = wording.short_path(inbox.path)
            switch = Switch(self._context.theme, f"Auto-filing for {name}", partial(self._switch, inbox.path))
            switch.setChecked(inbox.auto)
            # It shows what is saved, and the user may yet cancel.
            switch.clicked.connect(lambda _on, switch=switch, saved=inbox.auto: switch.setChecked(saved))
            remove = partial(_remove_inbox, inbox.path)
            renames = QCheckBox("Also rename")
            renames.setAccessibleName(f"Also rename in {name}")
            renames.setToolTip("Auto-filing replaces names that mean nothing, such as scan0001.pdf.")
            renames.setChecked(inbox.rename)
            renames.setEnabled(inbox.auto)
            renames.clicked[bool].connect(partial(self._set_renaming, inbox.path))  # type: ignore[index]
            self._add_row(self._inboxes, name, remove, Label("Auto-filing", "muted"), switch, renames)
        for number, rule in enumerate(settings.rules, 1):
            folder, tags = rule.to and words.trail_of(rule.to, self._context), ", ".join(rule.tags)
            effects = phrases.joined(folder, rule.name and f"named {rule.name}", tags and f"tagged {tags}")
            text = f"{number}.  {rule.query}   →   {effects}"
            show = Button("Search", partial(self._context.search, rule.query), "link")
            self._add_row(self._rules, text, partial(_remove_rule, rule), show)
        for path, mark in marks:
            self._add_row(
                self._marks, wording.short_path(path), partial(_mark, path, mark, False), Label(MARKS[mark], "muted")
            )

    def _add_row(self, rows: QBoxLayout, text: str, remove: Job[None], *controls: Item) -> None:
        line = Line(text)
        drop = icon_button(self._context.theme, "close", f"Remove {text}", partial(self._change, remove))
        rows.addLayout(row(line, *controls, drop, grow=line))

    def _switch(self, folder: str, on: bool) -> None:
        if not on:
            self._set_inbox(False, folder)
            return
        detail = (
            "Sure files that are there now, and those that arrive, are moved without a plan. Each move can be undone."
        )
        question = f"File {wording.file_name(folder)} automatically?"
        confirm(self, question, detail, "Turn on", partial(self._set_inbox, True, folder))

    def _set_inbox(self, auto: bool | None, folder: str) -> None:
        self._change(lambda library: library.filing.set_inbox(folder, auto), self._context.monitor.refresh)

    def _set_renaming(self, folder: str, on: bool) -> None:
        self._change(lambda library: library.filing.set_inbox(folder, rename=on))

    def _offer_marks(self) -> None:
        menu = Menu(self.window(), "Limits")
        for mark, verb in _MARK_VERBS.items():
            menu.add(verb, partial(pick_folder, self, verb.rstrip("…"), partial(self._add_mark, mark)))
        menu.show_below(self._mark)

    def _add_mark(self, mark: FolderMark, folder: str) -> None:
        self._change(partial(_mark, folder, mark, True))


def _card(*items: Item) -> QWidget:
    return frame(column(*items, spacing=12, margins=16), "card")


def _read(library: Library) -> Choices:
    return library.filing.choices(), library.filing.marks(), library.filing.home_of_new_folders()


def _remove_inbox(folder: str, library: Library) -> None:
    library.filing.remove_inbox(folder)


def _remove_rule(rule: Rule, library: Library) -> None:
    """Its number may have changed since it was shown."""
    if rule in (rules := library.filing.choices().rules):
        library.filing.remove_rule(rules.index(rule) + 1)


def _mark(folder: str, mark: FolderMark, on: bool, library: Library) -> None:
    library.filing.mark(folder, mark, on)
