"""One line of chips that narrow a search, with a menu for those that do not fit."""

from dataclasses import dataclass
from functools import partial
from itertools import zip_longest

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy

from desktop_miner.engine.kinds import KINDS
from desktop_miner.gui.plain import one_line, shortened, tooltip
from desktop_miner.gui.theme import Theme
from desktop_miner.gui.widgets.buttons import Button, Handler, Menu
from desktop_miner.gui.widgets.focus import ChipRow
from desktop_miner.gui.widgets.layout import row
from desktop_miner.model import Facet, Facets

_MOST_CHIPS = 14
LONGEST = 26
_ICONS = {"Folder": "folder", "Date": "calendar", "Place": "place", "Sender": "sender", "Type": "receipt", "Tag": "tag"}
_CHIP_EXTRA = 52
"""A chip's icon, padding and gap, in pixels."""


@dataclass(frozen=True)
class FilterChip:
    text: str
    icon: str
    clicked: Handler
    group: str = ""
    """What a screen reader says in place of the icon. Empty for a chip that is active."""

    @property
    def active(self) -> bool:
        return not self.group


class FilterBar(ChipRow):
    picked = Signal(object)
    """A `Facet` to narrow by."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self._active: list[FilterChip] = []
        self._groups: dict[str, list[Facet]] = {}
        self._chips: list[FilterChip] = []
        # The buttons are kept and relabelled, since styling new ones at each keystroke is slow.
        self.buttons = [Button("", partial(self._click, number), "chip") for number in range(_MOST_CHIPS)]
        self._all = Button("Filters", self._offer_all, "quiet").with_icon(theme, "filter")
        self.setProperty("role", "bar")
        self.setLayout(row(*self.buttons, None, self._all, spacing=6, margins=(14, 0, 10, 1)))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(self.fontMetrics().height() + 26)
        for button in self.buttons:
            button.setCheckable(True)
        self._arrange()

    def show_active(self, chips: list[FilterChip]) -> None:
        """The active filters and feedback. A click removes one."""
        self._active = chips
        self._arrange()

    def show_facets(self, facets: Facets, used: tuple[Facet, ...]) -> None:
        filters = {facet.filter for facet in used}
        groups = {
            "Tag": facets.tags,
            "Kind": facets.kinds,
            "Type": facets.types,
            "Sender": facets.senders,
            "Folder": facets.folders,
            "Date": facets.dates,
            "Place": facets.places,
        }
        self._groups = {name: [each for each in group if each.filter not in filters] for name, group in groups.items()}
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        # A sender or type with one paper would only crowd the line. The menu has it.
        groups = [
            [self._chip(name, facet) for facet in group if facet.count > 1 or name not in ("Sender", "Type")]
            for name, group in self._groups.items()
        ]
        # The groups take turns, so that each shows its first chips.
        by_turns = [chip for turn in zip_longest(*groups) for chip in turn if chip]
        room = self.width() - self._all.sizeHint().width() - 30
        fitting = []
        for chip in (*self._active, *by_turns)[:_MOST_CHIPS]:
            room -= self.fontMetrics().horizontalAdvance(chip.text) + _CHIP_EXTRA
            if room >= 0:
                fitting.append(chip)
        self._chips = [chip for group in (self._active, *groups) for chip in group if chip in fitting]
        for button, chip in zip(self.buttons, self._chips, strict=False):
            if button.property("icon_name") != chip.icon:
                self._theme.set_icon(button, chip.icon, 15)
            button.set_label(chip.text)
            button.setAccessibleName(one_line(f"{chip.group or 'Remove'}: {chip.text}"))
            button.setChecked(chip.active)
            button.setToolTip(tooltip("Click to remove" if chip.active else ""))
        for number, button in enumerate(self.buttons):
            button.setVisible(number < len(self._chips))

    def _chip(self, group: str, facet: Facet) -> FilterChip:
        kind = facet.filter.removeprefix("kind:")
        icon = _ICONS.get(group, f"kind-{kind if kind in KINDS else 'other'}")
        # "In" tells the folder Documents from the kind Document.
        text = "In " * (group == "Folder") + f"{shortened(label(facet), LONGEST)} ({facet.count:,})"
        return FilterChip(text, icon, partial(self.picked.emit, facet), group)

    def _click(self, number: int) -> None:
        chip = self._chips[number]
        self.buttons[number].setChecked(chip.active)
        chip.clicked()

    def _offer_all(self) -> None:
        menu = Menu(self, "Filters")
        for chip in self._active:
            menu.add(chip.text, chip.clicked, checked=True)
        for name, group in self._groups.items():
            if group:
                menu.addSeparator()
                menu.add(name)
            for facet in group:
                menu.add(label(facet), partial(self.picked.emit, facet), f"{facet.count:,}")
        if menu.isEmpty():
            menu.add("There is nothing to narrow")
        menu.show_below(self._all)


def label(facet: Facet) -> str:
    return facet.label.capitalize() if facet.filter.startswith("kind:") else facet.label
