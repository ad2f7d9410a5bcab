"""Finding and masking secrets. It runs on every snippet, so ordinary text must pass in one quick search."""

import re
import sys
from collections.abc import Collection, Iterator

from desktop_miner.engine.text.cues import Cues
from desktop_miner.engine.text.secret_numbers import DIGIT_RUN, numbers

MASK = "•"
RULES = 4
"""Goes up whenever the rules change, so that the library is looked through again."""

Secret = tuple[int, int, str]
"""Start, end and kind: `card`, `iban`, `id`, `password` or `key`."""

_MARGIN = 200
_LONGEST_NUMBER = 50
_CUE_REACH = 40
"""A cue ends within this many characters of its label's start."""
# A text's shape has one byte a character: small letters, 0 for any digit, ? for what is not ASCII.
_SHAPE = bytes(range(256)).lower().translate(bytes.maketrans(b"123456789", b"0" * 9))
# Patterns are tried only where the shape has a cue. With each cue, how far before it a label may start.
_LABEL_CUES = {
    b"pass": (8, 7, 0),
    b"key": range(17, 2, -1),
    b"woord": (5, 3, 4),
    b"phrase": (*range(17, 4, -1), 0),
    b"schl?ssel": range(18, 2, -1),
    b"sleutel": range(9, 2, -1),
    b"secret": (7, 5, 0),
    b"segreto": (7,),
    b"code": (17, *range(13, 2, -1), 0),
    b" words": (8, 6, 4),
    **dict.fromkeys((b"pw", b"pin", b"puk", b"cv", b"mdp", b"token", b"totp", b"kennw", b"geheimz", b"contrase"), (0,)),
    **dict.fromkeys((b"senha", b"parola d", b"frase ", b"herstelz", b"cl? ", b"clave", b"chiave", b"chave"), (0,)),
    **dict.fromkeys((b"c?digo", b"codic", b"otp", b"memorable ", b"sicherheitsantw", b"geheim antw"), (0,)),
    **dict.fromkeys((b"tan:", b"tan ", b"tan-", b"tan\t", b"tans"), (0, 1, 3, 4, 5)),
    **dict.fromkeys((b"security answ", b"ponse secr", b"spuesta secr", b"sposta se"), (0, 2)),
}
_QUESTION_CUES = (
    *(b"security q", b"secret q", b"sicherheitsfr", b"geheimfr", b"question s", b"question de s", b"pregunta "),
    *(b"domanda ", b"pergunta ", b"geheime vr", b"beveiligingsvr"),
)
_COLUMN_CUES = (b"pas", b"kennw", b"contrase", b"senha", b"woord", b"parola d", b"pwd", b"clave", b"pin", b"puk")
_ID_CUES = (
    *(b"pass", b"pasaporte", b"paspoort", b"ausweis", b"identit", b"id card", b"national i", b" licen", b"hrerschein"),
    *(b"rijbewijs", b"conduire", b"cidad", b"fiscale", b"steuer", b"burgers", b"personn", b"rijksreg", b"pesel"),
    *(b"aadha", b"tax file", b"ssn", b"bsn", b"cpf", b"dni", b"niss", b"nino", b"ni n", b"nhs n", b"sv-n", b"social"),
    b"versicherungsn",
)
_ISSUER_CUES = (b"akia", b"gh", b"github_", b"glpat-", b"xox", b"sk_l", b"rk_l", b"sk-", b"aiza", b"eyj")
_CUES = Cues([*_LABEL_CUES, *_QUESTION_CUES, *_COLUMN_CUES, *_ID_CUES, b"://", b"private key"])
_HEADING_CUES, _KEY_CUES = Cues(_COLUMN_CUES), Cues(_ISSUER_CUES)
_ODD_SPACE = re.compile("[\u00a0\u2000-\u200a\u202f\u205f\u3000]")
_ODD_HYPHEN = re.compile("[\u2010\u2011]")
_UNBROKEN = bytes(120 if chr(code).isalnum() or chr(code) in "_-" else 32 for code in range(256))
_SHORTEST_KEY = b"x" * 20


