"""`password` and its commands. A password is never an argument: other users and the shell's history would see it."""

import sys
from getpass import getpass
from pathlib import Path
from typing import Annotated

import typer

from desktop_miner.cli.options import Json, open_library
from desktop_miner.cli.output import print_json, progress_bar, say, show, show_table
from desktop_miner.values.passwords import TEXT_ENTERS_INDEX
from desktop_miner.values.phrases import count


def add(
    name: Annotated[str, typer.Option(help="What to call it in the list, such as 'Bank'. Not secret.")] = "",
    file: Annotated[Path | None, typer.Option(help="Save it only if it opens this file.", readable=False)] = None,
    as_json: Json = False,
) -> None:
    """Ask for a password, or read it from standard input. The text of the files that it opens enters the index."""
    with open_library() as library:
        library.passwords.require_keyring()
        say(TEXT_ENTERS_INDEX)
        password = getpass("Password: ") if sys.stdin.isatty() else sys.stdin.readline().lstrip("\ufeff").rstrip("\r\n")
        with progress_bar() as progress:
            saved = library.passwords.add(password, name, file=file, progress=progress)
    print_json(saved) if as_json else show(f"Saved as '{saved.name}'. It opens {count(saved.files, 'file')}.")


def listing(as_json: Json = False) -> None:
    """List the passwords by name, with the number of files that each opens."""
    with open_library() as library:
        saved = library.passwords.all()
    if as_json:
        print_json(saved)
    elif saved:
        show_table(["Name", "Files"], [(one.name, one.files) for one in saved])
    else:
        show("No passwords. Add one with: desktop-miner password add")


def remove(name: Annotated[str, typer.Argument(metavar="NAME")], as_json: Json = False) -> None:
    """Delete a password, and take the text of the files that it opened out of the index."""
    with open_library() as library, progress_bar() as progress:
        files = library.passwords.remove(name, progress=progress)
    print_json({"files": files}) if as_json else show(
        f"Removed '{name}', and what it opened in {count(files, 'file')}."
    )


GROUP = typer.Typer(name="password", help="Keep passwords for locked files in the keyring.", rich_markup_mode=None)
GROUP.command()(add)
GROUP.command("list")(listing)
GROUP.command()(remove)
COMMANDS = (GROUP,)
