"""Files and folders that are left out."""

from PySide6.QtWidgets import QPlainTextEdit

from desktop_miner.gui.context import Context
from desktop_miner.gui.library.card import Card, setting
from desktop_miner.gui.plain import one_line
from desktop_miner.gui.widgets.buttons import Button
from desktop_miner.gui.widgets.labels import Label
from desktop_miner.gui.widgets.layout import row
from desktop_miner.values import phrases


class ExclusionsCard(Card):
    tab = "Folders"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._saved: list[str] = []
        self.editor = QPlainTextEdit(tabChangesFocus=True, placeholderText="For example:  *.log  or  Drafts/")
        self.editor.setAccessibleName("Exclusions, one pattern a line")
        self.editor.setFixedHeight(self.fontMetrics().height() * 3 + 22)
        self._apply = Button("Apply", self._save)
        self.editor.textChanged.connect(lambda: self._apply.setEnabled(self._lines() != self._saved))
        self._apply.setEnabled(False)
        self.outcome = Label(role="muted", wrap=True)
        self._defaults = Label(role="muted", wrap=True, selectable=True)
        self._reveal = Button("Show what is left out by default", self._toggle_defaults, "link")
        how = "One pattern a line, as in .gitignore. A line that starts with ! brings back what is left out by default."
        footer = row(self._reveal, self.outcome, self._apply, grow=self.outcome)
        self.fill(setting("Exclusions", how), self.editor, footer, self._defaults)
        self._defaults.hide()
        self.editor.setEnabled(False)

    def refresh(self) -> None:
        self.context.workers.quick.call(
            lambda library: (library.folders.exclusions(), library.folders.default_exclusions()),
            lambda lists: self._show(*lists),
            self.outcome.setText,
        )

    def _show(self, lines: list[str], defaults: list[str]) -> None:
        # What the user has typed and not yet applied is never replaced.
        if lines != self._saved and self._lines() == self._saved:
            self._saved = lines
            self.editor.setPlainText("\n".join(map(_in_editor, lines)))
        self.editor.setEnabled(True)
        self._defaults.setText("     ".join(defaults))

    def _lines(self) -> list[str]:
        """A line that was not edited keeps its exact characters. Otherwise it might no longer exclude its files."""
        exact = {_in_editor(line): line for line in self._saved}
        return [exact.get(line, line) for line in self.editor.toPlainText().splitlines() if line.strip()]

    def _toggle_defaults(self) -> None:
        self._defaults.setVisible(self._defaults.isHidden())
        self._reveal.set_label(f"{'Show' if self._defaults.isHidden() else 'Hide'} what is left out by default")

    def _save(self) -> None:
        lines = self._lines()

        def saved(removed: int) -> None:
            self._saved = lines
            self._finish(f"Saved. {phrases.count(removed, 'file')} left the index." if removed else "Saved.")

        self.editor.setReadOnly(True)
        self._apply.setEnabled(False)
        self.outcome.setText("Applying…")
        self.context.workers.slow(lambda library: library.folders.set_exclusions(lines), saved, self._finish)

    def _finish(self, outcome: str) -> None:
        self.outcome.setText(outcome)
        self.editor.setReadOnly(False)
        self._apply.setEnabled(self._lines() != self._saved)
        self.context.monitor.refresh()


def _in_editor(line: str) -> str:
    """The line as Qt's editor gives it back."""
    return one_line(line).replace("\u00a0", " ")
