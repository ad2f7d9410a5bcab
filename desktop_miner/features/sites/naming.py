"""What is worth saving, and under which name."""

import mimetypes
from urllib.parse import unquote

from httpx2 import URL

from desktop_miner.engine.kinds import format_of, kind_of
from desktop_miner.system.names import safe_file_name

_DOCUMENTS = ("document", "spreadsheet", "presentation")
_NEVER = ("picture", "audio", "video", "archive")
_PAGES = ("text/html", "application/xhtml+xml")
# Python's own table lacks these, and the system's may be missing.
_OFFICE = {
    "application/epub+zip": "epub",
    "application/rtf": "rtf",
    "application/vnd.oasis.opendocument.presentation": "odp",
    "application/vnd.oasis.opendocument.spreadsheet": "ods",
    "application/vnd.oasis.opendocument.text": "odt",
    "application/vnd.openxmlformats-officedocument.presentationml.presentation": "pptx",
    "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet": "xlsx",
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document": "docx",
}
_LONGEST_FOLDERS = 60


def may_be_document(url: URL) -> bool:
    return kind_of(format_of(url.path.rpartition("/")[2])) not in _NEVER


def file_name(url: URL, media_type: str, offered: str | None) -> str | None:
    """`/docs/setup` gives `docs - setup.html`. None for what is no page or document, so never a program's name.

    `offered` is the name that the server suggests.
    """
    *folders, last = (unquote(part) for part in url.raw_path.decode().partition("?")[0].split("/"))
    last = offered or last
    format = format_of(last)
    stem = last.rpartition(".")[0] if format else last
    if media_type in _PAGES:
        format = "html"
    elif kind_of(format) not in _DOCUMENTS:
        format = _OFFICE.get(media_type) or format_of(f"x{mimetypes.guess_extension(media_type) or ''}")
    if kind_of(format) not in _DOCUMENTS:
        return None
    parts = [" - ".join(filter(None, folders))[-_LONGEST_FOLDERS:], stem, "" if offered else unquote(url.query)]
    # Unprintable characters include those that turn a name's end round on the screen.
    words = "".join(filter(str.isprintable, " - ".join(filter(None, parts)))).lstrip("~-. ")
    return safe_file_name(f"{words or url.host}.{format}")
