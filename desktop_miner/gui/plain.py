"""Gets file names and document text through Qt as the plain text they are."""

import html
import os
import re
from bisect import bisect_left
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import unquote_to_bytes

from PySide6.QtCore import QMimeData, QUrl

from desktop_miner.model import Span
from desktop_miner.system.display import PATHS_ARE_BYTES

# Qt drops lone surrogates, which stand for the bytes of a name that are not UTF-8.
_UNDECODED = re.compile("[\ud800-\udfff]")
# Controls, characters that Qt's documents reserve, and the overrides that can disguise a name's ending.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\ufdd0-\ufdef\ufeff\ufffc\ufffe\uffff]")
_BREAKS = re.compile("[\t\n\u2028\u2029]")
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


def shown(text: str) -> str:
    """Text that Qt can draw. Its length is unchanged, so that marks still fit."""
    return _UNPRINTABLE.sub(" ", _UNDECODED.sub("\ufffd", text))


def one_line(text: str) -> str:
    return _BREAKS.sub(" ", shown(text))


def shortened(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[: longest - 1] + "…"


def caption(text: str, longest: int = 60) -> str:
    """Text for a button or a menu, where `&` would name a key."""
    return one_line(shortened(text, longest)).replace("&", "&&")


def tooltip(text: str) -> str:
    """Tooltips guess whether they hold markup, so give them markup that spells the text out."""
    wrapping = "pre-wrap" if len(text) > 80 else "pre"
    return f'<p style="white-space:{wrapping}">{html.escape(shown(text))}</p>' if text else ""


def qt_spans(text: str, spans: Sequence[Span]) -> list[Span]:
    """Spans in Qt's units, where an emoji counts twice."""
    wide = [match.start() for match in _ASTRAL.finditer(text)]
    return [(start + bisect_left(wide, start), end + bisect_left(wide, end)) for start, end in spans]


def file_data(*paths: Path) -> QMimeData:
    """Files as other apps take them from a drag."""
    data = QMimeData()
    data.setUrls([QUrl.fromEncoded(path.as_uri().encode()) for path in paths])
    return data


def path_text(path: str) -> str:
    """A path for the clipboard. One with bytes that text cannot hold becomes a file address, which can."""
    return Path(path).as_uri() if _UNDECODED.search(path) else path


def dropped_paths(data: QMimeData) -> list[str]:
    # toLocalFile() knows drive letters and shares, but loses bytes that are not UTF-8.
    return [
        os.fsdecode(unquote_to_bytes(url.path(QUrl.ComponentFormattingOption.FullyEncoded)))
        if PATHS_ARE_BYTES
        else os.path.normpath(url.toLocalFile())
        for url in data.urls()
        if url.isLocalFile()
    ]
