"""`evaluate`."""

from typing import Annotated

import typer

from desktop_miner.cli.options import Json, Under, open_library
from desktop_miner.cli.output import print_json, progress_bar, show, show_table
from desktop_miner.cli.suggest import MethodOption
from desktop_miner.values.filing import Selection, Weights


def evaluate(
    method: MethodOption = "auto",
    folds: Annotated[int, typer.Option(min=2, help="Each file is tested once, in one of this many rounds.")] = 5,
    weighting: Annotated[Weights, typer.Option(help="How terms are weighted.")] = "tf-idf",
    selection: Annotated[Selection, typer.Option(help="How the terms to keep are chosen.")] = "df",
    terms: Annotated[int | None, typer.Option(min=1, help="How many to keep: 100,000 by df, else 5,000.")] = None,
    under: Under = None,
    as_json: Json = False,
) -> None:
    """Measure the suggestions on your own folders, by cross-validation."""
    with open_library() as library, progress_bar() as report:
        result = library.filing.evaluate(
            method, folds, weighting=weighting, selection=selection, terms=terms, under=under, progress=report
        )
    if as_json:
        print_json(result)
        return
    show_table(
        ["Folder", "Files", "Precision", "Recall", "F1"],
        [(one.folder, one.files, *(f"{x:.2f}" for x in (one.precision, one.recall, one.f1))) for one in result.folders],
    )
    if result.confused:
        show("")
        show_table(
            ["Files", "Of", "Were taken for"], [(one.files, one.folder, one.taken_for) for one in result.confused]
        )
    means = f"precision {result.macro_precision:.2f}, recall {result.macro_recall:.2f}, F1 {result.macro_f1:.2f}"
    show(f"\n{result.summary}\nThe mean over folders: {means}.")
