"""Writing a report to a file. Only the formats with charts load Qt."""

from collections.abc import Sequence
from pathlib import Path

from desktop_miner.errors import MinerError, QueryError
from desktop_miner.features.reports import spreadsheet
from desktop_miner.system.files import absolute, write_atomically
from desktop_miner.values.reports import BREAKDOWNS, Duplicates, Stats

FORMATS = {"html": "Web page", "pdf": "PDF document", "csv": "Spreadsheet", "png": "Picture", "svg": "Drawing"}


def export(stats: Stats, path: str | Path, parts: Sequence[str] = ()) -> None:
    """The name's ending says which of `FORMATS`. `parts` names the tables: by default, those of `BREAKDOWNS`.

    Those of `SPENDING_PARTS` need `stats.spending`.
    In a program that has a window, any thread may call this; otherwise the main one must.
    """
    format = Path(path).suffix.lower().removeprefix(".")
    if format not in (*FORMATS, "htm"):
        raise QueryError(f"Cannot export to {path}. End the name with one of: .{', .'.join(FORMATS)}")
    if format == "csv":
        _write(path, spreadsheet.of_stats(stats, parts))
        return
    try:
        from desktop_miner.gui.reports import sheet, web_page
    except ImportError as error:
        raise MinerError(f"Charts need Qt, which cannot be loaded here ({error}). A .csv export needs none.") from error
    parts = [part for part in parts or BREAKDOWNS if stats.rows(part)]
    if format == "pdf":
        _write(path, sheet.pdf(stats, parts))
    elif format in ("png", "svg"):
        _write(path, (sheet.png if format == "png" else sheet.svg)(sheet.Sheet(stats, parts), sheet.SIZE))
    else:
        _write(path, web_page.page(stats, parts))


def export_duplicates(groups: Sequence[Duplicates], path: str | Path) -> None:
    if Path(path).suffix.lower() != ".csv":
        raise QueryError(f"Cannot export duplicates to {path}. End the name with .csv")
    _write(path, spreadsheet.of_duplicates(groups))


def _write(path: str | Path, content: bytes) -> None:
    try:
        write_atomically(Path(absolute(path)), content)
    except OSError as error:
        raise MinerError(f"Cannot write {path}: {error.strerror or error}.") from error
