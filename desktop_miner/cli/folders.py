"""`forget`, `exclude` and `folder`."""

from pathlib import Path
from typing import Annotated

import typer

from desktop_miner.cli.options import Json, open_library
from desktop_miner.cli.output import print_json, show
from desktop_miner.values import phrases

Folder = Annotated[Path, typer.Argument(metavar="FOLDER", readable=False)]


def forget(path: Folder, as_json: Json = False) -> None:
    """Drop a folder, with its text, marks and past moves. The files stay."""
    with open_library() as library:
        removed = library.folders.forget(path)
    if as_json:
        print_json({"removed": removed})
    else:
        show(f"Forgot {phrases.count(removed, 'file')}. They are still on disk.")


def exclude(
    patterns: Annotated[list[str] | None, typer.Argument(metavar="[PATTERN]...")] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Take these patterns off the list.")] = False,
    as_json: Json = False,
) -> None:
    """Leave out what matches these .gitignore-style patterns; without any, list them."""
    with open_library() as library:
        removed = library.folders.exclude(patterns, remove) if patterns else 0
        lines, defaults = library.folders.exclusions(), library.folders.default_exclusions()
    if as_json:
        print_json({"exclusions": lines, "defaults": defaults, "removed": removed})
    elif removed:
        show(f"Saved; {phrases.count(removed, 'file')} dropped from the index.")
    elif patterns:
        back = remove or patterns[0].strip().startswith("!")
        show(
            "Saved. The watcher, or the next 'index', reads the files."
            if back
            else "Saved, but no indexed file matches."
        )
    else:
        show("Yours:", *(f"  {line}" for line in lines or ["(none)"]), "Always:", "  " + "  ".join(defaults))


def folder(
    path: Folder,
    moved_to: Annotated[Path | None, typer.Option(metavar="FOLDER", help="Its new place.", readable=False)] = None,
    ocr_pictures: Annotated[bool | None, typer.Option(help="Read all its pictures, also ordinary photos.")] = None,
    forget_offline: Annotated[bool | None, typer.Option(help="Drop its text while it is offline.")] = None,
    as_json: Json = False,
) -> None:
    """Show or change one indexed folder's settings, or say that it has moved."""
    with open_library() as library:
        if moved_to:
            library.folders.relocate(path, moved_to)
            path = moved_to
        if (ocr_pictures, forget_offline) != (None, None):
            library.folders.configure(path, ocr_pictures=ocr_pictures, forget_offline=forget_offline)
        now = library.folder_status(path)
    if as_json:
        print_json(now)
        return
    show(f"{now.path}: {phrases.count(now.files, 'file')}, {'online' if now.online else 'offline'}")
    show(f"  OCR of all pictures: {'on' if now.ocr_pictures else 'off'}")
    show(f"  Forget its text while offline: {'on' if now.forget_offline else 'off'}")


COMMANDS = (forget, exclude, folder)
