"""A document's stored text with the query's words marked, a part at a time."""

from bisect import bisect_right
from datetime import UTC, datetime, timedelta

from desktop_miner.engine.store.catalog import DocumentRecord
from desktop_miner.engine.store.texts import Texts, page_starts
from desktop_miner.engine.text import secrets
from desktop_miner.engine.text.characters import LINE_HYPHEN
from desktop_miner.engine.text.marking import FoldedText, Marker, in_language
from desktop_miner.features.search import snippets
from desktop_miner.features.search.passages import Passages, likely_markers
from desktop_miner.model import Place, Preview, Span, State
from desktop_miner.reasons import code_of, worded
from desktop_miner.values.localities import Locality

_BLOCKS_A_PART = 2


def shown_name(document: DocumentRecord) -> str:
    """A message in a mailbox is named after its subject, which may hold a secret."""
    return secrets.mask(document.name) if document.member else document.name


def preview(texts: Texts, document: DocumentRecord, markers: list[Marker], part: int | None, reveal: bool) -> Preview:
    markers = in_language(markers, document.language)
    parts = max(1, -(-document.blocks // _BLOCKS_A_PART))
    if part is None:
        part = snippets.snippets(Passages(texts, markers), [document])[0].block // _BLOCKS_A_PART
    part = min(max(part, 0), parts - 1)
    start, text = texts.text(document.id, part * _BLOCKS_A_PART, _BLOCKS_A_PART)
    # With the blocks on either side, since a secret can run across the cut.
    first = max(0, part * _BLOCKS_A_PART - 1)
    wider_start, wider = texts.text(document.id, first, (part + 1) * _BLOCKS_A_PART + 1 - first)
    head = texts.text(document.id, 0, 1)[1] if first else ""
    masked = secrets.mask(wider, head)[start - wider_start :][: len(text)], secrets.mask(document.title)
    shown, title = (text, document.title) if reveal else masked
    starts = page_starts(document)
    pages = {0: bisect_right(starts, start)} if starts else {}
    pages |= {at - start: number for number, at in enumerate(starts, 1) if start < at < start + len(text)}
    date = None if document.date is None else datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=document.date)
    return Preview(
        *(
            Place(document.path, document.member),
            State(document.state),
            worded(document.reason),
            title or shown_name(document),
        ),
        *(document.author, document.sender, document.recipients, date),
        # A soft hyphen takes up the same place, and shows nothing.
        text=shown.replace(LINE_HYPHEN, "\u00ad"),
        marks=_marks(text, markers),
        pages=list(pages.items()),
        part=part,
        parts=parts,
        has_secrets=masked != (text, document.title),
        marked_parts=_marked_parts(texts, document, markers),
        code=code_of(document.reason),
        locality=str(Locality.from_stored(document.locality)),
    )


def _marks(text: str, markers: list[Marker]) -> list[Span]:
    folded = FoldedText(text)
    return snippets.merged(sorted(span for marker in markers for span in marker.find(folded)))


def _marked_parts(texts: Texts, document: DocumentRecord, markers: list[Marker]) -> list[int]:
    parts: list[int] = []
    for number, likely in enumerate(likely_markers(texts, document, markers)):
        if likely and number // _BLOCKS_A_PART not in parts[-1:]:
            folded = FoldedText(texts.text(document.id, number, 1)[1])
            if any(marker.find(folded, 1) for marker in markers):
                parts.append(number // _BLOCKS_A_PART)
    return parts
