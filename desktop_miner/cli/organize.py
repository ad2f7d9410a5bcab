"""`organize`."""

from pathlib import Path
from typing import Annotated

import typer

from desktop_miner.cli.options import Json, Under, open_library
from desktop_miner.cli.output import progress_bar, say
from desktop_miner.cli.plans import show_plan
from desktop_miner.cli.suggest import MethodOption


def organize(
    folder: Annotated[Path, typer.Argument(readable=False)],
    apply: Annotated[bool, typer.Option("--apply", help="Move the files. Without this, only show the plan.")] = False,
    everything: Annotated[
        bool, typer.Option("--all", help="Every file with a suggestion, not only sure ones.")
    ] = False,
    trash: Annotated[bool, typer.Option("--trash-copies", help="Trash the files that are filed already.")] = False,
    new: Annotated[bool, typer.Option("--new-folders", help="Group what fits nowhere into new folders.")] = False,
    method: MethodOption = "auto",
    under: Under = None,
    as_json: Json = False,
) -> None:
    """File a folder's own files into the folders you already have."""
    with open_library() as library, progress_bar() as report:
        plan = library.filing.organize(
            folder,
            everything=everything,
            trash_copies=trash,
            new_folders=new,
            method=method,
            under=under,
            progress=report,
        )
        try:
            done = library.filing.apply(plan, report) if apply else plan
        except KeyboardInterrupt:
            say("Stopped. 'desktop-miner history' shows what has moved, and 'desktop-miner undo' puts it back.")
            raise typer.Exit(1) from None
    show_plan(done, as_json)
    if len(done.moves) < len(plan.moves):
        say(f"{len(plan.moves) - len(done.moves):,} of the planned moves could not be made.")
        raise typer.Exit(1)
