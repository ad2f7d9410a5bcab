"""Companies as a bill names them, in any language: by a legal form, by their web site, or by their letterhead."""

import re
from collections.abc import Iterator

from desktop_miner.engine.facts.senders import LEGAL_FORM
from desktop_miner.engine.recurring import postal
from desktop_miner.engine.text import tagging
from desktop_miner.engine.text.characters import fold, spell_out_umlauts
from desktop_miner.features.documents.entities import gazetteer as known
from desktop_miner.features.documents.entities.mention import Mention

_WORD = r"(?:[A-ZÀ-ÖØ-Þ][\w'’-]*|\d+[^\W\d]\w*)"
_NAME = rf"{_WORD}(?:(?: (?:&|and|und|et|y|e|of|de|des|du|del|di|da|do|la|van))* (?:[dl]['’])?{_WORD}){{0,5}}"
# A name that has a line or a cell to itself. In a sentence, `names` tells where it starts.
_ALONE = re.compile(
    rf"(?:^ *|(?<=[\t·•|:]) *)(?P<name>{_NAME}(?:,? {LEGAL_FORM.pattern})?)(?= *(?:$|[\t·•|,]|[–-] |\d))", re.M
)
_ENDS_IN_FORM = re.compile(rf"(?:{LEGAL_FORM.pattern}| & (?:Sons?|Co))$")
_DOMAIN = re.compile(r"(?:www\.|https?://(?!www\.)|@)([a-z\d-]{5,40})\.", re.IGNORECASE)
_CONTACT = re.compile(r"\W{0,5}(?:(?i:tel|phone|fax|www\.|vat\b|e-?mail)|[+(0][\d ()]{8})")
_EDGE = 1500


def companies(text: str) -> Iterator[Mention]:
    head = text[:_EDGE]
    domains = {name.lower().replace("-", "") for name in _DOMAIN.findall(f"{head}\n{text[-_EDGE:]}")}
    letterheads = {one.above[1]: one.lines[-1][1] for one in postal.addresses(head) if one.above}
    for found in _ALONE.finditer(text):
        name, (start, end) = found["name"], found.span("name")
        words = name.split()
        if words[0].rstrip(".").title() in known.TITLES:
            continue
        # A sole trader's web site has their own name.
        may_be_person = len(words) == 2 and words[0].title() in known.GIVEN_NAMES
        squashed = (fold(form).replace(" ", "") for form in (name, spell_out_umlauts(name.lower())))
        has_site = any(one.startswith(domain) for one in squashed for domain in domains)
        # A person's name above an address has no telephone below it, and seldom ends in the name of a trade.
        heads_letter = end in letterheads and len(words) > 1
        heads_letter = heads_letter and (bool(_CONTACT.match(text, letterheads[end])) or _is_trade(words[-1]))
        if _ENDS_IN_FORM.search(name) or ((has_site or heads_letter) and not may_be_person):
            yield Mention(start, end, "organisation", _plain(name))


def _is_trade(word: str) -> bool:
    word = word.title()
    is_ordinary = tagging.is_common(word) and word not in known.PLACE_WORDS and word != "House"
    return word in known.ORGANISATION_WORDS or (is_ordinary and (len(word) > 7 or word.endswith("ing")))


def _plain(name: str) -> str:
    """Without the stop after `Ltd`, and not in capitals."""
    name = name if name.count(".") > 1 else name.removesuffix(".")
    return name.title() if name.isupper() and " " in name else name
