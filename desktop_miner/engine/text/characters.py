"""Character folding. `lower` comes before stemming, `unaccent` after it."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

LINE_HYPHEN = "\ufffe"
"""Replaces a hyphen at a line's end, which may split a word (`insur-ance`) or belong to it (`part-time`)."""

# Thai, Hangul, kana and Han are written without spaces between words, or with too few.
UNSPACED = (
    "\u0e00-\u0e7f\u1100-\u11ff\u3005-\u3007\u3040-\u30ff\u3130-\u318f\u3400-\u4dbf\u4e00-\u9fff"
    "\uac00-\ud7af\uf900-\ufaff\U00020000-\U0003ffff"
)

# One pass of str.translate takes as long as this many of str.replace.
_MOST_REPLACEMENTS = 80
_ASCII_BYTES = bytes(range(128))
_ASCII = bytes(code if code > 127 or chr(code).isalnum() else 32 for code in range(256)).lower()
# Vowel points of Hebrew and Arabic, the tatweel and variation selectors: optional in writing.
_OPTIONAL = re.compile("[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0640\u064b-\u0652\u0670\ufe00-\ufe0f]")
_ACCENT = re.compile("[\u0300-\u036f\u0653-\u0655]")
# Letters with no Unicode decomposition, as typed on a keyboard that lacks them. Cyrillic й is a letter, not an accent.
_PLAIN = {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th", "й": "й"}


@lru_cache(maxsize=1 << 15)
def _lower_character(character: str) -> str:
    category = unicodedata.category(character)
    if character == LINE_HYPHEN or (category == "Cf" and character != "\u200b"):
        return ""
    # Checked before NFKC, which would glue "TM" to a brand and a footnote's number to its word.
    if category[0] not in "LMN" or character in "\u02bc¹²³⁰⁴⁵⁶⁷⁸⁹":
        return " "
    plain = _OPTIONAL.sub("", unicodedata.normalize("NFKC", character).casefold()).replace("i\u0307", "i")
    return "".join(part if unicodedata.category(part)[0] in "LMN" else " " for part in plain)


@lru_cache(maxsize=1 << 15)
def _unaccent_character(character: str) -> str:
    bare = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFD", character)))
    return _PLAIN.get(character) or _PLAIN.get(bare, bare)


def legible(name: str) -> str:
    """A file name or an argument as valid text: undecodable bytes read as Latin-1, and macOS's accents recomposed."""
    if name.isascii():
        return name
    return unicodedata.normalize("NFC", re.sub("[\ud800-\udfff]", lambda stray: chr(ord(stray[0]) & 0xFF), name))


def lower_ascii(text: str) -> bytes:
    """UTF-8 with ASCII letters in lower case and ASCII punctuation as spaces."""
    return text.encode().translate(_ASCII)


def beyond_ascii(text: str) -> str:
    """The non-ASCII characters of `text`. There are usually few, so working on them alone is quick."""
    return text.encode().translate(None, _ASCII_BYTES).decode()


def _mapped(text: str, mapping: Callable[[str], str]) -> str:
    changes = {old: new for old in sorted(set(beyond_ascii(text))) if (new := mapping(old)) != old}
    if len(changes) > _MOST_REPLACEMENTS:
        return text.translate(str.maketrans(changes))
    for old, new in changes.items():
        text = text.replace(old, new)
    return text


def lower(text: str) -> str:
    """Case and compatibility forms folded, invisible characters dropped, and all that is not part of a word a space."""
    return lower_ascii(_mapped(text, _lower_character)).decode()


def unaccent(text: str) -> str:
    """Accents dropped. Marks that spell a word, as in Hindi, stay."""
    return text if text.isascii() else _mapped(text, _unaccent_character)


@lru_cache(maxsize=1 << 15)
def fold_character(character: str) -> str:
    return unaccent(_lower_character(character))


def fold(text: str) -> str:
    """`lower` and `unaccent`, character by character, so that offsets can be mapped back to `text`."""
    return lower_ascii(text if text.isascii() else _mapped(text, fold_character)).decode()


def spell_out_umlauts(word: str) -> str:
    return word.replace("ä", "ae").replace("ö", "oe").replace("ü", "ue").replace("ø", "oe").replace("å", "aa")


def mark_line_hyphens(text: str) -> str:
    """Puts LINE_HYPHEN for each hyphen and line break between two letters."""
    return re.sub(r"-(?<=[^\W\d]-) ?\n(?=[^\W\d])", LINE_HYPHEN, text)
