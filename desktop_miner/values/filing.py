"""The values of `library.filing` and `library.actions`."""

from dataclasses import dataclass, field
from typing import Literal

from desktop_miner.values.facts import Money
from desktop_miner.values.phrases import count

Method = Literal["auto", "knn", "centroid", "bayes", "svm"]
Weights = Literal["tf", "tf-idf", "augmented", "log-entropy", "lsi"]
TermSelection = Literal["df", "chi-square", "information-gain", "entropy"]
FolderMark = Literal["barred", "only", "allowed", "backup"]
StepKind = Literal["move", "rename", "copy", "export", "trash", "trash-copy", "tag", "note"]
"""What a step of the journal does.

`export` writes a new file: a zip, a list or a saved attachment. `trash-copy` trashes a file only if its target has the
same bytes. `tag` and `note` change nothing on the disk.
"""

TRASH_KINDS: tuple[StepKind, ...] = ("trash", "trash-copy")
CREATING_KINDS: tuple[StepKind, ...] = ("copy", "export")
TAG_KINDS: tuple[StepKind, ...] = ("tag", "note")
MARKS: dict[FolderMark, str] = {
    "barred": "Never suggested",
    "only": "Suggestions stay inside",
    "allowed": "Auto-filing may enter",
    "backup": "A backup",
}
YEAR = "{year}"
"""In a rule's folder, it stands for the file's year."""
PLACEHOLDERS = ("from", "type", "date", "year", "month", "reference")
"""The facts that a rule's folder and name may hold, in braces."""
StepAction = Literal["folder", "new", "kind", "trash", "wait"]
"""A suggested folder; one named after the file's subject; one for its kind; the trash; or nothing yet."""


@dataclass(frozen=True)
class Suggestion:
    folder: str
    confidence: float
    because: list[str] = field(default_factory=list)
    """The most similar files in that folder."""
    new: bool = False
    """The folder is still to be made."""
    rule: str | None = None
    """The query of the rule that chose it."""


@dataclass(frozen=True)
class Advice:
    """Where one file, or one subfolder of an inbox, could go."""

    path: str
    sure: bool = False
    suggestions: list[Suggestion] = field(default_factory=list)
    reason: str | None = None
    """Why it is not sure."""
    is_folder: bool = False
    copy_of: str | None = None
    """A file with the same bytes that is filed already."""
    waiting: bool = False
    """It cannot be filed yet: an unfinished download, a scan that awaits OCR, a file in the cloud."""
    stray: bool = False
    """It is not much like the files of any folder."""
    name: str | None = None
    """A new name, if the file's own means nothing or a rule gives one. It follows the first suggestion's files."""

    @property
    def plausible(self) -> list[Suggestion]:
        """The first suggestion, and the others that are likely enough to show. A stray is offered no folder."""
        if self.stray:
            return []
        return self.suggestions[:1] + [one for one in self.suggestions[1:] if one.confidence >= 0.02]


@dataclass(frozen=True)
class NextStep:
    """What to do with one file of an inbox."""

    path: str
    action: StepAction
    reason: str
    folder: str | None = None
    new: bool = False
    """The folder is still to be made."""
    name: str | None = None
    keeps: str | None = None
    """With `trash`: the identical file, or the folder in which the archive is unpacked."""
    fingerprint: str = ""
    """Changes when another file takes this path."""


@dataclass(frozen=True)
class RuleMatch:
    """What a rule would do with one file."""

    path: str
    in_inbox: bool
    """A rule acts only on the files that are being filed."""
    folder: str | None
    name: str | None
    note: str | None
    """Why the rule would not simply move it: a missing fact, or an earlier rule."""


@dataclass(frozen=True)
class RuleTrial:
    matches: list[RuleMatch]
    """The first few, those in an inbox first."""
    in_inboxes: int
    elsewhere: int

    @property
    def summary(self) -> str:
        files = count(self.in_inboxes, "file")
        return f"It matches {files} in the inboxes, and {self.elsewhere:,} elsewhere, which it leaves alone."


@dataclass(frozen=True)
class InboxSurvey:
    """The advice for a whole inbox."""

    advice: list[Advice] = field(default_factory=list)
    steps: dict[str, NextStep] = field(default_factory=dict)
    """By path, one for each piece of advice."""
    base: str | None = None
    """Where new folders are made."""


@dataclass(frozen=True)
class Move:
    source: str
    target: str
    """The new path. With `trash`, the file that stays; or the source itself, if none has to."""
    fingerprint: str = ""
    """The source's size, time and inode when the move was planned. If they have changed, it is not moved."""
    confidence: float | None = None
    warning: str | None = None
    """Says that it enters another volume or a synced folder."""
    companion_of: str | None = None
    """For a sidecar, the source of the file that it travels with."""
    trash: bool = False
    identical: bool = True
    """With `trash`: the file that stays must have the same bytes. False for a version."""
    action: StepKind = "move"
    """Without `trash`: `move`, `rename`, `copy` or `export`."""
    tags: tuple[str, ...] = ()
    """What rules tag the file with, once it has moved."""

    @property
    def kind(self) -> StepKind:
        return self.action if not self.trash else "trash-copy" if self.identical else "trash"


@dataclass(frozen=True)
class Left:
    path: str
    reason: str


@dataclass(frozen=True)
class Plan:
    """What would move and what would stay; or, from `apply` and `undo`, what did."""

    moves: list[Move] = field(default_factory=list)
    left: list[Left] = field(default_factory=list)
    batch: int | None = None
    """Its number in the history, once something has moved."""


@dataclass(frozen=True)
class Exported:
    path: str
    """The zip or list. It has a number if the name that was asked for was taken."""
    files: int
    left: list[Left]
    batch: int | None


@dataclass(frozen=True)
class Tally:
    files: int
    bytes: int
    totals: list[Money]
    """The sum of the documents' totals in each currency, less credit notes, the commonest currency first."""
    copies: int
    """How many other documents of the library have the same bytes as one of these."""


@dataclass(frozen=True)
class PastMove:
    source: str
    target: str
    undone: bool
    kind: StepKind
    change: str | None = None
    """For tags and notes, what changed, such as `+tax, -to do`."""

    @property
    def trash(self) -> bool:
        return self.kind in TRASH_KINDS


@dataclass(frozen=True)
class Batch:
    batch: int
    time: float
    automatic: bool
    moves: list[PastMove]

    @property
    def undone(self) -> bool:
        return all(move.undone for move in self.moves)


@dataclass(frozen=True)
class FolderScore:
    folder: str
    files: int
    precision: float
    recall: float
    f1: float


@dataclass(frozen=True)
class Confusion:
    folder: str
    taken_for: str
    files: int


@dataclass(frozen=True)
class Evaluation:
    method: Method
    folds: int
    files: int
    accuracy: float
    macro_precision: float
    macro_recall: float
    macro_f1: float
    share_sure: float
    right_when_sure: float | None
    folders: list[FolderScore]
    confused: list[Confusion]

    @property
    def summary(self) -> str:
        first = f"The first choice was right for {self.accuracy:.1%} of {self.files:,} files."
        if self.right_when_sure is None:
            return f"{first} It was never sure."
        return f"{first} It was sure of {self.share_sure:.0%}, and right for {self.right_when_sure:.1%} of those."
