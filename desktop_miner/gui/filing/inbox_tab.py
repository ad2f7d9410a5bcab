"""The tab on which an inbox is cleared."""

import os
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit, QStackedWidget, QWidget

from desktop_miner.errors import MinerError
from desktop_miner.features.filing.api import Filing
from desktop_miner.features.filing.review import InboxReview
from desktop_miner.gui import wording
from desktop_miner.gui.calls import Latest, ignore
from desktop_miner.gui.context import Context
from desktop_miner.gui.filing import words
from desktop_miner.gui.filing.inbox_files import InboxFiles
from desktop_miner.gui.filing.picker import FolderPicker
from desktop_miner.gui.filing.plan_dialog import review_plan
from desktop_miner.gui.filing.suggestions import MOST_SHOWN, SuggestionList
from desktop_miner.gui.long_work import LongWork, feature_job
from desktop_miner.gui.plain import one_line
from desktop_miner.gui.preview.pane import PreviewPane
from desktop_miner.gui.preview.panes import Panes
from desktop_miner.gui.preview.section import Subject
from desktop_miner.gui.widgets.buttons import Advanced, Button, Choice, Handler, Menu, key_names, shortcut
from desktop_miner.gui.widgets.dialogs import pick_folder
from desktop_miner.gui.widgets.labels import Label, Line, ProgressBar
from desktop_miner.gui.widgets.layout import column, frame, row, scrolling
from desktop_miner.gui.widgets.message import Message
from desktop_miner.library import Library
from desktop_miner.model import Hit, Place, Progress
from desktop_miner.values.filing import Advice, InboxSurvey, Plan

_NAMING = {"on": "Suggested", "off": "Only those I type"}
_CALM_MS, _BUSY_MS = 1000, 20_000
"""How long after a change the advice is renewed: when idle, and while the index is being built."""


