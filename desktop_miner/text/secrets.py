"""Finding and masking secrets. It runs on every snippet, so ordinary text must pass in a few string searches."""

import re

from desktop_miner.text.secret_numbers import numbers

MASK = "•"
RULES = 1
"""Goes up whenever the rules change, so that the library is looked through again."""

Secret = tuple[int, int, str]
"""Start, end and kind: `card`, `iban`, `id`, `password` or `key`."""

_MARGIN = 200
# One byte a character: small letters, 0 for any digit, ? for what is not ASCII.
_SHAPE = bytes(range(256)).lower().translate(bytes.maketrans(b"123456789", b"0" * 9))
_CUES = (b"pass", b"pw", b"pin", b"key", b"secret", b"token", b"kennw", b"contrase", b"senha", b"woord", b"cv", b"://")
_ISSUED_CUES = (b"akia", b"ghp_", b"gho_", b"ghs_", b"_pat_", b"glpat-", b"xox", b"_live_", b"sk-", b"aiza", b"eyj")


def find(text: str) -> list[Secret]:
    """In order, and never overlapping."""
    shape = text.encode("ascii", "replace").translate(_SHAPE)
    found = list(numbers(text, shape))
    # bytes.find is several times as fast as `in`, which first tries the needle as a number.
    cues = [cue for cue in _CUES + _ISSUED_CUES if shape.find(cue) >= 0]
    if cues:
        from desktop_miner.text.credentials import credentials

        found += credentials(text, shape, cues)
    if len(found) < 2:
        return found
    apart: list[Secret] = []
    for start, end, kind in sorted(found, key=lambda secret: (secret[0], -secret[1])):
        if apart and start < apart[-1][1]:
            apart[-1] = (apart[-1][0], max(end, apart[-1][1]), apart[-1][2])
        else:
            apart.append((start, end, kind))
    return apart


def mask(text: str) -> str:
    """Of the same length and with the same white space, so that offsets stay true."""
    pieces, done = [], 0
    for start, end, _ in find(text):
        pieces += [text[done:start], re.sub(r"\S", MASK, text[start:end])]
        done = end
    return "".join(pieces) + text[done:] if done else text


def mask_part(text: str, start: int, end: int) -> str:
    """`mask(text)[start:end]`, reading only as much around the part as it takes to know a secret that it cuts."""
    head = text[:_MARGIN].lower()
    # The heading of a table of passwords, or of a private key, speaks for text far below it.
    first = 0 if "pass" in head or "private key" in head else max(0, start - _MARGIN)
    return mask(text[first : end + _MARGIN])[start - first : end - first]
