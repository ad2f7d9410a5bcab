"""Passwords and keys, known by the label before them or by their issuer's prefix."""

import re
from collections.abc import Iterator

_Found = Iterator[tuple[int, int, str]]

_PASSWORD = (
    r"pass(?:word|wd|wort|code| ?phrase)|mot de passe|kennwort|contraseña|senha|wachtwoord|(?<![a-z])(?:pwd?|pass)"
)
_KEY = r"(?:api|access|secret|private|licen[cs]e|product|recovery|network|security|wi-?fi|wpa2?|encryption)[ _-]?key"
_LABELLED = re.compile(
    rf"(?:(?P<password>{_PASSWORD})|(?P<key>{_KEY}|secret|token|totp)"
    r"|(?<![a-z])(?P<pin>pin(?:[ -]?(?:code|number))?|cv[vc]2?))"
    r"(?![a-z])[\"'*]{0,2}(?: (?:for|to|of)(?: [\w.@'-]{1,30}){1,4}?(?= ?[:=]| is\b| was\b)| \([^()\n]{1,30}\))?"
    r"(?:[ \t]{0,20}(?P<sign>=>|:=|[:=：>])\*{0,2}[ \t]{0,40}(?P<below>\r?\n\s{0,40})?"
    r"|\s(?P<verb>is|was|ist|lautet|est|es|(?:has been )?(?:changed|reset|set) to)(?: now)?:?\s{1,6}"
    r"|(?P<cell> - |\t)| *\r?\n\s{0,4}| {1,20})"
    r"(?:[\"“'](?P<quoted>[^\"”'\n]{3,200})[\"”'](?!\w)|(?P<bare>\S{3,200}))",
    re.IGNORECASE,
)
# How far before its cue a label may start.
_LEADS = {b"key": range(3, 12), b"woord": (5,), b"pass": (0, 7)}
_ISSUED = re.compile(
    r"(?<![\w+/-])(?:AKIA[A-Z0-9]{16}\b|gh[pos]_\w{30,}|github_pat_\w{30,}|glpat-[\w-]{20,}|xox[abprs]-[\w-]{20,}"
    r"|[sr]k_live_\w{16,}|sk-(?=[\w-]{0,80}[A-Z])[\w-]{32,}|AIza[\w-]{35}|eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{10,})"
)
_ISSUERS = (b"akia", b"gh", b"github_", b"glpat-", b"xox", b"sk_l", b"rk_l", b"sk-", b"aiza", b"eyj")
_IN_ADDRESS = re.compile(r"://[^\s/:@]{1,80}:([^\s/@]{3,200})@\w")
_KEY_EDGE = re.compile(r"PRIVATE KEY(?: BLOCK)?-----")
_KEY_BODY = re.compile(
    r"(?:[\s>]*+(?:[\w-]{1,30}: [^\n]*+|(?:[A-Za-z0-9+/=]|\\n){16,}+|[A-Za-z0-9+/=]++(?=\s*[-=])))++"
)
_KEY_TAIL = re.compile(r"(?:[A-Za-z0-9+/=]++\s++){1,200}+(?=-----END)")
_HEADING = re.compile(
    r'(?:^|[,;\t|]|  ) ?["*]*(?:login_)?(?:pass(?:words?|wort)|kennwort|mot de passe)["*]*(?= *[,;\t|]|  |\s*$)', re.I
)
_ACCOUNT = re.compile(r"user|login|url|mail|account|site|service|benutzer|identifiant|compte", re.IGNORECASE)
_ALIGNED_CELL = re.compile(r"\S++(?: \S++)*+")
_LONGEST_HEADING = 600
# What a sentence may say about a password, short of telling it.
_A_REMARK = re.compile(
    r"[a-z-]+(?:ed|ing|ly|ble|ive|ent|ant|ect|ary|ory|ure|id|al|en|less|ous|ig|lich|bar|[éeao])|.{,6}|unknown|correct",
)
# What programs, templates and forms put where a password would be.
_STAND_IN = re.compile(
    r"[$%]?[<{\[(].*[>}\])]s?|\$[A-Z_]+|(.)\1+|[a-z_.]+[(\[].*|[a-z_]+(?:\.[a-z_]+)+|(?:\w+_)?(?:password|passwd|pwd)"
    r"|none|null|nil|true|false|str|string|bytes|bool|int|text|required|optional|yes|n/a|hidden|unknown|https?:.*",
    re.IGNORECASE,
)


def labelled(text: str, shape: bytes, cue: bytes) -> _Found:
    """`shape` is the text in small ASCII letters. Patterns are tried only where it has the `cue`."""
    for at in _places(shape, cue):
        if cue == b"://":
            if (match := _IN_ADDRESS.match(text, at)) and not _STAND_IN.fullmatch(match[1]):
                yield *match.span(1), "password"
        elif cue == b"key" and (edge := _KEY_EDGE.match(text, max(0, at - len("PRIVATE ")))):
            yield from _private_key(text, edge)
        else:
            tries = (_LABELLED.match(text, at - lead) for lead in _LEADS.get(cue, (0,)) if lead <= at)
            if (match := next(filter(None, tries), None)) and (span := _value(text, match)):
                yield *span, "key" if match["key"] else "password"
    if cue in (b"pass", b"kennw"):
        yield from _columns(text, shape, cue)


def issued(text: str, shape: bytes) -> _Found:
    for issuer in _ISSUERS:
        for at in _places(shape, issuer):
            if match := _ISSUED.match(text, at):
                yield *match.span(), "key"


def _places(shape: bytes, cue: bytes) -> Iterator[int]:
    at = -1
    while (at := shape.find(cue, at + 1)) >= 0:
        yield at


