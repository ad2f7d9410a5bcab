"""A paper's own date, and the day on which it is due or ends, among all the dates that it prints."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from desktop_miner.engine.facts.lines import Labels, Line, words_of
from desktop_miner.engine.facts.types import type_labels
from desktop_miner.engine.text.dates import MONTHS, find_dates
from desktop_miner.engine.text.letters import salutation

_LABELS = Labels(
    {
        "own": """invoice date, date of invoice, bill date, billing date, issue date, date of issue, date issued,
            issued, issued on, statement date, receipt date, letter date, document date, doc date, tax point, pay date,
            pay day, quote date, notice date, report date, rechnungsdatum, rechnungs datum, belegdatum, beleg datum,
            ausstellungsdatum, briefdatum, auszugsdatum, abrechnungsdatum, ausgestellt am, erstellt am, date de facture,
            date de la facture, date facture, date de facturation, date d emission, date d edition, emise le, emis le,
            etabli le, etablie le, edite le, date d etablissement, fecha de factura, fecha factura, fecha de la factura,
            fecha de emision, fecha emision, fecha de expedicion, emitida el, emitido el, data fattura, data documento,
            data di emissione, data emissione, emessa il, emesso il, factuur datum, nota datum, dagtekening,
            datum factuur, data de emissao, data emissao, data da fatura, data do documento, emitida em, emitido em""",
        "date": "date, dated, datum, fecha, data, dt, date time, datum uhrzeit, fecha y hora, data e ora",
        "deal": """order date, date of order, ordered on, order placed, booking date, booked on, payment date,
            date paid, paid on, purchase date, date of purchase, transaction date, sale date, signed on, signed,
            held on, sent, printed, printed on, bestelldatum, buchungsdatum, kaufdatum, auftragsdatum, zahltag,
            date de commande, date de la commande, date de reservation, date de paiement, date d achat, paye le,
            fecha de pedido, fecha del pedido, fecha de compra, fecha de reserva, fecha de pago, data ordine,
            data di acquisto, data di pagamento, besteldatum, orderdatum, boekingsdatum, aankoopdatum, betaaldatum,
            data da encomenda, data da compra, data de pagamento""",
        "due": """due, due date, date due, due by, due on, pay by, payable by, payment by, payment due, pay before,
            in full by, direct debit on, collected on, debited on, fallig, falligkeit, falligkeitsdatum, zahlbar bis,
            zahlungsziel, zahlen bis, abgebucht am, echeance, date d echeance, date limite, a payer avant,
            a regler avant, payable avant, preleve le, prelevement le, vencimiento, fecha de vencimiento, fecha limite,
            fecha de cargo, pagar antes, scadenza, data di scadenza, data scadenza, pagare entro, vervaldatum,
            verval datum, vervaldag, betalen voor, te betalen voor, uiterste betaaldatum, vencimento,
            data de vencimento, data limite, pagar ate, pagamento ate, last day to pay, last day for payment,
            ultimo dia de pago, ultimo dia para pagar, ultimo dia de pagamento, termine di pagamento,
            dernier jour de paiement, laatste betaaldag, zahlungsfrist""",
        "end": """expires, expires on, expiry, expiry date, expiration, expiration date, valid until, valid to,
            valid through, end date, ends, ends on, end on, renewal date, renews on, renew by, gultig bis, ablauf,
            ablaufdatum, endet, endet am, vertragsende, laufzeit bis, befristet bis, valable jusqu, valide jusqu,
            date de fin, date d expiration, expire le, prend fin, valido hasta, valida hasta, fecha de fin, caducidad,
            vence el, valido fino, valida fino, scade il, geldig tot, einddatum, eindigt op, loopt af, valido ate,
            valida ate, data de fim, validade, termina em""",
        "by": """by, before, no later than, bis, bis zum, spatestens, avant le, au plus tard, antes del, antes de,
            hasta el, entro, entro il, voor, uiterlijk, ate""",
        "other": """birth, born, dob, d o b, date of birth, geboren, geb, naissance, date de naissance, ne le, nee le,
            nacimiento, nascita, nato il, nata il, nascimento, delivery, delivered, shipped, ship date, dispatch,
            livraison, entrega, consegna, start, starts, since, seit, depuis, desde, sinds, beginn, debut, effet,
            inicio, efecto, decorrenza, effective, arrival, departure, check in, check out, anreise, abreise, arrivee,
            depart, llegada, salida, arrivo, partenza, aankomst, vertrek, chegada, partida, period, periode, periodo,
            zeitraum, previous, last, next, version, appointment, termin, rendez vous, cita, appuntamento, afspraak,
            travel, service date, date of service, liefer datum, leistungs datum, vertrags datum, reading, joined,
            your letter, ihr schreiben, votre courrier, uw brief, died, valid from, gultig ab""",
    }
)
_SCORES = {"own": 6.0, "heading": 5.0, "date": 5.0, "place": 4.5, "alone": 3.5, "timed": 3.5, "deal": 3.0, "short": 2.0}
_OF = frozenset({"vom", "du", "del", "de", "van", "of", "dated", "d", "em", "per"})
_PAYING = re.compile(
    r"\b(?:pay|paid|due within|zahl|fallig|uberweis|begleich|paie|regl|pag(?!e|in)|abon|ingres|betaa?l|overma|voldoe"
    r"|liquid|vers(?:are|at[aeio]|amento|e[erz]?|ement)\b)"
)
_REFUND = re.compile(r"refund|erstatt|rembours|reembols|rimbors|terugbeta")
_SUM = re.compile(r"\b(?:amount|betrag|montant|importe|importo|bedrag|montante)\b")
_COVER = re.compile(r"\b(?:cover|insur|valid|term|gultig|laufzeit|versicher|garanti|vigen|copert|loopt|dekking|cobert)")
_PLACE = re.compile(
    r"(?:^|\t|  )(?:(?:Fait à|À|A|Hecho en|En|Fatto a|Te|Feito em) )?"
    r"(?:[A-ZÀ-Þ'][^\s\d,:]*(?: [^\s\d,:]+){0,3}(?:, ?(?:den |am |le |a |il |l[iì] |the |em |op )?| le | den )|[Ll]e )"
    r"(?:\w+(?:day|tag|di|dag),? (?:den )?)?$"
)
_ISSUED_AT = re.compile(
    r"(?:Issued|Signed|Ausgestellt|Établie?|Emitid[oa]|Expedid[oa]|Firmad[oa]|Emess[oa]|Rilasciat[oa]|Afgegeven|Getekend)"
    r" (?:in|at|à|en|a|te|em) (?:[^\s\d]+ ){1,3}(?:on|am|le|el|a|il|op|em) "
)
_TIME = re.compile(r"(?<![\d:])[012]?\d[:h][0-5]\d")
_RANGE = re.compile(r"(?i)\s*(?:[-–—]|to|until|bis(?: zum)?|au|al?|hasta(?: el)?|t/m|tot(?: en met)?|até)\s*")
_PRICE = re.compile(r"\d[.,]\d\d(?![\d./])")
_MAY_HOLD_DATE = re.compile(r"\d ?[-/.] ?\w+ ?[-/.] ?\d\d|(?:19|20)\d\d|\d ?[A-Za-z]{3} ?\d\d")
_TERMS = re.compile(
    r"\b(?:within|net|innerhalb(?: von)?|binnen|sous|dans les|plazo de|entro|prazo de|terms"
    r"|zahlungsziel|betalingstermijn|(?:paiement|reglement|pago|pagamento) a) (\d{1,3}) "
    r"(?:days|tagen?|jours|dias|giorni|dagen)"
)
# Spellings of tills and forms, rewritten as ones that `find_dates` knows.
_RESPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"(?<=\d) ,", ","),
        # A number and a date in one field: 4711/14.08.2023. The dots tell where the date starts.
        (r"(?<=\w{3})[/|](?=\d\d?\.\d\d?\.(?:19|20)?\d\d(?![\d.]\d))", " / "),
        (r"(?<=[A-Za-z]{2})\.?(?=\d\d?[-/.]\d\d?[-/.]\d\d)", " "),
        (r"(?<![\d/.-])(\d\d?[-/.]\d\d?[-/.](?:20\d\d|\d\d))-?(?=[012]?\d:[0-5]\d|[A-Z]{2})", r"\1 "),
        (r"(?<![\w/.-])(\d\d?)-(\d\d)-(\d\d)(?![\w/-]|\.\d)", r"\1/\2/\3"),
        (r"(?<![\d/])(\d\d?) ?/ ?(\d\d?) ?/ ?(\d{4})", r"\1/\2/\3"),
        (r"\b1°", "1º"),
    )
]
_SHORT_MONTH = re.compile(r"(?<![\w/.:-])(\d\d?)[ /]?([A-Za-z]{3})[ /]?(20\d\d|\d\d)(?![\w:]|[.,]\d)")
_TOP_LINES = 25
LEAST_SCORE = 1.5


class PrintedDate(NamedTuple):
    readings: list[str]
    """In ISO 8601. Two for 05/03/2024, the day-first one first."""
    role: str
    """A key of `_SCORES`, or `due`, `end`, `until` (a period's end) or `other`."""
    label: str
    """The last words before it."""
    line: int


class PrintedDates:
    def __init__(self, lines: list[Line], language: str) -> None:
        self._lines, self._language = lines, language
        self._orders: set[bool] = set()
        self.all = [
            found
            for number, line in enumerate(lines)
            if _MAY_HOLD_DATE.search(line.text)
            for found in self._in_line(number)
        ]

    @property
    def day_first(self) -> bool | None:
        """The order that the paper's dates prove, as 25/03/2024 does."""
        return next(iter(self._orders)) if len(self._orders) == 1 else None

    def own(self) -> tuple[list[str], float]:
        """The readings of the likeliest own date, and its score."""
        counts = Counter(one.readings[0] for one in self.all)
        # A column of dates is a list of events or payments.
        listed = {role for role, count in Counter(one.role for one in self.all).items() if count > 4}
        scored = [
            (_SCORES[one.role] - min(one.line, 80) / 80 + 0.2 * min(counts[one.readings[0]] - 1, 2), one.readings)
            for one in self.all
            if one.role in _SCORES
            and (one.role not in listed or _SCORES[one.role] >= 5 or counts[one.readings[0]] > 2 or self._leads(one))
        ]
        score, readings = max(scored, key=lambda each: each[0], default=(0.0, []))
        return (readings, score) if score >= LEAST_SCORE else ([], 0.0)

    def due(self, runs_out: bool) -> list[str]:
        """`runs_out`: it is a policy, a contract or the like, whose end matters more than a payment."""
        for role in ("end", "until", "due") if runs_out else ("due", "end"):
            if found := next((one for one in self.all if one.role == role), None):
                return found.readings
        return []

    def days_to_pay(self) -> int | None:
        """From terms such as "payment within 14 days". Of two terms in a line, the shorter only earns a discount."""
        for line in self._lines:
            text = " ".join(line.words)
            if (terms := _TERMS.findall(text)) and _PAYING.search(text) and not _REFUND.search(text):
                return max(map(int, terms))
        return None

    def _leads(self, one: PrintedDate) -> bool:
        """Whether it stands apart, above the others of its role."""
        if one.line >= _TOP_LINES:
            return False
        first, second = [other for other in self.all if other.role == one.role][:2]
        return one is first and second.line - first.line > 2

    def _in_line(self, number: int) -> Iterator[PrintedDate]:
        text = _respelt(self._lines[number].text)
        matches = [match for match in find_dates(text, self._language) if _plausible(match.readings())]
        headings = self._headings(number, text, [match.start for match in matches])
        for at, match in enumerate(matches):
            before = text[matches[at - 1].end if at else 0 : match.start]
            after = text[match.end : matches[at + 1].start if at + 1 < len(matches) else len(text)]
            if at and _RANGE.fullmatch(before):
                role = "until"
            elif at + 1 < len(matches) and _RANGE.fullmatch(after):
                role = "other"
            else:
                role = self._labelled(number, before) or headings[at] or self._unlabelled(number, before, after)
            if match.doubtful and role not in ("own", "date", "due", "timed"):
                continue
            if match.day_first is not None:
                self._orders.add(match.day_first)
            label = " ".join([word for word in words_of(before) if word.isalpha()][-3:])
            yield PrintedDate([day.isoformat() for day in match.readings()], role, label, number)

    def _labelled(self, number: int, before: str) -> str | None:
        line, words = self._lines[number], words_of(before)
        if _ISSUED_AT.fullmatch(before):
            return "place"
        is_wrapped = (line.is_prose and len(words) < 4) or (len(words) == 1 and words[0] in _OF)
        if is_wrapped and number and line.text.startswith(before):
            words = self._lines[number - 1].words[-6:] + words
        labels = [label for label in _LABELS.find(words) if len(words) - label.end <= (3 if line.is_prose else 2)]
        if words and words[-1] in _OF and not line.is_prose and not labels:
            named = type_labels(words)
            if named and named[0].start <= 2:
                # "Your order of 3 May" is about an earlier paper.
                is_earlier = named[-1].meaning in ("order", "contract", "letter", "booking")
                has_subject = any(word.isalpha() and len(word) > 6 for word in words[named[-1].end :])
                return "deal" if is_earlier or has_subject else "heading"
        if not labels:
            return "other" if words and words[-1].endswith("datum") else None
        last = labels[-1]
        if last.meaning == "by":
            sentence = " ".join(line.words + words)
            if _PAYING.search(sentence):
                return "due"
            return "end" if _COVER.search(sentence) else "due" if _SUM.search(sentence) else "other"
        if last.meaning == "date" and len(labels) > 1 and labels[-2].end == last.start:
            return labels[-2].meaning.replace("by", "other")
        if last.meaning in _SCORES and line.is_prose and ":" not in before[-3:]:
            return "other"
        # "Date of the accident" is another date than "Date".
        if last.meaning == "date" and any(len(word) > 3 and word.isalpha() for word in words[last.end :]):
            return "short" if ":" not in before[-3:] else "deal"
        return last.meaning

    def _headings(self, number: int, text: str, starts: list[int]) -> list[str | None]:
        """The role of each date by the heading of its column, in the line above."""
        none: list[str | None] = [None] * len(starts)
        above = self._lines[number - 1]
        if not number or not starts or above.is_prose or _MAY_HOLD_DATE.search(above.text):
            return none
        roles = [label for label in _LABELS.find(above.words) if label.meaning != "by"]
        if not roles or (roles[0].meaning == "date" and _PRICE.search(text) and len(above.words) > 2):
            return none
        heads, cells = above.cells, Line(text, []).cells
        if len(heads) == len(cells) > 1:
            columns = [len(Line(text[:start] + "x", []).cells) - 1 for start in starts]
            return [_role_of(words_of(heads[column])) for column in columns]
        if len(roles) == 1 and roles[0].meaning == "other" and len(above.words) > 3:
            return none
        if len(roles) > 1 and len(starts) == 1 and len(above.words) <= 4:
            return [_role_of(above.words)]
        return [*(label.meaning for label in roles), *none][: len(starts)]

    def _unlabelled(self, number: int, before: str, after: str) -> str:
        line = self._lines[number]
        ends_cell = not after.strip(" .") or after.startswith(("\t", "  "))
        # The signer's name may follow the place and date on their line.
        if (ends_cell or (after.startswith(". ") and "," in before)) and _PLACE.search(before):
            return "place"
        if (
            line.is_prose
            or _PRICE.search(after)
            or (len(before) > 6 and before[0].islower() and ":" not in before[-3:])
        ):
            return "other"
        if _TIME.search(before[-12:] + " " + after[:14]):
            return "timed"
        if ends_cell and (not before.strip() or before.endswith(("\t", "  "))):
            below = "\n".join(one.text for one in self._lines[number + 1 : number + 10])
            in_body = sum(one.is_prose for one in self._lines[: min(number, 60)]) > 3
            return "alone" if not in_body or salutation(below) else "short"
        return "short" if len(line.words) <= 12 and number < _TOP_LINES else "other"


def _role_of(heading: list[str]) -> str | None:
    meanings = [meaning for meaning in _LABELS.meanings(heading) if meaning != "by"]
    return next((meaning for meaning in meanings if meaning != "date"), meanings[0] if meanings else None)


def _plausible(days: list[date]) -> bool:
    return bool(days) and 1900 <= days[0].year < 2100


def _respelt(text: str) -> str:
    for pattern, replacement in _RESPELLINGS:
        text = pattern.sub(replacement, text)
    return _SHORT_MONTH.sub(lambda found: "-".join(found.groups()) if found[2].lower() in MONTHS else found[0], text)
