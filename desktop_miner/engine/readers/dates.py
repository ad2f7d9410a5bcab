"""A document's own date: stated in its properties, or printed near the top of its first page."""

import re
from datetime import datetime

from desktop_miner.engine.text.dates import find_dates
from desktop_miner.engine.text.letters import salutation

_HEAD = 1000
# This many lower-case words mean that the letterhead is over and the body has begun.
_LOWER_CASE_WORD, _BODY_WORDS = r"(?<!\S)[a-zß-ÿ]+,?(?= )", 15
_YEARS = range(1700, 2100)
# What a clock that was never set gives, in various systems.
_UNSET = ((1970, 1, 1), (1980, 1, 1), (1904, 1, 1), (1899, 12, 30), (1899, 12, 31), (1753, 1, 1))

# Two patterns, because a literal start lets the regex engine skip ahead many times faster.
_YEAR_PATTERNS = (re.compile(r"20\d\d(?!\d)"), re.compile(r"1[789]\d\d(?!\d)"))
_SHORT_YEARS = (re.compile(r"\.\d\d\.\d\d(?![\d.])"), re.compile(r"/\d\d?/\d\d(?![\d/])"))
_DAY, _MONTH = re.compile(r"(?<!\d)\d\d?(?!\d)"), re.compile(r"\s?[-/.年]\s?\d")

_WEEKDAY = r"(?:(?:[a-z]+day|mon|tue|wed|thu|fri|sat|sun|[a-z]+tag|mittwoch|[a-z]+di|dimanche),? )?"
_LABEL = (
    r"(?:(?:invoice|issue|letter|order|statement|report|receipt|document|meeting) date|date of issue|"
    r"(?:rechnungs|brief|ausstellungs|beleg)datum|date de (?:la )?factur(?:e|ation)|date d.émission|"
    r"fecha de (?:factura|emisión)|dated?|datum|fecha|data|issued(?: on)?|sent|日付|日期)"
)
# "Date:" at a line's start or after another field, but not as the end of a longer label such as "Due date:".
_LABELLED = rf"(?i)(?:^|\t|  |\d |[|,;] ){_LABEL} ?[:：]?\s*{_WEEKDAY}$"
_HEADING = rf"(?i)(?:rechnung(?: \S+){{0,2}} vom|facture(?: \S+){{0,2}} du|minutes .{{0,60}}held on) {_WEEKDAY}$"
_PLACE = r"[A-ZÀ-Þ][^\s\d,:]*(?: [^\s\d,:]+){0,2}, (?:den |am |le |a |il |the )?|(?:Fait à|À) [^\d,:]+,? le |[Ll]e "
_ALONE = rf"(?:.*(?:\t|   ))?(?:{_PLACE})?(?i:{_WEEKDAY})"
_AFTER = r"(?i)\.?\s*$|\t|  |,? (?:at |um |à )?\d\d?:\d\d|T\d\d:"
_OTHER_DATE = (
    r"(?i)birth|\bborn\b|\bd\.?o\.?b\b|geb(?:\.|oren|urt|oorte)|naissance|\bn[ée]e?\(?e?\)? (?:le|à)\b|nacimiento|"
    r"nacid[oa]|nascita|nascimento|\bnat[oa] |生年月日|出生|\bdue\b|expir|valid|fällig|gültig|deadline|\bdied\b"
)
_ABOUT_A_PERSON = r"(?i)curriculum vit|lebenslauf|r[eé]sum[eé]\s|\bcv\b|personal (?:details|data)|passport|\bpatient"


def stated_date(value: str | datetime | None) -> datetime | None:
    """A date from a file's properties, given as such or in ISO 8601. None for nonsense and unset clocks."""
    if isinstance(value, str):
        try:
            value = datetime.fromisoformat(value.strip())
        except ValueError:
            return None
    if value is None or value.year not in _YEARS:
        return None
    return None if (value.year, value.month, value.day) in _UNSET else value


def printed_date(text: str) -> datetime | None:
    """The date at the head of a letter or invoice: alone on its line, after a place, or labelled as the date."""
    if "\r" in (text := text[: 2 * _HEAD]):
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    years = [year.start() for pattern in _YEAR_PATTERNS for year in pattern.finditer(text, 0, _HEAD)]
    # For speed, skip a year that has no day before it and no month after it, as most have.
    years = [at for at in years if _DAY.search(text, max(0, at - 22), at) or _MONTH.match(text, at + 4)]
    years += [year.start() for pattern in _SHORT_YEARS for year in pattern.finditer(text, 0, _HEAD)]
    fallback = None
    for start in sorted({text.rfind("\n", 0, year) + 1 for year in years}):
        above = text[:start].rstrip().rpartition("\n")[2].strip()
        for line in _fields(text[start : start + 200].partition("\n")[0].replace("\xa0", " "), above):
            dates = (match for match in find_dates(line) if match.year and any(day for _, day in match.month_days))
            for number, match in enumerate(dates):
                days, before = match.readings(), line[: match.start].replace("*", "")
                # An ambiguous date such as 01/02/2024 ends the line: a later date on it must not be used instead.
                date = stated_date(days[0].isoformat()) if len(days) == 1 else None
                if not date or re.search(_OTHER_DATE, before):
                    break
                ends_field = re.match(_AFTER, line[match.end :])
                label = re.search(_LABELLED, before or above) or re.match(_HEADING, before)
                # "See the notice, dated 4 May 1974, on…" is a sentence, and about another document.
                if label and (ends_field or not re.search(r"(?:^|\W )dated $", before)):
                    if "order" not in label[0].lower():
                        return date
                    fallback = fallback or date
                elif ends_field and not number and (len(match.year) == 4 or "," in before):
                    fallback = fallback or (date if _stands_alone(before, above, text, start) else None)
    return fallback


def _fields(line: str, above: str) -> list[str]:
    """The line or, in a table with a date column, each cell preceded by its column's heading."""
    line = line.strip(" \t*#_")
    if "\t" not in line and "   " not in line:
        return [line]
    cells, heads = (re.split(r"\s*\t\s*| {3,}", each) for each in (line, above))
    if len(cells) == len(heads) > 1 and any(re.search(_LABELLED, head) for head in heads):
        return [f"{head.rstrip(': ')}: {cell}" for head, cell in zip(heads, cells, strict=True)]
    return [line]


def _stands_alone(before: str, above: str, text: str, at: int) -> bool:
    if not re.fullmatch(_ALONE, before) or _follows_other_label(before, above):
        return False
    if re.search(_ABOUT_A_PERSON, text[:at]) and not before.endswith((", den ", ", le ")):
        return False
    # A date below body text belongs to a quotation or a diary entry, unless a salutation follows it.
    return len(re.findall(_LOWER_CASE_WORD, text[:at])) < _BODY_WORDS or bool(salutation(text[at : at + _HEAD]))


def _follows_other_label(before: str, above: str) -> bool:
    if before.rstrip().endswith(":") or (not before and above.endswith(":")):
        return True
    # A label above that has its own value, as in "Born: 4 May 1961", says nothing about this line.
    return bool(re.search(_OTHER_DATE, above)) and not re.search(r"\d{4}", above)
