"""`summarize`."""

from pathlib import Path
from typing import Annotated

import typer

from desktop_miner.cli.options import Json, Under, open_library
from desktop_miner.cli.output import console, counted, plain, print_json, say
from desktop_miner.cli.places import CUT_SHORT, Member, name, places_of
from desktop_miner.errors import QueryError
from desktop_miner.values.documents import Summary

_MOST_RESULTS = 200


def summarize(
    paths: Annotated[list[Path] | None, typer.Argument(metavar="[PATH]...", readable=False)] = None,
    sentences: Annotated[int, typer.Option(min=1, help="The most sentences to show.")] = 3,
    query: Annotated[str, typer.Option(help="Lean toward these words. Without PATH, summarize their results.")] = "",
    member: Member = None,
    under: Under = None,
    as_json: Json = False,
) -> None:
    """Summarize a file, several files, a folder or a search's results, in their own sentences."""
    if not (paths or query or under):
        raise QueryError("Name a file or a folder, or give --query. For example: desktop-miner summarize report.pdf")
    if paths and under:
        raise QueryError("--under goes with --query, not with PATH.")
    with open_library() as library:
        if paths:
            places = places_of(library, paths, member)
        else:
            places = [hit.place for hit in library.search.find(query, limit=_MOST_RESULTS, under=under).hits]
        summary = None
        single = paths is not None and len(paths) == 1 and not paths[0].is_dir() and len({p.path for p in places}) == 1
        if single:
            summary = library.documents.summarize(places[0], sentences, query)
        # A mailbox or an archive has no text but its members'.
        if summary is None or (not summary.sentences and len(places) > 1):
            summary, single = library.documents.summarize_all(places, sentences, query), False
    if as_json:
        texts, sources = [each.text for each in summary.sentences], [each.place for each in summary.sentences]
        print_json({**vars(summary), "sentences": texts, "sources": sources})
    else:
        _show(summary, single)


def _show(summary: Summary, single: bool) -> None:
    out = console()
    for sentence in summary.sentences:
        out.print(plain(sentence.text), soft_wrap=True)
        if not single:
            out.print("    " + plain(name(sentence.place.path, sentence.place.member)), style="cyan", soft_wrap=True)
    if not summary.sentences:
        say("There is no running text to summarize.")
    if single and not summary.whole:
        say(CUT_SHORT)
    elif not single and summary.documents:
        say(f"From {'' if summary.whole else 'the first '}{counted(summary.documents, 'document')}.")
    if summary.left_out:
        say(f"{counted(summary.left_out, 'sensitive document')} left out.")
