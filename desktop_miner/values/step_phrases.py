"""What was done to files, and what was undone, in words."""

from collections.abc import Sequence

from desktop_miner.values.filing import CREATING_KINDS, TAG_KINDS, Move, StepKind
from desktop_miner.values.phrases import count

STEP_NAMES: dict[StepKind, str] = {
    "move": "Moved",
    "rename": "Renamed",
    "copy": "Copied",
    "export": "Exported",
    "trash": "Trashed",
    "trash-copy": "Trashed",
    "tag": "Tagged",
    "note": "Annotated",
}


def what_was_done(moves: Sequence[Move]) -> str:
    """Such as `Copied 3 files`, for a batch that is not empty."""
    files = count(len(moves), "file")
    if all(move.trash for move in moves):
        return f"Moved {files} to the trash"
    if all(move.kind in CREATING_KINDS for move in moves):
        return f"Copied {files}"
    return f"{'Renamed' if all(move.kind == 'rename' for move in moves) else 'Moved'} {files}"


def what_was_undone(moves: Sequence[Move]) -> str:
    if moves and all(move.kind in TAG_KINDS for move in moves):
        what = "tags" if any(move.kind == "tag" for move in moves) else "note"
        return f"Restored the {what} of {count(len(moves), 'file')}."
    removed = sum(move.kind in CREATING_KINDS for move in moves)
    back = f"Put back {count(len(moves) - removed, 'file')}." if len(moves) > removed or not moves else ""
    return f"{back} Removed {count(removed, 'new file')}.".strip() if removed else back
