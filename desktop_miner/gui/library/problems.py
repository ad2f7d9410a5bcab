"""What could not be read, and why."""

from functools import partial

from desktop_miner.gui import wording
from desktop_miner.gui.calls import Latest
from desktop_miner.gui.context import Context
from desktop_miner.gui.library.card import Card, ReasonTable, setting
from desktop_miner.gui.library.passwords import ask_password
from desktop_miner.gui.widgets.buttons import Button
from desktop_miner.gui.widgets.dialogs import pick_file
from desktop_miner.gui.widgets.labels import Banner, Label
from desktop_miner.gui.widgets.layout import column, frame, row
from desktop_miner.gui.widgets.tabs import Tabs
from desktop_miner.model import FileStatus, State
from desktop_miner.values import phrases

_ADVICE = {
    State.FAILED: "These could not be read. They are found by name, and are tried again when they change.",
    State.LOCKED: "These are found by name only. Enter a file’s password to make its text searchable.",
    State.PARTIAL: "Only some of the text of these files could be read.",
    State.NEEDS_OCR: "These are scans or pictures of text. They are read in the background; see the Reading tab.",
    State.ONLINE_ONLY: "These are never downloaded for you. They are read once your cloud app has fetched them.",
    State.OFFLINE: "Their drive or share is not connected. They come back by themselves when it is.",
    State.NAME_ONLY: "These hold no text that can be read, and are found by name.",
}
_BATCH = 200


class ProblemsCard(Card):
    tab = "Not read"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.files: list[FileStatus] = []
        self._latest = Latest(context.workers.extras)
        self._limit = _BATCH
        self._note = Label(role="muted", wrap=True)
        self._closed = Banner(context.theme)
        self.states = Tabs(list(_ADVICE), "chip")
        self.table = ReasonTable(context, "Files that could not be read", 220)
        self._reason = Label(wrap=True, selectable=True)
        self._reveal = Button("Show in folder", self._show_in_folder)
        self._retry = Button("Try again", self._retry_current)
        retry_all = Button("Try all again", self._retry_all)
        self._unlock = Button("Enter password…", self._unlock_current)
        footer = row(self._unlock, self._reveal, self._retry, None, retry_all)
        self._listing = frame(column(row(self.states, None), self.table, self._reason, footer, spacing=10))
        self.fill(setting("Files that were not fully read", self._note), self._closed, self._listing)
        self._unlock.hide()
        self.states.chosen.connect(self._on_state)
        self.table.currentItemChanged.connect(self._show_reason)
        self.table.itemActivated.connect(self._show_in_folder)
        self.table.verticalScrollBar().valueChanged.connect(self._on_scroll)

    def refresh(self) -> None:
        status = self.context.monitor.status
        closed = status.unreadable if status else []
        lines = [f"{wording.short_path(one.path)}: {wording.sentence(one.reason or '')}" for one in closed]
        self._closed.say(
            "\n".join(["These folders could not be looked into.", *wording.some(lines)]) if lines else None
        )
        counts = {state: status.states.get(state, 0) if status else 0 for state in _ADVICE}
        for state, count in counts.items():
            self.states.buttons[state].set_label(f"{phrases.STATES[state]} ({count:,})")
            self.states.buttons[state].setVisible(count > 0)
        present = [state for state, count in counts.items() if count]
        self._listing.setVisible(bool(present))
        if not present:
            self._note.setText("There are none: every file that was found was read in full." if status else "Counting…")
            return
        if self.states.current not in present:
            self.states.mark(present[0])
        state, limit = State(self.states.current), self._limit
        self._note.setText(_ADVICE[state])
        self._latest.call(lambda library: library.problems(state, limit), self._show, self._note.setText)

    def _on_state(self) -> None:
        self._limit = _BATCH
        self.table.scrollToTop()
        self.refresh()

    def _on_scroll(self, value: int) -> None:
        if value == self.table.verticalScrollBar().maximum() and len(self.files) == self._limit:
            self._limit += _BATCH
            self.refresh()

    def _show(self, files: list[FileStatus]) -> None:
        if files == self.files:
            return
        current = self._current()
        kept = len(self.files) if files[: len(self.files)] == self.files else 0
        if not kept:
            self.files = []
            self.table.clear()
        self.files = files
        for file in files[kept:]:
            self.table.add(file.path, wording.sentence(file.reason or ""))
        if not kept:
            self.table.setCurrentIndex(self.table.model().index(files.index(current) if current in files else 0, 0))

    def _current(self) -> FileStatus | None:
        number = self.table.currentIndex().row()
        return self.files[number] if 0 <= number < len(self.files) else None

    def _show_reason(self) -> None:
        file = self._current()
        self._unlock.setVisible(bool(file and file.code == "password"))
        self._reason.setText(f"{wording.file_name(file.path)}: {wording.sentence(file.reason or '')}" if file else "")

    def _unlock_current(self) -> None:
        if file := self._current():
            ask_password(self.context, self, file.path)

    def _show_in_folder(self) -> None:
        if file := self._current():
            self.context.opener.show_in_folder(file.path)

    def _retry_current(self) -> None:
        if file := self._current():
            done = partial(self._retried, "That file")
            self.context.workers.slow(lambda library: library.retry([file.path]), done)

    def _retry_all(self) -> None:
        state = State(self.states.current)
        self.context.workers.slow(lambda library: library.retry(state=state), partial(self._retried, "These files"))

    def _retried(self, what: str, _result: None) -> None:
        when = " once indexing is resumed" if self.context.monitor.indexing.paused else ""
        self.context.notify(f"{what} will be read again{when}.")
        self.context.monitor.refresh()


class LookupCard(Card):
    tab = "Not read"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.answer = Label("Choose it to see whether it is in the index, and if not, why.", "muted", wrap=True)
        choose = Button("Choose a file…", lambda: pick_file(self, "Which file can’t you find?", self.look_up))
        self.fill(setting("Can’t find a file?", self.answer, choose))

    def look_up(self, path: str) -> None:
        self.context.workers.extras.call(lambda library: library.status_of(path), self._show, self.answer.setText)

    def _show(self, file: FileStatus) -> None:
        name, state = wording.file_name(file.path), phrases.STATES[file.state]
        self.answer.setText(f"{name}: {state}. {wording.sentence(file.reason or '')}")
