"""Puts Arabic and Indic letters in the order of typing. A PDF often holds them in the order of drawing."""

import re
import unicodedata
from functools import cache
from itertools import groupby

from desktop_miner.engine.readers.pdf_text.layer import TextLayer

_ARABIC = "\u0621-\u064a\u0671-\u06d3"
_INDIC = "\u0900-\u0dff"
# The vowel signs that are drawn before their consonant, from Devanagari to Sinhala.
_PRE_BASE = "\u093f\u09bf\u09c7\u09c8\u0a3f\u0abf\u0b47\u0bc6-\u0bc8\u0d46-\u0d48\u0dd9\u0ddb"
_NUKTA = "\u093c\u09bc\u0a3c\u0abc\u0b3c"
# Without Tamil's, which stays visible and joins no consonants.
_VIRAMA = "\u094d\u09cd\u0a4d\u0acd\u0b4d\u0d4d"
_CONSONANT = rf"(?=[^\W\d])[{_INDIC}][{_NUKTA}]?"
_LETTER = re.compile(f"[{_ARABIC}{_INDIC}]")


def is_used(unusual: str) -> bool:
    return _LETTER.search(unusual) is not None


def order_arabic_ligatures(layer: TextLayer) -> str:
    """pdfium reverses right-to-left text letter by letter, and with it the letters that share one glyph.

    It leaves them in order where the font names a presentation form. Returns a text as long as the layer's.
    """
    if "\u0644" not in layer.unusual:
        return layer.text

    def in_order(word: re.Match[str]) -> str:
        glyphs = ("".join(layer.text[at] for at in same) for _, same in groupby(range(*word.span()), key=layer.box))
        return "".join(
            letters if letters in _ligatures() and letters[::-1] not in _ligatures() else letters[::-1]
            for letters in glyphs
        )

    return re.sub(f"[{_ARABIC}]{{2,}}", in_order, layer.text)


def mend(text: str, unusual: str) -> str:
    if re.search(f"[{_ARABIC}]", unusual):
        # pdfium sets a space before a vowel mark, and moves the one after a Latin word to its other side.
        text = re.sub(f"(?<=[{_ARABIC}]) (?=[\u064b-\u0652])", "", text)
        text = re.sub(f"(?<=[A-Za-z])(?=[{_ARABIC}])", " ", text)
    if signs := len(re.findall(f"[{_PRE_BASE}]", unusual)):
        # In the order of typing, no word starts with a vowel sign.
        leading = len(re.findall(f"(?<![{_INDIC}\u200c\u200d])[{_PRE_BASE}]{_CONSONANT}", text))
        if leading > signs / 10:
            cluster = f"(?:{_CONSONANT}[{_VIRAMA}])*{_CONSONANT}"
            text = unicodedata.normalize("NFC", re.sub(f"([{_PRE_BASE}])({cluster})", r"\2\1", text))
    return text


def is_misspelt(text: str) -> bool:
    """Whether many Arabic or Indic words lack letters, or have their marks where none can stand."""
    words = [word for word in re.split("[ \n]", text) if _LETTER.search(word)]
    broken = sum(
        unicodedata.category(word[0]) in ("Mn", "Mc")
        or any(unicodedata.category(part) in ("Cc", "Co") or part == "\ufffd" for part in word)
        for word in words
    )
    # pdfium can also shred a right-to-left line into scraps, a line each.
    scraps = len(re.findall(f"(?m)^{_LETTER.pattern}$", text))
    return broken + scraps > max(1, len(words) / 25)


@cache
def _ligatures() -> frozenset[str]:
    """The letters of each Arabic presentation form, and the name of God without its first letter, as fonts draw it."""
    forms = (unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB50, 0xFEFD))
    return frozenset((*forms, "\u0644\u0644\u0647"))
