"""`keywords`."""

from typing import Annotated

import typer

from desktop_miner.cli.options import Json, open_library
from desktop_miner.cli.output import console, plain, print_json
from desktop_miner.cli.places import CUT_SHORT, Member, Paths, for_each, name, places_of


def keywords(
    paths: Paths,
    limit: Annotated[int, typer.Option(min=1, help="The most key phrases for each document.")] = 10,
    member: Member = None,
    as_json: Json = False,
) -> None:
    """Show the key phrases of files. A folder stands for its files."""
    with open_library() as library:
        answers = for_each(places_of(library, paths, member), lambda place: library.documents.keywords(place, limit))
    if as_json:
        print_json(answers)
        return
    out = console()
    for answer in answers:
        out.print(plain(name(answer.path, answer.member)), style="cyan", soft_wrap=True)
        out.print("    " + plain(", ".join(answer.keywords) or "No key phrases."), soft_wrap=True)
        if not answer.whole:
            out.print(f"    {CUT_SHORT}", style="dim")
