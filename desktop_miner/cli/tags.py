"""`tag` and `tags`."""

from pathlib import Path
from typing import Annotated

import typer

from desktop_miner.cli.options import Json, Member, open_library
from desktop_miner.cli.output import print_json, progress_bar, say, show, show_table, with_member
from desktop_miner.errors import QueryError
from desktop_miner.model import Place
from desktop_miner.values import phrases
from desktop_miner.values.tags import Annotation, Tagged


def tag(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files or folders.", readable=False)],
    add: Annotated[list[str] | None, typer.Option(metavar="TAG", help="Repeatable.")] = None,
    remove: Annotated[list[str] | None, typer.Option(metavar="TAG", help="Repeatable.")] = None,
    note: Annotated[str | None, typer.Option(metavar="TEXT", help='Replace the note. "" removes it.')] = None,
    suggest: Annotated[bool, typer.Option("--suggest", help="Also show the tags of similar files.")] = False,
    member: Member = None,
    as_json: Json = False,
) -> None:
    """Show or change the tags and notes of files. The files themselves are not changed."""
    if member is not None and len(paths) != 1:
        raise QueryError("--member goes with one PATH.")
    places, done = [Place(str(path), member) for path in paths], None
    with open_library() as library, progress_bar() as report:
        if add or remove or note is not None:
            done = library.tags.change(places, add=add or (), remove=remove or (), note=note, progress=report)
        found = library.tags.of(*places)
        offers = [library.tags.suggest(Place(one.path, one.member)) for one in found] if suggest else None
    _show_annotations(found, offers, as_json)
    if done and not as_json:
        _tell(done)


def tags(
    files: Annotated[bool, typer.Option("--files", help="List every file that has a tag or a note.")] = False,
    rename: Annotated[tuple[str, str] | None, typer.Option(metavar="TAG NAME", help="Rename or merge a tag.")] = None,
    delete: Annotated[str | None, typer.Option(metavar="TAG", help="Take a tag off all files.")] = None,
    export: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write all tags and notes to a .csv.", readable=False)
    ] = None,
    as_json: Json = False,
) -> None:
    """List the tags, each with its number of files; or rename, delete or export them."""
    with open_library() as library:
        if rename:
            _tell(library.tags.rename(*rename))
        if delete is not None:
            _tell(library.tags.delete(delete))
        if export:
            done = library.tags.export(export)
            print_json(done) if as_json else show(f"Exported {phrases.count(done.files, 'file')} to {done.path}")
        elif files:
            _show_annotations(library.tags.all(), None, as_json)
        elif as_json:
            print_json(library.tags.counts())
        elif counts := library.tags.counts():
            show_table(("Tag", "Files"), [(one.tag, one.files) for one in counts])
        else:
            show("No file has a tag. Add one with: desktop-miner tag PATH --add TAG")


def _show_annotations(found: list[Annotation], offers: list[list[str]] | None, as_json: bool) -> None:
    extras = [{"suggested": tags} for tags in offers] if offers else [{}] * len(found)
    if as_json:
        print_json([vars(one) | extra for one, extra in zip(found, extras, strict=True)])
        return
    rows = [
        (with_member(one.path, one.member), ", ".join(one.tags), one.note or "") + tuple(map(", ".join, extra.values()))
        for one, extra in zip(found, extras, strict=True)
    ]
    show_table(("File", "Tags", "Note", *(["Suggested"] if offers else [])), rows)


def _tell(done: Tagged) -> None:
    undo = f"To take that back: desktop-miner undo {done.batch}"
    say(f"Changed {phrases.count(done.files, 'file')}. {undo}" if done.batch else "Nothing had to change.")


COMMANDS = (tag, tags)
