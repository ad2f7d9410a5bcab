"""Other ways in which the library writes a word or a number: split elsewhere, padded with zeros, or with a prefix.

Nothing is indexed for this. The vocabulary tells which pieces exist, and the inverted index which stand in a row.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate, combinations_with_replacement, groupby, islice, pairwise, takewhile
from typing import NamedTuple

from desktop_miner.engine.store import inverted
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.text.numbers import decimal_spellings, digit_groups, is_grouped
from desktop_miner.features.search.query import Node, PlainWord

Row = tuple[str, ...]
"""Folded words in a row."""
_Pieces = dict[int, list[tuple[int, str]]]
"""For each offset in a text, the words that can stand there, each with the offset at which it ends."""

# Words that the library has as one are only tried apart where people often write a hyphen or an apostrophe.
_HYPHENATED = re.compile(r"(e|wi|co|non|x)([a-z]{2,})|([a-z]{3,})(up|out)")
_LONGEST_TO_SPLIT = 40
_WORD_PROBES = 30
_NUMBER_PROBES = 120
_MOST_ROWS = 40
_MOST_ZEROS = 10
_MOST_LETTERS = 4
"""In a number's prefix or in one of its groups."""
_ANY_GROUPING = 6
"""From this many digits on, every grouping is the same number. `2024` is not `20:24`."""
# No calling code is the start of another (ITU-T E.164).
_CALLING_CODE = r"[17]|2[07]|3[0-469]|4[^2]|5[1-8]|6[0-6]|8[1246]|9[0-58]|\d{3}"
_SHORTEST_PHONE = 9


def other_spacings(index: Index, words: Row, known: bool) -> list[Row]:
    """The same letters split elsewhere, as `email` and `e-mail`. `known`: some document has `words` as they are."""
    whole = "".join(words)
    found = [(whole,), ("".join(words[:-1]), words[-1])] if len(words) > 1 else []
    for place, word in enumerate(words[:4]):
        if parts := _HYPHENATED.fullmatch(word):
            found.append((*words[:place], *filter(None, parts.groups()), *words[place + 1 :]))
    if not known and 4 <= len(whole) <= _LONGEST_TO_SPLIT:
        # A word is not a row of single letters.
        spans = [(a, b) for a, b in _spans(range(len(whole) + 1)) if b - a > (0 < a < len(whole) - 1)]
        # Stop words are not in the vocabulary, but the halves of `don't` are such.
        pieces = _known(index, [(a, b, whole[a:b]) for a, b in spans], {"don", "t", "s", "up", "out"})
        found += islice(_rows(index, pieces, len(whole), _WORD_PROBES), 1)
    return [row for row in dict.fromkeys(found) if row != words]


class Spellings(NamedTuple):
    """The other spellings of a number that documents have."""

    equal: list[Row]
    likely: list[Row]
    """With a letter prefix more or less, or so short that they may well be another number."""


def number_spellings(index: Index, typed: str, words: Row, known: bool, may_drop_prefix: bool = True) -> Spellings:
    """`words` are the folded words of `typed`, and hold a digit. `known`: some document has them as they are."""
    whole, found = "".join(words), Spellings([], [])
    if len(whole) > _LONGEST_TO_SPLIT:
        return found
    if decimals := decimal_spellings(typed, words):
        return Spellings([row for row in decimals if row != words and index.inverted.holds(inverted.phrase(row))], [])
    parts = re.findall(r"\d+|[^\d ]+", " ".join(words))
    prefix = "".join(takewhile(lambda part: not part.isdigit(), parts))
    number, digits = whole[len(prefix) :], _count_digits(whole)
    rows = _regrouped(index, prefix, parts, digits >= _ANY_GROUPING or (not known and len(whole) >= 4))
    if sum(map(str.isdigit, parts)) > 1 and not is_grouped(words):
        rows += _repadded(index, parts)
    if whole.isdigit() and digits >= _SHORTEST_PHONE:
        rows += _phone_numbers(index, whole, typed.lstrip("(").startswith("+"))
    if may_drop_prefix and 0 < len(prefix) <= _MOST_LETTERS and number.isdigit():
        # A short number without its prefix is too often another one, so it is the last resort.
        least = 5 if known or rows else 3
        bare = _regrouped(index, "", [number], len(number) >= _ANY_GROUPING)
        rows += [row for row in bare if row[0].isdigit() and _count_digits("".join(row)) >= least]
    for row in dict.fromkeys(rows):
        fewer, more = sorted([digits, _count_digits("".join(row))])
        # `7` is not the `07` of every date, and `4` is not `A4`.
        same_prefix = row[0][0].isdigit() == whole[0].isdigit()
        if row != words and (fewer >= 3 or more >= 4 or (fewer == more and same_prefix)):
            (found.equal if same_prefix and (fewer >= 3 or fewer == more) else found.likely).append(row)
    return Spellings(found.equal[:_MOST_ROWS], found.likely[:_MOST_ROWS])


def is_long_number(words: Row) -> bool:
    """Whether these words are the groups of a number that is too long to turn up by chance."""
    return all(map(_is_group, words)) and _count_digits("".join(words)) > _ANY_GROUPING


