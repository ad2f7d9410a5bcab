"""A document's event and entities, and the clickable chips that also show its key phrases."""

from collections.abc import Iterable, Iterator
from datetime import date
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QRect, QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFormLayout, QWidget

from desktop_miner.gui import wording
from desktop_miner.gui.context import Context
from desktop_miner.gui.plain import tooltip
from desktop_miner.gui.widgets.buttons import Button
from desktop_miner.gui.widgets.dialogs import pick_new_file
from desktop_miner.gui.widgets.labels import Label
from desktop_miner.gui.widgets.layout import clear, column, frame, row
from desktop_miner.values import phrases
from desktop_miner.values.documents import Entities, Entity, Event, Relation

_GAP = 5
_AT_FIRST = 8
_MORE = 40
_LONGEST = 64
_GROUPS = {
    "People": ("person",),
    "Organisations": ("organisation",),
    "Places": ("place",),
    "Addresses": ("address", "email"),
    "Telephone numbers": ("phone",),
    "Reference numbers": ("reference",),
    "Dates and times": ("date", "time"),
    "Amounts": ("amount",),
    "Abbreviations": ("abbreviation",),
}


class Chip(NamedTuple):
    text: str
    query: str
    note: str = ""


class Chips(QWidget):
    """Buttons that search when clicked, wrapped into rows. A long list is revealed in batches."""

    def __init__(self, context: Context, chips: Iterable[Chip], at_first: int = _AT_FIRST) -> None:
        super().__init__()
        self._context, self._waiting = context, list(chips)
        self._buttons: list[Button] = []
        self._more = Button("", self._show_more, "quiet")
        self._more.setParent(self)
        self._add(at_first)

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        return max((box.bottom() + 1 for _, box in self._places(width)), default=0)

    def sizeHint(self) -> QSize:
        return QSize(0, self.heightForWidth(self.width()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _show_more(self) -> None:
        first, focused = len(self._buttons), self._more.hasFocus()
        self._add(_MORE)
        if focused:
            self._buttons[first].setFocus()

    def _add(self, count: int) -> None:
        some, self._waiting = self._waiting[:count], self._waiting[count:]
        for chip in some:
            button = Button("", partial(self._context.search, chip.query), "chip")
            button.set_label(chip.text, _LONGEST)
            button.setAccessibleName(f"Search for {button.accessibleName()}")
            button.setToolTip(tooltip("\n".join(filter(None, (f"Search for {chip.query}", chip.note)))))
            button.setParent(self)
            button.show()
            if self._buttons:
                QWidget.setTabOrder(self._buttons[-1], button)
            QWidget.setTabOrder(button, self._more)
            self._buttons.append(button)
        self._more.set_label(f"{len(self._waiting):,} more")
        self._more.setVisible(bool(self._waiting))
        self.updateGeometry()
        self._arrange()

    def _arrange(self) -> None:
        for button, box in self._places(self.width()):
            button.setGeometry(box)

    def _places(self, room: int) -> Iterator[tuple[Button, QRect]]:
        left = top = 0
        height = max((button.sizeHint().height() for button in self._buttons), default=0)
        for button in [*self._buttons, self._more] if self._waiting else self._buttons:
            width = min(button.sizeHint().width(), room)
            if left and left + width > room:
                left, top = 0, top + height + _GAP
            yield button, QRect(left, top, width, height)
            left += width + _GAP


class EntityView(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._blocks = column(spacing=16)
        self.setLayout(self._blocks)

    def clear(self) -> None:
        clear(self._blocks)
        self.hide()

    def show_entities(self, found: Entities) -> None:
        self.clear()
        if found.event:
            self._blocks.addWidget(self._event_card(found.event))
        groups = {
            name: [_chip(each) for each in found.entities if each.type in types] for name, types in _GROUPS.items()
        }
        for name, chips in (groups | {"Who is where": list(map(_relation_chip, found.relations))}).items():
            if chips:
                self._blocks.addLayout(column(Label(name, "strong"), Chips(self._context, chips), spacing=6))
        self.setVisible(self._blocks.count() > 0)

    def _event_card(self, event: Event) -> QWidget:
        form = QFormLayout(horizontalSpacing=16, verticalSpacing=4)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        facts = {"What": event.topic, "When": _when(event), "Where": event.location, "Speaker": event.speaker}
        for name, value in facts.items():
            if value:
                form.addRow(Label(name, "muted"), Label(value, wrap=True, selectable=True))
        save = Button("Save as .ics…", partial(self._choose_file, event)).with_icon(self._context.theme, "calendar")
        save.setEnabled(event.has_day)
        note = Label(role="muted", wrap=True)
        card = frame(column(row(Label("Event", "strong"), None, save), form, note, margins=12), "card")
        note.say(None if event.has_day else "The text leaves the day uncertain, so it cannot go in a calendar.")
        return card

    def _choose_file(self, event: Event) -> None:
        pick_new_file(self, "Save the event", f"Event {event.date}.ics", lambda path: self._save(event, path))

    def _save(self, event: Event, path: str) -> None:
        # The dialog has asked before it names a file that exists.
        self._context.workers.slow(
            lambda library: library.documents.save_events([event], path, overwrite=True),
            lambda _: self._context.notify(f"Saved {wording.file_name(path)}. Open it to add it to your calendar."),
        )


def _chip(entity: Entity) -> Chip:
    text, note = entity.text, f"Named {phrases.count(entity.count, 'time')}"
    if entity.type == "abbreviation":
        text = f"{entity.text}: {entity.value}"
    elif entity.type == "person":
        text = entity.value or text
    elif entity.value != entity.text:
        note = phrases.joined(entity.value or "Day and month could be either way round", note)
    return Chip(text, entity.query, f"{text}\n{note}")


def _relation_chip(relation: Relation) -> Chip:
    text = ", ".join(filter(None, (relation.person, relation.role, relation.organisation)))
    return Chip(text, f'"{relation.person}" "{relation.organisation}"', text)


def _when(event: Event) -> str:
    day = ""
    if event.date:
        known = date.fromisoformat(event.date.replace("--", "2000-"))
        day = f"{known:%A}, {known.day} {known:%B %Y}" if event.has_day else f"{known.day} {known:%B}"
    return phrases.joined(day, " – ".join(filter(None, (event.start, event.end))))
