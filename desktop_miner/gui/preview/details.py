"""The sections of the Details tab."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFormLayout, QGridLayout

from desktop_miner.engine.kinds import format_of
from desktop_miner.gui import wording
from desktop_miner.gui.context import Context
from desktop_miner.gui.preview.section import Section, Subject
from desktop_miner.gui.widgets.buttons import icon_button
from desktop_miner.gui.widgets.labels import Label, Line, ProgressBar
from desktop_miner.gui.widgets.layout import clear, column, row
from desktop_miner.model import Preview
from desktop_miner.values import phrases

_MOST_ROWS = 20


class AboutSection(Section):
    tab = "Details"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._form = QFormLayout(horizontalSpacing=16, verticalSpacing=6)
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.setLayout(column(Label("About this file", "strong"), self._form))

    def load(self, subject: Subject, preview: Preview) -> None:
        hit = subject.hit
        facts = {
            "Title": wording.own_title(hit),
            "Author": preview.author,
            "Sent by": preview.sender,
            "Sent to": preview.recipients,
            "Modified": "" if preview.date else wording.day(hit.date),
            "Place": preview.locality,
            "Kind": phrases.joined(hit.kind.capitalize(), format_of(hit.name).upper(), phrases.size(hit.size)),
            "Inside" if hit.member else "Path": wording.short_path(hit.path),
            "State": phrases.STATES[preview.state],
        }
        while self._form.rowCount():
            self._form.removeRow(0)
        for name, value in facts.items():
            if value:
                self._form.addRow(Label(name, "muted"), Label(value[:600], wrap=True, selectable=True))


class CopiesSection(Section):
    tab = "Details"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._rows = column(spacing=0)
        self.setLayout(column(Label("Identical copies", "strong"), self._rows, spacing=4))

    def load(self, subject: Subject, preview: Preview) -> None:
        context, copies = self.context, subject.hit.copies
        self.setVisible(bool(copies))
        clear(self._rows)
        for path in copies[:_MOST_ROWS]:
            name = wording.trail(path, context.monitor.indexing.folders)
            show = icon_button(context.theme, "folder", f"Show {name}", partial(context.opener.show_in_folder, path))
            line = Line(name)
            self._rows.addLayout(row(line, show, grow=line))
        if len(copies) > _MOST_ROWS:
            self._rows.addWidget(Label(f"and {len(copies) - _MOST_ROWS:,} more", "muted"))


class ExplanationSection(Section):
    tab = "Details"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._note = Label(role="muted", wrap=True)
        self._grid = QGridLayout()
        self._grid.setHorizontalSpacing(12)
        self._grid.setColumnStretch(1, 1)
        self.setLayout(column(Label("Why this result", "strong"), self._note, self._grid, spacing=6))

    def load(self, subject: Subject, preview: Preview) -> None:
        self.setVisible(subject.explain is not None)
        clear(self._grid)
        if subject.explain:
            self._note.setText("Working it out…")
            self.latest.call(subject.explain, self._show, self._note.setText)

    def _show(self, explanation: dict[str, float] | None) -> None:
        shares = sorted((explanation or {}).items(), key=lambda share: -abs(share[1]))[:_MOST_ROWS]
        self._note.setText(
            "What each word or bonus gave to its score." if shares else "It fits the search; no word adds to a score."
        )
        for number, (name, value) in enumerate(shares):
            meter = ProgressBar(f"Share of {name}")
            meter.set(abs(value), abs(shares[0][1]) or 1)
            self._grid.addWidget(Label(name[:32]), number, 0)
            self._grid.addWidget(meter, number, 1)
            self._grid.addWidget(Label(f"{value:.3f}", "muted"), number, 2, Qt.AlignmentFlag.AlignRight)