class InboxTab(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context, theme = context, context.theme
        self.inbox: str | None = None
        self.review = InboxReview()
        self._offers: list[str] = []
        self._work, self._hit = LongWork(context.workers, self._show_progress), Latest(context.workers.extras)
        self._renewal = QTimer(self, singleShot=True)
        self._renewal.timeout.connect(self._renew)

        self._chooser = Button("Choose an inbox", self._offer_inboxes).with_icon(theme, "folder")
        self.method = Choice(theme, "Method", words.METHODS, context.preferences.choice("filing", words.METHODS))
        self._names = Choice(theme, "New names", _NAMING, context.preferences.choice("filing-names", _NAMING))
        self._regroup_next = False
        """The user has asked for other advice, so the list may change when it comes."""
        self.review.renaming = self._names.value == "on"
        self._regroup = Button("Use newer suggestions", self._use_newest, "link")
        self._naming: str | None = None
        """The file whose new name is in the field."""
        self.new_name = QLineEdit(placeholderText="Keeps its name")
        self.new_name.setAccessibleName("New name")
        self.new_name.setToolTip(f"The file gets this name when it is filed ({key_names('Alt+N')})")
        self._name_row = frame(row(Label("New name", "muted"), self.new_name, grow=self.new_name, margins=(0, 4, 6, 0)))
        self._all_sure = Button("Accept all sure", self._accept_sure)
        self._plan_button = Button("Review plan", self._review_plan, "primary")
        self._plan_button.setToolTip(key_names("Ctrl+Return"))
        self._all_sure.setToolTip(key_names("Ctrl+Shift+A"))
        self._meter, self.message = ProgressBar("Progress"), Message(theme)
        self.files = InboxFiles(context, self.review)
        self._name, self.reasons = Line(role="caption"), SuggestionList(context, "File here", self._send, keys=True)
        self.preview = PreviewPane(context)
        keys = Label("Enter accepts a file, or a group's sure files. Type to pick a folder.", "muted", wrap=True)
        hint = frame(row(keys, self._regroup, grow=keys, margins=(14, 6, 14, 6)), "footer")
        other = Button("Other folder…", self._pick, "link")
        why = frame(
            column(
                row(self._name, other, grow=self._name), self.reasons, self._name_row, spacing=2, margins=(14, 10, 8, 8)
            ),
            "bar",
        )
        left = frame(column(self.files, hint, spacing=0, grow=self.files), "sheet")
        self.preview.setMinimumHeight(16 * self.fontMetrics().height())
        right = scrolling(column(why, self.preview, spacing=0, grow=self.preview))
        self._sides = Panes(left, right, context.preferences, "organize")
        self._body = QStackedWidget()
        self._body.addWidget(self.message)
        self._body.addWidget(self._sides)
        advanced = Advanced(theme, self.method, self._names, icon_only=True)
        bar = frame(
            row(self._chooser, advanced, None, self._all_sure, self._plan_button, margins=(14, 7, 14, 8)), "bar"
        )
        self.setLayout(column(bar, self._meter, self._body, spacing=0, grow=self._body))

        self.method.changed.connect(self._on_method)
        self._names.changed.connect(self._on_naming)
        self.new_name.editingFinished.connect(self._take_name)
        self.new_name.returnPressed.connect(self.files.setFocus)
        context.actions.changed.connect(self._on_action)
        self.files.decided.connect(self._count)
        self.files.typed.connect(self._pick)
        self.files.currentItemChanged.connect(self._show_current)
        self.files.itemDoubleClicked.connect(self._open)
        shortcut(self, "Ctrl+Return", self._plan_button.click)
        shortcut(self, "Ctrl+Shift+A", self._all_sure.click)
        shortcut(self, "Alt+N", self._edit_name)
        shortcut(self, "Ctrl+O", self._open)
        for number in range(MOST_SHOWN):
            shortcut(self, f"Alt+{number + 1}", partial(self._send_to_choice, number))
        self._meter.hide()
        self._count()

    def refresh(self) -> None:
        """The index or the settings have changed."""
        self._context.workers.quick.call(_inboxes, self._take_inboxes)
        if self.inbox and not self._renewal.isActive():
            self._renewal.start(_BUSY_MS if self._context.monitor.indexing.working else _CALM_MS)

    def choose(self, folder: str) -> None:
        self._context.workers.slow(lambda library: library.filing.adopt_inbox(folder), self._show_inbox)

    def showEvent(self, event: QShowEvent) -> None:
        if self._body.currentWidget() is self._sides:
            self.files.setFocus()

    def _take_inboxes(self, found: tuple[list[str], list[str]]) -> None:
        inboxes, usual = found
        self._offers = list(dict.fromkeys(inboxes + usual))
        if self.inbox is None and inboxes:
            self._show_inbox(inboxes[0])
        elif self.inbox is None:
            detail = (
                "Desktop Miner learns from where your files already are. Nothing moves until you have seen the plan."
            )
            first = (f"Organize {wording.file_name(usual[0])}", partial(self.choose, usual[0])) if usual else None
            self._say("organize", "Which folder needs organizing?", detail, first or ("Choose a folder…", self._browse))

    def _offer_inboxes(self) -> None:
        menu = Menu(self.window(), "Inboxes")
        for folder in self._offers:
            menu.add(wording.short_path(folder), partial(self.choose, folder), checked=folder == self.inbox)
        menu.add("Another folder…", self._browse)
        menu.show_below(self._chooser)

    def _browse(self) -> None:
        pick_folder(self, "Choose a folder to organize", self.choose)

    def _show_inbox(self, folder: str) -> None:
        if folder != self.inbox:
            self.inbox = folder
            self.review.update(InboxSurvey())
            self.files.refill()
        self._chooser.set_label(f"Inbox: {wording.file_name(folder)}", 36)
        self._ask()

    def _on_method(self) -> None:
        self._regroup_next = True
        self._context.preferences.set("filing", self.method.value)
        self._ask()

    def _on_naming(self) -> None:
        self.review.renaming = self._names.value == "on"
        self._context.preferences.set("filing-names", self._names.value)
        self.files.show_ticks()
        self._show_current()

    def _use_newest(self) -> None:
        self.review.regroup()
        self.files.refill()

    def _renew(self) -> None:
        # A new job would cancel the learning that is under way.
        if self._work.busy:
            self._renewal.start(_CALM_MS)
        else:
            self._ask(quietly=True)

    def _ask(self, quietly: bool = False) -> None:
        if self.inbox:
            self._renewal.stop()
            if not quietly:
                self._meter.show()
                self._show_progress(Progress("reading"))
            self._work.start(
                feature_job("filing", Filing.survey, self.inbox, self.method.value), self._take, self._failed
            )

    def _show_progress(self, progress: Progress) -> None:
        self._meter.set(progress.done, progress.total)
        if not self.review.survey.advice and not self._meter.isHidden():
            doing = "Learning from your folders…" if progress.phase == "mining" else "Reading the inbox…"
            self._say("organize", doing, "You can use the other pages meanwhile.", ("Stop", self._stop))

    def _stop(self) -> None:
        self._work.cancel()
        self._meter.hide()
        self._say("organize", "Stopped", "", ("Start again", self._ask))

    def _failed(self, message: str) -> None:
        self._meter.hide()
        self._say("warning", "No suggestions could be made", message, ("Try again", self._ask))

    def _say(self, icon: str, heading: str, detail: str, action: tuple[str, Handler]) -> None:
        self.message.say(icon, heading, detail, action)
        self._body.setCurrentWidget(self.message)

    def _take(self, survey: InboxSurvey) -> None:
        self._meter.hide()
        first = not self.review.survey.advice
        if survey != self.review.survey:
            self.review.update(survey)
            self.files.refill()
        if self._regroup_next:
            self._regroup_next = False
            self._use_newest()
        if survey.advice:
            self._body.setCurrentWidget(self._sides)
            if first and self.isVisible():
                self.files.setFocus()
        else:
            self._say("done", "This inbox is clear", "New files show up here.", ("Another folder…", self._browse))

    def _count(self) -> None:
        for button, text, count in (
            (self._all_sure, "Accept all sure", len(self.review.sure())),
            (self._plan_button, "Review plan", len(self.review.accepted)),
        ):
            button.set_label(f"{text} ({count:,})" if count else text)
            button.setEnabled(count > 0)
        self._regroup.setVisible(bool(self.review.outdated()))

    def _accept_sure(self) -> None:
        self.review.accept(self.review.sure())
        self.files.show_ticks()

    def _show_current(self) -> None:
        self._show_name(advice := self.files.current_file())
        if advice:
            step = self.review.steps[advice.path]
            self._name.setText(f"Where {wording.file_name(advice.path)} belongs")
            self.reasons.tell(
                (advice.reason or "") if step.action == "folder" else step.reason, advice.plausible[:MOST_SHOWN]
            )
            self._hit.call(lambda library: library.clusters.hits([Place(advice.path)]), self._show_hit, ignore)
        else:
            self._name.setText("")
            self.reasons.tell("")
            self._hit.cancel()
            self.preview.show_subject(None)

    def _show_name(self, advice: Advice | None) -> None:
        """A refresh of the list leaves alone what is being typed."""
        path = advice.path if advice and self.review.steps[advice.path].folder else None
        if path != self._naming:
            self._take_name()
        if path != self._naming or not self.new_name.isModified():
            self._naming = path
            self.new_name.setText(one_line((path and self.review.name(path)) or ""))
            self.new_name.setCursorPosition(0)
        self._name_row.setVisible(path is not None)

    def _edit_name(self) -> None:
        if self._naming:
            self.new_name.setFocus()
            self.new_name.setSelection(0, len(os.path.splitext(self.new_name.text())[0]))

    def _take_name(self) -> None:
        if self.new_name.isModified() and self._naming in self.review.steps:
            self.new_name.setModified(False)
            try:
                self.review.rename(self._naming, self.new_name.text().strip())
            except MinerError as error:
                self._context.notify(str(error))
            self.new_name.setText(one_line(self.review.name(self._naming) or ""))
            self.files.show_ticks()

    def _show_hit(self, hits: list[Hit]) -> None:
        self.preview.show_subject(Subject(hits[0]) if hits else None)

    def _open(self) -> None:
        line, advice = self.files.currentItem(), self.files.current_file()
        if advice and line and line.parent():
            opener = self._context.opener
            opener.show_in_folder(advice.path) if advice.is_folder else opener.open(Place(advice.path))

    def _pick(self, typed: str = "") -> None:
        files, following = self.files.selected(), self.files.after_selection()
        picked = partial(self._send_all, files, following)
        FolderPicker(self, self._context, self.review.survey.base or self.inbox or "", picked).ask(typed)

    def _send_all(self, files: list[Advice], following: str | None, folder: str) -> None:
        """The new names follow those in the folder."""

        def named(names: dict[str, str]) -> None:
            self.review.propose_names(folder, names)
            self.files.show_ticks()
            self._show_name(self.files.current_file())

        self.review.send(files, folder)
        self.files.refill(following)
        self._context.workers.slow(lambda library: library.filing.names((one.path, folder) for one in files), named)

    def _send(self, folder: str) -> None:
        """The suggestions shown are one file's, so with a heading selected only that file is sent."""
        if advice := self.files.current_file():
            self._send_all([advice], self.files.after_selection(), folder)

    def _send_to_choice(self, number: int) -> None:
        advice = self.files.current_file()
        for one in advice.plausible[:MOST_SHOWN][number : number + 1] if advice else ():
            self._send(one.folder)

    def _review_plan(self) -> None:
        self._take_name()
        review, title = self.review, f"Organize {wording.file_name(self.inbox or '')}"
        choices = review.copies(), review.suggested(), review.names()
        review_plan(self, self._context, review.pairs(), title, self._on_moved, *choices)

    def _on_action(self, done: Plan) -> None:
        """A file that was renamed keeps its row."""
        renamed = {move.source: move.target for move in done.moves if move.kind == "rename"}
        if renamed.keys() & self.review.steps.keys():
            current = self.files.current_file()
            self.review.follow(renamed)
            self.files.refill(renamed.get(current.path) if current else None)
            self._ask(quietly=True)

    def _on_moved(self) -> None:
        self.review.accepted.clear()
        self.files.show_ticks()
        # New advice can take a while, and what has left must not be offered meanwhile.
        paths = [one.path for one in self.review.survey.advice]
        self._context.workers.quick.call(lambda _: {path for path in paths if not os.path.lexists(path)}, self._drop)
        self._ask()

    def _drop(self, gone: set[str]) -> None:
        survey = self.review.survey
        staying = [one for one in survey.advice if one.path not in gone]
        if len(staying) < len(survey.advice):
            self.review.update(replace(survey, advice=staying))
            self.files.refill()
            self.files.go_to_top()


def _inboxes(library: Library) -> tuple[list[str], list[str]]:
    usual = [path for name in ("Downloads", "Desktop") for path in library.folders.suggested() if path.endswith(name)]
    return [one.path for one in library.filing.choices().inboxes if os.path.isdir(one.path)], usual
