"""People, organisations and places: runs of capitalised words, judged by their words and their neighbours.

The evidence is internal and external, as in McDonald 1996. The tagger's lexicon tells names from ordinary words, so
in other languages than English only titles, company forms and the gazetteer speak.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from desktop_miner.mining.entities import gazetteer as known
from desktop_miner.mining.entities.dates import WEEKDAYS
from desktop_miner.mining.entities.mention import Mention
from desktop_miner.text import tagging
from desktop_miner.text.languages import ENGLISH, stop_words
from desktop_miner.text.months import MONTHS
from desktop_miner.values.documents import EntityType

_CAPITAL = "[A-ZÀ-ÖØ-ÞĀ-ž]"
_SHORTENED = "Mrs?|Ms|Mx|Dr|DR|Prof|PROF|Rev|Sen|Rep|Gov|Gen|Col|Capt|Lt|Sgt|St|Mt|Dept|Univ|Mme|Sra|Dott|Dhr"
_WORD = (
    rf"(?:(?:{_SHORTENED})\.|{_CAPITAL}\.(?:-?{_CAPITAL}\.)*"
    rf"|{_CAPITAL}[^\W\d_]*+(?:[&-]{_CAPITAL}[^\W\d_]*+|['’]{_CAPITAL}[^\W\d_]++)*+(?![\w@]|-[a-z]))"
)
_PARTICLES = ("van", "von", "de", "der", "den", "da", "di", "del", "la", "le", "du", "bin", "al")
_LINKS = ("of", "for", "and", "the", "&", "für")
_SPACE = r"(?: {1,2}|[ ]?\r?\n)"
_RUN = re.compile(
    rf"(?={_CAPITAL})(?<![\w@./\\-]){_WORD}"
    rf"(?:(?:{_SPACE}(?:{'|'.join(_PARTICLES + _LINKS)})){{0,2}}{_SPACE}{_WORD}){{0,11}}"
    r"(?:,? (?:Inc|Ltd|LLC|plc)\b)?"
)
_TOKEN = re.compile(r"[^\s,]+")
_SPEAKS = re.compile(
    r",? (?:who|said|says|told|wrote|added|asked|replied|explained|argues|will (?:speak|talk|present))\b"
)
_SPOKEN_OF = re.compile(r"\b(?:said|says|Dear|Hi|Hello|thanks?(?: to)?) \Z")
_LOCATED = re.compile(r"\b(?:in|near) \Z")
_DETERMINED = re.compile(r"\b(?:[Tt]he|[Aa]n?|[Tt]his|our|its|their)\s\Z")
_REGION_AFTER = re.compile(r", ([A-Z][A-Za-z]+(?: [A-Z][a-z]+)?)\b")
_WRAPPED_FROM = 55


class _Word(NamedTuple):
    start: int
    end: int
    text: str
    """Without a closing full stop; a word in capitals alone is given as a name is written."""


def names(text: str, language: str) -> list[Mention]:
    return _Reader(text, language).read()


class _Reader:
    def __init__(self, text: str, language: str) -> None:
        self._text, self._english, self._stop = text, language == ENGLISH, stop_words(language)
        self._small = {word.strip(".,;:()") for word in set(text.split()) if word.islower()}
        self._unknown: list[list[_Word]] = []

    def read(self) -> list[Mention]:
        found = [mention for run in self._runs() for mention in self._judge(run)]
        # One sense to a text: a lone surname, or a name without its evidence, is the one that was met in full.
        senses = {self._text[mention.start : mention.end]: mention for mention in found}
        people = sorted((m for m in found if m.type == "person" and m.value), key=lambda m: len(m.value or ""))
        fullest: dict[str, set[str]] = {}
        for person in people:
            if person.value and " " in person.value:
                fullest.setdefault(person.value.split()[-1], set()).add(person.value)
            senses[(person.value or "").split()[-1]] = person
        for words in self._unknown:
            if sense := senses.get(_joined(words)):
                value = _joined(words) if sense.type == "person" else sense.value
                found.append(sense._replace(start=words[0].start, end=words[-1].end, value=value))
        only = {surname: min(full) for surname, full in fullest.items() if len(full) == 1}
        return sorted(m._replace(value=only.get(m.value or "", m.value)) if m.type == "person" else m for m in found)

    def _runs(self) -> Iterator[list[_Word]]:
        """A name goes on over a line's end only in wrapped prose."""
        text = self._text
        for run in _RUN.finditer(text):
            words: list[_Word] = []
            shouted = run[0].isupper() and " " in run[0]
            for token in _TOKEN.finditer(text, *run.span()):
                if words and "\n" in text[words[-1].end : token.start()] and not self._wraps(words[-1].end):
                    yield words
                    words = []
                word = token[0].removesuffix(".")
                if shouted and len(word) > 1 and "." not in word and word not in known.ORGANISATIONS:
                    word = word.lower() if word.lower() in _LINKS else word.title()
                words.append(_Word(*token.span(), word))
            yield words

    def _wraps(self, end: int) -> bool:
        line = self._text[max(0, end - 200) : end].rpartition("\n")[2].strip()
        return _WRAPPED_FROM <= len(line) < 160 and sum(map(str.islower, line.split())) > 3

    def _judge(self, words: list[_Word]) -> Iterator[Mention]:
        words = self._trimmed(words)
        if not words:
            return
        name = _joined(words)
        for kind, listed in (("organisation", known.ORGANISATIONS), ("place", known.REGIONS), ("place", known.CITIES)):
            if name in listed:
                yield self._mention(words, "place" if kind == "place" else "organisation")
                return
        if cut := self._cut(words):
            yield from self._judge(words[:cut])
            yield from self._judge(words[cut:])
        elif mention := self._organisation(words) or self._place(words) or self._person(words):
            yield mention
        elif len(words) > 1 and (inner := self._inner(words)):
            yield from self._judge(words[:inner])
            yield from self._judge(words[inner:])
        else:
            self._unknown.append(words)

    def _trimmed(self, words: list[_Word]) -> list[_Word]:
        def idle(word: str) -> bool:
            lowered = word.lower()
            if word in known.GIVEN_NAMES or (word.isupper() and word != "I"):
                return False
            dated = lowered in WEEKDAYS or (lowered in MONTHS and word not in ("Mars", "Janeiro"))
            return dated or word.islower() and word != "plc" or lowered in self._stop or word in ("Dear", "Hi", "&")

        start, end = 0, len(words)
        while start < end and (idle(words[start].text) or self._only_opens(words[start])):
            start += 1
        while end > start and idle(words[end - 1].text):
            end -= 1
        return words[start:end]

    def _only_opens(self, word: _Word) -> bool:
        """An adverb, a verb or the like has its capital from the start of a sentence."""
        if not self._english or len(word.text) < 2 or word.text in known.GIVEN_NAMES or word.text.isupper():
            return False
        return tagging.lexicon().get(word.text, "NN")[:2] in ("RB", "IN", "VB", "DT", "PR", "WR", "CC", "MD", "UH")

    def _cut(self, words: list[_Word]) -> int:
        """Where a run is two names: at a link that does not follow an organisation's word, or after such a name."""
        texts = [word.text for word in words]
        for at, text in enumerate(texts[1:], 1):
            before = texts[:at]
            inside = not known.ORGANISATION_WORDS.isdisjoint(before)
            if text in ("of", "for", "für") and texts[at - 1] not in known.ORGANISATION_WORDS | known.PLACE_OPENINGS:
                return at
            if text == "the" and texts[at - 1] not in ("of", "for"):
                return at
            if text == "and":
                ahead = not known.ORGANISATION_WORDS.isdisjoint(texts[at:])
                if not inside or ahead or "of" not in before or not tagging.is_common(texts[at + 1]):
                    return at
            if texts[at - 1] in known.COMPANY_FORMS and at > 1 and text not in known.COMPANY_FORMS | {"&"}:
                return at
            if text in known.TITLES and texts[at - 1] not in known.TITLES and at + 1 < len(texts):
                return at
        return 0

    def _inner(self, words: list[_Word]) -> int:
        """Where a known name starts or ends inside a run that is not one itself."""
        for at in range(1, len(words)):
            head = _joined(words[:at])
            if words[at].text in known.GIVEN_NAMES and at + 1 < len(words) and tagging.is_common(words[at - 1].text):
                return at
            if head in known.ORGANISATIONS or (head in known.REGIONS and tagging.is_common(words[at].text)):
                return at
        return 0

    def _organisation(self, words: list[_Word]) -> Mention | None:
        texts = [word.text for word in words]
        if len(texts) < 2 or texts[0] in known.TITLES:
            return None
        link = next((at for at, text in enumerate(texts) if text in ("of", "for", "für")), len(texts))
        headed = texts[link - 1] in known.ORGANISATION_WORDS or texts[0].startswith(("Univ", "Hochsch", "Sparkasse"))
        return self._mention(words, "organisation") if headed or texts[-1] in known.COMPANY_FORMS else None

    def _place(self, words: list[_Word]) -> Mention | None:
        first, last = words[0].text, words[-1].text
        if (
            first in known.TITLES
            or len(words) > 4
            or (last == "Hall" and (first in known.GIVEN_NAMES or len(first) == 1))
        ):
            return None
        if len(words) > 1 and (last in known.PLACE_WORDS or first in known.PLACE_OPENINGS):
            return self._mention(words, "place")
        if not self._english or first in known.GIVEN_NAMES or len(words) > 2 or last.isupper():
            return None
        after = _REGION_AFTER.match(self._text, words[-1].end)
        region = after and (after[1] in known.REGIONS or after[1] in known.STATE_CODES)
        compass = first in ("North", "South", "East", "West", "Northern", "Southern", "Eastern", "Western", "Central")
        if (region and self._is_proper(last)) or (compass and last in known.REGIONS | known.CITIES):
            return self._mention(words, "place")
        listed = tagging.lexicon().get(last) == "NNP" and self._is_proper(last)
        if listed and len(words) == 1 and self._follows(_LOCATED, words) and _ends_phrase(self._text, words[0].end):
            return self._mention(words, "place")
        return None

    def _person(self, words: list[_Word]) -> Mention | None:
        titles = next((at for at, word in enumerate(words) if word.text not in known.TITLES), len(words))
        own = words[titles:]
        texts = [word.text for word in own if word.text not in _PARTICLES]
        if not 1 <= len(texts) <= 4 or not texts[-1][1:].strip(".") or texts[-1].isupper() or set(texts) & set(_LINKS):
            return None
        # A lone capital with no full stop is an initial only inside a name.
        initials = [word.text for word in own if self._text[word.end - 1] == "." and word.text.isupper()]
        initials += [text for text in texts[1:] if len(text) == 1 and text not in initials]
        proper = [text for text in texts if text not in initials and self._is_proper(text)]
        surname = self._may_be_surname(texts[-1])
        if titles:
            found = surname or (len(texts) == 1 and self._text[words[titles - 1].end - 1] == ".") or not self._english
        elif texts[0] in known.GIVEN_NAMES and len(texts) > 1:
            found = surname and len(proper) + len(initials) >= len(texts) - 2
        elif not self._english or len(proper) + len(initials) < len(texts) or self._follows(_DETERMINED, words):
            found = bool(initials) and len(proper) > 0 and surname and self._english and texts[0] not in initials
        else:
            speaks = _SPEAKS.match(self._text, words[-1].end) or self._follows(_SPOKEN_OF, words)
            several = 1 < len(texts) <= 3 + len(initials) and not self._follows(_LOCATED, words)
            found = several or (bool(speaks) and texts[0] in known.GIVEN_NAMES)
        if not found:
            return None
        name = " ".join(word.text + "." * (self._text[word.end - 1] == ".") for word in own)
        return Mention(words[0].start, words[-1].end, "person", name)

    def _is_proper(self, word: str) -> bool:
        """Whether the word is nothing but a name."""
        if word in known.GIVEN_NAMES:
            return True
        listed = tagging.lexicon().get(word, "NNP")
        ordinary = word.lower() in self._small or all(map(tagging.is_common, word.split("-")))
        coined = re.search(r"(?:tions?|ings?|ity|ical|ized|ments?|ics|ware|ology)$|[a-z]{3}[A-Z]|[A-Z]{2}", word)
        return (
            listed == "NNP"
            and not ordinary
            and not (coined and len(word) > 6)
            and word[1:2].upper() != word[1:2]
            or "'" in word
        )

    def _may_be_surname(self, word: str) -> bool:
        """`Baker` and `Brown` may: the lexicon has met them as names."""
        if word in known.ORGANISATION_WORDS or word.lower() in known.ROLES:
            return False
        return self._is_proper(word) or (tagging.lexicon().get(word) == "NNP" and word.lower() not in self._small)

    def _follows(self, pattern: re.Pattern[str], words: list[_Word]) -> bool:
        return pattern.search(self._text, max(0, words[0].start - 12), words[0].start) is not None

    def _mention(self, words: list[_Word], kind: EntityType) -> Mention:
        return Mention(words[0].start, words[-1].end, kind, _joined(words))


def _joined(words: list[_Word]) -> str:
    return " ".join([word.text for word in words])


def _ends_phrase(text: str, at: int) -> bool:
    return re.match(r"[.,;]|\s(?:on|in|at|last|next|and|for|with|to)\b", text[at : at + 8]) is not None
