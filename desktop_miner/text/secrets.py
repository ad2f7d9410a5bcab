"""Finding and masking secrets. It runs on every snippet, so ordinary text must pass in a few string searches."""

import re
import sys

from desktop_miner.text.secret_numbers import DIGIT_RUN, numbers

MASK = "•"
RULES = 1
"""Goes up whenever the rules change, so that the library is looked through again."""

Secret = tuple[int, int, str]
"""Start, end and kind: `card`, `iban`, `id`, `password` or `key`."""

_MARGIN = 200
_LONGEST_NUMBER = 50
# One byte a character: small letters, 0 for any digit, ? for what is not ASCII.
_SHAPE = bytes(range(256)).lower().translate(bytes.maketrans(b"123456789", b"0" * 9))
_CUES = (
    b"pass",
    b"pw",
    b"pin",
    b"key",
    b"secret",
    b"token",
    b"totp",
    b"kennw",
    b"contrase",
    b"senha",
    b"woord",
    b"cv",
    b"://",
)
_UNBROKEN = bytes(120 if chr(code).isalnum() or chr(code) in "_-" else 32 for code in range(256))
_SHORTEST_KEY = b"x" * 20


def find(text: str, start: int = 0, end: int = sys.maxsize) -> list[Secret]:
    """In order, and never overlapping. Those that lie wholly outside `start` to `end` may be left out."""
    shape = text.encode("ascii", "replace").translate(_SHAPE)
    near = DIGIT_RUN.search(shape, max(0, start - _LONGEST_NUMBER), min(end, len(text)) + _LONGEST_NUMBER)
    found = list(numbers(text, shape)) if near else []
    # bytes.find is several times as fast as `in`, which first tries the needle as a number.
    cues = [cue for cue in _CUES if shape.find(cue) >= 0]
    has_long_word = shape.translate(_UNBROKEN).find(_SHORTEST_KEY) >= 0
    if cues or has_long_word:
        # Its patterns take a few milliseconds to compile.
        from desktop_miner.text import credentials

        found += [secret for cue in cues for secret in credentials.labelled(text, shape, cue)]
        found += credentials.issued(text, shape) if has_long_word else ()
    if len(found) < 2:
        return found
    apart: list[Secret] = []
    for start, end, kind in sorted(found, key=lambda secret: (secret[0], -secret[1])):
        if apart and start < apart[-1][1]:
            apart[-1] = (apart[-1][0], max(end, apart[-1][1]), apart[-1][2])
        else:
            apart.append((start, end, kind))
    return apart


def mask(text: str, head: str = "") -> str:
    """Of the same length and with the same white space, so that offsets stay true.

    For text from further into a document, `head` is that document's start: it may say which column holds passwords.
    """
    if head and (heading := _heading_before(head, _MARGIN)[1]):
        # The first row has lost its start, so nobody can tell its columns apart.
        cut, newline, rows = text.partition("\n")
        return re.sub(r"\S", MASK, cut) + mask(heading + newline + rows)[len(heading) :]
    return _masked(text, find(text))


def _masked(text: str, found: list[Secret]) -> str:
    pieces, done = [], 0
    for start, end, _ in found:
        pieces += [text[done:start], re.sub(r"\S", MASK, text[start:end])]
        done = end
    return "".join(pieces) + text[done:] if done else text


def mask_part(text: str, start: int, end: int, head: str = "") -> str:
    """`mask(text, head)[start:end]`, reading only as much around the part as it takes to know a secret that it cuts."""
    if head and _heading_before(head, _MARGIN)[1]:
        return mask(text[: end + _MARGIN], head)[start:end]
    # The heading of a table of passwords, or of a private key, speaks for text far below it.
    if first := max(0, start - _MARGIN):
        first = 0 if "PRIVATE KEY" in head[:_MARGIN] + text[:first] else _heading_before(text, first)[0]
    around, start, end = text[first : end + _MARGIN], start - first, end - first
    return _masked(around, find(around, start, end))[start:end]


def _heading_before(text: str, end: int) -> tuple[int, str]:
    lowered = text[:end].lower()
    if "passw" not in lowered and "kennw" not in lowered and "de passe" not in lowered:
        return end, ""
    from desktop_miner.text import credentials

    return credentials.heading_before(text, end)
