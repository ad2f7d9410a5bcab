"""What a paper is, by the words for it in English, German, French, Spanish, Italian, Dutch and Portuguese."""

import re
from collections import Counter
from collections.abc import Iterator

from desktop_miner.engine.facts.lines import Label, Labels, Line, listed, words_of

_NAMES = {
    "invoice": """invoice, tax invoice, vat invoice, bill, fee note, rechnung, jahresabrechnung, abrechnung,
        honorarnote, facture, note d honoraires, avis d echeance, factura, fattura, bolletta, parcella, factuur, nota,
        jaarnota, jaarafrekening, declaratie, fatura, nota fiscal, boleto bancario""",
    "receipt": """receipt, tax receipt, cash bill, cash sale, cash sales, proof of payment, payment confirmation,
        quittung, kassenbon, kassenzettel, kassenbeleg, kaufbeleg, beleg, zahlungsbestatigung, spendenbescheinigung,
        zuwendungsbestatigung, recu, quittance, ticket de caisse, recibo, factura simplificada, justificante de pago,
        ricevuta, scontrino, documento commerciale, kassabon, kwitantie, betaalbewijs, bon, talao, fatura simplificada,
        comprovativo de pagamento, comprovante, cupom fiscal""",
    "credit-note": """credit note, credit memo, gutschrift, stornorechnung, rechnungskorrektur, avoir, facture d avoir,
        nota de credito, factura rectificativa, nota di credito, creditnota, creditfactuur""",
    "quote": """quote, quotation, estimate, angebot, kostenvoranschlag, devis, presupuesto, preventivo, offerte,
        prijsopgave, orcamento""",
    "order": """order, order confirmation, purchase order, delivery note, packing slip, bestellung, bestellbestatigung,
        auftragsbestatigung, lieferschein, commande, bon de commande, bon de livraison, confirmation de commande,
        pedido, albaran, ordine, conferma d ordine, bestelling, orderbevestiging, pakbon, encomenda, guia de remessa""",
    "reminder": """payment reminder, overdue notice, final demand, mahnung, zahlungserinnerung, mise en demeure,
        lettre de relance, rappel de paiement, recordatorio de pago, requerimiento de pago, sollecito, aanmaning,
        betalingsherinnering, aviso de cobranca, lembrete de pagamento""",
    "statement": """statement, bank statement, account statement, kontoauszug, depotauszug, kreditkartenabrechnung,
        renteninformation, releve, releve de compte, extrait de compte, extracto, estado de cuenta, estratto conto,
        rekeningafschrift, afschrift, rekeningoverzicht, jaaroverzicht, extrato""",
    "payslip": """payslip, pay slip, pay stub, pay advice, pay statement, earnings statement, salary slip, wage slip,
        gehaltsabrechnung, lohnabrechnung, entgeltabrechnung, verdienstabrechnung, bezugemitteilung, lohnzettel,
        bulletin de paie, bulletin de salaire, fiche de paie, nomina, recibo de salarios, recibo de nomina, busta paga,
        cedolino, loonstrook, salarisstrook, salarisspecificatie, recibo de vencimento, holerite, contracheque""",
    "tax": """tax return, tax assessment, tax calculation, tax bill, tax statement, income tax, council tax,
        property tax, vehicle tax, self assessment, notice of assessment, steuerbescheid, steuererklarung,
        einkommensteuer, grundsteuer, lohnsteuerbescheinigung, avis d impot, avis d imposition, impot sur le revenu,
        declaration de revenus, taxe fonciere, taxe foncieres, taxes foncieres, taxe d habitation,
        declaracion de la renta, impuesto sobre, dichiarazione dei redditi, certificazione unica,
        avviso di accertamento, belastingaanslag, aanslag, aanslagbiljet, belastingaangifte, inkomstenbelasting,
        jaaropgave, jaaropgaaf, declaracao de irs, imposto de renda, imposto municipal, nota de liquidacao""",
    "policy": """policy, insurance policy, policy schedule, insurance schedule, certificate of insurance, insurance,
        versicherungsschein, versicherungspolice, versicherung, police d assurance, contrat d assurance,
        attestation d assurance, assurance, poliza, seguro, polizza, assicurazione, polis, polisblad, verzekering,
        apolice""",
    "contract": """contract, agreement, lease, tenancy, terms of employment, statement of terms, vertrag, vereinbarung,
        contrat, bail, accord, avenant, convention, contrato, acuerdo, convenio, contratto, accordo, overeenkomst,
        acordo""",
    "booking": """booking, reservation, itinerary, booking confirmation, buchung, buchungsbestatigung, reservierung,
        reservierungsbestatigung, reisebestatigung, reserva, prenotazione, boeking, boekingsbevestiging, reservering""",
    "ticket": """ticket, e ticket, boarding pass, fahrkarte, fahrschein, eintrittskarte, bordkarte, billet,
        carte d embarquement, billete, tarjeta de embarque, biglietto, carta d imbarco, instapkaart, vervoerbewijs,
        toegangsbewijs, bilhete, cartao de embarque""",
    "certificate": """certificate, diploma, urkunde, zeugnis, bescheinigung, zertifikat, certificat, attestation,
        diplome, acte de naissance, acte de mariage, certificado, certificato, attestato, certificaat, getuigschrift,
        uittreksel, certidao, atestado""",
    "warranty": """warranty, guarantee, warranty certificate, garantie, garantieschein, garantiekarte, bon de garantie,
        certificat de garantie, garantia, garanzia, garantiebewijs""",
    "prescription": "prescription, verordnung, ordonnance, receta medica, ricetta medica, receita medica",
    "minutes": "minutes, protokoll, proces verbal, compte rendu, acta, verbale, notulen, ata",
    "manual": """manual, user guide, user s guide, quick start guide, operating instructions, instructions for use,
        anleitung, handbuch, gebrauchsanweisung, mode d emploi, notice d utilisation, manuel d utilisation,
        guide d utilisation, instrucciones de uso, manuale, istruzioni per l uso, handleiding, gebruiksaanwijzing,
        instrucoes de utilizacao""",
    "cv": "cv, curriculum vitae, lebenslauf, curriculo",
    "letter": "letter, brief, schreiben, lettre, courrier, carta, lettera",
}
TYPE_WORDS = {type: tuple(listed(names)) for type, names in _NAMES.items()}
"""The folded phrases for each of `values.facts.TYPES`."""

