"""`searches`."""

from typing import Annotated

import typer

from desktop_miner.cli.options import Json, open_library
from desktop_miner.cli.output import print_json, show, show_table


def searches(
    save: Annotated[tuple[str, str] | None, typer.Option(metavar="NAME QUERY", help="Save a search.")] = None,
    delete: Annotated[str | None, typer.Option(metavar="NAME", help="Delete a saved search.")] = None,
    erase: Annotated[
        bool, typer.Option("--erase", help="Erase recent searches, and the boost of opened files.")
    ] = False,
    as_json: Json = False,
) -> None:
    """List saved and recent searches."""
    with open_library() as library:
        if save:
            library.history.save(*save)
        if delete:
            library.history.unsave(delete)
        if erase:
            library.history.erase()
        saved, recent = library.history.saved(), library.history.recent()
    if as_json:
        print_json({"saved": saved, "recent": recent})
    elif saved or recent:
        show_table(
            ["Name", "Query"], [(one.name, one.query) for one in saved] + [("(recent)", query) for query in recent]
        )
    else:
        show("No saved or recent searches.")


COMMANDS = (searches,)
