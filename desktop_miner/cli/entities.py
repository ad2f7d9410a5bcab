"""`entities`."""

from pathlib import Path
from typing import Annotated

import typer

from desktop_miner.cli.options import Json, open_library
from desktop_miner.cli.output import console, counted, plain, print_json, say, show, show_table
from desktop_miner.cli.places import CUT_SHORT, Member, Paths, for_each, name, places_of
from desktop_miner.errors import MinerError
from desktop_miner.values.documents import Entities


def entities(
    paths: Paths,
    ics: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the events in a new calendar file.", readable=False)
    ] = None,
    member: Member = None,
    as_json: Json = False,
) -> None:
    """Show the people, organisations, places, dates, amounts and abbreviations in files, and the events announced."""
    with open_library() as library:
        answers = for_each(places_of(library, paths, member), library.documents.entities)
        if ics:
            events = list(dict.fromkeys(answer.event for answer in answers if answer.event))
            if not events:
                raise MinerError("No event is announced there, so no calendar file was written.")
            dated = [event for event in events if event.has_day]
            library.documents.save_events(dated or events, ics)
            undated = f" Left out: {len(events) - len(dated):,} without a certain day." if dated != events else ""
            say(f"Saved {counted(len(dated), 'event')} in {ics}.{undated}")
    if as_json:
        print_json(answers)
    else:
        for answer in answers:
            _show(answer)


def _show(answer: Entities) -> None:
    console().print(plain(name(answer.path, answer.member)), style="cyan", soft_wrap=True)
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
        show(CUT_SHORT)
