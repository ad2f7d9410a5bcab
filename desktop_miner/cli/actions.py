"""`move`, `copy`, `rename`, `trash`, `export`, `undo` and `history`, and printing a plan or its outcome."""

import os
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from desktop_miner.cli.options import Json, Under, open_library
from desktop_miner.cli.output import print_json, progress_bar, say, show, show_table
from desktop_miner.errors import MinerError, QueryError
from desktop_miner.model import State
from desktop_miner.values import phrases
from desktop_miner.values.filing import Batch, Left, Move, PastMove, Plan
from desktop_miner.values.step_phrases import STEP_NAMES, what_was_done, what_was_undone

Number = Annotated[int | None, typer.Argument(metavar="[BATCH]", min=1, max=2**62)]
Paths = Annotated[list[Path], typer.Argument(metavar="PATH...", readable=False)]
ToFolder = Annotated[Path, typer.Option("--to", metavar="FOLDER", help="It is made if need be.", readable=False)]


def move(paths: Paths, to: ToFolder, as_json: Json = False) -> None:
    """Move files or folders, with their sidecars. A taken name keeps both."""
    with open_library() as library, progress_bar() as report:
        done = library.actions.move(paths, to, progress=report)
    _finish(done, as_json)


def copy(paths: Paths, to: ToFolder, as_json: Json = False) -> None:
    """Copy files or folders, with their sidecars. A taken name keeps both."""
    with open_library() as library, progress_bar() as report:
        done = library.actions.copy(paths, to, progress=report)
    _finish(done, as_json)


def rename(
    path: Annotated[Path, typer.Argument(metavar="PATH", readable=False)],
    name: Annotated[str, typer.Argument(metavar="NAME", help="The whole new name, with its extension.")],
    as_json: Json = False,
) -> None:
    """Rename a file or folder, and its sidecars."""
    with open_library() as library:
        done = library.actions.rename(path, name)
    _finish(done, as_json)


def trash(paths: Paths, as_json: Json = False) -> None:
    """Send files or folders to the trash. `undo` brings them back."""
    with open_library() as library, progress_bar() as report:
        done = library.actions.trash(paths, progress=report)
    _finish(done, as_json)


def export(
    query: Annotated[str, typer.Argument(metavar="QUERY")],
    to: Annotated[Path, typer.Option("--to", metavar="FILE", help="A .zip or a .csv.", readable=False)],
    under: Under = None,
    as_json: Json = False,
) -> None:
    """Zip the documents that have all the query's words, or list them with their facts. Identical copies count once."""
    with open_library() as library, progress_bar() as report:
        if not (places := library.search.places(query, under=under)):
            raise MinerError("There is nothing to export: no document matches all of the query, as it is spelt.")
        done = library.actions.export(places, to, progress=report)
        scans = library.status(under).states.get(State.NEEDS_OCR)
    if scans:
        say(f"The text of {phrases.count(scans, 'scan')} is not read yet, and was not searched. Run: index --ocr")
    if as_json:
        print_json(done)
    else:
        _show_left(done.left)
        show(f"Exported {phrases.count(done.files, 'file')} to {done.path}")
    _fail_if_left(done.left)


def _finish(done: Plan, as_json: bool) -> None:
    show_plan(done, as_json)
    _fail_if_left(done.left)


def _fail_if_left(left: list[Left]) -> None:
    if left:
        say(f"{phrases.count(len(left), 'file')} had to be left.")
        raise typer.Exit(1)


def undo(
    batch: Number = None,
    files: Annotated[
        list[Path] | None, typer.Option("--file", metavar="PATH", help="Only this file; repeatable.", readable=False)
    ] = None,
    as_json: Json = False,
) -> None:
    """Take back a move, copy, rename, trashing, export, tag or note; by default, your last one."""
    with open_library() as library, progress_bar() as report:
        done = library.actions.undo(batch, files or (), report)
    if as_json:
        print_json({"restored": [{"from": move.source, "to": move.target} for move in done.moves], "left": done.left})
    else:
        _show_left(done.left)
        show(what_was_undone(done.moves) if done.batch else "There is nothing to undo.")
        if removed := [move.source for move in done.moves if move.kind == "export"]:
            show("Now in the trash:", *removed)
    _fail_if_left(done.left)


