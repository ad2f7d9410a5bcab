"""`facts`."""

from pathlib import Path
from typing import Annotated

import typer

from desktop_miner.cli.options import Json, Member, open_library
from desktop_miner.cli.output import print_json, show_table, with_member
from desktop_miner.errors import QueryError
from desktop_miner.model import Place
from desktop_miner.values.facts import DocumentFacts


def facts(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files or folders.", readable=False)],
    assignments: Annotated[
        list[str] | None,
        typer.Option(
            "--set",
            metavar="FACT=VALUE",
            help="Correct from, type, date, total, due or reference. With no value, the paper has no such fact.",
        ),
    ] = None,
    resets: Annotated[list[str] | None, typer.Option("--reset", metavar="FACT", help="Take a correction back.")] = None,
    member: Member = None,
    as_json: Json = False,
) -> None:
    """Show who each paper is from, what it is, its date and its total, or correct them."""
    if member is not None and len(paths) != 1:
        raise QueryError("--member goes with one PATH.")
    values: dict[str, str | None] = dict.fromkeys(resets or ())
    for assignment in assignments or ():
        fact, equals, value = assignment.partition("=")
        if not equals:
            raise QueryError(f"Write --set as FACT=VALUE, such as --set from=NAME, not '{assignment}'.")
        values[fact.strip().lower()] = value
    with open_library() as library:
        if values:
            found = [library.facts.correct(Place(str(path), member), values) for path in paths]
        else:
            found = library.facts.of(*([Place(str(paths[0]), member)] if member else paths))
    if as_json:
        print_json(found)
    else:
        show_table(("File", "Date", "From", "Type", "Total", "Due", "Reference"), map(_row, found))


def _row(found: DocumentFacts) -> list[str]:
    name = with_member(Path(found.path).name, found.member)
    values = (found.date, found.issuer, found.type, found.total, found.due, found.reference)
    return [name, *(str(value or "") for value in values)]


COMMANDS = (facts,)
