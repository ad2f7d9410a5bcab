"""Options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from desktop_miner.system.memory import favour_speed

if TYPE_CHECKING:
    from desktop_miner.library import Library

Json = Annotated[bool, typer.Option("--json", help="Print one JSON value.")]
Under = Annotated[Path | None, typer.Option(metavar="FOLDER", help="Look only in this folder.", readable=False)]
Member = Annotated[str | None, typer.Option(help="A message, attachment or archive entry in PATH.")]
Limit = Annotated[int, typer.Option(min=0, help="The most hits to show.")]


def open_library(lasting: bool = False) -> "Library":
    if not lasting:
        favour_speed()
    # Not at the top, so that --help and a usage error need no NumPy.
    from desktop_miner.library import Library

    return Library()
