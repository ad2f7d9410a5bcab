"""`sensitive`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from desktop_miner.cli.options import Json, Under, open_library
from desktop_miner.cli.output import counted, print_json, progress_bar, show, show_table
from desktop_miner.values.documents import SensitiveFile


def _files(purpose: str) -> Any:
    return typer.Option(metavar="FILE", help=purpose, readable=False)


def sensitive(
    add_word: Annotated[
        list[str] | None, typer.Option(metavar="WORD", help="Files with this word or phrase are sensitive too.")
    ] = None,
    remove_word: Annotated[list[str] | None, typer.Option(metavar="WORD", help="Drop one of your words.")] = None,
    words: Annotated[bool, typer.Option("--words", help="List your words, and not the files.")] = False,
    mark: Annotated[list[Path] | None, _files("Mark a file as sensitive.")] = None,
    clear: Annotated[list[Path] | None, _files("Say that a file, as it is now, is not sensitive.")] = None,
    reset: Annotated[list[Path] | None, _files("Take back --mark or --clear.")] = None,
    cleared: Annotated[bool, typer.Option("--cleared", help="Also list the files that you cleared.")] = False,
    under: Under = None,
    as_json: Json = False,
) -> None:
    """List the files that hold card numbers, IBANs, id numbers, passwords, keys or your own words."""
    with open_library() as library:
        api = library.documents.sensitive
        for word in add_word or ():
            api.add_word(word)
        for word in remove_word or ():
            api.remove_word(word)
        for paths, verdict in ((mark, True), (clear, False), (reset, None)):
            if paths:
                api.mark(*paths, sensitive=verdict)
        if words:
            print_json(api.words()) if as_json else show("\n".join(api.words()) or "You have added no words.")
            return
        with progress_bar() as report:
            files = api.files(under, cleared, report)
    print_json(files) if as_json else _show(files)


def _show(files: list[SensitiveFile]) -> None:
    if not files:
        show("No sensitive files were found.")
        return
    show_table(["File", "Why"], [(file.path, file.why) for file in files])
    out = sum(file.kept_out for file in files)
    show(f"{counted(len(files), 'file')}; {out:,} kept out of cluster labels and topics.")
