"""`topics` and `trends`."""

from pathlib import Path
from typing import Annotated

import typer

from desktop_miner.cli.options import Json, Under, open_library
from desktop_miner.cli.output import console, plain, print_json, progress_bar, show, show_table
from desktop_miner.values import phrases
from desktop_miner.values.topics import MOST_TOPICS, Topic, TopicModel
from desktop_miner.values.trends import DateOrder, Decimal, Reading, Repeats, Segment, Trends

_BARS = " ▁▂▃▄▅▆▇█"
_WIDTH = 48


def topics(
    k: Annotated[int | None, typer.Option("--k", min=1, max=MOST_TOPICS, help="How many topics.")] = None,
    under: Under = None,
    common: Annotated[
        tuple[Path, Path] | None, typer.Option(metavar="FOLDER FOLDER", help="Find the topics that two folders share.")
    ] = None,
    files: Annotated[int, typer.Option(min=0, help="How many files to show of each topic.")] = 3,
    as_json: Json = False,
) -> None:
    """Find the library's topics, with their words, files and timelines."""
    if under and common:
        raise typer.BadParameter("Give either --under or --common.")
    first, second = common or (under, None)
    with open_library() as library, progress_bar() as progress:
        model = library.topics.find(k, under=first, compare=second, progress=progress)
    if as_json:
        print_json({**vars(model), "topics": list(map(_topic_json, model.topics))})
    else:
        _show_topics(model, files)


def _topic_json(topic: Topic) -> dict[str, object]:
    return {key: value for key, value in vars(topic).items() if key != "documents"} | {"paths": topic.paths}


def _show_topics(model: TopicModel, files: int) -> None:
    from rich.text import Text

    text = Text()
    for number, topic in enumerate(model.topics, 1):
        facts = [f"{topic.share:.0%}", phrases.count(len(topic.documents), "document")]
        if topic.folder_shares:
            shares = zip(topic.folder_shares, model.folders, strict=True)
            facts = ["common"] * topic.common + [f"{share:.0%} of {Path(folder).name}" for share, folder in shares]
        text.append(f"{number:>2}. ", "dim").append(plain(topic.label), "bold")
        text.append(plain(f"  {' · '.join(facts)}") + "\n", "dim")
        text.append(plain(f"    {' '.join(each.word for each in topic.words)}") + "\n")
        if len(topic.timeline) > 1:
            first, last, peak = topic.timeline[0], topic.timeline[-1], max(topic.timeline, key=lambda at: at.share)
            text.append(f"    {first.period} ", "dim").append(_sparkline([at.share for at in topic.timeline]), "yellow")
            text.append(f" {last.period}, most in {peak.period}\n", "dim")
        text.append("".join(f"    {plain(path)}\n" for path in topic.paths[:files]) + "\n", "cyan")
    console().print(text, soft_wrap=True, end="")
    found = f"{phrases.count(len(model.topics), 'topic')} in {phrases.count(model.documents, 'document')}"
    shared = f", {sum(topic.common for topic in model.topics)} common to both folders" * (len(model.folders) == 2)
    show(model.message or f"{found}{shared}.")
    if model.left_out:
        show(f"Left out: {phrases.count(model.left_out, 'sensitive document')}.")


def _sparkline(shares: list[float]) -> str:
    size = -(-len(shares) // _WIDTH)
    peaks = [max(shares[start : start + size]) for start in range(0, len(shares), size)]
    return "".join(_BARS[round(share / (max(peaks) or 1) * (len(_BARS) - 1))] for share in peaks)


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
        _show_trends(found)
        return
    forecasts = [{**vars(each.place), "trend": each.trend, "probability": each.probability} for each in found.forecasts]
    figures = {key: value for key, value in vars(found).items() if key != "series"}
    read = {"column": found.series.name, "points": len(found.series.dates), "notes": found.series.notes}
    print_json(figures | read | {"segments": list(map(_segment_json, found.segments)), "forecasts": forecasts})


def _segment_json(segment: Segment) -> dict[str, object]:
    fields = {key: value for key, value in vars(segment).items() if key != "documents"}
    paths = list(dict.fromkeys(place.path for place in segment.documents))
    return fields | {"start": str(segment.start), "end": str(segment.end), "paths": paths}


def _show_trends(found: Trends) -> None:
    show(f"{found.series.name}: {phrases.count(len(found.series.dates), 'value')}.", *found.series.notes, "")
    show_table(
        ["From", "To", "Trend", "Per day", "R²", f"Files in the {phrases.count(found.days, 'day')} before"],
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
        doubt = "" if found.predictive else ", by words that have not proved to tell anything"
        show("", f"New documents{doubt}:")
        rows = [(each.trend, f"{each.probability:.0%}", each.place.path) for each in found.forecasts]
        show_table(["Trend", "Probability", "File"], rows)
    if found.left_out:
        show(f"Left out: {phrases.count(found.left_out, 'sensitive document')}.")


def _files(segment: Segment) -> str:
    names = [Path(place.path).name for place in segment.documents]
    return ", ".join(names[-2:]) + (f" and {len(names) - 2:,} more" if len(names) > 2 else "")


COMMANDS = (topics, trends)
