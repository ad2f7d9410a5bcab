"""The preview pane. A page puts it beside a `FileList` and calls `show_subject`."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QStackedLayout, QStackedWidget, QWidget

from desktop_miner.engine.kinds import format_of
from desktop_miner.gui import wording
from desktop_miner.gui.calls import Latest
from desktop_miner.gui.context import Context
from desktop_miner.gui.filing.suggestions import SuggestedFolder
from desktop_miner.gui.library.passwords import ask_password
from desktop_miner.gui.plain import shortened
from desktop_miner.gui.preview.details import AboutSection, CopiesSection, ExplanationSection
from desktop_miner.gui.preview.facts import FactsSection
from desktop_miner.gui.preview.header import Header
from desktop_miner.gui.preview.matches import Position
from desktop_miner.gui.preview.members import MembersView
from desktop_miner.gui.preview.page_view import PageView
from desktop_miner.gui.preview.section import Section, Subject
from desktop_miner.gui.preview.sensitivity import SecretsBar, Sensitivity
from desktop_miner.gui.preview.similar import Similar
from desktop_miner.gui.preview.summaries import SummarySection
from desktop_miner.gui.preview.text_view import TextView, reflowed
from desktop_miner.gui.tags.section import TagsSection
from desktop_miner.gui.widgets.buttons import icon_button
from desktop_miner.gui.widgets.labels import Banner, Label, Line
from desktop_miner.gui.widgets.layout import column, frame, row, scrolling
from desktop_miner.gui.widgets.message import Message
from desktop_miner.gui.widgets.tabs import Tabs
from desktop_miner.model import Hit, Place, Preview, State
from desktop_miner.values import phrases

SECTIONS: tuple[type[Section], ...] = (
    SummarySection,
    TagsSection,
    FactsSection,
    AboutSection,
    SuggestedFolder,
    Sensitivity,
    CopiesSection,
    ExplanationSection,
    Similar,
)

_PAGE, _TEXT = "Page", "Text"
_DEBOUNCE_MS = 60
"""Rows that the user only passes over are not loaded."""
_TYPING_MS = 150
_SLOW_MS = 300
_NARROW = 400


class PreviewPane(QFrame):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context, theme = context, context.theme
        self.subject: Subject | None = None
        self.position: Position | None = None
        self._latest = Latest(context.workers.preview)
        self._wanted_tab = _PAGE
        self._undrawable: str | None = None
        self._revealed: Place | None = None
        self.sections: list[Section] = []
        """The sections built so far. They are built when their tab is first opened."""
        self._loaded: set[Section] = set()

        self.header = Header(context)
        self.banner = Banner(theme)
        self._secrets = SecretsBar(theme, self._toggle_secrets)
        self.page_view = PageView(context)
        self.text_view = TextView(theme)
        self.members = MembersView(context)
        self.message = Message(theme)
        self.matches = Line(role="muted", elide=Qt.TextElideMode.ElideRight)
        self._previous = icon_button(theme, "up", "Previous match", partial(self.step, -1), "Shift+F3")
        self._next = icon_button(theme, "down", "Next match", partial(self.step, 1), "F3")
        self._envelope = Label(role="muted", wrap=True, selectable=True)
        self._envelope.setContentsMargins(19, 10, 14, 0)
        self._part = Label(role="muted")
        self._earlier = icon_button(theme, "left", "Earlier text", partial(self._turn_part, -1), "Alt+PgUp")
        self._later = icon_button(theme, "right", "Later text", partial(self._turn_part, 1), "Alt+PgDown")
        self._parts = frame(row(self._earlier, self._part, self._later, spacing=2))
        self._views: dict[str, QWidget] = {
            _PAGE: self.page_view,
            _TEXT: frame(column(self._envelope, self.text_view, spacing=0)),
        }
        self.tabs = Tabs([*self._views, *dict.fromkeys(section.tab for section in SECTIONS)])
        self._body = QStackedWidget()
        for view in (self.message, *self._views.values()):
            self._body.addWidget(view)
        top = frame(
            column(self.header, self.banner, row(self.tabs, None), self._secrets, margins=(14, 12, 14, 6)), "bar"
        )
        self._stepper = frame(row(self._previous, self._next, 4, self.matches, spacing=0, grow=self.matches))
        left = frame(row(self._stepper))
        self._footer = frame(
            row(left, self._parts, self.page_view.controls, spacing=2, margins=(8, 2, 8, 2), grow=left)
        )
        middle = frame(column(self._body, self.members, spacing=0, grow=self._body))
        self._content = frame(column(top, middle, self._footer, spacing=0, grow=middle))
        self._nothing = Message(theme)
        self._nothing.say("kind-document", "", "The file that you select is shown here.")
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self._nothing)
        # `_content` gets its parent with the first file: until then, each enclosing layout would restyle all of it.
        self.destroyed.connect(self._content.deleteLater)
        self._show_controls()
        self.setProperty("role", "sheet")
        self.setAccessibleName("Preview")

        self._debounce = QTimer(self, singleShot=True)
        self._debounce.timeout.connect(self._load)
        self._slow = QTimer(self, singleShot=True, interval=_SLOW_MS)
        self._slow.timeout.connect(self._show_wait)
        self.tabs.chosen.connect(self.open_tab)
        self.page_view.failed.connect(self._on_undrawable)
        self.members.loaded.connect(self._place_members)
        self.page_view.drawn.connect(self._show_secrets)

    def show_subject(self, subject: Subject | None) -> None:
        before, self.subject = self.subject, subject
        if subject is None or subject.hit.place != self._revealed:
            self._revealed = None
        if subject is None:
            self.position = None
            self._debounce.stop()
            self._latest.cancel()
            self._stack.setCurrentWidget(self._nothing)
        elif before is None or _identity(before) != _identity(subject):
            self.position = None
            self._latest.cancel()
            self.page_view.pause()
            self._debounce.start(_TYPING_MS if before and before.query != subject.query else _DEBOUNCE_MS)

    def reload(self) -> None:
        """The index changed. The reader keeps their place unless this document's text did too."""
        if self.position and not self._latest.busy:
            self._fetch(self.position.preview.part, self._load_if_changed)

    def open_tab(self, tab: str) -> None:
        self._wanted_tab = tab
        self._show()

    def step(self, step: int) -> None:
        """Go to the next or the previous match."""
        if self.position:
            target = self.position.after(step)
            if isinstance(target, Position):
                self._move(target)
            else:
                self._fetch(target, lambda preview: self._move(Position.at_edge(preview, step)))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_match_count()

    def _show_match_count(self) -> None:
        if self.position:
            text = _match_count(self.position)
            self.matches.setText(text.removeprefix("Match ") if self.width() < _NARROW else text)

    def _stack_sections(self, tab: str) -> QWidget:
        sections = [section(self._context) for section in SECTIONS if section.tab == tab]
        self.sections += sections
        if any(section.fills_tab for section in sections):
            return frame(column(*sections, margins=(0, 6, 0, 0)))
        return scrolling(column(*sections, None, spacing=22, margins=16), "sheet")

    def _turn_part(self, step: int) -> None:
        if self.position:
            self._fetch(self.position.preview.part + step, lambda preview: self._move(Position(preview, None)))

    def _load(self) -> None:
        if self.subject:
            hit = self.subject.hit
            self.header.show_hit(hit)
            if self._stack.indexOf(self._content) < 0:
                self._stack.addWidget(self._content)
            self._stack.setCurrentWidget(self._content)
            self._secrets.hide()
            self._slow.start()
            self._undrawable = None
            self._loaded.clear()
            for section in self.sections:
                section.cancel()
            self._fetch(None, lambda preview: self._move(Position.at_snippet(preview, hit)))
            self.members.load(hit)

    def _load_if_changed(self, preview: Preview) -> None:
        if self.position and preview != self.position.preview:
            self.page_view.pause()
            self._load()

    def _fetch(self, part: int | None, done: Callable[[Preview], object]) -> None:
        if subject := self.subject:
            reveal = self._revealed is not None
            self._latest.call(
                lambda library: library.search.preview(
                    subject.hit.place, subject.query, typing=subject.typing, part=part, reveal=reveal
                ),
                done,
                self._fail,
            )

    def _toggle_secrets(self) -> None:
        if self.subject and (position := self.position):
            self._revealed = None if self._revealed else self.subject.hit.place
            self.page_view.reveal(self._revealed)
            self._fetch(position.preview.part, lambda preview: self._take_text(Position(preview, position.mark)))

    def _take_text(self, position: Position) -> None:
        """Replace the text without leaving the PDF page that is shown."""
        self.position = position
        self._show_secrets() if self.tabs.current == _PAGE else self._show()

    def _show_secrets(self) -> None:
        in_text = bool(self.position and self.position.preview.has_secrets)
        holds = {_TEXT: in_text, _PAGE: self.page_view.has_secrets}.get(self.tabs.current, False)
        self._secrets.say(holds, self._revealed is not None)

    def _show_wait(self) -> None:
        if self.position is None and self._latest.busy:
            self.banner.say(None)
            self._place_members()
            self._say("kind-document", "", "Loading the preview…")

    def _fail(self, message: str) -> None:
        self.position = None
        self._place_members()
        self.banner.say(None)
        self._say("warning", "No preview", message, ("Try again", self._load))

    def _on_undrawable(self, message: str) -> None:
        self._undrawable = message
        self._show()

    def _move(self, position: Position) -> None:
        self.position = position
        self._show()

    def _show(self) -> None:
        if not (self.subject and self.position):
            return
        hit, position, preview = self.subject.hit, self.position, self.position.preview
        is_pdf = format_of(hit.name) == "pdf"
        # Touching a cloud placeholder would download it.
        present = not hit.offline and preview.state not in (State.OFFLINE, State.ONLINE_ONLY)
        locked = present and preview.code == "password"
        drawable = (is_pdf or hit.kind == "picture") and present and not (locked or self._undrawable)
        tab = _TEXT if self._wanted_tab == _PAGE and not drawable else self._wanted_tab
        self.tabs.buttons[_PAGE].setVisible(drawable)
        self.tabs.buttons[_PAGE].set_label("Page" if is_pdf or preview.pages else "Picture")
        self.tabs.mark(tab)
        self._place_members()
        blank = tab == _TEXT and not preview.text.strip()
        note = _state_note(preview, hit.offline) or self._undrawable
        self.banner.say(None if blank or (preview.state == State.NAME_ONLY and drawable) else note)
        steps = bool(preview.marks or preview.marked_parts) and tab in (_TEXT, _PAGE)
        self._show_controls(steps, tab == _TEXT and preview.parts > 1, tab == _PAGE)
        self._show_match_count()
        self.page_view.reveal(self._revealed)
        self._show_secrets()
        if tab != _PAGE:
            self.page_view.pause()
        if blank and locked:
            unlock = partial(ask_password, self._context, self, hit.place.path, self.reload)
            self._say("lock", "Locked", "Enter its password to see and search its text.", ("Enter password…", unlock))
            return
        if blank:
            self._say("info", "No text to show", note or "This file holds no words. Open it to see what it does hold.")
            return
        if tab not in self._views:
            self._views[tab] = self._stack_sections(tab)
            self._body.addWidget(self._views[tab])
        self._body.setCurrentWidget(self._views[tab])
        if tab == _PAGE:
            self.page_view.show_page(hit.place, position.page or 1, is_pdf, position.words, position.nth_on_page)
            self._show_secrets()
        elif tab == _TEXT:
            self._show_text(position, hit)
        for section in self.sections:
            if section.tab == tab and section not in self._loaded:
                self._loaded.add(section)
                section.load(self.subject, preview)

    def _place_members(self) -> None:
        """Under the page or the text. An archive has neither, so its entries get all the room."""
        preview = self.position.preview if self.position else None
        shown = bool(preview) and self.members.has_any and self.tabs.current in (_PAGE, _TEXT)
        no_text = bool(preview and preview.state == State.INDEXED and not preview.text.strip())
        alone = shown and no_text and self.tabs.current == _TEXT
        self.members.fill(alone)
        self.members.setVisible(shown)
        self._body.setVisible(not alone)

    def _show_text(self, position: Position, hit: Hit) -> None:
        preview = position.preview
        self._envelope.say(_envelope(preview))
        self._part.setText(f"Part {preview.part + 1:,} of {preview.parts:,}")
        self._earlier.setEnabled(preview.part > 0)
        self._later.setEnabled(preview.part + 1 < preview.parts)
        text = reflowed(preview.text, hit.name)
        self.text_view.show_text(text, preview.marks, position.mark, in_columns=hit.kind == "spreadsheet")

    def _show_controls(self, matches: bool = False, parts: bool = False, pages: bool = False) -> None:
        self._stepper.setVisible(matches)
        self._parts.setVisible(parts)
        self.page_view.controls.setVisible(pages)
        self._footer.setVisible(matches or parts or pages)

    def _say(
        self, icon: str, heading: str, detail: str, action: tuple[str, Callable[[], object]] | None = None
    ) -> None:
        self._show_controls()
        self.message.say(icon, heading, detail, action)
        self._body.setCurrentWidget(self.message)


