"""Who a paper may be from: the names in its letterhead, small print and signature, each with a score."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from desktop_miner.engine.facts.lines import Labels, Line, listed, words_of
from desktop_miner.engine.facts.names import PERSON, POSTCODE, SMALL_WORDS, Name, is_address, is_organisation, names_in
from desktop_miner.engine.facts.senders import (
    LEGAL_ENDS,
    LEGAL_FORM,
    LEGAL_WORDS,
    has_legal_form,
    issuer_key,
    sender_name,
)
from desktop_miner.engine.text.letters import GREETING, farewell

_PARTIES = Labels(
    {
        "seller": """from, seller, sold by, supplier, vendor, issued by, billed by, bill from, service provider,
            merchant, employer, insurer, verkaufer, lieferant, rechnungssteller, rechnungsersteller, absender,
            arbeitgeber, verkauft von, vendeur, fournisseur, emetteur, expediteur, employeur, vendu par, vendedor,
            proveedor, emisor, remitente, empresa, vendido por, venditore, fornitore, mittente, cedente prestatore,
            venduto da, verkoper, leverancier, afzender, werkgever, fornecedor, emitente, remetente""",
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
_CONTACT = re.compile(
    r"(?i)\b(?:tel|t[eé]l[eé]?[fp]\w*|phone|fax|www|vat|gst|ust|siret|nif|cif|kvk|iva|abn|reg|co\.? ?no)\b"
    r"|@|\(\w?\d{5,}"
)
_DOMAIN = re.compile(r"(?:www\.|https?://(?:www\.)?|@)((?:[a-z\d-]+\.)+)[a-z]{2,}")
_MAIL_HOSTS = frozenset(listed("gmail, googlemail, outlook, hotmail, yahoo, icloud, gmx, web, live, aol, proton, mail"))
_BANK_DETAILS = re.compile(r"(?i)\b(?:iban|bic|swift|blz|bankverbindung|bank ?:|sort code|banque ?:|powered by)")
_PRICED = re.compile(r"\d[.,]\d\d(?: ?[€A-Z]{0,3})$")
_STARTS_WITH_POSTCODE = re.compile(r"(?:[A-Z]{1,2}[- ])?\d{4,5}(?:-\d{3})? ?[A-ZÀ-Þ]")
_HOUSE_NUMBER = re.compile(r"^\d{1,4}[a-zA-Z]?,? [^\W\d][^\d:]+$")
_TOP_LINES, _FOOTER_LINES, _MOST_LINES = 22, 7, 140
_PLACE_SCORES = (3.0, 1.8, 1.2, 0.8, 0.5)
"""For the first name on the page, the second, and so on."""


class Parties(NamedTuple):
    issuers: list[tuple[str, float]]
    """The likeliest names with their scores, the best first."""
    addressees: list[str]
    """As keys."""
    has_letterhead: bool
    """Whether a name stands with something like a street."""
    has_own_domain: bool
    """Whether the first name on the page fits a web address on it."""


class _Mention(NamedTuple):
    name: str
    score: float
    """By where it stands. Negative for an addressee."""
    has_address: bool = False


def parties_of(lines: list[Line], author: str, large: str = "") -> Parties:
    """`author` is who the file or its mail says that it is from, and `large` the page's text in large type."""
    lines = lines if len(lines) <= _MOST_LINES else lines[: _MOST_LINES - 40] + lines[-40:]
    hosts = _DOMAIN.findall("\n".join([*(line.text for line in lines), author]).lower())
    domains = {part.replace("-", "") for host in hosts for part in host.split(".") if len(part) > 2} - _MAIL_HOSTS
    greeted = {word for line in lines[:40] if re.match(GREETING, line.text) for word in line.words[1:6][-1:]}
    mentions: dict[str, list[_Mention]] = defaultdict(list)
    for mention in _Page(lines).mentions():
        mentions[issuer_key(mention.name)].append(mention)
    addressees = {key for key, each in mentions.items() if any(one.score < 0 for one in each)}
    joined, stated, large = ["".join(line.words) for line in lines], issuer_key(sender_name(author)), issuer_key(large)
    found, has_letterhead, has_own_domain = [], False, False
    for key, each in mentions.items():
        if len(key) < 2 or (score := max(one.score for one in each)) < 0:
            continue
        counts = Counter(one.name for one in each)
        name = max(counts, key=lambda name: (has_legal_form(name), not name.isupper(), counts[name]))
        words = words_of(name)
        domain = _domain_score(key, words, domains)
        score += domain + 1.5 * (key == stated) + 1.0 * (key in large)
        score += 0.6 * max(0, min(sum(key in line for line in joined) - 1, 2)) * (len(key) > 4)
        score -= 5 * (key in addressees and score < 9) + 3 * (not greeted.isdisjoint(words[-1:]))
        has_letterhead |= any(one.has_address for one in each)
        has_own_domain |= domain > 0 and any(one.score >= _PLACE_SCORES[0] for one in each)
        found.append((name, round(score, 2)))
    found.sort(key=lambda one: -one[1])
    return Parties([one for one in found[:4] if one[1] > 1], sorted(addressees)[:4], has_letterhead, has_own_domain)


