"""`search`, `similar` and `searches`."""

import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from desktop_miner.cli.options import Json, Limit, Member, Under, open_library
from desktop_miner.cli.output import console, plain, print_json, show, show_table, with_member
from desktop_miner.errors import MinerError, QueryError
from desktop_miner.model import Hit, Ranker, Results, Sort
from desktop_miner.values import phrases


def search(
    words: Annotated[list[str] | None, typer.Argument(metavar="QUERY")] = None,
    listing: Annotated[
        Path | None, typer.Option("--from", metavar="FILE", help="Run one query a line.", readable=False)
    ] = None,
    limit: Limit = 20,
    offset: Annotated[int, typer.Option(min=0, help="Skip this many hits.")] = 0,
    ranker: Annotated[Ranker, typer.Option(help="How to order the matches.")] = "best",
    sort: Annotated[Sort, typer.Option(help="Newest, largest and soonest due come first.")] = "relevance",
    reverse: Annotated[bool, typer.Option("--reverse", help="Turn the order round.")] = False,
    under: Under = None,
    explain: Annotated[bool, typer.Option("--explain", help="Show what each word gave to a score.")] = False,
    as_text: Annotated[
        list[str] | None,
        typer.Option(metavar="WORDS", help="Neither correct nor interpret these words."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Find documents.

    \b
    boiler service invoice      ranked; word forms, case and accents do not matter
    photos july 2024            dates, kinds and senders in plain words come first
    '"boiler service"'          these exact words ("boiler invoice"~5: near each other)
    a AND b, a OR b, -a, +a     Boolean; a query that starts with a dash goes after --
    inv*  recieve~              prefix, near spelling
    name: title: author: from: to:
    ext:pdf kind:mail folder:Taxes size:>10mb modified:2024 date:[2020 to 2021]
    type:invoice 'total:>100' 'due:"next 30 days"'
    """
    if bool(words) == bool(listing):
        raise QueryError("Give either a query or --from FILE. For example: desktop-miner search boiler invoice")
    options: dict[str, Any] = {
        "limit": limit, "offset": offset, "ranker": ranker, "sort": sort, "under": under, "explain": explain,
        "as_text": as_text or (), "reverse": reverse,
    }  # fmt: skip
    with open_library() as library:
        if listing:
            answers = _answer_lines(listing, partial(library.search.find_all, **options))
        else:
            answers = [library.search.find(" ".join(words or []), **options)]
    if as_json:
        print_json(answers if listing else answers[0])
        return
    for results in answers:
        show_results(results, offset, heading=bool(listing))


def similar(
    path: Annotated[Path, typer.Argument(readable=False)],
    member: Member = None,
    limit: Limit = 20,
    under: Under = None,
    as_json: Json = False,
) -> None:
    """Find the documents most like a file, which need not be indexed."""
    with open_library() as library:
        results = library.search.similar(path, member, limit=limit, under=under)
    print_json(results) if as_json else show_results(results)


def searches(
    save: Annotated[tuple[str, str] | None, typer.Option(metavar="NAME QUERY", help="Save a search.")] = None,
    delete: Annotated[str | None, typer.Option(metavar="NAME", help="Delete a saved search.")] = None,
    erase: Annotated[
        bool, typer.Option("--erase", help="Erase recent searches, and the boost of opened files.")
    ] = False,
    as_json: Json = False,
) -> None:
    """List saved and recent searches."""
    with open_library() as library:
        if save:
            library.history.save(*save)
        if delete:
            library.history.unsave(delete)
        if erase:
            library.history.erase()
        saved, recent = library.history.saved(), library.history.recent()
    if as_json:
        print_json({"saved": saved, "recent": recent})
    elif saved or recent:
        show_table(
            ["Name", "Query"], [(one.name, one.query) for one in saved] + [("(recent)", query) for query in recent]
        )
    else:
        show("No saved or recent searches.")


def _answer_lines(listing: Path, find_all: Callable[[Iterable[str]], Iterator[Results]]) -> list[Results]:
    lines, answers = _queries(listing), list[Results]()
    found = find_all(lines.values())
    try:
        answers.extend(found)
    except QueryError as error:
        raise QueryError(f"{listing}, line {list(lines)[len(answers)]}: {error}") from None
    return answers


def _queries(listing: Path) -> dict[int, str]:
    from desktop_miner.engine.readers.decoding import decode

    try:
        lines = decode(listing.read_bytes()).splitlines()
    except OSError as error:
        raise MinerError(f"Cannot read {listing}: {error.strerror}.") from None
    return {number: line.strip() for number, line in enumerate(lines, 1) if line.strip()}


def show_results(results: Results, offset: int = 0, heading: bool = False) -> None:
    from rich.text import Text

    text = Text()
    if heading:
        text.append(plain(results.query) + "\n", "bold underline")
    for number, hit in enumerate(results.hits, offset + 1):
        text.append(f"{number:>2}. ", "dim").append(plain(hit.title), "bold").append(f"  {_facts(hit)}\n", "dim")
        text.append("    " + plain(with_member(hit.path, hit.member)) + "\n", "cyan")
        if hit.snippet:
            snippet = Text(plain(hit.snippet))
            for start, end in hit.marks:
                snippet.stylize("bold yellow", start, end)
            text.append("    ").append(snippet).append("\n")
        for note in _notes(hit):
            text.append(f"    {plain(note)}\n", "dim")
        text.append("\n")
    if results.total:
        more = f"; {len(results.hits)} shown, --limit shows more" if results.more else ""
        related = f" ({results.related:,} related by meaning)" if results.related else ""
        text.append(f"{phrases.count(results.total, 'document')}{related} in {results.took_ms:.0f} ms{more}.", "dim")
    else:
        text.append("Nothing found. 'desktop-miner status PATH' tells whether a file was read.")
    if results.understood:
        read = ", ".join(f"{one.words} ({one.filter})" for one in results.understood)
        text.append(f"\nUnderstood: {plain(read)}", "dim")
    if results.did_you_mean:
        text.append("\nShowing results for: " if results.corrected else "\nDid you mean: ")
        text.append(plain(results.did_you_mean), "bold")
    console().print(text, soft_wrap=True)


def _facts(hit: Hit) -> str:
    try:
        day = time.strftime("%Y-%m-%d", time.localtime(hit.date))
    except (OverflowError, OSError, ValueError):
        day = ""
    page, offline = f"page {hit.page}" if hit.page else "", "offline" * hit.offline
    return plain(" · ".join(filter(None, (hit.issuer, hit.type, day, phrases.money(hit.total), page, offline))))


def _notes(hit: Hit) -> list[str]:
    notes = [f"same as {copy}" for copy in hit.copies[:3]]
    if len(hit.copies) > 3:
        notes.append(f"and {len(hit.copies) - 3} more copies")
    if hit.related:
        notes.append("related by meaning")
    elif hit.missing:
        notes.append("missing: " + ", ".join(hit.missing))
    if hit.explanation is not None:
        shares = sorted(hit.explanation.items(), key=lambda share: -share[1])
        notes.append(f"score {hit.score:.3f} = " + (" + ".join(f"{word} {share:.3f}" for word, share in shares) or "0"))
    return notes


COMMANDS = (search, similar, searches)
