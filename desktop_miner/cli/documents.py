"""`summarize`, `keywords`, `entities` and `sensitive`."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from desktop_miner.cli.options import Json, Member, Under, open_library
from desktop_miner.cli.output import console, plain, print_json, progress_bar, say, show, show_table, with_member
from desktop_miner.errors import MinerError, QueryError
from desktop_miner.model import Place, Progress
from desktop_miner.values import phrases
from desktop_miner.values.documents import Entities, SensitiveFile, Summary

if TYPE_CHECKING:
    from desktop_miner.library import Library

T = TypeVar("T")
Paths = Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files or folders.", readable=False)]

_CUT_SHORT = "Only the first four million characters were read."
_MOST_RESULTS = 200


def _places_of(library: "Library", paths: list[Path], member: str | None) -> list[Place]:
    if member is None:
        return library.documents.places(*paths)
    if len(paths) != 1:
        raise QueryError("--member goes with one PATH.")
    return [Place(str(paths[0]), member)]


def _for_each(places: list[Place], answer: Callable[[Place], T]) -> list[T]:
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
            places = _places_of(library, paths, member)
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
        _show_summary(summary, single)


def _show_summary(summary: Summary, single: bool) -> None:
    out = console()
    for sentence in summary.sentences:
        out.print(plain(sentence.text), soft_wrap=True)
        if not single:
            out.print(
                "    " + plain(with_member(sentence.place.path, sentence.place.member)), style="cyan", soft_wrap=True
            )
    if not summary.sentences:
        say("There is no running text to summarize.")
    if single and not summary.whole:
        say(_CUT_SHORT)
    elif not single and summary.documents:
        say(f"From {'' if summary.whole else 'the first '}{phrases.count(summary.documents, 'document')}.")
    if summary.left_out:
        say(f"{phrases.count(summary.left_out, 'sensitive document')} left out.")


def keywords(
    paths: Paths,
    limit: Annotated[int, typer.Option(min=1, help="The most key phrases for each document.")] = 10,
    member: Member = None,
    as_json: Json = False,
) -> None:
    """Show the key phrases of files. A folder stands for its files."""
    with open_library() as library:
        answers = _for_each(_places_of(library, paths, member), lambda place: library.documents.keywords(place, limit))
    if as_json:
        print_json(answers)
        return
    out = console()
    for answer in answers:
        out.print(plain(with_member(answer.path, answer.member)), style="cyan", soft_wrap=True)
        out.print("    " + plain(", ".join(answer.keywords) or "No key phrases."), soft_wrap=True)
        if not answer.whole:
            out.print(f"    {_CUT_SHORT}", style="dim")


def entities(
    paths: Paths,
    ics: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the events in a new calendar file.", readable=False)
    ] = None,
    member: Member = None,
    as_json: Json = False,
) -> None:
    """Show the names, addresses, telephone and reference numbers, dates and amounts in files, and their events."""
    with open_library() as library:
        answers = _for_each(_places_of(library, paths, member), library.documents.entities)
        if ics:
            events = list(dict.fromkeys(answer.event for answer in answers if answer.event))
            if not events:
                raise MinerError("No event is announced there, so no calendar file was written.")
            dated = [event for event in events if event.has_day]
            library.documents.save_events(dated or events, ics)
            undated = f" Left out: {len(events) - len(dated):,} without a certain day." if dated != events else ""
            say(f"Saved {phrases.count(len(dated), 'event')} in {ics}.{undated}")
    if as_json:
        print_json(answers)
    else:
        for answer in answers:
            _show_entities(answer)


def _show_entities(answer: Entities) -> None:
    console().print(plain(with_member(answer.path, answer.member)), style="cyan", soft_wrap=True)
    rows: list[tuple[str, str, str, int | str]] = [
        (each.type, each.text, "" if each.value == each.text else each.value or "ambiguous", each.count)
        for each in answer.entities
    ]
    rows += [
        ("relation", each.person, ", ".join(filter(None, (each.role, each.organisation))), "")
        for each in answer.relations
    ]
    rows += (
        [(f"event {part}", value, "", "") for part, value in vars(answer.event).items() if value]
        if answer.event
        else []
    )
    show_table(["Type", "Text", "Value", "Count"], rows) if rows else show("Nothing found.")
    if not answer.whole:
        show(_CUT_SHORT)


def _files(purpose: str) -> Any:
    return typer.Option(metavar="FILE", help=purpose, readable=False)


def sensitive(
    add_word: Annotated[
        list[str] | None, typer.Option(metavar="WORD", help="Files with this word or phrase are sensitive too.")
    ] = None,
    remove_word: Annotated[list[str] | None, typer.Option(metavar="WORD", help="Drop one of your words.")] = None,
    words: Annotated[bool, typer.Option("--words", help="List your words, and not the files.")] = False,
    mark: Annotated[list[Path] | None, _files("Mark a file as sensitive.")] = None,
    clear: Annotated[list[Path] | None, _files("Say that a file, as it is now, is not sensitive.")] = None,
    reset: Annotated[list[Path] | None, _files("Take back --mark or --clear.")] = None,
    cleared: Annotated[bool, typer.Option("--cleared", help="Also list the files that you cleared.")] = False,
    under: Under = None,
    as_json: Json = False,
) -> None:
    """List the files that hold card numbers, IBANs, id numbers, passwords, keys or your own words."""
    with open_library() as library:
        api = library.documents.sensitive
        for word in add_word or ():
            api.add_word(word)
        for word in remove_word or ():
            api.remove_word(word)
        for paths, verdict in ((mark, True), (clear, False), (reset, None)):
            if paths:
                api.mark(*paths, sensitive=verdict)
        if words:
            print_json(api.words()) if as_json else show(*api.words() or ["You have added no words."])
            return
        with progress_bar() as report:
            files = api.files(under, cleared, report)
    print_json(files) if as_json else _show_sensitive(files)


def _show_sensitive(files: list[SensitiveFile]) -> None:
    if not files:
        show("No sensitive files were found.")
        return
    show_table(["File", "Why"], [(file.path, file.why) for file in files])
    out = sum(file.kept_out for file in files)
    show(f"{phrases.count(len(files), 'file')}; {out:,} kept out of cluster labels and topics.")


COMMANDS = (summarize, keywords, entities, sensitive)
