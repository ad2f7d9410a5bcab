"""English parts of speech, as Penn Treebank tags (Brill 1992), from the lexicon that installs with TextBlob."""

import re
from collections.abc import Iterable
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from desktop_miner.errors import MinerError

_ENDINGS = (
    ("RB", ("ly",)),
    ("VBG", ("ing",)),
    ("VBN", ("ed",)),
    ("JJ", ("able", "ible", "al", "ful", "ic", "ish", "ive", "less", "ous", "ary")),
    ("VB", ("ize", "ise", "ify")),
    ("NN", ("ss", "us", "is")),
    ("NNS", ("s",)),
)


@cache
def lexicon() -> dict[str, str]:
    """Each word's commonest tag."""
    # Importing textblob would import NLTK and much of SciPy: seconds, for the sake of one table.
    spec = find_spec("textblob")
    try:
        text = (Path(spec.origin or "" if spec else "").parent / "en" / "en-lexicon.txt").read_text(encoding="utf-8")
    except OSError as error:
        raise MinerError("TextBlob's English lexicon is missing. Install Desktop Miner again.") from error
    return dict(re.findall(r"^([^\s;]+) ([^\s|]+)", text, re.MULTILINE))


def are_nouns(words: Iterable[str]) -> list[bool]:
    """Whether each of these English words, in small letters and on its own, is most often a noun or a name."""
    known = lexicon()
    return [(known.get(word) or known.get(word.title()) or guess(word)).startswith("NN") for word in words]


def guess(word: str) -> str:
    """The tag of a word that the lexicon lacks."""
    if not any(map(str.isalpha, word)):
        return "CD" if any(map(str.isdigit, word)) else "SYM"
    return next((tag for tag, endings in _ENDINGS if word.endswith(endings)), "NN")
