"""Finding and masking secrets. It runs on every snippet, so ordinary text must pass in one quick search."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain

from desktop_miner.engine.text.cues import Cues, Places
from desktop_miner.engine.text.secret_numbers import DIGIT_RUN, numbers

MASK = "•"
RULES = 4
"""Goes up whenever the rules change, so that the library is looked through again."""

Secret = tuple[int, int, str]
"""Start, end and kind: `card`, `iban`, `id`, `password` or `key`."""

_MARGIN = 200
_REACH, _LIST_REACH = 500, 3000
"""A secret ends within so many characters of its label's start; a list of TANs or of security answers, further."""
_LONGEST_NUMBER = 50
_LONGEST_CUE = 20
# A text's shape has one byte a character: small letters, 0 for any digit, ? for what is not ASCII.
_SHAPE = bytes(range(256)).lower().translate(bytes.maketrans(b"123456789", b"0" * 9))
# Patterns are tried only where the text has a cue. With each cue, how far before it a label may start.
_LABEL_CUES = {
    **dict.fromkeys((b"pass ", b"passw", b"passcode", b"passphrase", b"passe "), (8, 7, 0)),
    b"key ": range(17, 2, -1),
    b"woord": (5, 3, 4),
    b"phrase": (*range(17, 4, -1), 0),
    b"schl ssel": range(18, 2, -1),
    b"sleutel": range(9, 2, -1),
    **dict.fromkeys((b"secret ", b"secreto ", b"segreto"), (7, 5, 0)),
    **dict.fromkeys((b"code ", b"codes "), (17, *range(13, 2, -1), 0)),
    **dict.fromkeys((b" pw ", b" pwd", b" pin ", b" pinc", b" pinn", b" puk", b" cvv", b" cvc", b" mdp"), (0,)),
    **dict.fromkeys((b"token ", b"totp", b"kennw", b"geheimz", b"contrase", b"senha", b"parola d", b"frase "), (0,)),
    **dict.fromkeys((b"herstelz", b"cl  ", b"clave", b"chiave", b"chave", b"c digo", b"codic", b"otp "), (0,)),
    **dict.fromkeys((b"memorable ", b"sicherheitsantw", b"geheim antw"), (0,)),
    **dict.fromkeys((b"recovery words", b"seed words", b"backup words"), (0,)),
    **dict.fromkeys((b"tan ", b"tans "), (0, 1, 3, 4, 5)),
    **dict.fromkeys((b"security answ", b"ponse secr", b"spuesta secr", b"sposta se"), (0, 2)),
}
_QUESTION_CUES = {
    *(b"security q", b"secret q", b"sicherheitsfr", b"geheimfr", b"question s", b"question de s", b"pregunta "),
    *(b"domanda ", b"pergunta ", b"geheime vr", b"beveiligingsvr"),
}
_PASSPORT_CUES = (b"passport", b"passeport", b"pasaport", b"passaport", b"paspoort", b"reisepass")
_COLUMN_CUES = {
    *(b"passw", b"passcode", b"passphrase", b"pass phrase", b"passe ", b"passes ", b"kennw", b"contrase", b"senha"),
    *(b"woord", b"parola d", b" pwd", b"clave", b" pin ", b" puk", *_PASSPORT_CUES),
}
_ID_CUES = {
    *(b"passn", b"pass n", b"ausweis", b"identit", b"id card", b"national i", b" licen", b"hrerschein", b"rijbewijs"),
    *(b"conduire", b"cidad", b"fiscale", b"steuer", b"burgers", b"personn", b"rijksreg", b"pesel", b"aadha", b"social"),
    *(b"tax file", b" ssn", b" bsn", b" cpf", b" dni", b" niss", b" nino", b" ni n", b" nhs n", b" sv n"),
    *(b"versicherungsn", *_PASSPORT_CUES),
}
_ISSUER_CUES = {
    *(b" akia", b" ghp ", b" gho ", b" ghs ", b"github pat ", b"glpat ", b" xox", b" sk ", b" rk live ", b" aiza"),
    b" eyj",
}
_PRIVATE_KEY = b"private key"
_CUES = Cues([*_LABEL_CUES, *_QUESTION_CUES, *_COLUMN_CUES, *_ID_CUES, *_ISSUER_CUES, _PRIVATE_KEY])
_LIST_CUES = {b"tan ", b"tans ", *_QUESTION_CUES}
_HEADING_CUES = Cues([*_COLUMN_CUES, *_LIST_CUES, _PRIVATE_KEY])
"""A heading decides what is masked far below it."""
_USER_IN_ADDRESS = re.compile(rb"://[^ /]{1,300}@")
_ODD_SPACE = re.compile("[\u00a0\u2000-\u200a\u202f\u205f\u3000]")
_ODD_HYPHEN = re.compile("[\u2010\u2011]")


def find(text: str) -> list[Secret]:
    """In order, and never overlapping."""
    return _find(text, 0, len(text), _CUES.places(_shape(text)))


