"""What the preview shows, and what it expects of a section."""

from dataclasses import dataclass, field
from typing import ClassVar

from PySide6.QtWidgets import QWidget

from desktop_miner.gui.calls import Job, Latest
from desktop_miner.gui.context import Context
from desktop_miner.model import Hit, Preview


@dataclass(frozen=True)
class Subject:
    hit: Hit
    query: str = ""
    """The words to highlight."""
    typing: bool = False
    ranking: object = None
    """The ranking settings. When they change, the explanation is loaded again."""
    explain: Job[dict[str, float] | None] | None = field(default=None, compare=False)
    """Finds what each word gave to the hit's score, for a list that is ranked."""


class Section(QWidget):
    """A block under one of the preview's tabs. List a subclass in `pane.SECTIONS`."""

    tab: ClassVar[str]
    """Sections that name the same tab are stacked. A new name makes a new tab."""
    fills_tab: ClassVar[bool] = False
    """True for a section that scrolls by itself."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.context = context
        self.latest = Latest(context.workers.extras)
        """For library calls. It is cancelled when the subject changes."""

    def load(self, subject: Subject, preview: Preview) -> None:
        """Called once for each subject, and only when the section's tab is open. It may hide the section."""
        raise NotImplementedError

    def cancel(self) -> None:
        """Stop loading, because another document is about to be shown."""
        self.latest.cancel()
