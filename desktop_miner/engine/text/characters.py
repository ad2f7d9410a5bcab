"""Character folding. `lower` comes before stemming, `unaccent` after it."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache

LINE_HYPHEN = "\ufffe"
"""Replaces a hyphen at a line's end, which may split a word (`insur-ance`) or belong to it (`part-time`)."""

# Thai, Hangul, kana and Han are written without spaces between words, or with too few.
UNSPACED = (
    "\u0e00-\u0e7f\u1100-\u11ff\u2e80-\u2fdf\u3005-\u3007\u3040-\u30ff\u3130-\u318f\u3400-\u4dbf\u4e00-\u9fff"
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
# Arabic, Persian and Urdu keyboards give different forms of yeh, kaf, heh and alef for the same word.
_PLAIN |= dict.fromkeys("\u06cc\u0649", "\u064a") | {"\u06a9": "\u0643", "\u0671": "\u0627"}
_PLAIN |= dict.fromkeys("\u0629\u06c3\u06d5\u06c1\u06be", "\u0647")
# Unicode maps these radicals to an old form of the character, but documents mean today's.
_PLAIN |= {"戶": "戸", "户": "戸", "黑": "黒", "靑": "青", "黃": "黄"}
# PDFs often have a radical in place of the ideograph that looks the same. NFKC maps only those from U+2F00 on.
# These are for U+2E81 to U+2EF3, by Unicode's property Equivalent_Unified_Ideograph.
_RADICALS = (
    "厂乛乚乙亻冂𠘨刀刂卜㔾小小兀尣尢𡯂巳幺彑彐忄心扌攵 旡日月歺母民氵氺灬爫爫丬牛犭"
    "王𤴔目示礻𥫗糹纟罓罒㓁冗𦉫羊𦍌𦍋耂肀聿肉𦥑艹艹艹虎衤覀西见角𧢲讠贝𧾷车辶辶辶邑钅"
    "長镸长门𨸏阝雨青韦页风飞食𩙿飠饣𩠐马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙龜亀龟"
)

PLUS_PLUS, SHARP = "\u29fa", "\u266f"
"""Stand for the signs of `C++` and `C#` inside a word. The inverted index splits words at all ASCII punctuation."""


@lru_cache(maxsize=1 << 15)
def _lower_character(character: str) -> str:
    category = unicodedata.category(character)
    if character == LINE_HYPHEN or (category == "Cf" and character != "\u200b"):
        return ""
    if category == "Cs":
        # An undecodable byte of a file's name.
        return _lower_character(legible(character))
    if category == "Nd":
        return str(unicodedata.decimal(character))
    if "\u2e81" <= character <= "\u2ef3":
        return _RADICALS[ord(character) - 0x2E81]
    if "\u2f00" <= character <= "\u2fd5" or character in (PLUS_PLUS, SHARP):
        return unicodedata.normalize("NFKC", character)
    # Checked before NFKC, which would glue "TM" to a brand and a footnote's number to its word.
    if category[0] not in "LMN" or character in "\u02bc¹²³⁰⁴⁵⁶⁷⁸⁹":
        return " "
    plain = _OPTIONAL.sub("", unicodedata.normalize("NFKC", character).casefold()).replace("i\u0307", "i")
    return "".join(part if unicodedata.category(part)[0] in "LMN" else " " for part in plain)


@lru_cache(maxsize=1 << 15)
def _unaccent_character(character: str) -> str:
    bare = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFD", legible(character))))
    return _PLAIN.get(character) or _PLAIN.get(bare, bare)


def legible(name: str) -> str:
    """A file name or an argument as valid text: undecodable bytes read as Latin-1, and macOS's accents recomposed."""
    if name.isascii():
        return name
    return unicodedata.normalize("NFC", re.sub("[\ud800-\udfff]", lambda stray: chr(ord(stray[0]) & 0xFF), name))


def keep_signs(text: str) -> str:
    """`text` with the signs of names such as `C++` and `F#` as word characters. Offsets stay the same."""
    if "+" in text or "\uff0b" in text:
        text = _sign_patterns()[0].sub(PLUS_PLUS + " ", text.replace("\uff0b", "+"))
    if "#" in text or "\uff03" in text:
        text = _sign_patterns()[1].sub(SHARP, text.replace("\uff03", "#"))
    return text


@cache
def _sign_patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    # Only after a single letter, and `++` not after a loop's i, j or x: `count++` must still be found as `count`.
    # A pattern that starts with the sign is many times as fast as one that starts with the letter.
    start = "(?<![0-9A-Za-zÀ-ÿ])"
    return (
        re.compile(rf"\+\+(?<={start}[A-Ha-hＣｃ]..)(?![A-Za-z+])"),
        re.compile(rf"#(?<={start}[A-Za-zＣｃ].)(?![0-9A-Za-z#])"),
    )


def lower_ascii(text: str) -> bytes:
    """UTF-8 with ASCII letters in lower case and ASCII punctuation as spaces."""
    return text.encode().translate(_ASCII)


def beyond_ascii(text: str) -> str:
    """The non-ASCII characters of `text`. There are usually few, so working on them alone is quick."""
    return text.encode(errors="surrogatepass").translate(None, _ASCII_BYTES).decode(errors="surrogatepass")


def _mapped(text: str, mapping: Callable[[str], str]) -> str:
    changes = {old: new for old in sorted(set(beyond_ascii(text))) if (new := mapping(old)) != old}
    if len(changes) > _MOST_REPLACEMENTS:
        return text.translate(str.maketrans(changes))
    for old, new in changes.items():
        text = text.replace(old, new)
    return text


def lower(text: str) -> str:
    """Case, digits and compatibility forms folded; invisible characters dropped; all else but words made spaces."""
    return lower_ascii(_mapped(keep_signs(text), _lower_character)).decode()


def unaccent(text: str) -> str:
    """Accents dropped. Marks that spell a word, as in Hindi, stay."""
    return text if text.isascii() else _mapped(text, _unaccent_character)


def unaccent_each(words: list[str]) -> list[str]:
    """As `unaccent` for each, and many times as fast. No word may hold a line break."""
    joined = "\n".join(words)
    return words if joined.isascii() else unaccent(joined).split("\n")


@lru_cache(maxsize=1 << 15)
def fold_character(character: str) -> str:
    return unaccent(_lower_character(character))


def fold(text: str) -> str:
    """`lower` and `unaccent`, character by character, so that offsets can be mapped back to `text`."""
    return lower_ascii(keep_signs(text) if text.isascii() else _mapped(keep_signs(text), fold_character)).decode()


def spell_out_umlauts(word: str) -> str:
    return word.replace("ä", "ae").replace("ö", "oe").replace("ü", "ue").replace("ø", "oe").replace("å", "aa")


def mark_line_hyphens(text: str) -> str:
    """Puts LINE_HYPHEN for each hyphen and line break between two letters."""
    return re.sub(r"-(?<=[^\W\d]-) ?\n(?=[^\W\d])", LINE_HYPHEN, text)
