"""`index` and `retry`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from desktop_miner.cli.options import Json, open_library
from desktop_miner.cli.output import counted, print_json, progress_bar, say, show
from desktop_miner.model import State

if TYPE_CHECKING:
    from desktop_miner.library import Library

_TROUBLES = (State.FAILED, State.PARTIAL, State.LOCKED)


def index(
    folders: Annotated[list[Path] | None, typer.Argument(metavar="[FOLDER]...", readable=False)] = None,
    ocr: Annotated[bool, typer.Option("--ocr", help="Also read scans and all pictures now.")] = False,
    meaning: Annotated[bool | None, typer.Option(help="Turn search by meaning on, and embed now; or off.")] = None,
    model: Annotated[Path | None, typer.Option(metavar="FOLDER", help="With --meaning: download no model.")] = None,
    as_json: Json = False,
) -> None:
    """Add these folders, then bring every folder up to date."""
    with open_library() as library:
        if model:
            library.meaning.enable(model)
        elif meaning is False:
            library.meaning.disable()
        _update(library, folders or [], as_json, ocr=ocr, meaning=bool(meaning or model))


def retry(
    paths: Annotated[list[Path] | None, typer.Argument(metavar="[PATH]...", readable=False)] = None,
    as_json: Json = False,
) -> None:
    """Read these files or folders again; without any, all that failed, are partial or are locked."""
    with open_library() as library:
        if paths:
            library.retry(paths)
        for state in () if paths else _TROUBLES:
            library.retry(state=state)
        _update(library, [], as_json)


def _update(library: "Library", folders: list[Path], as_json: bool, **options: bool) -> None:
    try:
        with progress_bar() as report:
            changes = library.index(*folders, progress=report, **options)
    except KeyboardInterrupt:
        say("Stopped. What was done is kept; run 'desktop-miner index' to go on.")
        raise typer.Exit(1) from None
    if as_json:
        print_json(changes)
        return
    show(", ".join(f"{count:,} {name}" for name, count in asdict(changes).items()) + ".")
    status = library.status()
    for folder in status.folders:
        if not folder.online:
            say(f"{folder.path} is offline.")
    for unreadable in status.unreadable:
        say(unreadable.reason or unreadable.path)
    for state in _TROUBLES:
        if count := status.states.get(state):
            say(f"{counted(count, 'file')} {state}. See why: desktop-miner status --state {state}")
    if count := status.states.get(State.NEEDS_OCR):
        say(f"{counted(count, 'scan')} left for OCR, which the window, 'watch' or 'index --ocr' does.")


COMMANDS = (index, retry)