def _find(text: str, start: int, end: int, cues: Places) -> list[Secret]:
    """Those that lie wholly outside `start` to `end` may be left out."""
    text, shape = _simplified(text)
    near = DIGIT_RUN.search(shape, max(0, start - _LONGEST_NUMBER), end + _LONGEST_NUMBER)
    found = [*(numbers(text, shape, start, end) if near else ()), *_by_cues(text, shape, end, cues)]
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
    return text, _shape(text)


def _shape(text: str) -> bytes:
    return text.encode("ascii", "replace").translate(_SHAPE)


def _by_cues(text: str, shape: bytes, end: int, found: Places) -> Iterator[Secret]:
    """Each module is imported only once a cue calls for it, since its patterns take milliseconds to compile."""
    addresses = [match.start() for match in _USER_IN_ADDRESS.finditer(shape)]
    if not (found or addresses):
        return

    def places(cues: set[bytes]) -> list[int]:
        return [] if cues.isdisjoint(found) else sorted(at for cue in cues.intersection(found) for at in found[cue])

    labels = [
        [at - lead for lead in _LABEL_CUES[cue] if lead <= at]
        for cue in found
        if cue in _LABEL_CUES
        for at in found[cue]
        # A secret follows its label.
        if at < end + _LONGEST_CUE
    ]
    questions, prefixes = places(_QUESTION_CUES), places(_ISSUER_CUES)
    if labels or addresses or prefixes or questions or _PRIVATE_KEY in found:
        from desktop_miner.engine.text import credentials

        yield from credentials.labelled(text, labels)
        yield from credentials.answers(text, questions)
        yield from credentials.in_addresses(text, addresses)
        yield from credentials.issued(text, prefixes)
        yield from credentials.private_keys(text, found.get(_PRIVATE_KEY, []))
    if columns := places(_COLUMN_CUES):
        from desktop_miner.engine.text import secret_tables

        yield from secret_tables.cells(text, columns)
    if (ids := places(_ID_CUES)) and b"0" in shape:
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


def mask_parts(parts: Sequence[tuple[str, int, int, str]]) -> list[str]:
    """`mask_part` of each text, start, end and head. Most have no sign of a secret, which one pass over all shows."""
    arounds, aboves = [], []
    for text, start, end, head in parts:
        first = start - _REACH if start > _REACH else 0
        arounds.append(text[first : end + _MARGIN])
        aboves.append(f"{head[: 2 * _MARGIN]} {text[: first and first + _LONGEST_CUE]}")
    joined, starts = _one_a_line(arounds)
    shape = joined.translate(_SHAPE)
    signs = (match.start() for pattern in (DIGIT_RUN, _USER_IN_ADDRESS) for match in pattern.finditer(shape))
    doubtful: dict[int, Places] = {bisect_right(starts, at) - 1: {} for at in signs}
    for cue, places in _CUES.places(shape).items():
        for at in places:
            line = bisect_right(starts, at) - 1
            doubtful.setdefault(line, {}).setdefault(cue, []).append(at - starts[line])
    shown = [text[start:end] for text, start, end, _ in parts]
    for line, cues in doubtful.items():
        start = min(parts[line][1], _REACH)
        end = start + len(shown[line])
        shown[line] = _masked(arounds[line], _find(arounds[line], start, end, cues))[start:end]
    joined, starts = _one_a_line(aboves)
    for line in {bisect_right(starts, at) - 1 for at in chain(*_HEADING_CUES.places(joined).values())}:
        shown[line] = mask_part(*parts[line])
    return shown


def _one_a_line(texts: list[str]) -> tuple[bytes, list[int]]:
    """The texts together, with a byte for each character, and where each starts."""
    return "\n".join(texts).encode("ascii", "replace"), [0, *accumulate(len(text) + 1 for text in texts[:-1])]


def mask_part(text: str, start: int, end: int, head: str = "") -> str:
    """`mask(text, head)[start:end]`, but reading only enough around the part to recognise a secret that it cuts."""
    if head and _heading_before(head, _MARGIN)[1]:
        return mask(text[: end + _MARGIN], head)[start:end]
    # The heading of a table of passwords, or of a private key, decides what is masked far below it.
    if first := max(0, start - _REACH):
        first = 0 if "PRIVATE KEY" in head[:_MARGIN] + text[:first] else _heading_before(text, first)[0]
    farthest = max(0, start - _LIST_REACH)
    if not _LIST_CUES.isdisjoint(_HEADING_CUES.places(_shape(text[farthest : first + _LONGEST_CUE]))):
        first = min(first, farthest)
    return mask(text[first : end + _MARGIN])[start - first : end - first]


def _heading_before(text: str, end: int) -> tuple[int, str]:
    """Start and text of the last heading of a table with a secret column before `end`; else (end, "")."""
    text, shape = _simplified(text[: end + _MARGIN])
    # `end` may lie inside the heading.
    found = _HEADING_CUES.places(shape[:end] + shape[end:].partition(b"\n")[0])
    for at in sorted((at for cue in _COLUMN_CUES & found.keys() for at in found[cue]), reverse=True):
        from desktop_miner.engine.text import secret_tables

        if heading := secret_tables.heading_at(text, at):
            return heading
    return end, ""
