"""People, organisations and places: runs of capitalised words, judged by their words and their neighbours.

The evidence is internal and external, as in McDonald 1996. The tagger's lexicon tells names from ordinary words, so
in other languages than English only titles, company forms and the gazetteer speak.
"""

import re
from collections.abc import Iterator

from desktop_miner.mining.entities import gazetteer as known
from desktop_miner.mining.entities.mention import Mention
from desktop_miner.mining.entities.runs import LINKS, PARTICLES, Word, joined, runs, wraps
from desktop_miner.text import tagging
from desktop_miner.text.dates import MONTHS, WEEKDAYS
from desktop_miner.text.languages import ENGLISH, stop_words
from desktop_miner.values.documents import EntityType

_OF = ("of", "for", "für")
_COMPASS = ("North", "South", "East", "West", "Northern", "Southern", "Eastern", "Western", "Central")
_NEVER_OPEN_A_NAME = ("RB", "IN", "VB", "DT", "PR", "WR", "CC", "MD", "UH")
_COINED = re.compile(r"...(?:tions?|ity|ical|ized|ments?|ics|ware|ology)$|[a-z]{3}[A-Z]|[A-Z]{2}")
_AFTER_PERSON = re.compile(
    r",? (?:who|said|says|told|wrote|added|asked|replied|explained|will (?:speak|talk|present))\b"
)
_AFTER_ORGANISATION = re.compile(
    r"(?:['’]s)? (?:spokes\w+|shares|profits?|chief|chairman|CEO|employees|staff|newspaper|magazine|headquarters)\b"
    r"| (?:has |have )?(?:announced|acquired|employs|reported (?:a )?(?:loss|profit))\b"
)
_SHORT_FORM = re.compile(r" \(([A-Z]\w?[A-Z]\w{0,6})\)")
_REGION_AFTER = re.compile(r", ([A-Z][A-Za-z]++(?: [A-Z][a-z]+)?+)(?!['’])")
_PHRASE_END = re.compile(r"[.,;]|\s(?:on|in|at|last|next|and|for|with|to)\b")
_EMPLOYS = ("works", "worked", "working", "job", "employed", "shares", "stake")


def names(text: str, language: str) -> list[Mention]:
    return _Reader(text, language).read()


