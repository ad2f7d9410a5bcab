"""Restores Latin ligatures that a PDF's font maps to a control, private or unrelated character.

Such a character is read as the ligature that makes known words: the document's own, or English ones.
"""

import re
from collections import Counter, defaultdict

# The commoner first, which decides a tie.
_LIGATURES = ("fi", "ti", "ff", "fl", "tt", "ffi", "ft", "tf", "tti", "ffl", "Th")
# Programs that give a glyph's number for its character turn Calibri's ligatures into these letters.
_CALIBRI = {"\u019f": "ti", "\u01a9": "tt", "\u01ab": "tti", "\u019e": "tf", "\u014c": "ft"}
_CALIBRI_LETTER = re.compile("(?<=[a-z])[\u019f\u01a9\u01ab\u019e\u014c]|\u019f(?=[a-z])")
_ANY_LIGATURE = "\ufffd"
_STAND_INS = f"\x01-\x08\x0b-\x1f\x80-\x9f\ue000-\uf8ff{_ANY_LIGATURE}\U000f0000-\U0010ffff"
_STAND_IN = re.compile(f"[{_STAND_INS}]")
_LETTERS = "A-Za-z\xc0-\xd6\xd8-\xf6\xf8-\xff"
_DAMAGED = re.compile(f"(?<![{_LETTERS}])[{_LETTERS}]*+[{_STAND_INS}][{_LETTERS}{_STAND_INS}]*+")
_TELLING = re.compile("(?:[^a-z]*+[a-z]){3}")
"""A word with fewer small letters may as well be part of a formula."""


def may_have_stand_ins(unusual: str) -> bool:
    return bool(_STAND_IN.search(unusual)) or not _CALIBRI.keys().isdisjoint(unusual)


def restore(pages: dict[int, str]) -> dict[int, str]:
    """Takes a document's affected pages together, since one page may have too few words to tell."""
    pages = {index: _CALIBRI_LETTER.sub(lambda letter: _CALIBRI[letter[0]], page) for index, page in pages.items()}
    damaged = {word for page in pages.values() for word in _DAMAGED.findall(page) if _TELLING.match(word)}
    if not damaged:
        return pages
    from desktop_miner.engine.text.tagging import lexicon

    own, english = set("\n".join(pages.values()).lower().split()), lexicon()

    def fitting(word: str) -> list[str]:
        readings = ((ligature, _STAND_IN.sub(ligature, word).lower()) for ligature in _LIGATURES)
        return [ligature for ligature, reading in readings if reading in own or reading in english]

    votes = defaultdict(list)
    for word in damaged:
        if len(characters := set(_STAND_IN.findall(word))) == 1:
            votes[characters.pop()].append(fitting(word))
    meanings = {character: _agreed(fits) or character for character, fits in votes.items()}

    def mended(found: re.Match[str]) -> str:
        word = found[0]
        if _ANY_LIGATURE in word:
            fits = fitting(word) if word in damaged else []
            return _STAND_IN.sub(fits[0], word) if fits else word
        return "".join(meanings.get(part, part) for part in word) if _STAND_IN.sub("", word) else word

    return {index: _DAMAGED.sub(mended, page) for index, page in pages.items()}


def has_gaps(text: str) -> bool:
    """Whether more than a stray word still lacks letters. A bullet or a symbol beside a word is no gap."""
    gaps = sum(bool(re.search(f"[a-z]{{2}}[{_STAND_INS}][a-z]", word)) for word in _DAMAGED.findall(text))
    return gaps > text.count(" ") / 50


def is_cipher(text: str) -> bool:
    """Whether the font's codes are arbitrary, so that letters stand for other letters: `QcW aWTUeXTUNW`."""
    sample = text[len(text) // 3 :][:400]
    return len(re.findall("[a-z][A-Z]", sample)) > max(10, sample.count(" ") / 3)


def _agreed(fits: list[list[str]]) -> str | None:
    """The ligature that fits at least half of a character's words."""
    counts = Counter(ligature for ligatures in fits for ligature in ligatures)
    best = max(_LIGATURES, key=lambda ligature: counts[ligature])
    return best if 2 * counts[best] >= len(fits) else None
