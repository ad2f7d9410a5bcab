"""Times of day, on the 24-hour clock."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from desktop_miner.engine.text.dates import MONTHS
from desktop_miner.features.documents.entities.mention import Mention


def _clock(name: str) -> str:
    return (
        rf"(?P<{name}>(?:12(?::00)? ?)?(?P<{name}_word>noon|midday|midnight)\b"
        rf"|(?P<{name}_hour>\d\d?)(?:(?P<{name}_mark>[:.h])(?P<{name}_minute>[0-5]\d)(?P<{name}_second>:[0-5]\d)?"
        rf"|(?P<{name}_full>h\b))?(?![\d/%]|[.,:]\d)"
        rf"(?:[ \u00a0\u202f]{{0,2}}(?P<{name}_half>[ap](?:\. ?m\b\.?|m\b)|uhr\b|uur\b|o['’]clock))?)"
    )


_RANGE = re.compile(
    rf"{_clock('start')}(?:\s{{0,3}}(?:-{{1,2}}|[–—]|to|until|till|bis|à)\s{{0,3}}{_clock('end')})?(?!\w)",
    re.IGNORECASE,
)
_OPENING = re.compile(r"(?<![\w.,/$€£#])(?<!\d:)(?<!\):)(?:\d|[Nn](?i:oon)\b|[Mm]id(?:day|night)\b)")
_TIME_CUE = re.compile(
    r"(?:\b(?:at|from|until|till|by|before|after|around|for|um|ab|à|às|las?|alle|ore|om|times?|when|starts?|\w+day"
    rf"|dep(?:art\w*)?|arr(?:iv\w*)?|boarding|{'|'.join(MONTHS)})|[\d,@:–-]|\n|\A)\W*\Z",
    re.IGNORECASE,
)
_AT = re.compile(r"(?:\b[àa]s?|\bheure ?:|\bdès) \Z", re.IGNORECASE)


class Clock(NamedTuple):
    start: int
    end: int
    hour: int
    minute: int
    unambiguous: bool
    """False for `3:30`, which may be in the morning or the afternoon."""
    to_the_second: bool

    @property
    def value(self) -> str:
        return f"{self.hour:02}:{self.minute:02}"


def times(text: str) -> Iterator[Mention]:
    for clocks in spans(text):
        yield from (Mention(clock.start, clock.end, "time", clock.value) for clock in clocks)


def spans(text: str) -> Iterator[tuple[Clock, ...]]:
    """Single times, and ranges as a start and an end. In `2-4 pm` the `pm` applies to both."""
    done = 0
    for opening in _OPENING.finditer(text):
        if opening.start() < done or not (match := _RANGE.match(text, opening.start())):
            continue
        plain = [_is_plainly_time(match, name) for name in ("start", "end")]
        colons = [match[f"{name}_mark"] == ":" for name in ("start", "end")]
        # Without a cue before it, 3:16 may be a verse, a score or a ratio.
        before = text[max(0, match.start() - 14) : match.start()]
        has_cue = any(colons) and (all(colons) or match[0][0] == "0" or bool(_TIME_CUE.search(before)))
        # Without one, 18h may be a duration.
        has_cue |= bool(match["start_full"] and _AT.search(before))
        if not (any(plain) or has_cue):
            continue
        start, end = _read(match, "start"), _read(match, "end")
        if start and end and not start.unambiguous and end.unambiguous and end.hour >= 12:
            later = start.hour % 12 + 12
            start = start._replace(hour=later if later <= end.hour else start.hour, unambiguous=True)
        if (
            start
            and end
            and not end.unambiguous
            and (end.hour, end.minute) < (start.hour, start.minute)
            and end.hour < 12
        ):
            end = end._replace(hour=end.hour + 12, unambiguous=start.unambiguous)
        if clocks := tuple(clock for clock in (start, end) if clock):
            done = match.end()
            yield clocks


def _is_plainly_time(match: re.Match[str], name: str) -> bool:
    return bool(match[f"{name}_half"] or match[f"{name}_word"] or match[f"{name}_mark"] == "h")


def _read(match: re.Match[str], name: str) -> Clock | None:
    if not match[name]:
        return None
    if word := match[f"{name}_word"]:
        return Clock(*match.span(name), 0 if word.lower() == "midnight" else 12, 0, True, False)
    digits, half = match[f"{name}_hour"], (match[f"{name}_half"] or "?")[0].lower()
    hour = int(digits)
    if hour > 23:
        return None
    unambiguous = (
        half in "apu" or match[f"{name}_mark"] == "h" or bool(match[f"{name}_full"]) or hour > 12 or digits[0] == "0"
    )
    if half in "ap" and hour <= 12:
        hour = hour % 12 + 12 * (half == "p")
    return Clock(*match.span(name), hour, int(match[f"{name}_minute"] or 0), unambiguous, bool(match[f"{name}_second"]))
