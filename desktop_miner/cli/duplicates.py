"""`duplicates`."""

from pathlib import Path
from typing import Annotated

import typer

from desktop_miner.cli.options import Json, Under, open_library
from desktop_miner.cli.output import print_json, progress_bar, say, show
from desktop_miner.cli.stats import Query
from desktop_miner.errors import QueryError
from desktop_miner.system.files import absolute
from desktop_miner.values.reports import USUAL_SIMILARITY, Duplicates, Selection, Trashed


def duplicates(
    near: Annotated[bool, typer.Option("--near", help="Also find versions of one document, in any format.")] = False,
    similarity: Annotated[
        float | None,
        typer.Option(help=f"With --near: how much wording versions share, 0.5 to 1 ({USUAL_SIMILARITY} unless given)."),
    ] = None,
    under: Under = None,
    query: Query = "",
    trash: Annotated[
        list[Path] | None,
        typer.Option(metavar="PATH", help="Trash this copy, if another stays. May be repeated.", readable=False),
    ] = None,
    export: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a .csv.", readable=False)] = None,
    as_json: Json = False,
) -> None:
    """Find identical files and, with --near, versions of one document."""
    if similarity is not None and not near:
        raise QueryError("--similarity goes with --near.")
    with open_library() as library, progress_bar() as progress:
        if not library.folders.paths():
            say("No folder is indexed yet. Add one with: desktop-miner index FOLDER")
        groups = library.reports.duplicates(
            Selection(str(under) if under else None, query),
            near=near,
            similarity=USUAL_SIMILARITY if similarity is None else similarity,
            progress=progress,
        )
        if export:
            from desktop_miner.gui.reports.export import export_duplicates

            export_duplicates(groups, export)
            say(f"Wrote {export}")
        if trash:
            _announce(trash, groups)
        outcome = library.reports.trash(trash, groups, progress=progress) if trash else None
    if outcome:
        _show_trashed(outcome, as_json)
    elif as_json:
        print_json([{"paths": group.paths, **vars(group)} for group in groups])
    elif not export:
        _show(groups, near)


def _announce(paths: list[Path], groups: list[Duplicates]) -> None:
    going = {str(Path(absolute(path.parent), path.name)) for path in paths}
    for group in groups:
        if kept := group.staying(going):
            for path in filter(going.__contains__, group.paths):
                say(f"To the trash: {path}\n       Stays: {kept}")


def _show_trashed(outcome: Trashed, as_json: bool) -> None:
    if as_json:
        left = [{"path": path, "reason": reason} for path, reason in outcome.left.items()]
        print_json({"trashed": outcome.trashed, "left": left, "batch": outcome.batch})
    else:
        lines = [f"Trashed {path}" for path in outcome.trashed]
        lines += [f"Left {path}\n    {reason}" for path, reason in outcome.left.items()]
        if outcome.batch:
            lines.append(f"To take that back: desktop-miner undo {outcome.batch}")
        show("\n".join(lines))
    if outcome.left:
        raise typer.Exit(1)


def _show(groups: list[Duplicates], near: bool) -> None:
    from desktop_miner.gui import wording
    from desktop_miner.gui.reports import tables

    lines = []
    for group in groups:
        what = f"identical files of {wording.size(group.copies[0].size)}" if group.identical else "versions"
        lines.append(f"{len(group.copies):,} {what}, {wording.size(group.reclaimable)} to free")
        for copy in group.copies:
            remark = tables.remark(copy, group)
            fate = "spare" if copy.spare else "stays"
            lines.append(f"    {fate}  " + copy.path.replace("\n", "\ufffd") + (f"  ({remark})" if remark else ""))
        lines.append("")
    nothing = "No duplicates." if near else "No identical files. --near also looks for versions of one document."
    show("\n".join([*lines, tables.waste(groups)]) if groups else nothing)
