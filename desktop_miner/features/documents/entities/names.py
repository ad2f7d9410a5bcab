"""People, organisations and places: runs of capitalised words, judged by their words and their neighbours.

The evidence is internal and external, as in McDonald 1996. The tagger's lexicon tells names from ordinary words, so
in languages other than English only titles, company forms and the gazetteer are used.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from desktop_miner.engine.text import tagging
from desktop_miner.engine.text.dates import MONTHS, WEEKDAYS
from desktop_miner.engine.text.languages import ENGLISH, stop_words
from desktop_miner.features.documents.entities import gazetteer as known
from desktop_miner.features.documents.entities.mention import Mention
from desktop_miner.values.documents import EntityType

_PARTICLES = ("van", "von", "de", "der", "den", "da", "di", "del", "la", "le", "du", "bin", "al")
_LINKS = ("of", "for", "and", "the", "&", "für")

_CAPITAL = "[A-ZÀ-ÖØ-ÞĆČĐİŁŐŘŚŞŠŹŻŽ]"
_SHORTENED = "Mrs?|Ms|Mx|Dr|DR|Prof|PROF|Rev|Sen|Rep|Gov|Gen|Col|Capt|Lt|Sgt|St|Mt|Dept|Univ|Mme|Sra|Dott|Dhr"
_WORD = (
    rf"(?:(?:{_SHORTENED})\.|{_CAPITAL}\.(?:-?{_CAPITAL}\.)*+"
    rf"|{_CAPITAL}[^\W\d_]*+(?:[&-]{_CAPITAL}[^\W\d_]*+|['’]{_CAPITAL}[^\W\d_]++)*+(?![\w@]|-[a-z]))"
)
_SPACE = r"(?: {1,2}| ?\n)"
_RUN = re.compile(
    rf"(?={_CAPITAL})(?<![\w@.\\-]){_WORD}"
    rf"(?:(?:{_SPACE}(?:{'|'.join(_PARTICLES + _LINKS)})){{0,2}}{_SPACE}{_WORD}){{0,11}}"
    r"(?:,? (?:Inc|Ltd|LLC|plc)\b)?"
)
_TOKEN = re.compile(r"[^\s,]+")
_WRAPPED_WIDTHS = range(55, 160)

_OF = ("of", "for", "für")
_COMPASS = ("North", "South", "East", "West", "Northern", "Southern", "Eastern", "Western", "Central")
_NEVER_OPEN_A_NAME = ("RB", "IN", "VB", "DT", "PR", "WR", "CC", "MD", "UH")
_TECHNICAL_TERM = re.compile(r"...(?:tions?|ity|ical|ized|ments?|ics|ware|ology)$|[a-z]{3}[A-Z]|[A-Z]{2}")
_AFTER_PERSON = re.compile(
    r",? (?:who|said|says|told|wrote|added|asked|replied|explained|will (?:speak|talk|present))\b"
)
_AFTER_ORGANISATION = re.compile(
    r"(?:['’]s)? (?:spokes\w+|shares|profits?|chief|chairman|CEO|employees|staff|newspaper|magazine|headquarters)\b"
    r"| (?:has |have )?(?:announced|acquired|employs|reported (?:a )?(?:loss|profit))\b"
)
# The label of what follows, which shares a line with the name before it: `Cardiff Tel. 029`.
_FIELD_LABEL = re.compile(r"(?i:t[eé]l\w{0,6}|phone|fax|mob(?:ile)?|e-?mail|web|vat|iban|ref|date|no|nr)\b\.? ?[:\d+(]")
_SHORT_FORM = re.compile(r" \(([A-Z]\w?[A-Z]\w{0,6})\)")
_REGION_AFTER = re.compile(r", ([A-Z][A-Za-z]++(?: [A-Z][a-z]+)?+)(?!['’])")
_PHRASE_END = re.compile(r"[.,;]|\s(?:on|in|at|last|next|and|for|with|to)\b")
_ROW = re.compile(r"\d[.,]\d\d\W{0,3}$")
_EMPLOYS = ("works", "worked", "working", "job", "employed", "shares", "stake")


class Word(NamedTuple):
    start: int
    end: int
    text: str
    """Without a closing full stop. In title case if the whole run is in capitals."""
    dotted: bool


def _runs(text: str) -> Iterator[list[Word]]:
    """Runs of capitalised words. A run continues over a line break only in wrapped prose."""
    for run in _RUN.finditer(text):
        words: list[Word] = []
        all_capitals = run[0].isupper() and " " in run[0]
        for token in _TOKEN.finditer(text, *run.span()):
            if words and "\n" in text[words[-1].end : token.start()] and not _wraps(text, words[-1].end):
                yield words
                words = []
            word = token[0].removesuffix(".")
            if all_capitals and len(word) > 1 and "." not in word and word not in known.ORGANISATIONS:
                word = word.lower() if word.lower() in _LINKS else word.title()
            words.append(Word(*token.span(), word, token[0][-1] == "."))
        yield words


def _joined(words: list[Word]) -> str:
    return " ".join([word.text for word in words])


def _wraps(text: str, end: int) -> bool:
    """Whether the line that ends here is prose that goes on in the next."""
    line = text[max(0, end - 200) : end].rpartition("\n")[2].strip()
    return len(line) in _WRAPPED_WIDTHS and sum(map(str.islower, line.split())) > 3


def names(text: str, language: str) -> list[Mention]:
    return _NameFinder(text, language).read()


class _NameFinder:
    def __init__(self, text: str, language: str) -> None:
        self._text, self._english, self._stop = text, language == ENGLISH, stop_words(language)
        self._lower_case = {word.strip(".,;:()") for word in set(text.split()) if word.islower()}
        self._unclassified: list[list[Word]] = []

    def read(self) -> list[Mention]:
        found = [mention for run in _runs(self._text) for mention in self._classify(run)]
        # A name that recurs shortened, or without its evidence, keeps the type that it has elsewhere in the text.
        by_name: dict[str, Mention] = {}
        in_full: dict[str, set[str]] = {}
        for mention in found:
            *first, last = (mention.value or "").split()
            by_name[mention.value or ""] = mention
            if mention.type == "person" and first:
                in_full.setdefault(last, set()).add(mention.value or "")
                by_name.setdefault(last, mention._replace(value=last))
            elif mention.type == "organisation":
                if short := _SHORT_FORM.match(self._text, mention.end):
                    by_name[short[1]] = mention
                if last in known.COMPANY_FORMS:
                    by_name.setdefault(" ".join(first), mention)
        for words in self._unclassified:
            if same := by_name.get(_joined(words)):
                found.append(same._replace(start=words[0].start, end=words[-1].end))
        only = {surname: min(full) for surname, full in in_full.items() if len(full) == 1}
        return sorted(m._replace(value=only.get(m.value or "", m.value)) if m.type == "person" else m for m in found)

    def _classify(self, words: list[Word]) -> Iterator[Mention]:
        if not (words := self._trimmed(words)):
            return
        name = _joined(words)
        if name in known.ORGANISATIONS:
            yield _mention(words, "organisation")
        elif name in known.REGIONS or name in known.CITIES:
            yield _mention(words, "place")
        elif not (cut := _boundary(words)) and (mention := self._by_its_words(words) or self._by_its_neighbours(words)):
            yield mention
        elif cut := cut or _known_name_boundary(words):
            yield from self._classify(words[:cut])
            yield from self._classify(words[cut:])
        else:
            self._unclassified.append(words)

    def _trimmed(self, words: list[Word]) -> list[Word]:
        start, end = 0, len(words)
        if end > 1 and _FIELD_LABEL.match(self._text, words[-1].start):
            end -= 1
        while start < end and (self._is_filler(words[start].text) or self._is_sentence_opener(words[start].text)):
            start += 1
        while end > start and self._is_filler(words[end - 1].text):
            end -= 1
        return words[start:end]

    def _is_filler(self, word: str) -> bool:
        if word in known.GIVEN_NAMES or word in known.COMPANY_FORMS or (word.isupper() and word != "I"):
            return False
        dated = word.lower() in WEEKDAYS or (word.lower() in MONTHS and word not in ("Mars", "Janeiro"))
        return dated or word.islower() or word.lower() in self._stop or word in ("Dear", "Hi", "&")

    def _is_sentence_opener(self, word: str) -> bool:
        """Whether it is an adverb, a verb or the like, capitalised only because it starts a sentence."""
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
        if len(texts) <= 4 and (named_place or region or first in known.PLACE_PREFIXES):
            return _mention(words, "place")
        fits = all(self._is_proper(word.text) or _is_initial(word) or word.text in _PARTICLES for word in words[1:-1])
        surname = self._may_be_surname(last) or (
            last.lower() not in self._lower_case and self._english and len(texts) == 2
        )
        return self._person(words, words) if given and fits and surname else None

    def _by_its_neighbours(self, words: list[Word]) -> Mention | None:
        if not self._english:
            return None
        text, end, first, last = self._text, words[-1].end, words[0].text, words[-1].text
        lead = text[max(0, words[0].start - 30) : words[0].start]
        earlier, before = ["", "", *lead.lower().split()][-2:]
        if "\n" in lead[len(lead.rstrip()) :] and not _wraps(text, words[0].start - len(lead) + len(lead.rstrip())):
            earlier = before = ""
        proper = [self._is_proper(word.text) for word in words if not (_is_initial(word) or word.text in _PARTICLES)]
        name_like = any(proper) or (last.isupper() and len(last) > 1)
        employs = before in ("at", "of", "for", "in", "by") and (earlier in _EMPLOYS or earlier in known.OFFICERS)
        if before in known.KINDS_OF_ORGANISATION and (name_like or len(words) > 1):
            return _mention(words, "organisation")
        if name_like and first not in known.GIVEN_NAMES and (employs or _AFTER_ORGANISATION.match(text, end)):
            return _mention(words, "organisation")
        after = _REGION_AFTER.match(text, end)
        if len(words) <= 2 and all(proper) and proper and first not in known.GIVEN_NAMES:
            listed = before in ("in", "near") and last in tagging.lexicon() and _PHRASE_END.match(text, end)
            if listed or (after and (after[1] in known.REGIONS or after[1] in known.STATE_CODES)):
                return _mention(words, "place")
        speaks = bool(_AFTER_PERSON.match(text, end)) or before in ("said", "says", "dear", "hi", "hello")
        has_role = before in known.ROLES or before in known.PERSON_NOUNS
        if len(words) == 1:
            found = (speaks and first in known.GIVEN_NAMES) or (has_role and proper == [True])
        elif proper and all(proper):
            found = len(proper) <= 3 and before not in ("the", "a", "an", "this", "our", "its", "their", "in", "near")
            # In a row of figures, unknown words are more often a shop or a product.
            row = text[max(0, words[0].start - 60) : words[0].start].rpartition("\n")[2] + text[end : end + 60]
            doubtful = first in known.CITIES or _ROW.search(row.partition("\n")[0])
            found = found and (speaks or has_role or not doubtful)
        else:
            middle_initial = any(map(_is_initial, words[1:-1]))
            found = bool(proper) and proper[0] and (speaks or has_role or middle_initial) and self._may_be_surname(last)
        return self._person(words, words) if found else None

    def _person(self, words: list[Word], own: list[Word]) -> Mention | None:
        """`own` is `words` without titles."""
        texts = [word.text for word in own if word.text not in _PARTICLES]
        if (
            not 1 <= len(texts) <= 4
            or texts[-1].isupper()
            or set(texts) & set(_LINKS)
            or (len(own[0].text) + own[0].dotted < 2 and own == words)
        ):
            return None
        return Mention(words[0].start, words[-1].end, "person", " ".join(w.text + "." * w.dotted for w in own))

    def _is_proper(self, word: str) -> bool:
        """Whether the word can only be a name, and is no ordinary word."""
        if word in known.GIVEN_NAMES:
            return True
        ordinary = word.lower() in self._lower_case or all(map(tagging.is_common, word.split("-")))
        return (
            len(word) > 1
            and tagging.lexicon().get(word, "NNP") == "NNP"
            and not ordinary
            and not _TECHNICAL_TERM.search(word)
        )

    def _may_be_surname(self, word: str) -> bool:
        """True also for ordinary words that the lexicon lists as names, such as `Baker` and `Brown`."""
        if word in known.ORGANISATION_WORDS or word.lower() in known.ROLES:
            return False
        return self._is_proper(word) or (tagging.lexicon().get(word) == "NNP" and word.lower() not in self._lower_case)


def _boundary(words: list[Word]) -> int:
    """Index at which a run splits into two names, or 0: at a linking word or title, or after a company form."""
    texts = [word.text for word in words]
    for at, text in enumerate(texts[1:], 1):
        before = texts[at - 1]
        if text in _OF:
            # As in `Centre for the Study of Bees`.
            goes_on = text == "of" and texts[max(0, at - 3) : at - 1] == ["for", "the"]
            apart = not (before in known.ORGANISATION_WORDS or before in known.PLACE_PREFIXES or goes_on)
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


def _known_name_boundary(words: list[Word]) -> int:
    """Where a known name starts or ends inside a run that is not one itself."""
    for at in range(1, len(words)):
        head, before = _joined(words[:at]), words[at - 1].text
        if head in known.ORGANISATIONS or (head in known.REGIONS and tagging.is_common(words[at].text)):
            return at
        if before.lower() in known.ROLES or before.lower() in known.PERSON_NOUNS:
            return at
        if words[at].text in known.GIVEN_NAMES and at + 1 < len(words) and tagging.is_common(before):
            return at
    return 0


def _is_initial(word: Word) -> bool:
    return word.text.isupper() and (word.dotted or len(word.text) == 1)


def _mention(words: list[Word], kind: EntityType) -> Mention:
    return Mention(words[0].start, words[-1].end, kind, _joined(words))
