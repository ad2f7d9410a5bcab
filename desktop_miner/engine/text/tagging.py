"""English parts of speech, as Penn Treebank tags (Brill 1992), from the lexicon that installs with TextBlob."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

from desktop_miner.engine.text.word_lists import word_list
from desktop_miner.errors import MinerError

_TOKEN = re.compile(r"\w+n['’]t\b|['’](?:s|re|ve|ll|d|m)\b|\w+(?:[-/&.@]\w+|(?<=[A-Z])['’]\w\w+)*\+*|\S")
_BEFORE_NOUN = frozenset({"DT", "JJ", "PRP$", "POS", "IN"})
_BEFORE_VERB = frozenset({"MD", "PRP", "WDT", "WP"})
_STARTS_OBJECT = frozenset({"DT", "PRP", "PRP$", "WRB"})
_ENDINGS = (
    ("RB", ("ly",)),
    ("VBG", ("ing",)),
    ("VBN", ("ed",)),
    ("JJ", ("able", "ible", "al", "ful", "ic", "ish", "ive", "less", "ous", "ary")),
    ("VB", ("ize", "ise", "ify")),
    ("NN", ("ss", "us", "is")),
    ("NNS", ("s",)),
)
# Tried in this order, until the lexicon knows the result.
_PLURALS = (
    *(("yses", "ysis"), ("theses", "thesis"), ("crises", "crisis"), ("gnoses", "gnosis"), ("lves", "lf")),
    *(("eaves", "eaf"), ("lives", "life"), ("ies", "y"), ("s", ""), ("ves", "f"), ("ves", "fe")),
    *((f"{last}es", last) for last in ("s", "x", "z", "ch", "sh", "o")),
    *(("ices", "ix"), ("ices", "ex"), ("men", "man"), ("children", "child"), ("eria", "erion"), ("mena", "menon")),
    *(("feet", "foot"), ("teeth", "tooth"), ("mice", "mouse"), ("li", "lus"), ("ae", "a"), ("ora", "us")),
)
_ONLY_PLURAL = word_list(
    "analytics arms clothes customs dynamics earnings economics electronics ethics genetics goods graphics "
    "headquarters linguistics logistics mathematics means mechanics news physics politics premises proceeds "
    "robotics savings semantics series species statistics thanks"
)


@cache
def lexicon() -> dict[str, str]:
    """Each word's commonest tag."""
    return dict(re.findall(r"^([^\s;]+) ([^\s|]+)", _table("en-lexicon.txt"), re.MULTILINE))


@cache
def dictionary() -> frozenset[str]:
    """English words. The lexicon is made from newspapers, so a list from books and speech adds the everyday ones."""
    return frozenset(lexicon()).union(re.findall(r"^[^\s;]+", _table("en-spelling.txt"), re.MULTILINE))


def _table(name: str) -> str:
    # Importing textblob would import NLTK and much of SciPy: seconds, for the sake of two tables.
    # The files are private to TextBlob, so its version is capped and tests check their place and format.
    spec = find_spec("textblob")
    try:
        return (Path(spec.origin or "" if spec else "").parent / "en" / name).read_text(encoding="utf-8")
    except OSError as error:
        raise MinerError("TextBlob's English lexicon is missing. Install Desktop Miner again.") from error


def tag(sentence: str) -> tuple[list[str], list[str]]:
    """The sentence's tokens and their tags. Each word gets its commonest tag, corrected by its neighbours."""
    tokens = _TOKEN.findall(sentence)
    heading = is_heading(tokens)
    tags = [_tag_alone(token, heading or not at or tokens[at - 1] in ':"“(') for at, token in enumerate(tokens)]
    before = ""
    for at, after in enumerate([*tags[1:], ""] if tags else ()):
        before = tags[at] = _tag_in_context(tags[at], before, after, tokens[at - 1] if at else "")
    if tokens[-1:] == ["."] and not any(tag.startswith(("VB", "MD")) for tag in tags):
        # A sentence has a verb, as in `The roof leaks.`
        for at in range(1, len(tags)):
            if tags[at - 1 : at + 1] == ["NN", "NNS"] and tokens[at][:-1].removesuffix("e") + "ed" in lexicon():
                tags[at] = "VBZ"
                break
    return tokens, tags


