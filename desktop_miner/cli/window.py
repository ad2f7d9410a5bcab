"""Opening the window, and `toggle`."""

from typing import Annotated

import typer


def window(
    context: typer.Context,
    hidden: Annotated[bool, typer.Option("--hidden", help="Start in the tray, as at login.")] = False,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Index your documents in place and offline, and find them again. With no command, opens the window."""
    if version:
        from importlib import metadata

        print("desktop-miner", metadata.version("desktop-miner"))
        raise typer.Exit
    if context.invoked_subcommand is None:
        from desktop_miner.gui import app

        raise typer.Exit(app.run(hidden=hidden))


def toggle() -> None:
    """Show or hide the window; meant for a desktop shortcut."""
    from desktop_miner.gui import app

    raise typer.Exit(app.toggle())


COMMANDS = (toggle,)