def typed_in_groups(nodes: Sequence[Node]) -> Iterator[list[list[PlainWord]]]:
    """For each run of words that may be one number with spaces in it, the parts of the run to try, longest first."""
    for are_groups, found in groupby(
        nodes, lambda node: isinstance(node, PlainWord) and all(map(_is_group, node.words))
    ):
        run = [node for node in found if isinstance(node, PlainWord)]
        if are_groups and (numbers := [at for at, node in enumerate(run) if _count_digits("".join(node.words))]):
            # At either end, a short word may be the number's prefix or suffix, and a number may be a year beside it.
            starts = range(max(numbers[0] - 1, 0), numbers[0] + 2)
            ends = range(numbers[-1], min(numbers[-1] + 2, len(run)) + 1)
            spans = [(a, b) for a in starts for b in ends if b - a > 1 and any(a <= at < b for at in numbers)]
            yield sorted((run[a:b] for a, b in spans), key=len, reverse=True)


def _is_group(word: str) -> bool:
    return word.isascii() and (len(word) <= _MOST_LETTERS or not word.isalpha())


def _count_digits(text: str) -> int:
    return sum(map(str.isdigit, text))


def _unpadded(text: str) -> str:
    return re.sub(r"^0+(?=\d)", "", text)


def _regrouped(index: Index, prefix: str, parts: list[str], anywhere: bool) -> list[Row]:
    """The parts as one number, in other groups, and with any zeros after its prefix. Without one, with any prefix."""
    whole = "".join(parts)
    text = prefix + _unpadded(whole[len(prefix) :])
    if anywhere:
        cuts = set(range(len(text) + 1))
    else:
        # Only between the parts and at thousands, counted from the end, since the zeros are gone.
        groups = [group for part in parts for group in (digit_groups(part) if part.isdigit() else [part])]
        cuts = {0, len(prefix), *(end for end in accumulate(map(len, groups)) if end < len(prefix))}
        cuts |= {len(text) - rest for rest in accumulate(map(len, groups[::-1]), initial=0)} & {*range(len(text) + 1)}
    pieces = _padded_pieces(index, text, _spans(sorted(cuts)), [len(prefix)])
    if not prefix:
        starts = [text[:end] for end in cuts if end >= min(3, len(text))]
        pieces[0] += [(len(number), word) for number, word in index.vocabulary.with_prefix(starts)]
    return list(_rows(index, pieces, len(text), _NUMBER_PROBES))


def _repadded(index: Index, parts: list[str]) -> list[Row]:
    """The same parts, each number with any leading zeros: `2024-731` for `2024/00731`, `1.3.24` for `01.03.24`."""
    parts = list(map(_unpadded, parts))
    offsets = [0, *accumulate(map(len, parts))]
    starts = [at for at, part in zip(offsets, parts, strict=False) if part.isdigit()]
    apart = [at for at, pair in zip(offsets[1:], pairwise(parts), strict=False) if "".join(pair).isdigit()]
    spans = [(a, b) for a, b in _spans(offsets) if not any(a < at < b for at in apart)]
    pieces = _padded_pieces(index, "".join(parts), spans, starts, cut_zeros=False)
    return list(_rows(index, pieces, offsets[-1], _NUMBER_PROBES))


def _phone_numbers(index: Index, digits: str, has_plus: bool) -> list[Row]:
    """An international number without its calling code, and a national one with any."""
    if has_plus or digits.startswith("00"):
        if not (parts := re.fullmatch(rf"0*({_CALLING_CODE})0?(\d{{7,}})", digits)):
            return []
        return [row for number in (parts[2], parts[1] + parts[2]) for row in _regrouped(index, "", [number], True)]
    # Where the code stands apart, the rest is found anyway.
    national, is_code = digits.removeprefix("0"), re.compile(_CALLING_CODE).match
    codes = [code for code in map(str, range(1, 1000)) if (start := is_code(code)) and start[0] == code]
    joined = (start + code + national for code in codes for start in ("", "00"))
    return [(word,) for _, _, word in index.vocabulary.among(joined)]


def _spans(cuts: Sequence[int]) -> list[tuple[int, int]]:
    return list(combinations_with_replacement(cuts, 2))


def _padded_pieces(
    index: Index, text: str, spans: list[tuple[int, int]], pads: list[int], cut_zeros: bool = True
) -> _Pieces:
    """The words for these spans of `text`, also with zeros at one of `pads`. `cut_zeros`: a word may end in them."""
    candidates = [(a, b, text[a:b]) for a, b in spans if a < b]
    candidates += [
        (a, b, text[a:pad] + "0" * zeros + text[pad:b])
        for a, b in spans
        for pad in pads
        if a <= pad < b + (cut_zeros and b > 0)
        for zeros in range(1, _MOST_ZEROS + 1)
    ]
    # Stop words are not in the vocabulary, but a prefix such as DE or NO may be one.
    return _known(index, candidates, re.findall(r"\D+", text))


def _known(index: Index, candidates: list[tuple[int, int, str]], also: Collection[str]) -> _Pieces:
    asked = {word for _, _, word in candidates}
    known = {word for _, _, word in index.vocabulary.among(asked)}.union(also, index.inverted.among_later_words(asked))
    pieces: _Pieces = defaultdict(list)
    for start, end, word in candidates:
        if word in known:
            pieces[start].append((end, word))
    return pieces


def _rows(index: Index, pieces: _Pieces, length: int, probes: int) -> Iterator[Row]:
    """The ways from offset 0 to `length` whose words stand in a row in some document. Long words are tried first."""
    reach_the_end = {length}
    for start in reversed(range(length)):
        if any(end in reach_the_end for end, _ in pieces[start]):
            reach_the_end.add(start)
    waiting: list[tuple[int, Row]] = [(0, ())]
    while waiting and probes:
        done, row = waiting.pop()
        if len(row) > 1:
            probes -= 1
            if not index.inverted.holds(inverted.phrase(row)):
                continue
        if done == length:
            yield row
        else:
            waiting += [(end, (*row, word)) for end, word in sorted(pieces[done]) if end in reach_the_end]
