"""A document's own running text: without page headers, references, quoted mail and signatures."""

import re
from collections import Counter

_EDGE_LINES = 3
_PAGE_NUMBER = re.compile(r"\W*(?:page|seite|p\.)?\s*#(?:\s*(?:of|von|/)\s*#)?\W*")
_REFERENCES = re.compile(
    r"\n[ \t#]*(?:[\dIVX]{1,4}\.?[ \t]+)?(?:R ?eferences?(?: cited| list| and notes)?|B ?ibliogra(?:phy|phie|f[ií]a)"
    r"|(?:Works|Literature) cited|Literatur(?:verzeichnis)?|Références|Referencias)[ \t.:]*\r?\n",
    re.IGNORECASE,
)
_AFTER_REFERENCES = re.compile(r"\n[ \t#]*(?:A\.? +)?(?:Appendi(?:x|ces)|APPENDI|Annex|Anhang|Chapter \d|CHAPTER \d)")
_CITATION = re.compile(r"\b(?:1[6-9]|20)\d\d[a-z]?\b")
_WROTE = r"(?:wrote|writes|schrieb[^\n:]{0,80}|a écrit ?|escribió|ha scritto|schreef[^\n:]{0,80}):"
_QUOTED = re.compile(
    rf"^(?:[ \t]*(?:\w{{0,4}}>|\|>).*|(?:(?:On|Am|Le|El|In article) .*\n)?.{{0,200}}{_WROTE}[ \t\r]*)$", re.MULTILINE
)
_EARLIER_MAIL = re.compile(
    r"^[ \t]*(?:-{2,} ?(?:Original Message|Ursprüngliche Nachricht|Message d'origine|Forwarded (?:message|by)).*"
    r"|Begin forwarded message:|(?:From|Von|De) ?: .*(?=\n+(?:Sent|Gesendet|Envoyé) ?: )"
    # Mail in HTML has no marks before the lines that it quotes.
    rf"|(?:On|Am|Le|El) (?=.{{0,40}}\d).{{0,200}}(?:\n.{{0,100}})?{_WROTE}(?!\s*>))",
    re.MULTILINE | re.IGNORECASE,
)
_MAIL_FIELD = re.compile(
    r"^[ \t]*(?:From|To|[Cc]c|Bcc|Sent|Date|Subject|Reply-To|Organization|Lines"
    r"|X-[\w-]+|\w+-[\w-]*(?:Host|ID|Type)):.*",
    re.MULTILINE,
)
_SIGNATURE = re.compile(r"\n-- ?\r?\n(?:.*+\n){0,15}+.*+\s*+\Z")


def prose(pages: list[str]) -> str:
    """The pages joined into one text, so that a sentence may run from page to page."""
    return _own_words(without_references(_without_running_heads([part for page in pages for part in page.split("\f")])))


def newest_message(text: str) -> str:
    """A mail without the earlier mails that it quotes or forwards."""
    return _QUOTED.sub("", _EARLIER_MAIL.split(text, 1)[0])


def _without_running_heads(pages: list[str]) -> str:
    """A running head is a line that, but for its digits, stands at the top or foot of several pages."""
    if len(pages) < 2:
        return "".join(pages)
    split = [page.strip().split("\n") for page in pages]
    edges = [
        {at: _masked(lines[at]) for at in range(len(lines)) if not _EDGE_LINES <= at < len(lines) - _EDGE_LINES}
        for lines in split
    ]
    seen = Counter(masked for edge in edges for masked in set(edge.values()) if masked)
    running = {
        masked
        for masked, count in seen.items()
        if count >= (2 if len(pages) < 6 else 3) or _PAGE_NUMBER.fullmatch(masked)
    }
    kept = (
        line
        for lines, edge in zip(split, edges, strict=True)
        for at, line in enumerate(lines)
        if edge.get(at) not in running
    )
    # If all pages are alike, every line looks like a running head: keep the first page.
    return "\n".join(kept).strip() or pages[0]


def _masked(line: str) -> str:
    return re.sub(r"\d+", "#", " ".join(line.lower().split()))


def without_references(text: str) -> str:
    pieces, done = [], 0
    for heading in _REFERENCES.finditer(text):
        # A table of contents has the heading too, but no years after it.
        years = _CITATION.findall(text, heading.end(), heading.end() + 800)
        if heading.start() >= done and len(years) >= (1 if heading.start() > len(text) / 2 else 3):
            pieces.append(text[done : heading.start()])
            after = _AFTER_REFERENCES.search(text, heading.end())
            done = after.start() if after else len(text)
    return "\n".join([*pieces, text[done:]])


def _own_words(text: str) -> str:
    """A mail without quotes, headers and signature. If it only forwards another, the forwarded text."""
    if not (">" in text or ":" in text or "--" in text):
        return text
    parts = _EARLIER_MAIL.split(text)
    for part in parts:
        own = _SIGNATURE.sub("", _QUOTED.sub("", _MAIL_FIELD.sub("", part)))
        if len(own.split(None, 4)) > 3:
            return own
    return own