def history(
    batch: Number = None,
    erase: Annotated[bool, typer.Option("--erase", help="Forget all moves. They can no longer be undone.")] = False,
    as_json: Json = False,
) -> None:
    """List the batches of moves, newest first; or the moves of one."""
    if erase and batch:
        raise QueryError("--erase forgets all batches, so it goes with no BATCH.")
    with open_library() as library:
        if erase:
            library.actions.erase_history()
        batches = [one for one in library.actions.history() if batch in (None, one.batch)]
    if batch and not batches:
        raise MinerError(f"There is no batch {batch}.")
    if as_json:
        print_json(list(map(_as_json, batches)))
    elif batch:
        show_table(["From", "To", ""], [(one.source, _to(one), "undone" * one.undone) for one in batches[0].moves])
    elif batches:
        show_table(["Batch", "When", "What", "Files", "By", "Into", ""], map(_row, batches))
    else:
        show("Nothing has been moved yet.")


def announcement(batch: Batch) -> str:
    """What `watch` prints when auto-filing has moved files."""
    files = phrases.count(len(batch.moves), "file")
    return f"Filed {files} into {_into(batch)}. Undo: desktop-miner undo {batch.batch}"


def _as_json(batch: Batch) -> dict[str, object]:
    return {
        "batch": batch.batch,
        "time": datetime.fromtimestamp(batch.time).astimezone().isoformat(timespec="seconds"),
        "undone": batch.undone,
        "automatic": batch.automatic,
        "moves": [
            {"from": move.source, "to": None if move.trash else move.target, "undone": move.undone, "kind": move.kind}
            for move in batch.moves
        ],
    }


def _to(move: PastMove) -> str:
    return move.change or ("the trash" if move.trash else move.target)


def _into(batch: Batch) -> str:
    names = list(
        dict.fromkeys(move.change or os.path.basename(os.path.dirname(_to(move))) or _to(move) for move in batch.moves)
    )
    return ", ".join(names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "")


def _row(batch: Batch) -> tuple[str | int, ...]:
    undone = sum(move.undone for move in batch.moves)
    state = "undone" if batch.undone else f"{undone:,} undone" if undone else ""
    when, who = f"{datetime.fromtimestamp(batch.time):%Y-%m-%d %H:%M}", "auto-filing" if batch.automatic else "you"
    return str(batch.batch), when, STEP_NAMES[batch.moves[0].kind], len(batch.moves), who, _into(batch), state


def _move_json(move: Move) -> dict[str, object]:
    return {
        "from": move.source,
        "to": None if move.trash else move.target,
        "confidence": move.confidence,
        "warning": move.warning,
        "tags": move.tags,
        "copy_of": move.target if move.trash and move.target != move.source else None,
    }


def show_plan(plan: Plan, as_json: bool) -> None:
    if as_json:
        print_json({"batch": plan.batch, "moves": list(map(_move_json, plan.moves)), "left": plan.left})
        return
    by_folder: dict[str, list[str]] = {}
    for move in plan.moves:
        by_folder.setdefault("the trash" if move.trash else os.path.dirname(move.target), []).append(_move_line(move))
    for folder, lines in by_folder.items():
        show(f"To {folder}:", *lines)
    _show_left(plan.left)
    if plan.batch:
        show(f"{what_was_done(plan.moves)}. To take that back: desktop-miner undo {plan.batch}")
    elif plan.moves:
        show(f"Nothing has moved. Add --apply to move {phrases.count(len(plan.moves), 'file')}.")
    else:
        show("Nothing to move.")


def _show_left(left: list[Left]) -> None:
    if left:
        show_table(["Stays", "Because"], [(os.path.basename(one.path), one.reason) for one in left])


def _move_line(move: Move) -> str:
    old, new = os.path.basename(move.source), os.path.basename(move.target)
    confidence = "" if move.confidence is None else f"{move.confidence:.0%}"
    if move.trash:
        change = "" if move.target == move.source else f"  (a copy of {move.target})"
    else:
        change = "" if new == old else f"  ->  {new}"
    return f"  {confidence:>4}  {old}{change}" + (f"  ({move.warning})" if move.warning else "")


COMMANDS = (move, copy, rename, trash, export, undo, history)