def find(text: str, start: int = 0, end: int = sys.maxsize) -> list[Secret]:
    """In order, and never overlapping. Those that lie wholly outside `start` to `end` may be left out."""
    text, shape = _simplified(text)
    near = DIGIT_RUN.search(shape, max(0, start - _LONGEST_NUMBER), min(end, len(text)) + _LONGEST_NUMBER)
    found = [*(numbers(text, shape, start, end) if near else ()), *_by_cues(text, shape, end)]
    if len(found) < 2:
        return found
    apart: list[Secret] = []
    for start, end, kind in sorted(found, key=lambda secret: (secret[0], -secret[1])):
        if apart and start < apart[-1][1]:
            apart[-1] = (apart[-1][0], max(end, apart[-1][1]), apart[-1][2])
        else:
            apart.append((start, end, kind))
    return apart


def _simplified(text: str) -> tuple[str, bytes]:
    """The text with plain spaces and hyphens, and its shape. Both have the text's length."""
    if not text.isascii():
        text = _ODD_HYPHEN.sub("-", _ODD_SPACE.sub(" ", text))
    return text, text.encode("ascii", "replace").translate(_SHAPE)


def _places(found: dict[bytes, list[int]], cues: Collection[bytes]) -> list[int]:
    return sorted(at for cue, places in found.items() if cue in cues for at in places) if found else []


def _by_cues(text: str, shape: bytes, end: int) -> Iterator[Secret]:
    """Each module is imported only once a cue calls for it, since its patterns take milliseconds to compile."""
    # A secret follows its label. Only a private key is also known by the line after it.
    found = _CUES.places(shape if b"private key" in shape else shape[: end + _CUE_REACH])
    prefixes = _places(_KEY_CUES.places(shape), _ISSUER_CUES) if _SHORTEST_KEY in shape.translate(_UNBROKEN) else []
    if not (found or prefixes):
        return
    labels = [
        [at - lead for lead in leads if lead <= at]
        for cue, leads in _LABEL_CUES.items()
        if cue in found
        for at in found[cue]
    ]
    addresses = found.get(b"://", [])
    questions = _places(found, _QUESTION_CUES)
    if labels or addresses or prefixes or questions:
        from desktop_miner.engine.text import credentials

        yield from credentials.labelled(text, labels)
        yield from credentials.answers(text, questions)
        yield from credentials.in_addresses(text, addresses)
        yield from credentials.issued(text, prefixes)
        yield from credentials.private_keys(text, found.get(b"private key", []))
    if columns := _places(found, _COLUMN_CUES):
        from desktop_miner.engine.text import secret_tables

        yield from secret_tables.cells(text, columns)
    if shape.find(b"0") >= 0 and (ids := _places(found, _ID_CUES)):
        from desktop_miner.engine.text import secret_ids

        yield from secret_ids.labelled(text, ids)


def mask(text: str, head: str = "") -> str:
    """Of the same length and with the same white space, so that offsets stay true.

    For text from further into a document, `head` is that document's start: it may say which column holds passwords.
    """
    if head and (heading := _heading_before(head, _MARGIN)[1]):
        # The first row has lost its start, so its columns are unknown and all of it is masked.
        cut, newline, rows = text.partition("\n")
        return re.sub(r"\S", MASK, cut) + mask(heading + newline + rows)[len(heading) :]
    return _masked(text, find(text))


def _masked(text: str, found: list[Secret]) -> str:
    pieces, done = [], 0
    for start, end, _ in found:
        pieces += [text[done:start], re.sub(r"\S", MASK, text[start:end])]
        done = end
    return "".join(pieces) + text[done:] if done else text


def mask_part(text: str, start: int, end: int, head: str = "") -> str:
    """`mask(text, head)[start:end]`, but reading only enough around the part to recognise a secret that it cuts."""
    if head and _heading_before(head, _MARGIN)[1]:
        return mask(text[: end + _MARGIN], head)[start:end]
    # The heading of a table of passwords, or of a private key, decides what is masked far below it.
    if first := max(0, start - _MARGIN):
        first = 0 if "PRIVATE KEY" in head[:_MARGIN] + text[:first] else _heading_before(text, first)[0]
    around, start, end = text[first : end + _MARGIN], start - first, end - first
    return _masked(around, find(around, start, end))[start:end]


def _heading_before(text: str, end: int) -> tuple[int, str]:
    """Start and text of the last heading of a table with a secret column before `end`; else (end, "")."""
    text, shape = _simplified(text[: end + _MARGIN])
    # `end` may lie inside the heading.
    found = _HEADING_CUES.places(shape[:end] + shape[end:].partition(b"\n")[0])
    for at in reversed(_places(found, _COLUMN_CUES)):
        from desktop_miner.engine.text import secret_tables

        if heading := secret_tables.heading_at(text, at):
            return heading
    return end, ""