def _domain_score(key: str, words: list[str], domains: set[str]) -> float:
    """How well the name fits a web or mail address on the paper."""
    initials = "".join(word[0] for word in words if word not in LEGAL_WORDS and word not in SMALL_WORDS)
    if any(key.startswith(domain) or domain in (initials, "".join(words)) for domain in domains):
        return 3
    telling = [word for word in words if len(word) > 3 and word not in LEGAL_WORDS]
    return 2 if any(word in domain for word in telling[:2] for domain in domains) else 0


class _Page:
    """Walks down the lines, knowing whose block it is in: the `seller`'s, the `buyer`'s, or the buyer's `address`."""

    def __init__(self, lines: list[Line]) -> None:
        self._lines = lines
        self._block, self._block_end = "", -1
        self._rank, self._named_at = 0, -9
        # The letterhead ends where the items begin.
        self._top = next((at for at, line in enumerate(lines[:_TOP_LINES]) if _PRICED.search(line.text)), _TOP_LINES)
        self._top = _TOP_LINES if self._top < 2 else self._top - 1 if self._top > 3 else self._top

    def mentions(self) -> Iterator[_Mention]:
        signed_at = -9
        for number, line in enumerate(self._lines):
            text = line.text
            if number > self._block_end:
                self._block = ""
            if heading := _party_heading(line):
                self._block, text = heading
                self._block_end = number + (0 if text else 3)
            if len(line.words) < 7 and farewell(text):
                signed_at = number
                continue
            is_signature = number - signed_at <= 3
            is_wanted = number < self._top or self._block or is_signature or self._is_in_footer(number)
            if is_wanted or (not LEGAL_ENDS.isdisjoint(line.words) and LEGAL_FORM.search(text)):
                for name in names_in(text, line.is_prose, self._is_above_postcode(number)):
                    yield from self._weigh(name, number, is_signature)
            if POSTCODE.search(text):
                # An address ends here, and the next name starts a block of its own.
                self._block, self._rank = "" if self._block == "address" else self._block, min(self._rank, 1)

    def _weigh(self, name: Name, number: int, is_signature: bool) -> Iterator[_Mention]:
        line, leads = self._lines[number], name.part == 0
        kind = 2.5 if has_legal_form(name.text) else 1.5 * is_organisation(words_of(name.text))
        person = PERSON.match(name.text)
        if self._block == "seller" and leads:
            self._block = ""
            yield _Mention(name.text, 6 + kind, True)
        elif (person and not is_signature) or (self._block == "buyer" and leads):
            self._block, self._block_end = "address", number + (0 if POSTCODE.search(name.rest) else 4)
            yield _Mention(name.text[person.end() if person else 0 :], -1)
        elif self._is_part_of_address(name, number, kind):
            return
        elif number < self._top and not line.is_prose and (leads or kind or len(line.cells) > 1):
            yield from self._in_letterhead(name, number, kind)
        elif leads and self._is_in_footer(number):
            yield _Mention(name.text, 3 + kind, True)
        elif kind:
            is_payees_bank = _BANK_DETAILS.search(line.text) and re.search(r"(?i)bank|banc|banque|kasse", name.text)
            yield _Mention(name.text, 0.1 if is_payees_bank else kind + 0.6 + 1.2 * is_signature)

    def _in_letterhead(self, name: Name, number: int, kind: float) -> Iterator[_Mention]:
        near = self._lines[number : number + 6]
        has_address = is_address(name.rest) or any(is_address(line.text) for line in near[1:4])
        score = _PLACE_SCORES[min(self._rank, len(_PLACE_SCORES) - 1)] + 0.8 * has_address
        score += 0.5 * any(_CONTACT.search(line.text) for line in near)
        # The sender's address on one line, above the window of an envelope.
        score += 1.2 * (
            name.part == 0 and self._rank > 0 and bool(POSTCODE.search(name.rest)) and is_address(name.rest)
        )
        # Scans often start with a stray mark or a handwritten note, which must not use up the first place.
        is_slight = name.text.islower() or len(name.text) < 4 or bool(re.search(r"[a-z]\d\d|^\S+ \d+$", name.text))
        kind += 0.7 * (has_address and has_legal_form(name.text))
        # Below a name stands its department or its building.
        kind -= 0.9 * (number == self._named_at + 1 and 0 < kind < 2)
        if not is_slight:
            self._rank, self._named_at = self._rank + 1, number
        yield _Mention(name.text, score + kind - 0.8 * is_slight, has_address)
        if name.rest.strip() or has_legal_form(name.text) or not near[1:] or near[1].is_prose:
            return
        # A long name may go on in the next line.
        more = next(names_in(near[1].text, False), None)
        tail = (
            near[1].text
            if LEGAL_WORDS.issuperset(near[1].words)
            else more.text
            if more and not more.rest.strip()
            else ""
        )
        if tail and not (PERSON.match(tail) or tail[0].isdigit()):
            whole, words = f"{name.text} {tail}", words_of(tail)
            is_open = name.text.split()[-1] in (*SMALL_WORDS, "&") or near[1].text.split()[0] in (*SMALL_WORDS, "&")
            is_end = len([word for word in words if word not in LEGAL_WORDS]) <= 1
            whole_kind = (
                3.2 if has_legal_form(whole) and is_end else max(kind, 1.5 * (is_end and is_organisation(words)))
            )
            yield _Mention(whole, score + whole_kind + (1.5 if is_open else -0.4 if is_end else -0.7), has_address)

    def _is_part_of_address(self, name: Name, number: int, kind: float) -> bool:
        if has_legal_form(name.text):
            return False
        if self._rank and _HOUSE_NUMBER.match(name.text):
            return True
        return name.part == 0 and ((self._block == "address" and not kind) or self._is_address_line(number))

    def _is_address_line(self, number: int) -> bool:
        """Whether the line is the street of an address, or stands between the street and the postcode."""
        below = [line.cells[0] for line in self._lines[number : number + 3]]
        end = next((at for at, text in enumerate(below) if POSTCODE.search(text)), None)
        if end is None or not number:
            return False
        since_street = self._lines[max(number + end - 2, 1) : number + 1]
        return any(_HOUSE_NUMBER.search(line.cells[0]) and not POSTCODE.search(line.text) for line in since_street)

    def _is_in_footer(self, number: int) -> bool:
        """Whether the line stands near the end, and holds an address or has one below it."""
        if number < len(self._lines) - _FOOTER_LINES or self._lines[number].is_prose:
            return False
        return any(is_address(line.text) and POSTCODE.search(line.text) for line in self._lines[number : number + 3])

    def _is_above_postcode(self, number: int) -> bool:
        return any(_STARTS_WITH_POSTCODE.match(line.text) for line in self._lines[number + 1 : number + 2])


def _party_heading(line: Line) -> tuple[str, str] | None:
    """For `Seller:` or `Bill to: Name`, which party it announces, and the rest of the line."""
    if not _PARTIES.may_start(line.words[0]):
        return None
    head, _, rest = line.text.partition(":")
    first, *others = Line(head.strip(), []).cells
    words = words_of(first)
    # Before a company, a long label may lack its colon.
    label, _, company = line.text.partition(" ")
    if len(label) > 8 and not rest and has_legal_form(company) and (labels := _PARTIES.find(line.words[:1])):
        return labels[0].meaning, company
    if not (labels := _PARTIES.find(words[:5])) or sum(label.end - label.start for label in labels) != len(words):
        return None
    return labels[0].meaning, rest.strip() if not others else "" if _PARTIES.find(words_of(others[0])) else others[0]
