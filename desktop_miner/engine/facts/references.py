"""The number by which a paper's issuer knows it: its own number, or else that of the account or the case."""

import re

from desktop_miner.engine.facts.lines import Labels, Line, words_of
from desktop_miner.engine.facts.types import type_labels
from desktop_miner.engine.text.dates import find_dates

_LABELS = Labels(
    {
        "reference": """reference, ref, our ref, our reference, confirmation, case, claim, aktenzeichen, zeichen,
            referenz, vorgang, dossier, referencia, expediente, localizador, riferimento, rif, pratica, protocollo,
            kenmerk, referentie, processo""",
        "account": """account, customer, member, membership, kunden, mitglieds, client, cliente, klant, abonne""",
        "own": "beleg, document, doc, documento, inv",
    }
)
_NUMBER_WORDS = frozenset({"no", "nr", "n", "num", "number", "nummer", "numero", "id", "code", "codigo", "codice"})
_FILLERS = _NUMBER_WORDS | {"de", "di", "da", "do", "del", "la", "du", "o"}
_COMPOUND = re.compile(r"(.{4,}?)(?:nummer|nr)")
_CODE = re.compile(
    r"(?<![\w/.,€$£-])(?:[A-Z]{1,4} (?=\d+/))?(?=[A-Z/._-]{0,12}\d)[A-Z\d](?:[A-Z\d]|[/._-](?=[A-Z\d]))+"
    r"(?: \d{2,8}\b(?![.,/:]\d| [^\W\d]{3,9} \d{4}))*(?![\w•]|,\d)"
)
_NOT_A_CODE = re.compile(r"\d+\.\d\d|(?:19|20)\d\d(?:[-/](?:20)?\d\d)?|.{,2}|.{33,}")
_HEAD_LINES = 60


def reference_of(lines: list[Line], type: str | None) -> str | None:
    best, best_score = None, 0.0
    for number, line in enumerate(lines[:_HEAD_LINES]):
        if line.is_prose:
            continue
        done = 0
        for code in _CODE.finditer(line.text):
            before, done = line.text[done : code.start()], code.end()
            if not before.strip() and not code.start() and number:
                before = lines[number - 1].cells[0] if len(lines[number - 1].words) <= 3 * len(line.cells) else ""
            elif before.isspace() and number and len(heads := lines[number - 1].cells) == len(line.cells):
                before = heads[len(Line(line.text[:done], []).cells) - 1]
            score = _score(words_of(before), type, "#" in before[-3:])
            is_postcode = code[0].isdigit() and re.match(r" [A-ZÀ-Þ][a-zß-ÿ]+$", line.text[code.end() :])
            if (
                score > best_score
                and not (is_postcode and not code.start())
                and not _NOT_A_CODE.fullmatch(code[0])
                and not _is_date(code[0])
            ):
                best, best_score = code[0], score
    return best


def _score(words: list[str], type: str | None, numbered: bool) -> float:
    """How surely these words, which stand before a code, label it as the paper's reference."""
    if words and (compound := _COMPOUND.fullmatch(words[-1])) and words[-1] not in _NUMBER_WORDS:
        words = [*words[:-1], compound[1], "nr"]
    numbered = numbered or not _NUMBER_WORDS.isdisjoint(words[-4:])
    if words[-2:] == ["sort", "code"]:
        return 0
    if not (words := [word for word in words if word not in _FILLERS][-3:]):
        return 0
    # German joins with an s: Rechnungsnummer.
    stems = [*words[:-1], re.sub(r"(?<=ung|rag|bot)s$", "", words[-1])]
    named = [label.meaning for label in type_labels(stems) if label.end == len(words)]
    meaning = next((label.meaning for label in _LABELS.find(words) if label.end == len(words)), None)
    if named and meaning != "own":
        return (4 if named[0] == type else 2 if numbered else 0) + 0.5 * numbered
    if meaning is None and numbered and len(words) > 1 and type_labels(words):
        return 2
    if meaning == "reference":
        return 1.5 if words[0] in ("your", "ihr", "votre", "uw", "su") else 3
    return {"own": 3.5, "account": 1}.get(meaning or "", 0) if numbered or words == ["account"] else 0


def _is_date(code: str) -> bool:
    return any(match.end - match.start == len(code) and match.readings() for match in find_dates(code))
