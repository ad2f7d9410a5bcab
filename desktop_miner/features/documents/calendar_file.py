"""Events as an iCalendar file."""

import os
from collections.abc import Sequence
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path
from uuid import NAMESPACE_URL, uuid5

import icalendar

from desktop_miner.errors import MinerError
from desktop_miner.system.files import write_atomically
from desktop_miner.values.documents import Event


def save(events: Sequence[Event], path: str, overwrite: bool) -> None:
    calendar = icalendar.Calendar()
    calendar.add("prodid", "-//Desktop Miner//EN")
    calendar.add("version", "2.0")
    for event in dict.fromkeys(events):
        calendar.add_component(_component(event))
    if os.path.lexists(path) and not overwrite:
        raise MinerError(f"{path} already exists. Choose another name.")
    try:
        write_atomically(Path(path), calendar.to_ical())
    except OSError as error:
        raise MinerError(f"Cannot write {path}: {error.strerror}.") from error


def _component(event: Event) -> icalendar.Event:
    """A text seldom names its time zone, so times are floating: the same on the clock wherever the calendar is."""
    if not event.has_day:
        raise MinerError("The text does not say for certain on which day the event is, so it cannot go in a calendar.")
    day, entry = date.fromisoformat(event.date or ""), icalendar.Event()
    # The same for the same event, so that importing it twice makes no second entry.
    entry.add("uid", str(uuid5(NAMESPACE_URL, repr(event))))
    entry.add("dtstamp", datetime.now(UTC))
    if event.start:
        entry.add("dtstart", start := datetime.combine(day, time.fromisoformat(event.start)))
        if event.end and event.end != event.start:
            end = datetime.combine(day, time.fromisoformat(event.end))
            entry.add("dtend", end + timedelta(days=end < start))
    else:
        entry.add("dtstart", day)
    speaker = event.speaker and f"Speaker: {event.speaker}"
    for name, value in (("summary", event.topic or "Event"), ("location", event.location), ("description", speaker)):
        if value:
            entry.add(name, "".join(filter(str.isprintable, " ".join(value.split()))))
    return entry
