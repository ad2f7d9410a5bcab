"""What is known to recur in a library, and where it stands in a text."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from desktop_miner.engine.recurring.pieces import LINK_ONLY, KeyFilter, pieces
from desktop_miner.engine.recurring.postal import Span, addresses
from desktop_miner.engine.text.characters import fold

EDGE = 2000
"""Small print is looked for in this many characters at each end of a text."""
TITLES = frozenset(
    fold(
        "mr mrs ms miss mx dr prof and family herr herrn frau und familie eheleute m mme mlle monsieur madame et ou "
        "famille sr sra señor señora don doña d y sig sigra ra signor signora dott e senhor senhora exmo exma dhr "
        "mevr mw heer mevrouw de en fam"
    ).split()
)
"""The words around the names in an addressee's line."""

_WORD = re.compile(r"[^\W_]+")
_NAME_GOES_ON = re.compile(r" ([^\W\d_]{2,})")
_LEAST_LEFT = 3
_MOST_REMEMBERED = 1000


@dataclass
class Recurring:
    names: list[str] = field(default_factory=list)
    """The user's household as its post names it, commonest first, without titles."""
    addresses: list[list[str]] = field(default_factory=list)
    """The lines of each own address, in every spelling seen."""
    own_words: list[str] = field(default_factory=list)
    """The folded words of those that the library seldom uses otherwise. "Road" is not one, nor "Baker" to a cook."""
    small_print: list[str] = field(default_factory=list)
    """The keys of `pieces`."""

    def is_own(self, text: str) -> bool:
        """Whether a name or a line is the user's own name or address, or a part of it, and says nothing else."""
        words = {word for word in fold(text).split() if len(word) > 1} - TITLES
        return bool(words) and words <= self._all_own_words

    def spans(self, text: str) -> list[Span]:
        """Where the text is recurring, in order and without overlaps. A letterhead's address always counts."""
        if not (self.names or self.addresses or self.small_print):
            return []
        found = list(self._own_spans(text))
        edges = [(0, len(text))] if len(text) <= 2 * EDGE else [(0, EDGE), (len(text) - EDGE, len(text))]
        for start, end in edges:
            found += self._small_print.spans(text, start, end)
        found += [(one.lines[0][0], one.lines[-1][1]) for one in addresses(text[: EDGE // 4])]
        joined: list[Span] = []
        for start, end in sorted(found):
            if joined and (start <= joined[-1][1] or not _WORD.search(text, joined[-1][1], start)):
                joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
            else:
                joined.append((start, end))
        return joined

    def remembered_spans(self, text: str) -> list[Span]:
        """As `spans`, for snippets: each keystroke shows much the same documents as the one before."""
        if (found := self._remembered.get(text)) is None:
            if len(self._remembered) >= _MOST_REMEMBERED:
                self._remembered.clear()
            found = self._remembered[text] = self.spans(text)
        return found

    def mentions_user(self, text: str) -> bool:
        """Whether the text may have the user's own name or address. It is much quicker than `spans`."""
        return self._anchors is not None and self._anchors.search(text) is not None

    def without(self, text: str, *, in_sentences: bool = True) -> str:
        """The text with a blank line for each recurring part; or all of it, if hardly anything else is there.

        With `in_sentences` false, a name or address inside a sentence stays, so that the sentence can be quoted.
        """
        kept, done = [], 0
        for start, end in self.spans(text):
            if in_sentences or not _is_in_sentence(text, start, end):
                kept.append(text[done:start])
                done = end
        rest = "\n\n".join([*kept, text[done:]])
        return rest if not done or len(_WORD.findall(rest, 0, EDGE)) >= _LEAST_LEFT else text

    def opening(self, text: str, start: int = 0, end: int | None = None, spans: list[Span] | None = None) -> int:
        """Where a snippet may open, from `start` on: past the recurring text before `end`, its first match.

        Without `end`, at the first stretch that says something, which is past a letterhead and the addressee.
        `spans` saves finding them again.
        """
        spans = self.spans(text[: (end or start) + EDGE]) if spans is None else spans
        at, addressed = start, False
        for first, last in spans:
            if last <= at or _is_in_sentence(text, first, last):
                continue
            if first > at if end is not None else _says_something(text[at:first], addressed):
                break
            at = max(at, last if end is None else min(last, end))
            addressed = addressed or self._names_user(text[first:last])
        word = _WORD.search(text, at, len(text) if end is None else end + 1)
        if at == start or not word:
            return start if end is None else at
        # Keep what is attached to the word, such as a currency sign or a quotation mark.
        return max(at, *(text.rfind(space, at, word.start()) + 1 for space in " \n\t"))

    def letterhead(self, text: str) -> list[Span]:
        """The `spans` down to the addressee, if the text is addressed to the user."""
        spans = [span for span in self.spans(text[:EDGE]) if not _is_in_sentence(text, *span)]
        addressed = (at for at, (start, end) in enumerate(spans, 1) if self._names_user(text[start:end]))
        return spans[: next(addressed, 0)]

    def _names_user(self, text: str) -> bool:
        return any(name in text for name in self.names)

    def _own_spans(self, text: str) -> Iterator[Span]:
        if not self._anchors:
            return
        for anchor in self._anchors.finditer(text):
            start, end = anchor.span()
            if start and text[start - 1].isalnum():
                continue
            # "Daniel Defoe" is someone else.
            following = _NAME_GOES_ON.match(text, end)
            if following and following[1].istitle() and " " not in anchor[0] and not self.is_own(following[1]):
                continue
            yield self._grown(text, start, -1), self._grown(text, end, 1)

    def _grown(self, text: str, at: int, step: int) -> int:
        """Takes in the titles, initials and other own words next to a name or an address line."""
        words = list(_WORD.finditer(text, max(0, at - 80), at) if step < 0 else _WORD.finditer(text, at, at + 80))
        edge = at
        for word in words[::step]:
            folded, gap = fold(word[0]), text[word.end() : edge] if step < 0 else text[edge : word.start()]
            is_title = step < 0 and "\n" not in gap and (folded in TITLES or len(folded) == 1)
            if len(gap) > 3 or not (is_title or (folded in self._all_own_words and not word[0].islower())):
                break
            edge = word.start() if step < 0 else word.end()
            at = at if word[0].islower() else edge
        return at

    @cached_property
    def _remembered(self) -> dict[str, list[Span]]:
        return {}

    @cached_property
    def _small_print(self) -> KeyFilter:
        return KeyFilter([*self.small_print, LINK_ONLY] if self.small_print else [])

    @cached_property
    def _all_own_words(self) -> frozenset[str]:
        return frozenset(fold(" ".join(self._own_lines())).split())

    @cached_property
    def _anchors(self) -> re.Pattern[str] | None:
        """Matches what is the user's own wherever it stands: a whole name or line, or one of `own_words`."""
        lines = [_WORD.findall(line) for line in self._own_lines()]
        own = set(self.own_words)
        forms = {r"\W{1,3}".join(words) for words in lines if len(words) > 1}
        forms |= {word for words in lines for word in words if fold(word) in own}
        forms |= {form.upper() for form in forms} | {form.title() for form in forms}
        return re.compile(f"(?:{'|'.join(sorted(forms, key=len, reverse=True))})\\b") if forms else None

    def _own_lines(self) -> Iterable[str]:
        return [*self.names, *(line for lines in self.addresses for line in lines)]


def _is_in_sentence(text: str, start: int, end: int) -> bool:
    before, after = text[max(0, start - 40) : start].rstrip(" "), text[end : end + 40].lstrip(" ,")
    opens = not before or before[-1] in "\n\t\f·•|.!?。,"
    return not opens or (after[:1].islower() or after[:1] in ("'", "’"))


def _says_something(text: str, after_addressee: bool) -> bool:
    """Whether a stretch before recurring text is more than a letterhead's few short lines."""
    words = len(_WORD.findall(text))
    return words > (4 if after_addressee else 20) or any(piece.is_sentence for piece in pieces(text))
