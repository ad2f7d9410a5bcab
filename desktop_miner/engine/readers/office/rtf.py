"""Rich Text Format."""

import re
from datetime import datetime

from striprtf.striprtf import rtf_to_text

from desktop_miner.engine.readers.dates import printed_date, stated_date
from desktop_miner.engine.readers.document import Document
from desktop_miner.engine.readers.fields import join_lines, set_properties
from desktop_miner.engine.readers.source import Source, Unreadable, mark_partial

# Text that striprtf skips. It is moved to the end, where it also interrupts no sentence.
_ASIDE = re.compile(r"\{\s*(?:\\\*\s*)?\\(?:header[lrf]?|footer[lrf]?|footnote|annotation|shptxt|dptxbxtext)\b ?")
# The same text boxes again, for older programs.
_SECOND_COPY = re.compile(r"\{(?:\\\*)?\\shprslt\b")
_BRACE = re.compile(r"\\[\\{}]|[{}]")
_BINARY = re.compile(r"\\bin(\d+) ?")
# striprtf would go through a picture's digits one by one.
_HEX_DATA = re.compile(r"(?<![0-9a-fA-F\\'])[0-9a-fA-F]{64}[0-9a-fA-F\r\n]{200,}")


def read(source: Source, document: Document) -> None:
    rtf = _prepare(source.stream.read())
    if not rtf.lstrip().startswith("{\\rtf"):
        raise Unreadable
    document.pages = [_text(rtf)]
    set_properties(document, _property(rtf, "title"), _property(rtf, "author"))
    document.date = printed_date(document.pages[0]) or _created(rtf)
    if _group_end(rtf, rtf.index("{") + 1) > len(rtf):
        mark_partial(document)


def rtf_text(data: bytes) -> str:
    return _text(_prepare(data))


def _prepare(data: bytes) -> str:
    rtf, kept, position = data.decode("latin-1"), [], 0
    while binary := _BINARY.search(rtf, position):
        kept.append(rtf[position : binary.start()])
        position = binary.end() + int(binary[1])
    rtf = _HEX_DATA.sub("", "".join(kept) + rtf[position:])
    # Unescaped bytes are in the font's code page too.
    rtf = re.sub("[\x80-\xff]", lambda byte: f"\\'{ord(byte[0]):x}", rtf)
    rtf = re.sub(r"\\(?:nest)?cell\b", r"\\tab", rtf)
    # striprtf's rewriting of links loses text, and takes quadratic time on long lines.
    return re.sub(r"(?i)(\\fldinst ?\{)", r"\\fldinst\\plain{", rtf)


def _text(rtf: str) -> str:
    body, asides = _cut_groups(_cut_groups(rtf, _SECOND_COPY)[0], _ASIDE)
    moved = []
    for aside in asides:
        outer, inner = _cut_groups(aside, _ASIDE)
        moved += [f"\\par{{{group}}}" for group in (outer, *inner)]
    end = _group_end(body, body.find("{") + 1) - 1
    return join_lines(_convert(body[:end] + "".join(dict.fromkeys(moved)) + "}"))


def _convert(rtf: str) -> str:
    return str(rtf_to_text(rtf, errors="replace"))  # type: ignore[no-untyped-call]


def _cut_groups(rtf: str, opening: re.Pattern[str]) -> tuple[str, list[str]]:
    """Returns the RTF without the groups that start with `opening`, and the contents of those groups."""
    kept, groups, position = [], [], 0
    while match := opening.search(rtf, position):
        kept.append(rtf[position : match.start()] + "{}")
        position = _group_end(rtf, match.end())
        groups.append(rtf[match.end() : position - 1])
    return "".join(kept) + rtf[position:], groups


def _group_end(rtf: str, inside: int) -> int:
    """The position after the group's closing brace; past the end if it has none."""
    depth = 1
    for brace in _BRACE.finditer(rtf, inside):
        depth += (brace[0] == "{") - (brace[0] == "}")
        if depth == 0:
            return brace.end()
    return len(rtf) + 1


def _property(rtf: str, name: str) -> str:
    value = re.search(rf"\{{\\{name}\b([^{{}}]*)\}}", rtf)
    code_page = re.search(r"\\ansicpg\d+", rtf[:200])
    return _convert(f"{{{code_page[0] if code_page else ''} {value[1]}}}") if value else ""


def _created(rtf: str) -> datetime | None:
    stamp = re.search(r"\\creatim\\yr(\d{4})\\mo(\d+)\\dy(\d+)", rtf)
    return stated_date(f"{stamp[1]}-{stamp[2]:0>2}-{stamp[3]:0>2}") if stamp else None
