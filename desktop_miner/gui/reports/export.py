"""Writing a report to a file. Only the formats with charts load Qt."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from desktop_miner.errors import MinerError, QueryError
from desktop_miner.features.reports import spreadsheet
from desktop_miner.system.files import absolute, write_atomically
from desktop_miner.values.reports import BREAKDOWNS, Duplicates, Stats

FORMATS = {"html": "Web page", "pdf": "PDF document", "csv": "Spreadsheet", "png": "Picture", "svg": "Drawing"}

# How a report starts in each format. A spreadsheet or picture editor that saves it again writes another start.
_REPORT_START = re.compile(
    rb'\xef\xbb\xbf(?:"breakdown","name","kind","files",|"group","relation","path","bytes",)'
    rb"|<!DOCTYPE html>\n.*</h1>\n<p>[^<]*Desktop Miner, [\d-]+</p>"
    rb"|<\?xml[^>]*>\s*<svg viewBox[^>]*>\s*<title> </title>\s*<desc>Made by Desktop Miner</desc>"
    rb"|\x89PNG.{,100}tEXtSoftware\0Desktop Miner"
    rb"|%PDF-.*/Creator \(\xfe\xff" + "Desktop Miner".encode("utf-16-be") + rb"\)",
    re.DOTALL,
)
_START_BYTES = 30_000


def export(stats: Stats, path: str | Path, parts: Sequence[str] = (), *, overwrite: bool = False) -> None:
    """The name's ending says which of `FORMATS`. `parts` names the tables: by default, those of `BREAKDOWNS`.

    Those of `SPENDING_PARTS` need `stats.spending`.
    An earlier report of that name is replaced; any other file only with `overwrite`.
    In a program that has a window, any thread may call this; otherwise the main one must.
    """
    format = Path(path).suffix.lower().removeprefix(".")
    if format not in (*FORMATS, "htm"):
        raise QueryError(f"Cannot export to {path}. End the name with one of: .{', .'.join(FORMATS)}")
    _write(path, _content(stats, format, parts), overwrite)


def export_duplicates(groups: Sequence[Duplicates], path: str | Path, *, overwrite: bool = False) -> None:
    if Path(path).suffix.lower() != ".csv":
        raise QueryError(f"Cannot export duplicates to {path}. End the name with .csv")
    _write(path, spreadsheet.of_duplicates(groups), overwrite)


def _content(stats: Stats, format: str, parts: Sequence[str]) -> bytes:
    if format == "csv":
        return spreadsheet.of_stats(stats, parts)
    try:
        from desktop_miner.gui.reports import sheet, web_page
    except ImportError as error:
        raise MinerError(f"Charts need Qt, which cannot be loaded here ({error}). A .csv export needs none.") from error
    parts = [part for part in parts or BREAKDOWNS if stats.rows(part)]
    if format == "pdf":
        return sheet.pdf(stats, parts)
    if format in ("png", "svg"):
        return (sheet.png if format == "png" else sheet.svg)(sheet.Sheet(stats, parts), sheet.SIZE)
    return web_page.page(stats, parts)


def _write(path: str | Path, content: bytes, overwrite: bool) -> None:
    target = Path(absolute(path))
    try:
        if not overwrite and os.path.lexists(target) and not _is_replaceable(target):
            raise MinerError(f"{path} exists and is not an earlier report. Choose another name, or pass --overwrite.")
        mode = target.stat().st_mode if target.exists() else None
        write_atomically(target, content)
        # A report that was made private stays so. Some drives have no permissions.
        if mode:
            with suppress(OSError):
                target.chmod(mode)
    except OSError as error:
        raise MinerError(f"Cannot write {path}: {error.strerror or error}.") from error


def _is_replaceable(path: Path) -> bool:
    """Whether it is an earlier report, or an empty file such as mktemp makes."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        start = file.read(_START_BYTES)
        # A PDF viewer appends comments after the first end mark.
        return not start or (bool(_REPORT_START.match(start)) and (start + file.read()).count(b"\n%%EOF") <= 1)