def _value(text: str, match: re.Match[str]) -> tuple[int, int] | None:
    start, end = match.span("quoted" if match["quoted"] else "bare")
    if match["sign"] == ">":
        # Only as in <password>...</password>.
        end = text.find("</", start, end)
    value = text[start:end].rstrip(".,;") if end > 0 else ""
    if len(value) < 3 or _STAND_IN.fullmatch(value) or "•" in value:
        return None
    if match["pin"]:
        # A chip's "pin 100" is none.
        is_pin = match["pin"][0] in "cC" or (len(value) >= 4 and (match["pin"][:3] == "PIN" or _is_told(match)))
        digits = re.fullmatch(r"(\d{3,8})(?:\W*|\.[a-z]{3})", value)
        return (start, start + digits.end(1)) if is_pin and digits else None
    mixed = bool(re.search(r"\d", value) and re.search(r"[^\W\d]", value))
    if match["key"]:
        return (start, end) if mixed and len(value) >= 10 and " " not in value and _is_told(match) else None
    if match["password"].lower() in ("pass", "pw", "pwd"):
        return (start, end) if match["sign"] and not match["below"] and mixed and len(value) >= 6 else None
    odd = match["quoted"] or re.search(r"[a-z][A-Z]|\w[!#$%&*+@^~]|^\d{4,}$", value)
    if (mixed and len(value) >= 8) or (_is_told(match) and (odd or (mixed and len(value) >= 4))):
        return start, end
    return _plain_word(text, match, start, end)


def _is_told(match: re.Match[str]) -> bool:
    return bool(match["sign"] or match["verb"] or match["cell"])


def _plain_word(text: str, match: re.Match[str], start: int, end: int) -> tuple[int, int] | None:
    """It counts where it ends the line. More words make a sentence about passwords, unless the label says phrase."""
    rest = text[end : end + 200].partition("\n")[0].rstrip()
    if match["verb"]:
        word = text[start:end].rstrip(".!")
        told = re.fullmatch(r"\w+(?:-\w+){2,}", word) or (not rest and word.isalpha() and not _A_REMARK.fullmatch(word))
        return (start, start + len(word)) if told else None
    if not match["sign"] or match["below"] or text[end - 1] == ":":
        return None
    if "phrase" in match["password"].lower():
        return start, end + len(rest)
    return (start, end) if not rest or rest.startswith(("  ", "\t", " (")) or text[end - 1] in ",;" else None


def _private_key(text: str, edge: re.Match[str]) -> _Found:
    if "-----BEGIN" in text[max(0, edge.start() - 24) : edge.start()]:
        if body := _KEY_BODY.match(text, edge.end()):
            yield *body.span(), "key"
    # The text may start inside the key.
    elif (tail := _KEY_TAIL.match(text, 0, min(edge.start(), 20_000))) and edge.start() - tail.end() < 24:
        yield *tail.span(), "key"


def heading_before(text: str, end: int) -> tuple[int, str]:
    """Start and text of the last heading of a table of passwords before `end`; else (end, "")."""
    shape = text[:end].encode("ascii", "replace").lower()
    found = [heading for cue in (b"pass", b"kennw") for at in _places(shape, cue) if (heading := _heading(text, at))]
    return max(found, default=(end, ""))


def _heading(text: str, at: int) -> tuple[int, str] | None:
    """The line around `at`, if it names columns for accounts and their passwords."""
    start = text.rfind("\n", max(0, at - _LONGEST_HEADING), at) + 1
    line = text[start : start + _LONGEST_HEADING].partition("\n")[0] if at - start < _LONGEST_HEADING else ""
    if not (_HEADING.search(line) and _ACCOUNT.search(line) and re.search(r"[,;\t|]|\S  +\S", line)):
        return None
    # Not a sentence or a line of code that lists them.
    return None if re.search(r"[(=]|^\s|[.,:;]\s*$", line.rstrip(",;\r")) or ", " in line else (start, line)


def _columns(text: str, shape: bytes, cue: bytes) -> _Found:
    done = 0
    for at in _places(shape, cue):
        if at >= done and (heading := _heading(text, at)) and (label := _HEADING.search(heading[1])):
            start, line = heading
            separator = max(",;\t|", key=line.count) if re.search("[,;\t|]", line) else "  "
            # A table ends where a paragraph of something else begins.
            other = re.compile(rf"\n\s*\n(?!.*{re.escape(separator)}).*\w").search(text, at)
            done = other.start() if other else len(text)
            table = text, start, done, line[: label.end()]
            spans = _aligned(*table) if separator == "  " else _separated(*table, separator)
            yield from ((*span, "password") for span in spans if text[slice(*span)].strip(" \r:-="))


def _separated(text: str, start: int, end: int, heading: str, separator: str) -> Iterator[tuple[int, int]]:
    """`heading` ends with the name of the column that is wanted."""
    cell = rf'(?:"(?:[^"\n]|"")*+"|[^{separator}\n]*+)'
    rows = re.compile(rf"\n(?=.*[{separator}])(?:{cell}[{separator}]){{{heading.count(separator)}}}({cell})")
    return (row.span(1) for row in rows.finditer(text, start, end))


def _aligned(text: str, start: int, end: int, heading: str) -> Iterator[tuple[int, int]]:
    """The cell under the column's name or, where the columns do not line up, the one in its place."""
    names = list(_ALIGNED_CELL.finditer(heading))
    for row in re.compile(r"\n(.*)").finditer(text, start, end):
        cells = list(_ALIGNED_CELL.finditer(text, *row.span(1)))
        under = [cell for cell in cells if cell.start() - row.start(1) == names[-1].start()]
        yield from (cell.span() for cell in under or cells[len(names) - 1 : len(names)])
