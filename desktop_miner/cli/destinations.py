"""`destinations`."""

from pathlib import Path
from typing import Annotated

import typer

from desktop_miner.cli.options import Json, open_library
from desktop_miner.cli.output import print_json, show, show_table
from desktop_miner.values.filing import MARKS, Mark


def _folders(help: str) -> object:
    return typer.Option(metavar="FOLDER", help=help, readable=False)


def destinations(
    bar: Annotated[list[Path] | None, _folders("Never suggest this folder, or any below it.")] = None,
    only: Annotated[list[Path] | None, _folders("Suggest nothing outside the folders given this way.")] = None,
    allow: Annotated[
        list[Path] | None, _folders("Let auto-filing enter it, though synced or on another volume.")
    ] = None,
    backup: Annotated[list[Path] | None, _folders("It holds copies, so nothing in it counts as filed.")] = None,
    clear: Annotated[list[Path] | None, _folders("Take any of these marks off it.")] = None,
    as_json: Json = False,
) -> None:
    """List the folders that files may be filed into, or limit them."""
    asked: dict[Mark, list[Path] | None] = {"barred": bar, "only": only, "allowed": allow, "backup": backup}
    with open_library() as library:
        for folder in clear or ():
            library.filing.unmark(folder)
        for mark, folders in asked.items():
            for folder in folders or ():
                library.filing.mark(folder, mark)
        marks, open_folders = library.filing.marks(), library.filing.destinations()
    if as_json:
        print_json({"folders": open_folders} | {mark: [path for path, m in marks if m == mark] for mark in MARKS})
        return
    if not (clear or any(asked.values())):
        show("\n".join(open_folders) or "There is no folder to file into yet.")
    if marks:
        show_table(["Marked", "As"], [(path, MARKS[mark]) for path, mark in marks])
