"""Who a paper may be from: the names in its letterhead, small print and signature, each with a score."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from desktop_miner.engine.facts.lines import Labels, Line, listed, words_of
from desktop_miner.engine.facts.senders import LEGAL_FORM, LEGAL_WORDS, issuer_key, sender_name
from desktop_miner.engine.facts.types import type_labels
from desktop_miner.engine.text.dates import MONTHS, find_dates
from desktop_miner.engine.text.letters import GREETING

_PARTIES = Labels(
    {
        "seller": """from, seller, sold by, supplier, vendor, issued by, billed by, bill from, service provider,
            merchant, employer, insurer, verkaufer, lieferant, rechnungssteller, absender, arbeitgeber, verkauft von,
            vendeur, fournisseur, emetteur, expediteur, employeur, vendu par, vendedor, proveedor, emisor, remitente,
            empresa, vendido por, venditore, fornitore, mittente, cedente prestatore, venduto da, verkoper, leverancier,
            afzender, werkgever, fornecedor, emitente, remetente""",
        "buyer": """to, bill to, billed to, bill to address, invoice to, sold to, ship to, deliver to, customer, client,
            buyer, attn, billing address, shipping address, delivery address, invoice address, recipient, employee,
            patient, policyholder, policy holder, account holder, insured, tenant, guest, passenger, name, an, kunde,
            kaufer, empfanger, rechnungsempfanger, warenempfanger, leistungsempfanger, rechnungsadresse,
            rechnungsanschrift, lieferadresse, lieferanschrift, versicherungsnehmer, mitarbeiter, kontoinhaber,
            destinataire, acheteur, facture a, adresse de facturation, adresse de livraison, titulaire, salarie, assure,
            a l attention de, cliente, destinatario, facturar a, datos del cliente, titular, tomador, trabajador,
            comprador, intestatario, spett, spett le, spettabile, cessionario committente, contraente, dipendente, aan,
            klant, t a v, factuuradres, afleveradres, werknemer, verzekeringnemer, adquirente""",
    }
)
_PERSON = re.compile(
    r"(?:(?i:mrs?|ms|miss|mx|herrn?|frau|familie|monsieur|madame|mme|mlle|señora?|sra?|doña|don|dña"
    r"|sig(?:\.ra|nora?)?|gent(?:ile|\.m[oa])"
    r"|egr(?:egio)?|dhr|de heer|mevr(?:ouw)?|mw|fam|exm[oa]|senhora?)\.? |M\. |D\. )"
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
            votre, vos, uw, sheet, summary, customer, details, account""",
    }
)
_ORGANISATION_ENDINGS = ("amt", "werke", "kasse", "bank", "praxis", "schule", "verein", "klinik", "markt", "praktijk")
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
_SMALL_WORDS = frozenset(
    listed("""and, of, the, for, at, on, und, fur, der, des, am, im, an, von, zum, zur, de, du, la, le, les, et, aux,
        au, sur, en, del, los, las, el, y, di, della, dei, delle, degli, il, e, van, het, voor, da, do, dos, das, d,
        l""")
)
_SEPARATOR = re.compile(r"\s*\t\s*| {2,}|\s*[|·•]\s*| [-–—/] |, |; ")
_POSTCODE = re.compile(
    r"\b(?:[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}|\d{4} ?[A-Z]{2}\b|\d{4}-\d{3}"
    r"|\d{4,5},? [A-ZÀ-Þ]|[A-Z]{2} \d{5}|[A-Z]\d[A-Z] \d[A-Z]\d)"
)
_CONTACT = re.compile(
    r"(?i)\b(?:tel|t[eé]l[eé]?[fp]\w*|phone|fax|www|vat|gst|ust|siret|nif|cif|kvk|iva|abn|reg|co\.? ?no)\b"
    r"|@|\(\w?\d{5,}"
)
_DOMAIN = re.compile(r"(?:www\.|https?://(?:www\.)?|@)((?:[a-z\d-]+\.)+)[a-z]{2,}")
_MAIL_HOSTS = frozenset(listed("gmail, googlemail, outlook, hotmail, yahoo, icloud, gmx, web, live, aol, proton, mail"))
_BANK_DETAILS = re.compile(r"(?i)\b(?:iban|bic|swift|blz|bankverbindung|bank ?:|sort code|banque ?:|powered by)")
_SIGNING_OFF = re.compile(
    r"(?i)(?:yours |sincerely|(?:kind |best )?regards|mit freundlichen|freundliche gr|cordialement|atentamente"
    r"|un saludo|(?:cordiali|distinti) saluti|met vriendelijke|hoogachtend|com os melhores|atenciosamente)"
)
_LEAD_IN = re.compile(
    r"(?i)^(?:(?:©|\(c\)|copyright) ?(?:\d{4})?|welcome to|thank you for (?:shopping|choosing|dining)(?: at| with)?"
    r"|willkommen bei|bienvenue chez|bienvenido a|welkom bij)\s*"
)
_TOP_LINES, _MOST_LINES = 22, 140
_PLACE_SCORES = (3.0, 1.8, 1.2, 0.8, 0.5)


