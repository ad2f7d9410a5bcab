"""What a question asks for, and where a text has such a thing: a date, a sum of money or a number.

The words are English, German, French, Spanish, Italian, Dutch and Portuguese, folded.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal

from desktop_miner.engine.text.characters import fold
from desktop_miner.engine.text.dates import find_dates
from desktop_miner.engine.text.numbers import find_amounts
from desktop_miner.engine.text.word_lists import word_list

Wanted = Literal["date", "end", "amount", "phone", "number", "count"]

ASKING = word_list(
    """when what which where who whose why how much many wann was welche welcher welches welchen wo wer wie viel viele
    wieviel hoch lautet quand quel quelle quels quelles combien comment cuando cual cuales cuanto cuanta cuantos donde
    quien quando quale qual quali quanto quanta quanti dove wanneer wat welk welke waar hoeveel hoe onde quem
    latest newest recent current neueste neuester neuestes aktuelle aktueller aktuelles derniere dernier actuel actuelle
    ultima ultimo reciente recente attuale nieuwste laatste huidige atual last letzte letzter letztes"""
)
"""Words that ask, or ask for the newest. The document that answers need not have them."""

# The first that a query has decides.
_CUES: dict[Wanted, frozenset[str]] = {
    "phone": word_list(
        """phone_number telephone_number ring call hotline telefonnummer rufnummer anrufen numero_de_telephone appeler
        telefono llamar chiamare telefoonnummer bellen telefone ligar"""
    ),
    "count": word_list("how_many wie_viele wieviele cuantos cuantas quanti quante quantos quantas"),
    "amount": word_list("how_much wie_viel wieviel wie_hoch combien cuanto quanto hoeveel"),
    "end": word_list(
        """end ends expire expires expiry expiration until run_out runs_out renew renews renewal due deadline endet ende
        ablauf lauft bis fallig frist fin finit termine expire echeance jusqu vence caduca termina acaba vencimiento
        hasta scade scadenza finisce fino verloopt eindigt loopt einddatum vervalt expira validade vencimento ate
        how_long wie_lange hoe_lang"""
    ),
    "date": word_list("when date what_time what_day wann datum quand cuando fecha quando data wanneer"),
    "number": word_list(
        """number reference code iban id nummer kennzeichen aktenzeichen numero referencia codigo
        codice riferimento kenmerk"""
    ),
}
_PRICES = word_list(
    """cost costs price total amount pay paid fee kosten kostet preis betrag cout coute prix montant cuesta costo precio
    importe costa prezzo importo kost prijs bedrag custa custou preco valor"""
)
# What often stands just before the thing that is asked for.
_LEADS: dict[Wanted, frozenset[str]] = {
    "end": _CUES["end"] | word_list("to till through by before zum au al hasta entro tot t_m"),
    "amount": word_list(
        "total due pay payable gesamt gesamtbetrag summe endbetrag ttc payer totale totaal betalen pagar"
    ),
    "phone": _CUES["phone"] | word_list("tel phone telephone telefon telefoon"),
    "number": _CUES["number"] | word_list("no nr n ref"),
    "date": frozenset(),
    "count": frozenset(),
}
CUES = _PRICES | {word for cues in _CUES.values() for cue in cues for word in cue.split()}
"""In a question, these say what kind of answer is wanted, and the document may well put it differently."""
_LEAD_LENGTH = 28
_BARE_AMOUNT = r"(?<![\d.,])\d[\d.,]{0,15}[.,]\d\d(?![\w%]|[.,]\d)"
_COUNT = r"(?<![\w.,/:-])\d[\d.,]{0,6} [a-zäöüé]{2,}|(?<![\w.,/:-])\d{1,4} \w*(?i:tage|wochen|monate|jahre|stunden)"
_NUMBER = r"(?<![\w.,])[A-Z]{0,4}[-/]?\d(?:[\dA-Z]|[ ./-](?=\d))*"


@dataclass(frozen=True)
class Answer:
    start: int
    end: int
    promise: float
    """1 if the words before it announce such a thing; below 0 for the date of the document itself."""


def wanted_by(words: Sequence[str]) -> Wanted | None:
    """What a query of these folded words asks for."""
    phrases = {*words, *map(" ".join, zip(words, words[1:], strict=False))}
    asks_when = bool(phrases & _CUES["date"])
    for wanted, cues in _CUES.items():
        if phrases & cues and not (wanted == "phone" and asks_when):
            return wanted
    # German and Dutch write "policy number" as one word.
    return "number" if any(word.endswith("nummer") for word in words) else "amount" if phrases & _PRICES else None


def answers(text: str, wanted: Wanted, language: str, written: date | None) -> Iterator[Answer]:
    """The things in `text` that may be the answer. `written` is the document's own date, which seldom is."""
    found: list[tuple[int, int, float]]
    if wanted in ("date", "end"):
        found = [
            (match.start, match.end, -1.5 * (written in match.readings(written)))
            for match in find_dates(text, language)
            if match.month_days and not match.doubtful
        ]
    elif wanted == "amount":
        found = [(amount.start, amount.end, 0) for amount in find_amounts(text, language)]
        # The rows of a bill seldom repeat the currency.
        bare = (match.span() for match in re.finditer(_BARE_AMOUNT, text))
        found += [(*span, 0) for span in bare if not any(start < span[1] <= end for start, end, _ in found)]
    elif wanted == "count":
        found = [(*match.span(), 0) for match in re.finditer(_COUNT, text)]
    else:
        least = 8 if wanted == "phone" else 3
        found = [(*m.span(), 0) for m in re.finditer(_NUMBER, text) if sum(map(str.isdigit, m[0])) >= least]
    for start, end, promise in found:
        lead = fold(text[max(0, start - _LEAD_LENGTH) : start]).split()[-3:]
        yield Answer(start, end, promise + (not _LEADS[wanted].isdisjoint(lead)))