class _Reader:
    def __init__(self, text: str, language: str) -> None:
        self._text, self._english, self._stop = text, language == ENGLISH, stop_words(language)
        self._small = {word.strip(".,;:()") for word in set(text.split()) if word.islower()}
        self._unknown: list[list[Word]] = []

    def read(self) -> list[Mention]:
        found = [mention for run in runs(self._text) for mention in self._judge(run)]
        # One sense to a text: a name that comes again without its evidence, or shortened, is the same name.
        senses: dict[str, Mention] = {}
        in_full: dict[str, set[str]] = {}
        for mention in found:
            *first, last = (mention.value or "").split()
            senses[mention.value or ""] = mention
            if mention.type == "person" and first:
                in_full.setdefault(last, set()).add(mention.value or "")
                senses.setdefault(last, mention._replace(value=last))
            elif mention.type == "organisation":
                if short := _SHORT_FORM.match(self._text, mention.end):
                    senses[short[1]] = mention
                if last in known.COMPANY_FORMS:
                    senses.setdefault(" ".join(first), mention)
        for words in self._unknown:
            if sense := senses.get(joined(words)):
                found.append(sense._replace(start=words[0].start, end=words[-1].end))
        only = {surname: min(full) for surname, full in in_full.items() if len(full) == 1}
        return sorted(m._replace(value=only.get(m.value or "", m.value)) if m.type == "person" else m for m in found)

    def _judge(self, words: list[Word]) -> Iterator[Mention]:
        if not (words := self._trimmed(words)):
            return
        name = joined(words)
        if name in known.ORGANISATIONS:
            yield _mention(words, "organisation")
        elif name in known.REGIONS or name in known.CITIES:
            yield _mention(words, "place")
        elif not (cut := _cut(words)) and (mention := self._by_its_words(words) or self._by_its_neighbours(words)):
            yield mention
        elif cut := cut or _inner_cut(words):
            yield from self._judge(words[:cut])
            yield from self._judge(words[cut:])
        else:
            self._unknown.append(words)

    def _trimmed(self, words: list[Word]) -> list[Word]:
        start, end = 0, len(words)
        while start < end and (self._is_idle(words[start].text) or self._only_opens(words[start].text)):
            start += 1
        while end > start and self._is_idle(words[end - 1].text):
            end -= 1
        return words[start:end]

    def _is_idle(self, word: str) -> bool:
        if word in known.GIVEN_NAMES or word in known.COMPANY_FORMS or (word.isupper() and word != "I"):
            return False
        dated = word.lower() in WEEKDAYS or (word.lower() in MONTHS and word not in ("Mars", "Janeiro"))
        return dated or word.islower() or word.lower() in self._stop or word in ("Dear", "Hi", "&")

    def _only_opens(self, word: str) -> bool:
        """An adverb, a verb or the like has its capital from the start of a sentence."""
        if not self._english or word in known.GIVEN_NAMES or word.isupper():
            return False
        return tagging.lexicon().get(word, "NN")[:2] in _NEVER_OPEN_A_NAME

    def _by_its_words(self, words: list[Word]) -> Mention | None:
        texts = [word.text for word in words]
        first, last = texts[0], texts[-1]
        if len(texts) < 2:
            return None
        if first in known.TITLES:
            own = words[next((at for at, text in enumerate(texts) if text not in known.TITLES), len(texts)) :]
            # `General Meeting` and `Justice System` name nobody; `Mr Straw` does.
            plain = len(first) <= 4 and len(own) == 1
            return self._person(words, own) if own and (plain or self._may_be_surname(last)) else None
        head = texts[next((at for at, text in enumerate(texts) if text in _OF), 0) - 1]
        if head in known.ORGANISATION_WORDS or last in known.COMPANY_FORMS or first.startswith(("Univ", "Hochsch")):
            return _mention(words, "organisation")
        given = first in known.GIVEN_NAMES
        named_place = last in known.PLACE_WORDS and not (last in ("Hall", "Lane") and (given or len(first) == 1))
        region = first in _COMPASS and (last in known.REGIONS or last in known.CITIES)
        if len(texts) <= 4 and (named_place or region or first in known.PLACE_OPENINGS):
            return _mention(words, "place")
        fits = all(self._is_proper(word.text) or _is_initial(word) or word.text in PARTICLES for word in words[1:-1])
        surname = self._may_be_surname(last) or (last.lower() not in self._small and self._english and len(texts) == 2)
        return self._person(words, words) if given and fits and surname else None

    def _by_its_neighbours(self, words: list[Word]) -> Mention | None:
        if not self._english:
            return None
        text, end, first, last = self._text, words[-1].end, words[0].text, words[-1].text
        lead = text[max(0, words[0].start - 30) : words[0].start]
        earlier, before = ["", "", *lead.lower().split()][-2:]
        if "\n" in lead[len(lead.rstrip()) :] and not wraps(text, words[0].start - len(lead) + len(lead.rstrip())):
            earlier = before = ""
        proper = [self._is_proper(word.text) for word in words if not (_is_initial(word) or word.text in PARTICLES)]
        coined = any(proper) or (last.isupper() and len(last) > 1)
        employs = before in ("at", "of", "for", "in", "by") and (earlier in _EMPLOYS or earlier in known.OFFICERS)
        if before in known.KINDS_OF_ORGANISATION and (coined or len(words) > 1):
            return _mention(words, "organisation")
        if coined and first not in known.GIVEN_NAMES and (employs or _AFTER_ORGANISATION.match(text, end)):
            return _mention(words, "organisation")
        after = _REGION_AFTER.match(text, end)
        if len(words) <= 2 and all(proper) and proper and first not in known.GIVEN_NAMES:
            listed = before in ("in", "near") and last in tagging.lexicon() and _PHRASE_END.match(text, end)
            if listed or (after and (after[1] in known.REGIONS or after[1] in known.STATE_CODES)):
                return _mention(words, "place")
        speaks = bool(_AFTER_PERSON.match(text, end)) or before in ("said", "says", "dear", "hi", "hello")
        called = before in known.ROLES or before in known.CALLINGS
        if len(words) == 1:
            found = (speaks and first in known.GIVEN_NAMES) or (called and proper == [True])
        elif proper and all(proper):
            found = len(proper) <= 3 and before not in ("the", "a", "an", "this", "our", "its", "their", "in", "near")
        else:
            middle_initial = any(map(_is_initial, words[1:-1]))
            found = bool(proper) and proper[0] and (speaks or called or middle_initial) and self._may_be_surname(last)
        return self._person(words, words) if found else None

    def _person(self, words: list[Word], own: list[Word]) -> Mention | None:
        """`own` is `words` without titles."""
        texts = [word.text for word in own if word.text not in PARTICLES]
        if (
            not 1 <= len(texts) <= 4
            or texts[-1].isupper()
            or set(texts) & set(LINKS)
            or len(own[0].text) + own[0].dotted < 2
        ):
            return None
        return Mention(words[0].start, words[-1].end, "person", " ".join(w.text + "." * w.dotted for w in own))

    def _is_proper(self, word: str) -> bool:
        """Whether the word is nothing but a name."""
        if word in known.GIVEN_NAMES:
            return True
        ordinary = word.lower() in self._small or all(map(tagging.is_common, word.split("-")))
        return (
            len(word) > 1 and tagging.lexicon().get(word, "NNP") == "NNP" and not ordinary and not _COINED.search(word)
        )

    def _may_be_surname(self, word: str) -> bool:
        """`Baker` and `Brown` may: the lexicon has met them as names."""
        if word in known.ORGANISATION_WORDS or word.lower() in known.ROLES:
            return False
        return self._is_proper(word) or (tagging.lexicon().get(word) == "NNP" and word.lower() not in self._small)