class Parties(NamedTuple):
    issuers: list[tuple[str, float]]
    """The likeliest names with their scores, the best first."""
    addressees: list[str]
    """As keys."""
    has_letterhead: bool


def parties_of(lines: list[Line], author: str) -> Parties:
    """`author` is the name that the file or its mail states; it supports a name on the page."""
    lines = lines if len(lines) <= _MOST_LINES else lines[: _MOST_LINES - 40] + lines[-40:]
    text = "\n".join(line.text for line in lines)
    domains = {
        part.replace("-", "")
        for found in _DOMAIN.findall(f"{text} {author}".lower())
        for part in found.split(".")
        if len(part) > 2 and part not in _MAIL_HOSTS and part != "com"
    }
    greeted = {word for line in lines[:40] if re.match(GREETING, line.text) for word in line.words[1:6][-1:]}
    joined = ["".join(line.words) for line in lines]
    scores: dict[str, float] = {}
    spellings: dict[str, Counter[str]] = {}
    addressees, has_letterhead = set(), False
    for name, score, addressed in _mentions(lines):
        key = issuer_key(name)
        if score < 0:
            addressees.add(key)
        elif len(key) > 1:
            scores[key] = max(score, scores.get(key, 0))
            spellings.setdefault(key, Counter())[name] += 1 + 2 * bool(LEGAL_FORM.search(name))
            has_letterhead |= addressed
    found = []
    for key, score in scores.items():
        name = spellings[key].most_common(1)[0][0]
        score += _domain_score(key, words_of(name), domains) + 1.5 * (key == issuer_key(sender_name(author)))
        score += 0.6 * min(sum(key in line for line in joined) - 1, 2) * (len(key) > 4)
        score -= 5 * (key in addressees and score < 9) + 3 * (words_of(name)[-1] in greeted)
        found.append((name, round(score, 2)))
    found.sort(key=lambda each: -each[1])
    return Parties([each for each in found[:4] if each[1] > 1], sorted(addressees)[:4], has_letterhead)


def _domain_score(key: str, words: list[str], domains: set[str]) -> float:
    initials = "".join(word[0] for word in words if word not in LEGAL_WORDS and word not in _SMALL_WORDS)
    for domain in domains:
        if (
            key.startswith(domain)
            or domain == initials
            or (len(key) > 3 and key in domain and 2 * len(key) > len(domain))
        ):
            return 3
    telling = [word for word in words if len(word) > 3 and word not in LEGAL_WORDS]
    return 2 if any(word in domain for word in telling[:2] for domain in domains) else 0


def _mentions(lines: list[Line]) -> Iterator[tuple[str, float, bool]]:
    """Each name, its score by where it stands, and whether an address follows. An addressee's score is negative."""
    party, party_until, rank, signed_at = "", -1, 0, -9
    for number, line in enumerate(lines):
        text = line.text
        if number > party_until:
            party = ""
        if heading := _party_heading(line):
            party, text = heading
            party_until = number + (0 if text else 3)
        if _SIGNING_OFF.match(text):
            signed_at = number
            continue
        is_signature = 0 < number - signed_at <= 3
        if not (number < _TOP_LINES or party or is_signature or LEGAL_FORM.search(text)):
            continue
        below = lines[number + 1 : number + 4]
        for at, name, rest in _names_in(text, line.is_prose):
            if person := _PERSON.match(name):
                if not is_signature:
                    yield name[person.end() :], -1, False
                party, party_until = "address", number + (0 if _POSTCODE.search(rest) else 4)
                continue
            legal = bool(LEGAL_FORM.search(name))
            kind = 2.5 if legal else 1.5 * _is_organisation(words_of(name))
            if party == "buyer" and at == 0:
                yield name, -1, False
                party, party_until = "address", number + 4
            elif party == "seller" and at == 0:
                yield name, 6 + kind, True
                party = ""
            elif party == "address" and at == 0 and not kind:
                continue
            elif number < _TOP_LINES and not line.is_prose and (at == 0 or kind or "\t" in text or "  " in text):
                addressed = _is_address(rest) or any(_is_address(one.text) for one in below)
                contact = any(_CONTACT.search(one.text) for one in lines[number : number + 6])
                place = _PLACE_SCORES[min(rank, len(_PLACE_SCORES) - 1)]
                rank += 1
                sender_line = 1.2 * bool(_POSTCODE.search(rest))
                yield name, place + kind + 0.8 * addressed + 0.5 * contact + sender_line, addressed
            elif kind:
                is_bank = _BANK_DETAILS.search(text) and re.search(r"(?i)bank|banc|banque|kasse", name)
                yield name, 0.1 if is_bank else kind + 0.6 + 1.2 * is_signature, False
        if party == "address" and _POSTCODE.search(text):
            party = ""


