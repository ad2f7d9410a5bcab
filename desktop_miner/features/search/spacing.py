"""The same word with its punctuation elsewhere: `email` and `e-mail`, `1234.56` and `1,234.56`, an IBAN in fours."""

import re

from desktop_miner.engine.store import inverted
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.text.numbers import digit_groups

# Words that the library has as one are only tried apart where people often write a hyphen or an apostrophe.
_HYPHENATED = re.compile(r"(e|wi|co|non|x)([a-z]{2,})|([a-z]{3,})(up|out)")
_LONGEST = 40
_MOST_PROBES = 30


def other_spacings(index: Index, words: list[str], known: bool) -> list[list[str]]:
    """Rows of folded words with the same letters as `words`. `known`: some document has them as they are."""
    whole = "".join(words)
    found = []
    if len(words) > 1:
        found += [[whole], ["".join(words[:-1]), words[-1]]]
    for place, word in enumerate(words[:4]):
        apart = [re.findall(r"\d+|\D+", word)]
        if word.isdigit():
            apart.append(digit_groups(word))
        elif parts := _HYPHENATED.fullmatch(word):
            apart.append([part for part in parts.groups() if part])
        found += [[*words[:place], *pieces, *words[place + 1 :]] for pieces in apart]
    if not known and 4 <= len(whole) <= _LONGEST and (pieces := _as_written(index, whole)):
        found.append(pieces)
    return [list(row) for row in dict.fromkeys(map(tuple, found)) if list(row) != words]


def _as_written(index: Index, whole: str) -> list[str] | None:
    """Cuts `whole` into words that stand in a row in some document, trying long pieces first."""
    stretches = {whole[start:end] for start in range(len(whole)) for end in range(start + 1, len(whole) + 1)}
    # Stop words are not in the vocabulary, but the halves of `don't` are such.
    pieces = {word for _, _, word in index.vocabulary.among(stretches)} | stretches & {"don", "t", "s", "up", "out"}
    reach_the_end = {len(whole)}
    for start in reversed(range(len(whole))):
        if any(whole[start:end] in pieces for end in reach_the_end):
            reach_the_end.add(start)
    waiting: list[list[str]] = [[]]
    for _ in range(_MOST_PROBES):
        if not waiting:
            break
        row = waiting.pop()
        done = sum(map(len, row))
        if len(row) > 1 and not index.inverted.holds(inverted.phrase(row)):
            continue
        if done == len(whole):
            return row
        # A word is not a row of single letters, though a number may be one of digits.
        ends = (
            end for end in sorted(reach_the_end) if end > done + (0 < done < len(whole) - 1 and whole[done].isalpha())
        )
        waiting += [[*row, whole[done:end]] for end in ends if whole[done:end] in pieces]
    return None
