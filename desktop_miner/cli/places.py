"""Running one question over the documents that some paths stand for."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from desktop_miner.cli.output import progress_bar, say
from desktop_miner.errors import MinerError, QueryError
from desktop_miner.model import Place, Progress

if TYPE_CHECKING:
    from desktop_miner.library import Library

T = TypeVar("T")
Paths = Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files or folders.", readable=False)]
Member = Annotated[str | None, typer.Option(help="A message, attachment or archive entry in PATH.")]

CUT_SHORT = "Only the first four million characters were read."


def places_of(library: "Library", paths: list[Path], member: str | None) -> list[Place]:
    if member is None:
        return library.documents.places(*paths)
    if len(paths) != 1:
        raise QueryError("--member goes with one PATH.")
    return [Place(str(paths[0]), member)]


def for_each(places: list[Place], answer: Callable[[Place], T]) -> list[T]:
    """One unreadable file among many is named, and does not stop the others."""
    answers = []
    with progress_bar() as report:
        for done, place in enumerate(places):
            if report:
                report(Progress("mining", done, len(places)))
            try:
                answers.append(answer(place))
            except MinerError as error:
                if not answers and done + 1 == len(places):
                    raise
                say(str(error))
    return answers


def name(path: str, member: str | None) -> str:
    return f"{path} › {member}" if member else path
