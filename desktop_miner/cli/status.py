"""`status`."""

from pathlib import Path
from typing import Annotated

import typer

from desktop_miner.cli.options import Json, Under, open_library
from desktop_miner.cli.output import PHASES, counted, print_json, show, show_table
from desktop_miner.model import Activity, State


def status(
    path: Annotated[Path | None, typer.Argument(readable=False)] = None,
    state: Annotated[State | None, typer.Option(help="List the files in this state, with reasons.")] = None,
    under: Under = None,
    as_json: Json = False,
) -> None:
    """Show what is indexed or, for a PATH, why it is or is not found."""
    with open_library() as library:
        if path or state:
            files = [library.status_of(path)] if path else library.problems(state or State.FAILED, None, under=under)
            if as_json:
                print_json(files[0] if path else files)
                return
            lines = [f"{file.path}\n    {file.state}{': ' + file.reason if file.reason else ''}" for file in files]
            show("\n".join(lines) or f"No file is {state}.")
            return
        now, activity = library.status(under), library.background.activity()
        advice = library.ocr_status().advice if now.states.get(State.NEEDS_OCR) else None
    if as_json:
        print_json({**vars(now), "watcher": activity})
        return
    if not now.folders:
        show("No folder is indexed yet. Add one with: desktop-miner index FOLDER")
        return
    show_table(["Folder", "Files", ""], [(one.path, one.files, "" if one.online else "offline") for one in now.folders])
    states = ", ".join(f"{count:,} {name}" for name, count in now.states.items())
    notes = [*(one.reason for one in now.unreadable), advice, *_describe(activity)]
    show(f"\n{counted(now.files, 'file')}: {states}.\n" + "\n".join(filter(None, notes)))


def _describe(activity: Activity) -> list[str]:
    if not activity.watching:
        return ["The watcher is not running; the window or 'desktop-miner watch' keeps the index current."]
    now = activity.progress
    doing = activity.error or PHASES[now.phase] + (f", {now.done:,} of {now.total:,}." if now.total else ".")
    return [f"Watcher: {doing}", *activity.notes]


COMMANDS = (status,)
