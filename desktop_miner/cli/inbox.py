"""`inbox`."""

from pathlib import Path
from typing import Annotated

import typer

from desktop_miner.cli.options import Json, open_library
from desktop_miner.cli.output import print_json, say, show, show_table


def inbox(
    folder: Annotated[Path | None, typer.Argument(readable=False)] = None,
    auto: Annotated[bool | None, typer.Option(help="Let the watcher file its sure files.")] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Make it an ordinary folder again.")] = False,
    as_json: Json = False,
) -> None:
    """List the inboxes, or make a folder one."""
    if folder is None and (remove or auto is not None):
        raise typer.BadParameter("Name the folder.")
    with open_library() as library:
        if folder and remove:
            library.filing.remove_inbox(folder)
        elif folder:
            library.filing.set_inbox(folder, auto)
        inboxes = library.filing.choices().inboxes
        if auto and not library.background.activity().watching:
            say("Auto-filing works while the window or 'desktop-miner watch' runs.")
    if as_json:
        print_json(inboxes)
    elif inboxes:
        show_table(["Inbox", "Auto-filing"], [(one.path, "on" if one.auto else "off") for one in inboxes])
    else:
        show("There is no inbox yet. Name one: desktop-miner inbox FOLDER")
