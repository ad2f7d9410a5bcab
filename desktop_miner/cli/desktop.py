"""Opening the window, `toggle`, `install-desktop` and `search-provider`."""

from pathlib import Path
from typing import Annotated

import typer

from desktop_miner.cli.options import Json, open_library
from desktop_miner.cli.output import print_json, show


def window(
    context: typer.Context,
    hidden: Annotated[bool, typer.Option("--hidden", help="Start in the tray, as at login.")] = False,
    query: Annotated[str | None, typer.Option(metavar="TEXT", help="Search for this in the window.")] = None,
    folder: Annotated[
        Path | None,
        typer.Option(metavar="PATH", exists=True, file_okay=False, help="Search in this folder, or offer to add it."),
    ] = None,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Index your documents in place and offline, and find them again. With no command, opens the window."""
    if version:
        from importlib import metadata

        print("desktop-miner", metadata.version("desktop-miner"))
        raise typer.Exit
    if context.invoked_subcommand is None:
        from desktop_miner.gui import app

        raise typer.Exit(app.run(hidden=hidden, query=query, folder=folder))


def toggle(quick: Annotated[bool, typer.Option("--quick", help="The small search box instead.")] = False) -> None:
    """Show or hide the window; meant for a desktop shortcut."""
    from desktop_miner.gui import app

    raise typer.Exit(app.toggle(quick=quick))


def install_desktop(
    undo: Annotated[bool, typer.Option("--undo", help="Remove them again. Your index and settings stay.")] = False,
    as_json: Json = False,
) -> None:
    """Add the launcher, the command, search in KRunner and GNOME, and a systemd unit to this user's Linux desktop."""
    from desktop_miner.system import integration

    written, left = ([], []) if undo else integration.install()
    removed = integration.uninstall() if undo else []
    outcome = {"written": written, "removed": removed, "left": left}
    if as_json:
        print_json({name: [str(path) for path in paths] for name, paths in outcome.items()})
        return
    for verb, paths in zip(("Wrote", "Removed", "Left someone else's"), outcome.values(), strict=True):
        for path in paths:
            show(f"{verb} {path}")
    if step := integration.gnome_undo_step() if undo else integration.gnome_step():
        show(f"To {'leave' if undo else 'join'} GNOME's search, run this and log in again: {step}")
    if not undo:
        show(f"To keep the index current without the window: systemctl --user enable --now {integration.UNIT}")
        show("To complete commands with Tab: desktop-miner --install-completion")
    elif removed:
        show(f"If the service is running, end it: systemctl --user stop {integration.UNIT}")
    else:
        show("There was nothing to remove.")


def search_provider() -> None:
    """Answer searches from KRunner and GNOME Shell. The desktop starts this by itself."""
    from desktop_miner.cli.search_provider import SearchProvider

    with open_library(lasting=True) as library:
        SearchProvider(library).serve()


COMMANDS = (toggle, install_desktop, search_provider)
