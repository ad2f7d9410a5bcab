"""The JSON that chat apps, social networks and photo services export, as a person would read it.

A chat becomes a line for each message, with its day and sender. All other strings follow, without their keys.
"""

import html
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any, NamedTuple

from desktop_miner.engine.readers.dates import stated_date
from desktop_miner.engine.readers.document import Document
from desktop_miner.engine.readers.fields import join_lines, set_properties, without_encoded_data


class _Layout(NamedTuple):
    """The keys of one service's messages."""

    marker: str
    """A key that they have and that other JSON hardly has."""
    time: str
    senders: tuple[str, ...]
    text: str


_LAYOUTS = (
    _Layout("sender_name", "timestamp_ms", ("sender_name",), "content"),  # Facebook, Instagram
    _Layout("senderName", "timestamp", ("senderName",), "text"),  # Messenger's encrypted chats
    _Layout("from_id", "date", ("from",), "text"),  # Telegram
    _Layout("client_msg_id", "ts", ("user_profile", "user"), "text"),  # Slack
    _Layout("topic_id", "created_date", ("creator",), "text"),  # Google Chat
    _Layout("originalarrivaltime", "originalarrivaltime", ("displayName", "from"), "content"),  # Skype
    _Layout("timestampEdited", "timestamp", ("author",), "content"),  # Discord
    _Layout("full_text", "created_at", (), "full_text"),  # X (Twitter)
    _Layout("senderId", "createdAt", (), "text"),  # X's direct messages
)
_PHOTO_MARKER = "photoTakenTime"
_MARKERS = re.compile('"(?:{})"'.format("|".join([_PHOTO_MARKER, *(layout.marker for layout in _LAYOUTS)])))
HEAD = 200_000


def may_be_export(head: str) -> bool:
    return _MARKERS.search(head, 0, HEAD) is not None


def read_export(text: str, document: Document) -> bool:
    """Fills in the document if the text is such an export, and says whether it is."""
    if not (marker := _MARKERS.search(text, 0, HEAD)):
        return False
    lines: list[str] = []
    dates: list[datetime] = []
    try:
        # X's export starts with an assignment to a variable.
        data = json.loads(re.sub(r"\Awindow\.[\w.]+ *=", "", text))
        if isinstance(data, dict) and _PHOTO_MARKER in data:
            _read_photo(data, document)
            return True
        others = join_lines(*_strings(data, lines, dates))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return False
    if not lines:
        return False
    shown = "\n".join([*lines, others])
    if marker[0] == '"sender_name"':
        # A tool that saves Facebook's export again turns its escaped bytes into Latin-1 letters.
        shown = re.sub("[\x80-\xff]{2,}", _as_utf8, shown)
    document.pages = [without_encoded_data(shown)]
    document.date = max(dates, key=datetime.date, default=None)
    if isinstance(data, dict) and isinstance(
        title := data.get("title") or data.get("name") or data.get("threadName"), str
    ):
        set_properties(document, title, None)
    return True


def _as_utf8(run: re.Match[str]) -> str:
    try:
        return run[0].encode("latin-1").decode()
    except UnicodeDecodeError:
        return run[0]


def _read_photo(data: dict[str, Any], document: Document) -> None:
    """Google Photos writes what was typed about a picture into a file beside it."""
    people = [person["name"] for person in data.get("people", ())]
    comments = [comment.get("text", "") for comment in data.get("sharedAlbumComments", ())]
    document.pages = [join_lines(data.get("description", ""), *people, *comments, data.get("title", ""))]
    document.date = _time(data[_PHOTO_MARKER]["timestamp"])
    if place := data.get("geoData"):
        from desktop_miner.engine.readers.photo_tags import set_position

        document.pages = [join_lines(*document.pages, set_position(document, place["latitude"], place["longitude"]))]


def _strings(value: Any, lines: list[str], dates: list[datetime]) -> Iterator[str]:
    """Appends the messages under `value` to `lines`, and their times to `dates`. Yields all other text."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from _strings(item, lines, dates)
    elif isinstance(value, dict):
        shown: tuple[str, ...] = ()
        if layout := next((each for each in _LAYOUTS if each.marker in value and each.time in value), None):
            time = _time(value[layout.time])
            dates += [time] if time else []
            sender = next((_name(value[key]) for key in layout.senders if value.get(key)), "")
            heading = f"{time.date() if time else ''} {sender}".strip()
            lines.append(f"{heading}: {_message(value.get(layout.text) or '')}")
            # Telegram repeats the text in pieces.
            shown = (layout.time, layout.text, "text_entities")
        for key, item in value.items():
            if key not in shown:
                yield from _strings(item, lines, dates)


def _name(sender: Any) -> str:
    return str(sender.get("real_name") or sender.get("name", "") if isinstance(sender, dict) else sender)


def _message(text: Any) -> str:
    """Telegram splits a text where its style changes. Skype, Slack and X write HTML's escapes."""
    pieces = text if isinstance(text, list) else [text]
    return html.unescape("".join(piece["text"] if isinstance(piece, dict) else piece for piece in pieces))


def _time(value: Any) -> datetime | None:
    """From seconds or milliseconds since 1970, ISO 8601, or a mail's form of date."""
    with suppress(ValueError, OverflowError, OSError):
        number = float(value)
        return stated_date(datetime.fromtimestamp(number / 1000 if number > 1e11 else number, UTC).astimezone())
    with suppress(ValueError, OverflowError):
        return stated_date(str(value)) or stated_date(parsedate_to_datetime(str(value).replace(" at ", " ")))
    return None
