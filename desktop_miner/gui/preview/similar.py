"""The Similar tab."""

from PySide6.QtWidgets import QStackedLayout

from desktop_miner.gui.context import Context
from desktop_miner.gui.files.list import FileList
from desktop_miner.gui.preview.section import Section, Subject
from desktop_miner.gui.widgets.message import Message
from desktop_miner.model import Preview, Results


class Similar(Section):
    tab = "Similar"
    fills_tab = True

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.files = FileList(context, "Similar files", snippet_lines=0)
        self._message = Message(context.theme)
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self._message)
        self._stack.addWidget(self.files)

    def load(self, subject: Subject, preview: Preview) -> None:
        hit = subject.hit
        self._say("search", "Looking for similar files…")
        self.latest.call(
            lambda library: library.search.similar(hit.path, hit.member),
            self._show,
            lambda message: self._say("warning", "Similar files could not be found", message),
        )

    def _show(self, results: Results) -> None:
        self.files.show_hits(results.hits)
        if results.hits:
            self._stack.setCurrentWidget(self.files)
        else:
            self._say("search", "Nothing similar", "No other file in the library shares enough words with this one.")

    def _say(self, icon: str, heading: str, detail: str = "") -> None:
        self._message.say(icon, heading, detail)
        self._stack.setCurrentWidget(self._message)
