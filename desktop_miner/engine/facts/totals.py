"""A paper's total: the amount whose label says so, and that the other amounts add up to."""

import re
from collections import Counter
from decimal import Decimal
from itertools import accumulate, combinations
from typing import NamedTuple

from desktop_miner.engine.facts.lines import Labels, Line, words_of
from desktop_miner.engine.text.numbers import Amount, currencies_in, find_prices

_LABELS = Labels(
    {
        "final": """grand total, total due, amount due, total amount due, total to pay, amount to pay, to pay,
            amount payable, total payable, total amount payable, net payable, invoice total, total for this invoice,
            order total, total incl, total inc, total including, total inclusive, total with, total after,
            rounded total, total rounded, net total, nett total, final total, total paid, total charged, gesamtbetrag,
            rechnungsbetrag, endbetrag, endsumme, gesamtsumme, zahlbetrag, zu zahlen, zu zahlender betrag, bruttobetrag,
            bruttosumme, gesamt brutto, summe brutto, rechnungssumme, gesamtpreis, total ttc, total t t c, montant ttc,
            net a payer, total a payer, montant a payer, somme a payer, a payer, a regler, montant du, montant total,
            total a pagar, importe total, total factura, importe a pagar, a pagar, total con iva, total iva incluido,
            totale fattura, totale documento, totale da pagare, da pagare, totale complessivo, netto a pagare,
            importo totale, totale dovuto, totale iva inclusa, te betalen, totaal te betalen, totaal bedrag,
            factuur bedrag, factuur totaal, totaal incl, totaal inclusief, te voldoen, valor total, valor a pagar,
            total com iva, total da fatura, uit te betalen, uberweisungsbetrag, auszahlung, importo dovuto, eindbedrag,
            eindtotaal, total do documento, a ingresar, a abonar, devo pagare, da versare, a verser, te storten,
            zu entrichten, zu uberweisen, you owe, amount owed""",
        "total": """total, totals, total amount, total amt, total price, total cost, total charges, total sales,
            total premium, summe, gesamt, insgesamt, gesamtbeitrag, totale, totaal, total general""",
        "wage": """net pay, take home pay, net salary, net wages, auszahlungsbetrag, nettoverdienst, nettolohn,
            nettoentgelt, net paye, salaire net, liquido a percibir, liquido total, neto a percibir, total a percibir,
            netto in busta, netto del mese, netto loon, netto salaris, liquido a receber""",
        "weak": """amount, balance due, balance to pay, amount paid, paid, price, premium, annual premium, fee, fare,
            charged, betrag, preis, jahresbeitrag, beitrag, nachzahlung, restbetrag, montant, prix, cotisation,
            reste a payer, importe, precio, prima, importo, prezzo, premio, bedrag, prijs, premie, valor, montante,
            preco""",
        "part": """sub total, total excl, total ex, total excluding, total before, total net, net amount, net amt,
            zwischensumme, netto, netto betrag, netto summe, warenwert, ubertrag, ohne, sous total, ht, h t, hors,
            base imponible, sin iva, imponibile, sub totale, sub totaal, excl, excluding, exclusive, exclusief, sem iva,
            total liquido, valor liquido, incidencia""",
        "tax": """tax, taxes, vat, gst, hst, sst, mwst, ust, mehrwertsteuer, umsatzsteuer, steuerbetrag, tva, iva, btw,
            impuestos, imposta, imposto""",
        "with": """incl, inc, including, inclusive, inkl, inklusive, inclusief, incluido, inclusa, compris, with, after,
            con""",
        "other": """qty, quantity, items, item, discount, discounts, savings, saving, saved, points, previous, last,
            gross pay, deductions, to date, ytd, weight, hours, limit, excess, insured, deposit, minimum, rabatt,
            abschlage, zuschlage, abzuge, anzahlung, remise, acompte, descuento, devengado, deducciones, sconto,
            a deducir, retenues, inhoudingen, gross earnings, total gross, total brut, totale lordo, totaal bruto,
            acconto, trattenute, korting, desconto, descontos, payments, paid in, paid out, money in, money out,
            total paid in, total paid out, balance, kontostand, saldo, solde""",
        "rounding": """rounding, round, rounding adj, rundung, arrondi, redondeo, arrotondamento, afronding,
            arredondamento""",
        "cash": """cash, tendered, tender, received, bar, gegeben, bargeld, especes, efectivo, entregado, contanti,
            contante, contant, dinheiro, numerario""",
        "card": """card, visa, mastercard, master, amex, debit, maestro, paypal, karte, kartenzahlung, girocard, carte,
            cb, tarjeta, carta, bancomat, pagamento elettronico, pin, pinnen, cartao, multibanco""",
        "change": "change, change due, ruckgeld, zuruck, wechselgeld, rendu, monnaie, cambio, resto, wisselgeld, troco",
    }
)
_SCORES = {"final": 5.0, "total": 4.0, "card": 2.0, "weak": 1.6, "part": 0.5, "cash": 0.5}
_CENTS = re.compile(r"\d[.,] ?(?:\d\d|-)|[$€£¥₹]|[A-Z]{3}\b|(?i:euro|kr\b)")
# OCR may miss a decimal point, or see a space after it.
_LOST_MARK = re.compile(r"(\t[^\d\t]{0,4}\d{1,4})[.,]? (?=\d\d(?: ?[€A-Z]{1,3})?(?:\t|$))")
# A count of items is no part of a label: Total (3 items). On a bill, M after a price is a tax code, not a million.
_NOISE = re.compile(r"\(\d+ items?\)|(?<=\d[.,]\d\d) [kKmM]\b")
_ROUNDING = Decimal("0.05")
_LEAST_SCORE = 2.5
_ROWS_ABOVE = 40
_ASKING = ("invoice", "receipt", "reminder", "policy", "booking", "ticket")


