"""Printing for programs and for people. A user's text is never markup, and never a terminal's escape code."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from desktop_miner.model import Hit, Progress
from desktop_miner.system.display import without_controls

if TYPE_CHECKING:
    from rich.console import Console

PHASES = {
    "scanning": "Looking for changes",
    "reading": "Reading",
    "ocr": "Reading scans",
    "downloading": "Downloading the model, in MB",
    "meaning": "Learning meanings",
    "crawling": "Fetching",
    "mining": "Mining",
    "filing": "Filing",
    "tidying": "Tidying up",
    "paused": "Paused",
    "idle": "Up to date",
}


def plain(text: str) -> str:
    """One line of the same length, so that marks stay in place."""
    return without_controls(text).replace("\n", " ").replace("\t", " ")


def print_json(value: object) -> None:
    sys.stdout.write(json.dumps(value, default=_json_fields, check_circular=False) + "\n")


def _json_fields(value: object) -> dict[str, object]:
    """`issuer` is printed as `from`, which Python does not allow as a name. A hit's note is masked."""
    fields = vars(value).copy()
    if "issuer" in fields:
        fields["from"] = fields.pop("issuer")
    if isinstance(value, Hit) and value.note:
        from desktop_miner.engine.text.secrets import mask

        fields["note"] = mask(value.note)
    return fields


def say(*lines: str) -> None:
    """A message beside the result."""
    print("\n".join(map(plain, lines)), file=sys.stderr, flush=True)


def console(stderr: bool = False) -> "Console":
    from rich.console import Console

    # The progress bar's own escape codes must not be filtered, as sys.stderr's are.
    return Console(file=sys.__stderr__ if stderr else None, markup=False, highlight=False, emoji=False)


def show(*lines: str) -> None:
    """Each argument is one line: a line break in a file's name must not start another."""
    console().print("\n".join(map(plain, lines)), soft_wrap=True)


def show_table(headings: Sequence[str], rows: Iterable[Sequence[str | int]]) -> None:
    from rich.table import Table

    table, listed = Table(box=None, pad_edge=False), list(rows)
    for heading, first in zip(headings, listed[0] if listed else headings, strict=True):
        table.add_column(heading, justify="right" if isinstance(first, int) else "left", overflow="fold")
    for row in listed:
        table.add_row(*(f"{cell:,}" if isinstance(cell, int) else plain(cell) for cell in row))
    console().print(table)


def with_member(path: str, member: str | None) -> str:
    return f"{path} › {member}" if member else path


@contextmanager
def progress_bar() -> Iterator[Callable[[Progress], None] | None]:
    """On standard error, where that is a terminal."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich import progress

    columns = (
        progress.TextColumn("{task.description}"),
        progress.BarColumn(),
        progress.TextColumn("{task.fields[note]}"),
    )
    with progress.Progress(*columns, console=console(stderr=True), transient=True) as bar:
        task = bar.add_task(PHASES["scanning"], total=None, note="")

        def report(now: Progress) -> None:
            note = f"{now.done:,} of {now.total:,}" if now.total else f"{now.done:,}" if now.done else ""
            if now.seconds_left is not None:
                left = round(now.seconds_left)
                note += f", {left // 60}:{left % 60:02} left"
            bar.update(
                task,
                description=PHASES[now.phase],
                completed=now.done if now.total else 0,
                total=now.total or None,
                note=note,
            )

        yield report
