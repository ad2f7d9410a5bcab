"""The columns of a table that hold passwords, PINs or passport numbers."""

import re
from collections.abc import Iterator

from desktop_miner.engine.text.secret_ids import PASSPORT

PASSWORD = (
    r"pass(?:word|wd|wort|code| ?phrase)|mot de passe|kennwort|contrase(?:ñ|n\u0303?)a|senha|(?:wacht|pass?)woord"
    r"|palavra[ -]passe|parola d['’]ordine"
)
_SECRET_COLUMN = re.compile(
    r'(?:^|(?<=[,;\t|])|(?<=  )) ?["*]*+(?:'
    rf"(?:(?:login|wi-?fi|wlan|account|user|master|new|old)[ _-]?)?(?:{PASSWORD})s?|pwd|clave|(?P<pin>pin|puk)"
    rf'|(?P<id>(?:{PASSPORT})(?:[ _-]?(?:number|nummer|n[or]\.?))?))(?: \(\w+\))?["*]*'
    r"(?= *[,;\t|]|  |\s*$)",
    re.IGNORECASE,
)
_OWNER_COLUMN = re.compile(
    r"user|login|url|mail|account|site|service|na[am]+e?\b|title|bank|card|device|network|benutzer|konto|seite|dienst"
    r"|identifiant|compte|utilisateur|\bnom|usu[aá]rio|cuenta|siti?o|utente|gebruiker|utilizador|conta",
    re.IGNORECASE,
)
# Beside these, a PIN is an Indian postcode or the leg of a chip.
_OTHER_PIN = re.compile(r"address|city|state|district|signal|function", re.IGNORECASE)
_ALIGNED_CELL = re.compile(r"\S++(?: \S++)*+")
_LONGEST_HEADING = 600
_LONGEST_CELL = 5000


def heading_at(text: str, at: int) -> tuple[int, str] | None:
    """Start and text of the line around `at`, if it is the heading of a table with a secret column."""
    start = text.rfind("\n", max(0, at - _LONGEST_HEADING), at) + 1
    line = text[start : start + _LONGEST_HEADING].partition("\n")[0] if at - start < _LONGEST_HEADING else ""
    if not (names := _secret_columns(line)) or not re.search(r"[,;\t|]|\S  +\S", line):
        return None
    # "What,Password" is a heading whatever its other columns are called.
    if not (_OWNER_COLUMN.search(line) or (re.search(r"\w[,;\t]$", line[: names[0].start()]) and " " not in line)):
        return None
    is_code_or_sentence = re.search(r"\w\(|=|^ |[.,:;]\s*$", line.rstrip(",;\r")) or (
        ", " in line and any(len(cell.split()) > 3 for cell in line.split(","))
    )
    return None if is_code_or_sentence else (start, line)


def _secret_columns(heading: str) -> list[re.Match[str]]:
    return [name for name in _SECRET_COLUMN.finditer(heading) if not (name["pin"] and _OTHER_PIN.search(heading))]


def cells(text: str, cues: list[int]) -> Iterator[tuple[int, int, str]]:
    """`cues` are places, in order, within what may be the name of a secret column."""
    done = 0
    for at in cues:
        if at < done or not (found := heading_at(text, at)):
            continue
        start, heading = found
        separator = max(",;\t|", key=heading.count) if re.search("[,;\t|]", heading) else "  "
        rows = list(_rows(text, start + len(heading), separator))
        done = rows[-1][1] if rows else start + len(heading)
        for name in _secret_columns(heading):
            before = heading[: name.end()]
            for row in rows:
                span = _aligned(text, row, before) if separator == "  " else _separated(text, row, before, separator)
                if span and (value := text[slice(*span)].strip(" \r:-=")) and _fits(name, value):
                    yield *span, "id" if name["id"] else "password"


def _fits(name: re.Match[str], value: str) -> bool:
    return not (name["pin"] or name["id"]) or sum(map(str.isdigit, value)) >= 3


def _cell(separator: str) -> str:
    """The pattern of one cell. In quotes, it may hold separators and line breaks."""
    return rf' *+(?:"(?:[^"]|""){{0,{_LONGEST_CELL}}}+" *+(?=[{separator}\r\n]|\Z)|[^{separator}\n]*+)'


def _rows(text: str, at: int, separator: str) -> Iterator[tuple[int, int]]:
    """Start and end of each row after `at`. A table ends where a paragraph of other text begins."""
    cell = _cell(separator)
    row = re.compile(r"\n(.*)" if separator == "  " else rf"\n({cell}(?:[{separator}]{cell})*+).*")
    after_blank = False
    while match := row.match(text, at):
        if after_blank and separator not in match[1] and re.search(r"\w", match[1]):
            if not _goes_on(text, match.start(1), separator):
                return
        else:
            yield match.span(1)
        after_blank, at = not match[1].strip(), match.end()


def _goes_on(text: str, at: int, separator: str) -> bool:
    """Whether the paragraph at `at` is the rest of a cell: one from a spreadsheet, or one whose start was cut off."""
    rest = text[at : at + _LONGEST_CELL].partition("\f")[0]
    if separator == "\t":
        return any("\t" in line for line in rest.split("\n")[1:6])
    return separator in ",;" and bool(re.match(rf'[^"]*[^"\s{separator}]"(?:{separator}|\r?\n)', rest))


def _separated(text: str, row: tuple[int, int], before: str, separator: str) -> tuple[int, int] | None:
    """`before` is the heading up to the end of the wanted column's name."""
    cell = _cell(separator)
    wanted = re.compile(
        rf"(?=[^{separator}]*[{separator}])(?:{cell}[{separator}]){{{before.count(separator)}}}({cell})"
    )
    return match.span(1) if (match := wanted.match(text, *row)) else None


def _aligned(text: str, row: tuple[int, int], before: str) -> tuple[int, int] | None:
    """The cell under the column's name or, where the columns do not line up, the one with the same number."""
    names = list(_ALIGNED_CELL.finditer(before))
    found = list(_ALIGNED_CELL.finditer(text, *row))
    under = [cell for cell in found if cell.start() - row[0] == names[-1].start()]
    return next((cell.span() for cell in under or found[len(names) - 1 : len(names)]), None)
