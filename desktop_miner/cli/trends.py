"""`trends`."""

from pathlib import Path
from typing import Annotated

import typer

from desktop_miner.cli.options import Json, Under, open_library
from desktop_miner.cli.output import counted, print_json, progress_bar, show, show_table
from desktop_miner.values.trends import DateOrder, Decimal, Reading, Repeats, Segment, Trends


def trends(
    series: Annotated[Path, typer.Argument(metavar="SERIES.csv", readable=False)],
    column: Annotated[str | None, typer.Option(help="The values' heading, or their column's number.")] = None,
    dates: Annotated[DateOrder | None, typer.Option(help="The order of day, month and year.")] = None,
    decimal: Annotated[Decimal | None, typer.Option(help="The decimal mark.")] = None,
    repeats: Annotated[Repeats | None, typer.Option(help="What to make of several values on one day.")] = None,
    days: Annotated[int | None, typer.Option(min=0, help="How long before a segment a document may be dated.")] = None,
    every_step: Annotated[bool, typer.Option("--every-step", help="Take each change as a segment.")] = False,
    classify: Annotated[
        list[Path] | None, typer.Option(metavar="PATH", help="Classify this file; may be repeated.", readable=False)
    ] = None,
    under: Under = None,
    as_json: Json = False,
) -> None:
    """Show which words and files came before the rises and falls of a series of dates and values."""
    with open_library() as library, progress_bar() as progress:
        found = library.topics.trends(
            series,
            Reading(column, dates, decimal, repeats),
            under=under,
            days=days,
            every_step=every_step,
            classify=classify or (),
            progress=progress,
        )
    if not as_json:
        _show(found)
        return
    forecasts = [{**vars(each.place), "trend": each.trend, "probability": each.probability} for each in found.forecasts]
    figures = {key: value for key, value in vars(found).items() if key != "series"}
    read = {"column": found.series.name, "points": len(found.series.dates), "notes": found.series.notes}
    print_json(figures | read | {"segments": list(map(_as_json, found.segments)), "forecasts": forecasts})


def _as_json(segment: Segment) -> dict[str, object]:
    plain = {key: value for key, value in vars(segment).items() if key != "documents"}
    paths = list(dict.fromkeys(place.path for place in segment.documents))
    return plain | {"start": str(segment.start), "end": str(segment.end), "paths": paths}


def _show(found: Trends) -> None:
    show("\n".join([f"{found.series.name}: {counted(len(found.series.dates), 'value')}.", *found.series.notes, ""]))
    show_table(
        ["From", "To", "Trend", "Per day", "R²", f"Files in the {counted(found.days, 'day')} before"],
        [
            (str(each.start), str(each.end), each.trend, f"{each.slope:+.4g}", f"{each.confidence:.2f}", _files(each))
            for each in found.segments
        ],
    )
    show("")
    for trend, words in found.words.items():
        show(f"Before a {trend.replace('flat', 'flat stretch')}: {', '.join(words) or 'no word stands out'}")
    show(found.verdict)
    if found.forecasts:
        show("\nNew documents" + ("" if found.predictive else ", by words that have not proved to tell anything") + ":")
        rows = [(each.trend, f"{each.probability:.0%}", each.place.path) for each in found.forecasts]
        show_table(["Trend", "Probability", "File"], rows)
    if found.left_out:
        show(f"Left out: {counted(found.left_out, 'sensitive document')}.")


def _files(segment: Segment) -> str:
    names = [Path(place.path).name for place in segment.documents]
    return ", ".join(names[-2:]) + (f" and {len(names) - 2:,} more" if len(names) > 2 else "")


COMMANDS = (trends,)
