"""`suggest`."""

from pathlib import Path
from typing import Annotated

import typer

from desktop_miner.cli.options import Json, Under, open_library
from desktop_miner.cli.output import print_json, progress_bar, show
from desktop_miner.values.filing import Advice, Method

MethodOption = Annotated[Method, typer.Option(help="How to choose folders.")]

_WORTH_SHOWING = 0.02


def suggest(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", readable=False)],
    method: MethodOption = "auto",
    under: Under = None,
    as_json: Json = False,
) -> None:
    """Say where these files belong. A folder stands for its own files."""
    with open_library() as library, progress_bar() as report:
        advice = library.filing.suggest(*paths, method=method, under=under, progress=report)
    if as_json:
        print_json(advice)
    else:
        show("\n".join(line for one in advice for line in _lines(one)) or "There are no files to file.")


def _lines(advice: Advice) -> list[str]:
    lines = [f"{advice.path}: {'Sure.' if advice.sure else advice.reason}"]
    for place, one in enumerate(advice.suggestions):
        if not place or one.confidence >= _WORTH_SHOWING:
            why = f"rule: {one.rule}" if one.rule else "like " + ", ".join(Path(path).name for path in one.because)
            lines.append(f"  {one.confidence:4.0%}  {one.folder}{' (new)' * one.new}  ({why})")
    return lines