def _identity(subject: Subject) -> object:
    """What decides whether to reload. The score is left out, since it changes with every indexed file."""
    hit = subject.hit
    facts = hit.issuer, hit.type, hit.total, hit.due, hit.reference
    return hit.place, hit.size, hit.date, facts, hit.offline, hit.copies, subject.query, subject.typing, subject.ranking


def _match_count(position: Position) -> str:
    preview = position.preview
    if position.mark is None:
        return "Go to a match"
    part = f" in part {preview.part + 1:,}" if len(preview.marked_parts) > 1 else ""
    return f"Match {position.mark + 1:,} of {len(preview.marks):,}{part}"


def _envelope(preview: Preview) -> str | None:
    """A mail's From, To and Subject lines."""
    lines = {"From": preview.sender, "To": preview.recipients, "Subject": preview.title}
    head = "\n".join(f"{name}: {shortened(value, 120)}" for name, value in lines.items() if value)
    return head if preview.sender or preview.recipients else None


def _state_note(preview: Preview, offline: bool) -> str | None:
    if offline or preview.state == State.OFFLINE:
        kept = "This is the text as it was last read. " if preview.text else ""
        return f"Offline. {kept}Connect its drive to open the file."
    if preview.state == State.INDEXED:
        return None
    return f"{phrases.STATES[preview.state]}. {wording.sentence(preview.reason or '')}".strip()