class Row(NamedTuple):
    role: str
    """A key of `_LABELS`, or "" for an item."""
    label: str
    amount: Amount
    others: list[Decimal]
    """The row's other amounts."""
    line: int


class Total(NamedTuple):
    value: Decimal
    currency: str
    score: float


def priced_rows(lines: list[Line], language: str) -> list[Row]:
    """A row for each label with its amount, which stands after it, or below it in a column."""
    rows: list[Row] = []
    for number, line in enumerate(lines):
        if "\t" in line.text:
            line = line._replace(text=_LOST_MARK.sub(r"\1.", line.text))
        if not _CENTS.search(line.text):
            continue
        line = line._replace(text=_NOISE.sub(" ", line.text))
        if not (amounts := list(find_prices(line.text, language))):
            continue
        values = [amount.value for amount in amounts]
        starts = [0, *(amount.end for amount in amounts)]
        labels = [words_of(line.text[start : amount.start]) for start, amount in zip(starts, amounts, strict=False)]
        roles = [_role(words, line.is_prose) for words in labels]
        is_bare = not any(word.isalpha() and len(word) > 3 for words in labels for word in words)
        above = lines[number - 1]
        if is_bare and number and not above.is_prose and not (rows and rows[-1].line == number - 1):
            heads = above.cells
            labels[-1] = words_of(heads[-1]) if len(heads) > 1 or len(amounts) == 1 else above.words[-1:]
            roles[-1] = _role(labels[-1], False)
            # A column's heading stands above the first item, not above the sum.
            if len(amounts) > 1 or len(above.words) > 5:
                roles[-1] = {"total": "weak", "weak": ""}.get(roles[-1], roles[-1])
        if len(amounts) > 1 and roles[0] and not any(roles[1:]) and not line.is_prose:
            # Net, tax and gross in one row: the label belongs to the largest.
            largest = max(amounts, key=lambda amount: amount.value)
            rows.append(Row(roles[0], _label(labels[0]), largest, values, number))
            continue
        for at, amount in enumerate(amounts):
            if roles[at] or at == len(amounts) - 1:
                rows.append(Row(roles[at], _label(labels[at]), amount, values[:at] + values[at + 1 :], number))
    return rows


def _label(words: list[str]) -> str:
    return " ".join([word for word in words if word.isalpha()][-4:])


def _role(words: list[str], in_prose: bool) -> str:
    words = [word for word in words if not word.isdigit()][-5 if in_prose else -9 :]
    if not (labels := _LABELS.find(words)):
        # OCR reads O as 0 and L as I or 1.
        return "total" if any(re.fullmatch(r"t[o0]ta[li1]?|[t7]?[o0]tal", word) for word in words[:1]) else ""
    meanings = [label.meaning for label in labels]
    main = next((meaning for meaning in ("wage", "final", "total") if meaning in meanings), None)
    if main is None and "part" in meanings and "with" in meanings:
        return "total"
    if main is None:
        order = ("change", "rounding", "other", "part", "tax", "cash", "card", "weak")
        role = next((meaning for meaning in order if meaning in meanings), "")
        # An item's name may hold such a word: "Birthday card", "Admin fee".
        return "" if role in ("card", "cash", "weak") and len(words) > 4 and not in_prose else role
    if main == "wage":
        return main
    if "with" in meanings and meanings[0] == main and "part" not in meanings:
        return "final"
    if "other" in meanings or "part" in meanings:
        return "other" if "other" in meanings else "part"
    if "tax" in meanings:
        included = "with" in meanings[: meanings.index("tax")] or meanings[-1] == "with"
        if (meanings[0] == "tax" and not included) or not (included or main == "final"):
            return "tax"
        return "final"
    return "total" if in_prose or len(words) > 7 else main


