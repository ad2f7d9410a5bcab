"""`rules`."""

from typing import Annotated

import typer

from desktop_miner.cli.options import Json, open_library
from desktop_miner.cli.output import print_json, show, show_table


def rules(
    add: Annotated[
        tuple[str, str] | None, typer.Option(metavar="QUERY FOLDER", help="Add a rule. FOLDER may hold {year}.")
    ] = None,
    delete: Annotated[int | None, typer.Option(metavar="NUMBER", help="Delete a rule.")] = None,
    as_json: Json = False,
) -> None:
    """List the filing rules, which are tried in order before any suggestion."""
    with open_library() as library:
        if delete is not None:
            library.filing.remove_rule(delete)
        if add:
            library.filing.add_rule(*add)
        listed = library.filing.choices().rules
    if as_json:
        print_json(listed)
    elif listed:
        show_table(["Rule", "Query", "Folder"], [(number, one.query, one.to) for number, one in enumerate(listed, 1)])
    else:
        show("There are no rules. Suggestions need none.")
