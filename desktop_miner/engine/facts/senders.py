"""The names of companies and people, and when two spellings are one name."""

import re
from email.utils import parseaddr

from desktop_miner.engine.facts.lines import listed, words_of
from desktop_miner.engine.text import secrets

_LONGEST_SENDER = 200

LEAST_SCORE = 3.0
SURE_SCORE = 6.0
"""A name needs the first score to count as a paper's issuer. With the second, it vouches for itself on others."""

LEGAL_FORM = re.compile(
    r"(?<=[\w.)&][ ,])\s?(?:(?i:g?gmbh(?: ?& ?co\.? ?kg(?:aa)?)?"
    r"|(?:(?:pty|pvt|pte|private|co)\.?,? ?)?(?:ltd|limited)|plc|llc|llp"
    r"|inc|corp|corporation|sarl|sasu|eurl|s\.?r\.?l|s\.p\.a|lda|ltda|unipessoal,? lda|bvba|sprl|ohg|gbr"
    r"|sdn\.? ?bhd|bhd|berhad|s\.a\.(?:s|u|r\.l)|s\.l\.u|s\.[al]|s\.n\.c|[bn]\.v|v\.o\.f|e\. ?[vk]|s/[ab])"
    r"|AG|KG|UG|SE|SAS?|SLU?|SpA|SNC|[BN]V|VOF|eG|AB|ApS|Oy|VVaG)(?![\w&'’-])\.?"
)
LEGAL_WORDS = frozenset(
    listed("""gmbh, ggmbh, co, kg, kgaa, pty, pvt, pte, private, ltd, limited, plc, llc, llp, inc, corp, corporation,
        sarl, sasu, eurl, srl, spa, lda, ltda, unipessoal, bvba, sprl, ohg, gbr, sdn, bhd, berhad, ag, ug, se, sa, sas,
        sl, slu, snc, bv, nv, vof, eg, ab, aps, oy, vvag""")
)
LEGAL_ENDS = LEGAL_WORDS | frozenset("abfklv")
"""One of these is among the folded words of any line with a legal form. The letters end S.A., B.V. and the like."""


def issuer_key(name: str) -> str:
    """Equal for spellings that differ in case, accents, punctuation, spaces or legal form."""
    form = LEGAL_FORM.search(name)
    words = words_of(name[: form.start()] if form and len(name) - form.end() < 8 else name)
    while len(words) > 1 and words[-1] in LEGAL_WORDS:
        words.pop()
    return "".join(word for word in words if word not in ("the", "and", "und", "et")) or "".join(words) or name


def has_legal_form(name: str) -> bool:
    return bool(LEGAL_FORM.search(name))


def sender_name(sender: str) -> str:
    """The name in a mail's From line, or else its address."""
    sender = sender[:_LONGEST_SENDER]
    name, address = parseaddr(sender)
    if "@" not in address:
        return secrets.mask(sender)
    name = re.sub(r"(?i)[ (|-]*\b(?:no-?reply|do not reply|via \S+)\b[ )|-]*", " ", name).strip(" '\"")
    return secrets.mask(name or address)