def _cut(words: list[Word]) -> int:
    """Where a run is two names: at a link that is no part of an organisation's name, or after such a name."""
    texts = [word.text for word in words]
    for at, text in enumerate(texts[1:], 1):
        before = texts[at - 1]
        if text in _OF:
            # As in `Centre for the Study of Bees`.
            goes_on = text == "of" and texts[max(0, at - 3) : at - 1] == ["for", "the"]
            apart = not (before in known.ORGANISATION_WORDS or before in known.PLACE_OPENINGS or goes_on)
        elif text == "the":
            apart = before not in _OF
        elif text == "and":
            # As in `Department of Trade and Industry`.
            subject = "of" in texts[:at] and all(map(tagging.is_common, texts[at + 1 : at + 2]))
            apart = not subject or not known.ORGANISATION_WORDS.isdisjoint(texts[at:])
        elif text in known.TITLES:
            apart = before not in known.TITLES and at + 1 < len(texts)
        else:
            apart = at > 1 and before in known.COMPANY_FORMS and text not in known.COMPANY_FORMS and text != "&"
        if apart:
            return at
    return 0


def _inner_cut(words: list[Word]) -> int:
    """Where a known name starts or ends inside a run that is not one itself."""
    for at in range(1, len(words)):
        head, before = joined(words[:at]), words[at - 1].text
        if head in known.ORGANISATIONS or (head in known.REGIONS and tagging.is_common(words[at].text)):
            return at
        if before.lower() in known.ROLES or before.lower() in known.CALLINGS:
            return at
        if words[at].text in known.GIVEN_NAMES and at + 1 < len(words) and tagging.is_common(before):
            return at
    return 0


def _is_initial(word: Word) -> bool:
    return word.text.isupper() and (word.dotted or len(word.text) == 1)


def _mention(words: list[Word], kind: EntityType) -> Mention:
    return Mention(words[0].start, words[-1].end, kind, joined(words))