def _party_heading(line: Line) -> tuple[str, str] | None:
    """For `Seller:` or `Bill to: Name`, which party it announces, and the rest of the line."""
    head, _, rest = line.text.partition(":")
    first, *others = Line(head.strip(), []).cells
    words = words_of(first)
    if not (labels := _PARTIES.find(words[:5])) or sum(label.end - label.start for label in labels) != len(words):
        return None
    return labels[0].meaning, rest.strip() if not others else "" if _PARTIES.find(words_of(others[0])) else others[0]


def _names_in(text: str, in_prose: bool) -> Iterator[tuple[int, str, str]]:
    """The parts of a line that may be names: the number of the part, the name, and the rest of the line."""
    if any(map(str.isdigit, text)):
        for match in reversed([match for match in find_dates(text) if match.year]):
            start = re.sub(r"(?:\S+, (?:\w{1,3} )?|\w+ ?: ?|(?i:issued|le) )$", "", text[: match.start])
            text = f"{start}\t{text[match.end :]}".strip()
    # A comma before the legal form does not end the name.
    parts = _SEPARATOR.split(re.sub(r", (?=(?i:inc|ltd|llc|lda|unipessoal|s\.? ?[al])\b)", ",\0", text))
    for at, part in enumerate(parts):
        part, rest = _LEAD_IN.sub("", part.replace("\0", " ")), " ".join(parts[at + 1 :])
        forms = list(LEGAL_FORM.finditer(part))
        if forms and (name := _name_before(part, forms[0].start(), in_prose)):
            last = forms[1] if len(forms) > 1 and forms[1].start() - forms[0].end() < 2 else forms[0]
            name += part[forms[0].start() : last.end()]
            yield at, name if "." in last[0][:-1] else name.rstrip("."), f"{part[last.end() :]} {rest}"
        elif not in_prose and (name := _plain_name(part)):
            yield at, name, f"{part[len(name) :]} {rest}"


def _name_before(part: str, end: int, in_prose: bool) -> str:
    """The capitalised words that lead up to a legal form."""
    tokens = part[:end].rpartition(":")[2].split()
    kept: list[str] = []
    for token in reversed(tokens[-7:]):
        if token.islower() and (token not in _SMALL_WORDS or in_prose) and (kept or in_prose) and len(tokens) > 3:
            break
        if kept and (token.endswith(".") and len(token) > 4 or token.isdigit() and len(token) > 3):
            break
        kept.insert(0, token)
    while kept and (kept[0] in _SMALL_WORDS or type_labels(words_of(kept[0])) and len(kept) > 1):
        del kept[0]
    return " ".join(kept) + " " if any(map(str.isalpha, "".join(kept))) else ""


def _plain_name(part: str) -> str | None:
    name = re.sub(r"\s*\([^)]*\d[^)]*\)?$| \d+[a-zA-Z]?,? [A-ZÀ-Þa-z]\w+ .*", "", part).strip(" *-~.")
    words = words_of(name)
    if not 0 < len(words) <= 9 or re.search(r"[:@?!%=•]|\d{3}|\d[.,]\d|^\d+\w? ", name) or len("".join(words)) < 3:
        return None
    if person := _PERSON.match(name):
        return name if len(name) > person.end() else None
    if named := [label for label in type_labels(words) if words[label.start] not in ("insurance", "assurance")]:
        # "Acme Tools Invoice" names the issuer, unless what is left is only the subject.
        tokens = name.split()
        if (
            named[0].end < len(words)
            or named[0].start < 2
            or len(tokens) != len(words)
            or named[0].meaning != "invoice"
        ):
            if not (named[0].meaning == "policy" and len(words) > 1 and _is_insurer(words, named[0].start)):
                return None
        else:
            name, words = " ".join(tokens[: named[0].start]), words[: named[0].start]
    if "form" in _KINDS.meanings(words) or _is_address(name) or re.match(GREETING, name) or words[0] in MONTHS:
        return None
    lower = [
        token
        for token in name.split()
        if token.islower() and words_of(token)[:1] and words_of(token)[0] not in _SMALL_WORDS
    ]
    if len(lower) > (2 if _is_organisation(words) else 0) and len(words) > 1 or name.endswith(","):
        return None
    return name if sum(map(str.isalpha, name)) > len(name) / 2 else None


def _is_insurer(words: list[str], at: int) -> bool:
    return at > 0 and words[at].endswith(("versicherung", "verzekering"))


def _is_organisation(words: list[str]) -> bool:
    return "organisation" in _KINDS.meanings(words) or any(word.endswith(_ORGANISATION_ENDINGS) for word in words)


def _is_address(text: str) -> bool:
    if not any(map(str.isdigit, text)):
        return False
    words = words_of(text)
    if len(words) > 14:
        return False
    is_street = "street" in _KINDS.meanings(words) or any(word.endswith(_STREET_ENDINGS) for word in words)
    return is_street or bool(_POSTCODE.search(text))