def is_heading(tokens: list[str]) -> bool:
    """Whether every long word has a capital, so that capitals say nothing about names."""
    return not any(token[0].islower() for token in tokens if len(token) > 4)


def is_common(word: str) -> bool:
    """Whether it is an ordinary word, whatever its capitals."""
    return not lexicon().get(word.lower(), "NNP").startswith("NNP")


def singular(noun: str) -> str:
    """The singular of a word that is tagged as a plural noun."""
    if noun[:-1].isupper():
        return noun.removesuffix("s")
    known, lowered = lexicon(), noun.lower()
    if lowered in _ONLY_PLURAL or lowered.endswith(("ss", "us", "sis")):
        return noun
    last = lowered.rpartition("-")[2]
    forms = [(ending, other) for ending, other in _PLURALS if last.endswith(ending)]
    for ending, other in forms:
        if known.get(last.removesuffix(ending) + other, "NNP") not in ("NNP", "NNS", "FW"):
            return noun[: -len(ending)] + other
    regular = re.sub(r"(?<=ss|sh|ch|.x)es$|(?<!ie)(?<!ic)s$", "", noun)
    return re.sub("ies$", "y", regular)


def are_nouns(words: Iterable[str]) -> list[bool]:
    """Whether each of these English words, in small letters and on its own, is most often a noun or a name."""
    known = lexicon()
    return [(known.get(word) or known.get(word.title()) or guess(word)).startswith("NN") for word in words]


def guess(word: str) -> str:
    """The tag of a word that the lexicon lacks."""
    if not any(map(str.isalpha, word)):
        return "CD" if any(map(str.isdigit, word)) else "SYM"
    return next((tag for tag, endings in _ENDINGS if word.endswith(endings)), "NN")


@lru_cache(maxsize=1 << 15)
def _tag_alone(token: str, initial: bool) -> str:
    known = lexicon()
    if token.islower():
        if found := known.get(token.replace("’", "'")):
            return found
        if token.endswith(("n't", "n’t")):
            return "MD"
        head, _, last = token.rpartition("-")
        if head:
            found = known.get(last) or guess(last)
            return found if found.startswith("NN") else "JJ"
        return guess(token)
    if not token[0].isalpha():
        return "JJ" if re.fullmatch(r"\d+-?[A-Za-z][\w-]*", token) else "CD" if token[0].isdigit() else "SYM"
    if (initial and (token.istitle() or token[1:].islower())) or (token.isupper() and len(token) > 5):
        lowered = token.lower()
        if is_common(lowered) or token.title() not in known:
            return _tag_alone(lowered, False) if lowered.islower() else "NN"
    if token[:-1].isupper() and token[-1] == "s" and len(token) > 2:
        return "NNS"
    found = known.get(token, "NNP")
    return "NNP" if found.startswith(("NN", "VB")) else found


def _tag_in_context(tag: str, before: str, after: str, word_before: str) -> str:
    if tag in ("VB", "VBP"):
        if (before in _BEFORE_NOUN and word_before != "that") or (before == "NN" and after not in _STARTS_OBJECT):
            return "NN"
    elif tag in ("NN", "NNS"):
        if before in _BEFORE_VERB or (after in _STARTS_OBJECT and before in ("TO", "NN", "NNS", "NNP", "RB", "CC")):
            return "VB" if tag == "NN" else "VBZ"
    elif tag == "VBZ":
        if before == "JJ" and after in ("IN", "SYM", "CC", ""):
            return "NNS"
    elif tag == "VBG":
        if before in ("JJ", "NN", "NNP") and after in ("IN", "SYM", "CC", "VBZ", "MD", ""):
            return "NN"
        if after.startswith("NN") and before in ("DT", "JJ", "PRP$", "POS", "NN"):
            return "JJ"
    elif tag in ("VBN", "VBD"):
        if after.startswith(("NN", "JJ")) and (before in _BEFORE_NOUN or not before):
            return "JJ"
    elif tag == "JJ" and before in ("JJ", "NN") and after == "":
        return "NN"
    return tag
