"""`topics`."""

from pathlib import Path
from typing import Annotated

import typer

from desktop_miner.cli.options import Json, Under, open_library
from desktop_miner.cli.output import console, counted, plain, print_json, progress_bar, show
from desktop_miner.values.topics import MOST_TOPICS, Topic, TopicModel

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
        print_json({**vars(model), "topics": list(map(_as_json, model.topics))})
    else:
        _show(model, files)


def _as_json(topic: Topic) -> dict[str, object]:
    return {key: value for key, value in vars(topic).items() if key != "documents"} | {"paths": topic.paths}


def _show(model: TopicModel, files: int) -> None:
    from rich.text import Text

    text = Text()
    for number, topic in enumerate(model.topics, 1):
        facts = [f"{topic.share:.0%}", counted(len(topic.documents), "document")]
        if topic.folder_shares:
            shares = zip(topic.folder_shares, model.folders, strict=True)
            facts = ["common"] * topic.common + [f"{share:.0%} of {Path(folder).name}" for share, folder in shares]
        text.append(f"{number:>2}. ", "dim").append(plain(topic.label), "bold")
        text.append(plain(f"  {' · '.join(facts)}\n"), "dim")
        text.append(plain(f"    {' '.join(each.word for each in topic.words)}\n"))
        if len(topic.timeline) > 1:
            first, last, peak = topic.timeline[0], topic.timeline[-1], max(topic.timeline, key=lambda at: at.share)
            text.append(f"    {first.period} ", "dim").append(_sparkline([at.share for at in topic.timeline]), "yellow")
            text.append(f" {last.period}, most in {peak.period}\n", "dim")
        text.append("".join(f"    {plain(path)}\n" for path in topic.paths[:files]) + "\n", "cyan")
    console().print(text, soft_wrap=True, end="")
    found = f"{counted(len(model.topics), 'topic')} in {counted(model.documents, 'document')}"
    shared = f", {sum(topic.common for topic in model.topics)} common to both folders" * (len(model.folders) == 2)
    show(model.message or f"{found}{shared}.")
    if model.left_out:
        show(f"Left out: {counted(model.left_out, 'sensitive document')}.")


def _sparkline(shares: list[float]) -> str:
    size = -(-len(shares) // _WIDTH)
    peaks = [max(shares[start : start + size]) for start in range(0, len(shares), size)]
    return "".join(_BARS[round(share / (max(peaks) or 1) * (len(_BARS) - 1))] for share in peaks)


COMMANDS = (topics,)
