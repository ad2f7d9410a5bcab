"""`index`, `retry`, `status` and `doctor`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from desktop_miner.cli.options import Json, Under, open_library
from desktop_miner.cli.output import PHASES, print_json, progress_bar, say, show, show_table
from desktop_miner.errors import NO_FOLDER, QueryError
from desktop_miner.model import Activity, State
from desktop_miner.values import phrases

if TYPE_CHECKING:
    from desktop_miner.library import Library

_TROUBLES = (State.FAILED, State.PARTIAL, State.LOCKED)


def index(
    folders: Annotated[list[Path] | None, typer.Argument(metavar="[FOLDER]...", readable=False)] = None,
    suggested: Annotated[bool, typer.Option("--suggested", help="Also add the usual folders and your mail.")] = False,
    ocr: Annotated[bool, typer.Option("--ocr", help="Also read scans and all pictures now.")] = False,
    meaning: Annotated[bool | None, typer.Option(help="Turn search by meaning on, and embed now; or off.")] = None,
    model: Annotated[Path | None, typer.Option(metavar="FOLDER", help="Turn meaning on, with this model.")] = None,
    as_json: Json = False,
) -> None:
    """Add these folders, then bring every folder up to date."""
    if model and meaning is False:
        raise QueryError("--model turns search by meaning on, so it does not go with --no-meaning.")
    with open_library() as library:
        if model:
            library.meaning.enable(model)
        elif meaning is False:
            library.meaning.disable()
        usual = [Path(path) for path in library.folders.suggested()] if suggested else []
        if usual:
            say("Adding " + ", ".join(map(str, usual)))
        _update(library, [*(folders or []), *usual], as_json, ocr=ocr, meaning=model or bool(meaning))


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


def _update(
    library: "Library", folders: list[Path], as_json: bool, ocr: bool = False, meaning: bool | Path = False
) -> None:
    try:
        with progress_bar() as report:
            changes = library.index(*folders, ocr=ocr, meaning=meaning, progress=report)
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
            say(f"{phrases.count(count, 'file')} {state}. See why: desktop-miner status --state {state}")
    if count := status.states.get(State.NEEDS_OCR):
        say(f"{phrases.count(count, 'scan')} left for OCR, which the window, 'watch' or 'index --ocr' does.")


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
            entries = [(file.path, f"    {file.state}{': ' + file.reason if file.reason else ''}") for file in files]
            show(*[line for entry in entries for line in entry] or [f"No file is {state}."])
            return
        now, activity = library.status(under), library.background.activity()
        advice = library.ocr_status().advice if any(map(now.states.get, (State.NEEDS_OCR, State.PARTIAL))) else None
    if as_json:
        print_json({**vars(now), "watcher": activity})
        return
    if not now.folders:
        show(NO_FOLDER)
        show("Or add your usual folders and your mail with: desktop-miner index --suggested")
        return
    show_table(["Folder", "Files", ""], [(one.path, one.files, "" if one.online else "offline") for one in now.folders])
    states = ", ".join(f"{count:,} {name}" for name, count in now.states.items())
    notes = [*(one.reason for one in now.unreadable), advice, *_describe(activity)]
    show("", f"{phrases.count(now.files, 'file')}: {states}.", *filter(None, notes))


def _describe(activity: Activity) -> list[str]:
    if not activity.watching:
        return ["The watcher is not running; the window or 'desktop-miner watch' keeps the index current."]
    now = activity.progress
    doing = activity.error or PHASES[now.phase] + (f", {now.done:,} of {now.total:,}." if now.total else ".")
    advice = ["'desktop-miner resume --on-battery' lets that go on."] * activity.awaits_power
    return [f"Watcher: {doing}", *activity.notes[:1], *advice, *activity.notes[1:]]


def doctor(as_json: Json = False) -> None:
    """Check the stores against each other and against the disk. Exit status 1 if anything is amiss."""
    with open_library() as library:
        findings = library.doctor()
    healthy = all(finding.ok for finding in findings)
    if as_json:
        print_json({"ok": healthy, "findings": findings})
    else:
        show_table(["", "Check", ""], [("ok" if one.ok else "PROBLEM", one.check, one.detail) for one in findings])
    raise typer.Exit(0 if healthy else 1)


COMMANDS = (index, retry, status, doctor)
