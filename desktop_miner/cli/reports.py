"""`stats` and `duplicates`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from desktop_miner.cli.options import Json, Under, open_library
from desktop_miner.cli.output import console, plain, print_json, progress_bar, say, show
from desktop_miner.errors import NO_FOLDER, QueryError
from desktop_miner.features.reports import tables
from desktop_miner.system.files import absolute
from desktop_miner.values import phrases
from desktop_miner.values.reports import (
    BREAKDOWNS,
    SPENDING_PARTS,
    USUAL_SIMILARITY,
    Duplicates,
    Selection,
    Share,
    Spending,
    Stats,
    Trashed,
)

if TYPE_CHECKING:
    from desktop_miner.library import Library

Query = Annotated[str, typer.Option("--query", metavar="QUERY", help="Look only at the files that this search finds.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Let --export replace a file that is no earlier report.")]

_PARTS = BREAKDOWNS | SPENDING_PARTS
_USUAL_PARTS = ("kind", "format")
_BAR = 12


def stats(
    under: Under = None,
    query: Query = "",
    cluster: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Look only at the Nth cluster that 'clusters' lists.")
    ] = None,
    k: Annotated[int | None, typer.Option("--k", min=1, help="With --cluster: as for 'clusters'.")] = None,
    by: Annotated[
        list[str] | None, typer.Option(metavar="PART", help=f"{', '.join(_PARTS)} or all. May be repeated.")
    ] = None,
    limit: Annotated[int, typer.Option(min=0, help="The most formats, folders, senders and files to list.")] = 20,
    export: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a .csv, .html, .pdf, .png or .svg.", readable=False)
    ] = None,
    overwrite: Overwrite = False,
    as_json: Json = False,
) -> None:
    """Show what the files are, where the space went, and what was spent."""
    parts = _parts(by or [])
    if k and not cluster:
        raise QueryError("--k goes with --cluster.")
    with open_library() as library:
        selection = Selection(str(under) if under else None, query)
        selection = _cluster(library, selection, cluster, k) if cluster else selection
        report = library.reports.stats(selection, limit=limit, spending=not SPENDING_PARTS.keys().isdisjoint(parts))
        if not library.folders.paths():
            say(NO_FOLDER)
    if export:
        from desktop_miner.gui.reports.export import export as write

        write(report, export, parts, overwrite=overwrite)
        say(f"Wrote {export}")
    if as_json:
        print_json(
            vars(report)
            | {field: [_json(part, row) for row in report.rows(part)] for part, field in BREAKDOWNS.items()}
            | {"spending": report.spending and _spending_json(report.spending)}
        )
    elif not export:
        _show_stats(report, parts or _USUAL_PARTS, limit)


def _parts(typed: list[str]) -> list[str]:
    known = _PARTS.keys() | {"all"}
    words = [word.strip().lower() for each in typed for word in each.split(",")]
    parts = [word if word in known else word.removesuffix("s") for word in words]
    if unknown := [word for word, part in zip(words, parts, strict=True) if part not in known]:
        raise QueryError(f"--by takes {', '.join(_PARTS)} or all, not '{unknown[0]}'.")
    return list(_PARTS if "all" in parts else dict.fromkeys(parts))


def _cluster(library: "Library", selection: Selection, number: int, k: int | None) -> Selection:
    clusters = library.clusters.find(under=selection.under, query=selection.query or None, k=k).clusters
    if number > len(clusters):
        raise QueryError(f"There is no cluster {number}: these files make {len(clusters)}.")
    return Selection(paths=tuple(clusters[number - 1].paths), title=clusters[number - 1].label)


def _json(part: str, row: object) -> dict[str, object]:
    if not isinstance(row, Share):
        return vars(row)
    fields = {key: value for key, value in vars(row).items() if key != "name"}
    return {"kind": row.kind, part: row.name, **fields, "kinds": {kind: n._asdict() for kind, n in row.kinds.items()}}


def _spending_json(spending: Spending) -> dict[str, object]:
    names = {"totals": None, "senders": "from", "types": "type", "years": "year"}
    return vars(spending) | {
        field: [
            ({key: row.name} if key else {}) | {"total": row.total, "purchases": row.purchases}
            for row in getattr(spending, field)
        ]
        for field, key in names.items()
    }


def _show_stats(report: Stats, parts: Sequence[str], limit: int) -> None:
    from rich.table import Table

    show(report.title, tables.summary(report))
    if report.spending:
        show(f"Spent: {tables.spent_in_all(report.spending)}", *filter(None, [tables.not_counted(report.spending)]))
    out = console()
    for part in parts if report.files else ():
        rows = report.rows(part)
        shown = rows[:limit] if part in ("format", "folder", "from", "purchases") else rows
        table = Table(box=None, pad_edge=False)
        table.add_column(tables.HEADINGS[part], overflow="fold")
        for heading in tables.columns(part)[1:]:
            table.add_column(heading, justify="right", no_wrap=True)
            if heading.startswith("%"):
                table.add_column(no_wrap=True)
        for row in shown:
            cells = [plain(cell) for cell in tables.cells(part, row)]
            if isinstance(row, Share):
                cells.insert(3, _bar(row.files_percent, out.options.ascii_only))
                cells.append(_bar(row.bytes_percent, out.options.ascii_only))
            table.add_row(*cells)
        out.print()
        out.print(table)
        if len(shown) < len(rows):
            show(f"and {len(rows) - len(shown):,} more (--limit {len(rows)} lists them all)")


def _bar(percent: float, ascii_only: bool) -> str:
    whole, eighths = divmod(round(percent / 100 * _BAR * 8), 8)
    return "#" * (whole + (eighths > 3)) if ascii_only else "█" * whole + " ▏▎▍▌▋▊▉"[eighths].strip()


def duplicates(
    near: Annotated[bool, typer.Option("--near", help="Also find versions of a document or a picture.")] = False,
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
    overwrite: Overwrite = False,
    as_json: Json = False,
) -> None:
    """Find identical files and, with --near, versions of one document and resized or turned copies of a picture."""
    if similarity is not None and not near:
        raise QueryError("--similarity goes with --near.")
    with open_library() as library, progress_bar() as progress:
        if not library.folders.paths():
            say(NO_FOLDER)
        groups = library.reports.duplicates(
            Selection(str(under) if under else None, query),
            near=near,
            similarity=USUAL_SIMILARITY if similarity is None else similarity,
            progress=progress,
        )
        if export:
            from desktop_miner.gui.reports.export import export_duplicates

            export_duplicates(groups, export, overwrite=overwrite)
            say(f"Wrote {export}")
        if trash:
            _announce(trash, groups)
        outcome = library.reports.trash(trash, groups, progress=progress) if trash else None
    if outcome:
        _show_trashed(outcome, as_json)
    elif as_json:
        print_json([{"paths": group.paths, **vars(group)} for group in groups])
    elif not export:
        _show_groups(groups, near)


def _announce(paths: list[Path], groups: list[Duplicates]) -> None:
    going = {str(Path(absolute(path.parent), path.name)) for path in paths}
    for group in groups:
        if kept := group.staying(going):
            for path in filter(going.__contains__, group.paths):
                say(f"To the trash: {path}", f"       Stays: {kept}")


def _show_trashed(outcome: Trashed, as_json: bool) -> None:
    if as_json:
        left = [{"path": path, "reason": reason} for path, reason in outcome.left.items()]
        print_json({"trashed": outcome.trashed, "left": left, "batch": outcome.batch})
    else:
        lines = [f"Trashed {path}" for path in outcome.trashed]
        for path, reason in outcome.left.items():
            lines += [f"Left {path}", f"    {reason}"]
        if outcome.batch:
            lines.append(f"To take that back: desktop-miner undo {outcome.batch}")
        show(*lines)
    if outcome.left:
        raise typer.Exit(1)


def _show_groups(groups: list[Duplicates], near: bool) -> None:

    lines = []
    for group in groups:
        what = f"identical files of {phrases.size(group.copies[0].size)}" if group.identical else "versions"
        what = "copies of one picture" if group.of_one_picture else what
        lines.append(f"{len(group.copies):,} {what}, {phrases.size(group.reclaimable)} to free")
        for copy in group.copies:
            remark = tables.remark(copy, group)
            fate = "spare" if copy.spare else "stays"
            lines.append(f"    {fate}  {copy.path}" + (f"  ({remark})" if remark else ""))
        lines.append("")
    nothing = (
        "No duplicates." if near else "No identical files. --near also looks for versions of a document or a picture."
    )
    show(*lines, tables.waste(groups) if groups else nothing)


COMMANDS = (stats, duplicates)
