"""One file's best folders, and the similar files that are the reason."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from desktop_miner.gui import wording
from desktop_miner.gui.context import Context
from desktop_miner.gui.filing import words
from desktop_miner.gui.plain import shortened, tooltip
from desktop_miner.gui.widgets.buttons import Button, NameButton, key_names
from desktop_miner.gui.widgets.labels import Label, Line
from desktop_miner.gui.widgets.layout import clear, column, row
from desktop_miner.model import Place
from desktop_miner.values.filing import Advice, Suggestion

MOST_SHOWN = 3
_WORTH_SHOWING = 0.02


def worth_showing(advice: Advice) -> list[Suggestion]:
    others = [one for one in advice.suggestions[1:MOST_SHOWN] if one.confidence >= _WORTH_SHOWING]
    return advice.suggestions[:1] + others


class Reasons(QWidget):
    """`verb` names the button that calls `chosen` with a folder. With `keys`, its tooltip names Alt and a digit."""

    def __init__(self, context: Context, verb: str, chosen: Callable[[str], object], keys: bool = False) -> None:
        super().__init__()
        self._context, self._verb, self._chosen, self._keys = context, verb, chosen, keys
        self.verdict = Label(role="muted", wrap=True)
        self._rows = column(spacing=4)
        self.setLayout(column(self.verdict, self._rows, spacing=4))

    def tell(self, verdict: str, suggestions: list[Suggestion] | None = None) -> None:
        self.verdict.say(verdict)
        clear(self._rows)
        for number, one in enumerate(suggestions or (), 1):
            trail = words.trail_of(one.folder, self._context)
            name = Line(trail + "  (new folder)" * one.new, "strong", Qt.TextElideMode.ElideLeft)
            button = Button(self._verb, partial(self._chosen, one.folder), "link")
            button.setAccessibleName(f"{self._verb}: {trail}")
            button.setToolTip(key_names(f"Alt+{number}") if self._keys else "")
            rule = Label(f"By your rule: {one.rule}", "muted", wrap=True) if one.rule else None
            top = row(name, Label(words.confidence(one)), button, grow=name)
            self._rows.addLayout(column(top, rule or row(*self._neighbours(one), None, spacing=0), spacing=0))

    def _neighbours(self, suggestion: Suggestion) -> list[QWidget]:
        links: list[QWidget] = [Label("Like", "muted")]
        for path in suggestion.because:
            link = NameButton(shortened(wording.file_name(path), 26), partial(self._context.opener.open, Place(path)))
            link.setToolTip(tooltip(f"Open {wording.short_path(path)}"))
            links.append(link)
        return links