BILLS = frozenset({"invoice", "receipt", "credit-note", "quote", "order", "reminder", "booking", "ticket"})
"""The types that usually have a total."""

# Phrases that hold a type's word and mean something else.
_OTHER = """bill to, invoice to, invoice address, order date, order no, order number, order id, order ref,
    privacy policy, return policy, returns policy, cookie policy, in order, please quote, contract no,
    national insurance, bon de, nota bene, problem statement, mission statement, carta di, carta de"""
_LABELS = Labels({"other": _OTHER} | _NAMES)
# German and Dutch compounds end with the word for what they are: Stromrechnung, huurovereenkomst.
_ENDINGS = {
    word: type
    for word in (
        *("rechnung", "quittung", "vertrag", "vereinbarung", "urkunde", "zeugnis", "bescheinigung", "anleitung"),
        *("handbuch", "protokoll", "angebot", "steuerbescheid", "steuererklarung", "versicherung", "factuur"),
        *("overeenkomst", "contract", "verzekering", "handleiding", "afschrift", "aanslag"),
    )
    for type, words in TYPE_WORDS.items()
    if word in words
}
_ENDING_WORDS = tuple(_ENDINGS)
_PLURAL_ENDINGS = (("s", ""), ("es", ""), ("en", ""), ("n", ""), ("e", ""), ("ies", "y"), ("e", "a"), ("i", "o"))
_SUBJECTS = ("insurance", "versicherung", "assurance", "seguro", "assicurazione", "verzekering", "tenancy")
_FIELD = re.compile(r"(?:no|nr|number|nummer|date|datum)\b")
_PRICED = re.compile(r"(?<![\d./-])\d[\d ,.]*?(?<!\.\d\d)[.,]\d\d ?€?$")
_HEAD_LINES, _TITLE_LINES = 40, 4
_LEAST_SCORE = 1.5


def type_named(text: str) -> str | None:
    """The type that a word or phrase names, in the singular or plural: `Rechnungen` gives `invoice`."""
    phrase = " ".join(words_of(text))
    singulars = [phrase.removesuffix(plural) + end for plural, end in _PLURAL_ENDINGS if phrase.endswith(plural)]
    for form in (phrase, *singulars):
        words = form.split()
        for label in _LABELS.find(words):
            if label.end - label.start == len(words) and label.meaning != "other":
                return label.meaning
    return None


def is_subject(word: str) -> bool:
    """Whether the word names the subject as often as the paper: an insurer's name and invoices have it too."""
    return word.endswith(_SUBJECTS)


def type_labels(words: list[str]) -> list[Label]:
    found = _LABELS.find(words)
    if not found:
        found = [
            Label(at, at + 1, _ENDINGS[next(filter(word.endswith, _ENDINGS))])
            for at, word in enumerate(words)
            if word.endswith(_ENDING_WORDS) and not word.endswith("berechnung")
        ]
    return [label for label in found if label.meaning != "other"]


def type_of(lines: list[Line], names: list[str]) -> str | None:
    """By the paper's headings, helped by `names`: its title and its file's name."""
    scores: Counter[str] = Counter()
    best: dict[str, float] = {}
    for type, score in _headings(lines[:_HEAD_LINES]):
        best[type] = max(score, best.get(type, 0))
        scores[type] += 1
    for type in best:
        best[type] += 0.2 * min(scores[type] - 1, 3)
    for words in map(words_of, names):
        for label in type_labels(words)[:2]:
            short = len(words) <= 8 and not is_subject(words[label.start]) and label.meaning != "letter"
            best[label.meaning] = best.get(label.meaning, 0) + (1.5 if short else 0.7)
    winner = max(best, key=best.__getitem__, default=None)
    return winner if winner and best[winner] >= _LEAST_SCORE else None


def _headings(lines: list[Line]) -> Iterator[tuple[str, float]]:
    for number, line in enumerate(lines):
        for cell in line.cells if type_labels(line.words) else ():
            words = words_of(cell)
            count = sum(map(str.isalpha, words))
            # An official form's title is long, and stands at the top.
            is_title = number < _TITLE_LINES and not line.is_prose
            if count > (14 if is_title else 9) or (count > 3 and cell.endswith((".", ",", "?"))):
                continue
            for label in type_labels(words):
                length = label.end - label.start
                if count > 9 and length == 1:
                    continue
                if label.meaning == "minutes" and label.start and words[label.start - 1].isdigit():
                    continue
                others = sum(len(word) > 3 and word.isalpha() for word in words[: label.start] + words[label.end :])
                score = 3.2 - 0.3 * others + 0.3 * (label.start == 0) + 0.3 * (length > 1) - number / 30
                score -= 1.2 * (length == 1 and is_subject(words[label.start]))
                score -= 0.8 * (label.meaning in ("letter", "order"))
                # The label of a field, such as "Order date:", may be about another paper.
                score -= 0.7 * bool(_FIELD.match(" ".join(words[label.end :])) and ":" in cell)
                # A row with a price is an item, and one that starts in lower case goes on from the line above.
                yield label.meaning, score - 1.6 * bool(cell[0].islower() or _PRICED.search(line.text))
