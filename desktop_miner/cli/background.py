"""`watch`, `pause` and `resume`."""

import signal
import threading
from typing import Annotated

import typer

from desktop_miner.cli.actions import announcement
from desktop_miner.cli.options import Json, open_library
from desktop_miner.cli.output import print_json, say, show
from desktop_miner.model import Activity


def watch(as_json: Json = False) -> None:
    """Keep the index current, without a window, until Ctrl-C or SIGTERM."""
    from desktop_miner.system import processes

    stop, said = threading.Event(), set[str]()
    processes.on_signal(stop.set, signal.SIGINT, signal.SIGTERM)
    processes.lower_priority()

    def report(activity: Activity) -> None:
        lines = {*activity.notes, activity.error or "", "Paused." if activity.progress.phase == "paused" else ""} - {""}
        for line in sorted(lines - said):
            say(line)
        said.clear()
        said.update(lines)
        for batch in library.filing.news():
            say(announcement(batch))

    with open_library(lasting=True) as library:
        folders = library.folders.paths()
        say(
            f"Watching {', '.join(folders)}. Ctrl-C stops." if folders else "No folder is indexed yet; waiting for one."
        )
        library.background.run(stop, report)
    if as_json:
        print_json({})


def pause(as_json: Json = False) -> None:
    """Pause the watcher until 'resume'."""
    with open_library() as library:
        library.background.pause()
    print_json({"paused": True}) if as_json else show("Paused.")


def resume(
    on_battery: Annotated[
        bool, typer.Option("--on-battery", help="Also its slow work, until the computer is next plugged in.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Let the watcher go on."""
    with open_library() as library:
        library.background.resume()
        if on_battery:
            library.background.continue_on_battery()
    print_json({"paused": False}) if as_json else show("Resumed.")


COMMANDS = (watch, pause, resume)