def total_of(rows: list[Row], type: str | None) -> Total | None:
    if type == "payslip":
        paid = [row for role in ("wage", "final", "part") for row in reversed(rows) if row.role == role]
        return Total(paid[0].amount.value, paid[0].amount.currency, 5) if paid else None
    counts = Counter(row.amount.value for row in rows)
    paid_out = _paid(rows)
    settled = next((at for at, row in enumerate(rows) if row.role == "change"), len(rows))
    labelled = [row for row in rows if row.role in _SCORES]
    best = None
    for at, row in enumerate(rows):
        value, role = row.amount.value, "total" if row.role == "wage" else row.role
        if not value or role in ("tax", "other", "change"):
            continue
        score = _SCORES.get(role, 0) + 0.2 * min(counts[value] - 1, 2)
        score += 2.2 * (value in paid_out and role != "card") + 1.1 * _adds_up(rows, at)
        # Under whatever label, the last row of a table is its total if the rows above add up to it.
        score += 2.9 * (
            (role in ("", "weak") or (role == "part" and rows[at - 1].role == "tax")) and _ends_table(rows, at)
        )
        # A paper that asks for money and labels one amount, however vaguely, means that one.
        score += 1.5 * (role == "weak" and type in _ASKING and labelled == [row] and bool(row.amount.currency))
        # What follows the change on a till receipt is a summary of its tax.
        score -= 1.5 * (at > settled)
        if role in ("final", "total"):
            score -= 1.6 * _is_outdone(rows, at)
        if best is None or (score, abs(value)) > (best.score, abs(best.value)):
            best = Total(value, row.amount.currency, score)
    return best if best and best.score >= _LEAST_SCORE else None


def _paid(rows: list[Row]) -> set[Decimal]:
    """What changed hands: the cash less the change, or a card's payment."""
    paid = {abs(row.amount.value) for row in rows if row.role == "card"} & {
        row.amount.value for row in rows if row.role in ("final", "total", "part", "weak", "rounding")
    }
    for at, row in enumerate(rows):
        if row.role == "change":
            given = [one for one in rows[max(0, at - 3) : at] if one.role in ("cash", "weak")] or rows[at - 1 : at]
            paid |= {abs(one.amount.value) - abs(row.amount.value) for one in given[-1:]}
    return paid


def _adds_up(rows: list[Row], at: int) -> bool:
    """Whether it is the sum of the rows just above, of a subtotal and its tax, or of two amounts in its own row."""
    value, above = rows[at].amount.value, rows[max(0, at - _ROWS_ABOVE) : at][::-1]
    signed = [-abs(row.amount.value) if row.role == "other" else row.amount.value for row in above]
    if value in list(accumulate(signed))[1:] and value != signed[0]:
        return True
    near = [row.amount.value for row in above[:5] if row.role and row.amount.value]
    return any(a + b == value for group in (near, rows[at].others[:6]) for a, b in combinations(group, 2) if a and b)


def _ends_table(rows: list[Row], at: int) -> bool:
    row, below = rows[at], [one for one in rows[at + 1 : at + 2] if one.line == rows[at].line + 1]
    if not at or (below and below[0].role in ("", "final", "total", "part")):
        return False
    is_alone = at == 1 or rows[at - 2].line < rows[at - 1].line - 1
    repeats = is_alone and rows[at - 1].amount.value == row.amount.value and bool(row.amount.currency)
    return _adds_up(rows, at) or repeats


def _is_outdone(rows: list[Row], at: int) -> bool:
    """Whether a later total adds tax, postage or rounding to this one, or takes a discount off it."""
    value, added = rows[at].amount.value, Decimal(0)
    for row in rows[at + 1 : at + 8]:
        later = row.amount.value
        is_other_total = row.role in ("final", "total", "rounding") and later != value and later > _ROUNDING
        if is_other_total and (abs(later - value) <= _ROUNDING or later == value + added):
            return True
        if row.role in ("cash", "card", "change"):
            break
        is_discount = row.role == "other" or later < 0
        added += -abs(later) if is_discount else later if row.role in ("tax", "") else 0
    return False


def main_currency(text: str) -> str:
    """The currency that the paper names most often; a code rather than a sign that several share."""
    counts = Counter(currencies_in(text))
    return max(counts, key=lambda currency: (len(currency) == 3, counts[currency]), default="")
