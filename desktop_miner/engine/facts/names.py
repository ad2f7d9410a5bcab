"""Which parts of a line can be the name of a company or a person, and which are an address or a label."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from desktop_miner.engine.facts.lines import Labels, listed, words_of
from desktop_miner.engine.facts.senders import LEGAL_FORM
from desktop_miner.engine.facts.types import is_subject, type_labels
from desktop_miner.engine.text.dates import MONTHS, find_dates
from desktop_miner.engine.text.letters import GREETING

PERSON = re.compile(
    r"(?:(?i:mrs?|ms|miss|mx|herrn?|frau|familie|monsieur|madame|mme|mlle|señora?|sra?|doña|don|dña"
    r"|sig(?:\.ra|nora?)?|gent(?:ile|\.m[oa])"
    r"|egr(?:egio)?|dhr|de heer|mevr(?:ouw)?|mw|fam|exm[oa]|senhora?)\.? |M\. |D\. )"
)
POSTCODE = re.compile(
    r"\b(?:[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}|\d{4} ?[A-Z]{2}\b|\d{4}-\d{3}"
    r"|\d{4,5},? [A-ZÀ-Þ]|[A-Z]{2} \d{5}|[A-Z]\d[A-Z] \d[A-Z]\d)"
)
SMALL_WORDS = frozenset(
    listed("""and, of, the, for, at, on, und, fur, der, des, am, im, an, von, zum, zur, de, du, la, le, les, et, aux,
        au, sur, en, del, los, las, el, y, di, della, dei, delle, degli, il, e, van, het, voor, da, do, dos, das, d,
        l""")
)
_KINDS = Labels(
    {
        "organisation": """bank, society, council, university, college, school, academy, hospital, clinic, surgery,
            practice, centre, center, pharmacy, hotel, restaurant, cafe, bakery, store, stores, shop, market,
            supermarket, garage, motors, services, trading, enterprise, enterprises, company, group, association, club,
            agency, office, department, ministry, authority, insurance, energy, telecom, airlines, airways, partners,
            solicitors, sons, stadt, gemeinde, praxis, kanzlei, schule, verein, apotheke, backerei, banque, caisse,
            mairie, ville, cabinet, ecole, lycee, clinique, hopital, pharmacie, boulangerie, mutuelle, assurances,
            agence, societe, direction, banco, caja, ayuntamiento, agencia, colegio, clinica, farmacia, restaurante,
            supermercado, seguros, taller, universidad, banca, comune, agenzia, studio, scuola, istituto, ristorante,
            trattoria, assicurazioni, azienda, gemeente, stichting, vereniging, apotheek, bakkerij, ziekenhuis,
            belastingdienst, camara, municipio, escola, autoridade, padaria, oficina""",
        "street": """street, st, road, rd, avenue, ave, lane, drive, way, close, square, boulevard, blvd, highway,
            suite, unit, floor, po box, p o box, box, lot, jalan, strasse, str, postfach, rue, av, bd, chemin, allee,
            impasse, quai, cours, place, route, cedex, bp, cs, calle, c, avenida, avda, plaza, paseo, carrer, via,
            viale, piazza, corso, largo, postbus, rua, praca, travessa, estrada, apartado, no""",
        "form": """page, seite, pagina, blatt, date, datum, fecha, data, tel, telephone, phone, telefon, telefono,
            telefoon, fax, email, e mail, www, http, https, iban, bic, swift, vat, gst, ust, mwst, tva, iva, btw, siret,
            nif, cif, kvk, hrb, reg, registered, registration no, number, nummer, numero, nr, reference, ref, total,
            subtotal, amount, description, qty, quantity, price, beschreibung, betrag, menge, designation, montant,
            descripcion, importe, descrizione, importo, omschrijving, bedrag, descricao, cashier, copy, kopie, copie,
            copia, duplicate, original, confidential, welcome, thank, thanks, willkommen, bienvenue, bienvenido,
            benvenuti, welkom, subject, betreff, objet, asunto, oggetto, betreft, onderwerp, assunto, your, ihre, ihr,
            votre, vos, uw, sheet, summary, customer, details, account, are, is, not, please, bitte, merci, gracias,
            grazie, bedankt, obrigado""",
    }
)
_ORGANISATION_ENDINGS = (
    "amt",
    "werke",
    "kasse",
    "bank",
    "praxis",
    "schule",
    "verein",
    "klinik",
    "markt",
    "praktijk",
    "versicherung",
    "verzekeringen",
    "gesellschaft",
    "kanzlei",
    "dienst",
    "winkel",
)
_STREET_ENDINGS = (
    "strasse",
    "str",
    "weg",
    "platz",
    "gasse",
    "allee",
    "ring",
    "straat",
    "laan",
    "plein",
    "gracht",
    "kade",
)
_SEPARATOR = re.compile(r"\s*\t\s*| {2,}|\s*[|·•]\s*| [-–—/] |, |; ")
_LEAD_IN = re.compile(
    r"(?i)^(?:(?:©|\(c\)|copyright) ?(?:\d{4})?|welcome to|thank you for (?:shopping|choosing|dining)(?: at| with)?"
    r"|willkommen bei|bienvenue chez|bienvenido a|welkom bij)\s*"
)
_COUNTRIES = frozenset(
    listed("""united kingdom, uk, england, scotland, wales, ireland, united states, usa, canada, australia, germany,
        france, spain, italy, netherlands, the netherlands, portugal, belgium, austria, switzerland, brazil,
        deutschland, osterreich, schweiz, frankreich, spanien, italien, niederlande, belgien, grossbritannien,
        allemagne, espagne, italie, pays bas, belgique, suisse, royaume uni, espana, alemania, francia, italia,
        paises bajos, reino unido, mexico, germania, spagna, svizzera, paesi bassi, regno unito, nederland, belgie,
        duitsland, frankrijk, spanje, verenigd koninkrijk, brasil, alemanha, franca, espanha""")
)
_STREET_FIRST = (
    "[Rr]ue|[Aa]venue|[Bb]oulevard|[Cc]hemin|[Aa]llée|[Qq]uai|Calle|C/|Avenida|Avda|Av|Plaza|Paseo|Carrer|Via|Viale|Piazza"
    "|Corso|Largo|Rua|Praça|Travessa|Estrada|Postbus|Postfach|PO Box|Apartado|Unit|Suite"
)
# A street that follows a name without a separator, as when the two stand side by side on the page.
_STREET_AFTER = re.compile(rf" (?:\d+[a-zA-Z]?,? [^\W\d]\w+ .*|(?:{_STREET_FIRST})\.? .*)")
_NUMBERED_STREET = re.compile(
    r"(?:^| )(?:(?:Am|An der|Im|In der|Auf de[rm]|Zu[rm]|Alte|Neue|Oude|Nieuwe) )?\S+ \d+ ?\w?$"
)
_DATE_LEAD = re.compile(r"(?:\S+, (?:\w{1,3} )?|\w+ ?: ?|(?i:issued|le) )$")
_NOT_IN_NAMES = re.compile(r"[:@?!%=•]|\d{4}|\d[.,]\d|^\d+[.)] ")


class Name(NamedTuple):
    text: str
    part: int
    """Which part of its line it is, from 0."""
    rest: str
    """What follows it on the line."""


def names_in(text: str, in_prose: bool, above_postcode: bool = False) -> Iterator[Name]:
    """In prose, only a name with a legal form counts. `above_postcode`: the line may end with a street."""
    if any(map(str.isdigit, text)):
        for match in reversed([match for match in find_dates(text) if match.year]):
            text = f"{_DATE_LEAD.sub('', text[: match.start])}\t{text[match.end :]}".strip()
    # A comma before the legal form does not end the name.
    parts = _SEPARATOR.split(re.sub(r", (?=(?i:inc|ltd|llc|lda|unipessoal|s\.? ?[al])\b)", ",\0", text))
    for at, part in enumerate(parts):
        part, rest = _LEAD_IN.sub("", part.replace("\0", " ")), " ".join(parts[at + 1 :])
        forms = list(LEGAL_FORM.finditer(part))
        if forms and (name := _name_before(part[: forms[0].start()], in_prose)):
            last = forms[1] if len(forms) > 1 and forms[1].start() - forms[0].end() < 2 else forms[0]
            form = part[forms[0].start() : last.end()].strip()
            name += " " + (form if "." in last[0][:-1] else form.rstrip("."))
            yield Name(_mended(name), at, f"{part[last.end() :]} {rest}")
        elif not in_prose and (plain := _plain_name(part, above_postcode)):
            yield Name(_mended(plain), at, f"{part[len(plain) :]} {rest}")


def _name_before(text: str, in_prose: bool) -> str:
    """The capitalised words that lead up to a legal form."""
    tokens = text.rpartition(":")[2].split()
    kept: list[str] = []
    for token in reversed(tokens[-8:]):
        is_ordinary = token.islower() and (token not in SMALL_WORDS or in_prose)
        if is_ordinary and (kept or in_prose) and len(tokens) > 3:
            break
        if kept and (token.endswith(".") and len(token) > 4 or token.isdigit() and len(token) > 3):
            break
        kept.insert(0, token)
    while kept and (kept[0] in SMALL_WORDS or not words_of(kept[0]) or (kept[1:] and type_labels(words_of(kept[0])))):
        del kept[0]
    return " ".join(kept) if any(map(str.isalpha, "".join(kept))) else ""


def _plain_name(part: str, above_postcode: bool) -> str | None:
    name = re.sub(r"\s*[(<][^)]*\d[^)]*[)>]?$", "", part)
    if not PERSON.match(name) and (street := _STREET_AFTER.search(name)) and (above_postcode or is_address(street[0])):
        name = name[: street.start()]
    elif above_postcode:
        name = _NUMBERED_STREET.sub("", name)
    name = name.strip(" *-~.")
    words = words_of(name)
    if not 0 < len(words) <= 9 or _NOT_IN_NAMES.search(name) or len("".join(words)) < 3:
        return None
    if person := PERSON.match(name):
        return name if len(name) > person.end() else None
    # Insurers have the word for a policy in their names, and a ticket office the word for a ticket.
    named = [label for label in type_labels(words) if label.end - label.start > 1 or not is_subject(words[label.start])]
    may_be_part = named and named[0].meaning in ("ticket", "tax", "booking", "order", "warranty") and name.istitle()
    if named and not (may_be_part and is_organisation(words)):
        # "Acme Tools Invoice" names the issuer.
        tokens, label = name.split(), named[0]
        if label.meaning != "invoice" or not 2 <= label.start < label.end == len(words) == len(tokens):
            return None
        name, words = " ".join(tokens[: label.start]), words[: label.start]
    kinds = _KINDS.find(words)
    is_label = any(kind.meaning == "form" and (kind.start == 0 or not is_organisation(words)) for kind in kinds)
    if is_label or is_address(name) or re.match(GREETING, name) or " ".join(words) in _COUNTRIES:
        return None
    lower = [word for token in name.split() if token.islower() for word in words_of(token)[:1] if word.isalpha()]
    if len(words) > 1 and len(set(lower) - SMALL_WORDS) > (2 if is_organisation(words[:1]) else 0):
        return None
    is_month = words[0] in MONTHS and len(words[0]) > 3 and len(words) == 1
    return name if sum(map(str.isalpha, name)) > len(name) / 2 and not is_month else None


def _mended(name: str) -> str:
    """Without the initials of a logo before it, and with the letters that OCR took for digits."""
    first, *others = name.split()
    initials = "".join(word[0] for word in others).lower()
    capitals = "".join(word[0] for word in others if word[0].isupper()).lower()
    if 1 < len(first) <= 3 and first.lower() in (initials[: len(first)], capitals[: len(first)]):
        name = " ".join(others) if first.lower() not in SMALL_WORDS | {"the"} or first.isupper() else name
    name = re.sub(r"(?<=[a-z]{2})[I1](?=[a-z](?![a-z]{2}))", "l", name)
    return re.sub(r"(?<=[A-Z]{2})[01](?=[A-Z])|(?<=[A-Z])[01](?=[A-Z]{2})", lambda digit: "OI"[int(digit[0])], name)


def is_organisation(words: list[str]) -> bool:
    return "organisation" in _KINDS.meanings(words) or any(word.endswith(_ORGANISATION_ENDINGS) for word in words)


def is_address(text: str) -> bool:
    if not any(map(str.isdigit, text)) or len(words := words_of(text)) > 14:
        return False
    is_street = "street" in _KINDS.meanings(words) or any(word.endswith(_STREET_ENDINGS) for word in words)
    return is_street or bool(POSTCODE.search(text))
