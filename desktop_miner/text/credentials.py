"""Passwords and keys, known by the label before them or by their issuer's prefix."""

import re
from collections.abc import Iterator

_PASSWORD = (
    r"pass(?:word|wd|wort|code| ?phrase)|mot de passe|kennwort|contraseña|senha|wachtwoord|(?<![a-z])(?:pwd?|pass)"
)
_KEY = (
    r"(?:api|access|secret|private|licen[cs]e|product|recovery|network|wi-?fi|wpa2?|encryption)[ _-]?key|secret|token"
)
_LABELLED = re.compile(
    rf"""(?:(?P<password>{_PASSWORD})|(?P<key>{_KEY})|(?<![a-z])(?P<pin>pin(?:[ -]?(?:code|number))?|cv[vc]2?))
    (?![a-z])["'*]{{0,2}}(?:[ ](?:for|to|of)(?:[ ][\w.@'-]{{1,30}}){{1,4}}?)?
    (?:(?P<sign>[ \t]{{0,20}}(?:=>|:=|[:=：>]))\*{{0,2}}[ \t]{{0,40}}(?P<below>\r?\n[ \t]{{0,40}})?
      |\s(?:is|was|ist|lautet|est|es)(?:[ ]now)?:?\s{{1,3}}|[ ]-[ ]|[ \t]{{1,20}})
    (?:["“'](?P<quoted>[^"”'\n]{{3,200}})["”'](?!\w)|(?P<bare>\S{{3,200}}))""".replace(" ?", "[ ]?").replace(
        "mot de passe", "mot[ ]de[ ]passe"
    ),
    re.IGNORECASE | re.VERBOSE,
)
_ISSUED = re.compile(
    r"(?<![\w+/-])(?:AKIA[A-Z0-9]{16}\b|gh[pos]_\w{30,}|github_pat_\w{30,}|glpat-[\w-]{20,}|xox[abprs]-[\w-]{20,}"
    r"|[sr]k_live_\w{16,}|sk-(?=[\w-]{0,80}[A-Z])[\w-]{32,}|AIza[\w-]{35}|eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{10,})"
)
_IN_ADDRESS = re.compile(r"://[^\s/:@]{1,80}:([^\s/@]{3,200})@\w")
_KEY_BODY = re.compile(r"(?:\s*(?:[\w-]+: [^\n]*|(?:[A-Za-z0-9+/=]|\\n){16,}))++(?:\s*[A-Za-z0-9+/=]+(?=\s*-----))*")
_KEY_EDGE = re.compile(r"PRIVATE KEY(?: BLOCK)?-----")
_KEY_TAIL = re.compile(r"(?:[A-Za-z0-9+/=]++\s++){1,200}+-----END [A-Z ]*$")
_HEADING = re.compile(r'(?:^|[,;\t])"?(?:login_)?(?:password|passwort)"?(?=[,;\t]|\r?$)', re.IGNORECASE | re.MULTILINE)
_ACCOUNT = re.compile(r"user|login|url|mail|account|site|benutzer", re.IGNORECASE)
# What programs, templates and forms put where a password would be.
_STAND_IN = re.compile(
    r"[$%]?[<{\[(].*[>}\])]s?|\$[A-Z_]+|(.)\1+|[a-z_.]+[(\[].*|[a-z_]+(?:\.[a-z_]+)+|\w*(?:password|passwd|pwd)[a-z_]*"
    r"|none|null|nil|true|false|str|string|bytes|bool|int|text|required|optional|yes|n/a|hidden|unknown|https?:.*",
    re.IGNORECASE,
)
_LABEL_CUES = {b"pass", b"pw", b"pin", b"key", b"secret", b"token", b"kennw", b"contrase", b"senha", b"woord", b"cv"}
_LONGEST_LEAD = 11


def credentials(text: str, shape: bytes, cues: list[bytes]) -> Iterator[tuple[int, int, str]]:
    """Patterns are tried only where `shape`, the text in small ASCII letters, has one of the `cues`."""
    for cue in cues:
        at = shape.find(cue)
        while at >= 0:
            if cue == b"://":
                if (match := _IN_ADDRESS.match(text, at)) and not _STAND_IN.fullmatch(match[1]):
                    yield *match.span(1), "password"
            elif cue not in _LABEL_CUES:
                if match := _ISSUED.match(text, at - {b"_pat_": 6, b"_live_": 2}.get(cue, 0)):
                    yield *match.span(), "key"
            elif not shape[at - 1 : at].isalpha() or cue not in (b"pin", b"pw", b"cv"):
                yield from _labelled(text, at, cue)
            at = shape.find(cue, at + len(cue))
    if b"pass" in cues:
        yield from _column(text)


def _labelled(text: str, at: int, cue: bytes) -> Iterator[tuple[int, int, str]]:
    if cue == b"key" and (edge := _KEY_EDGE.match(text, at - len("PRIVATE "))):
        yield from _private_key(text, edge)
        return
    # Only these cues can stand inside their label.
    starts = range(max(0, at - _LONGEST_LEAD), at + 1) if cue in (b"key", b"woord") else (at,)
    if cue == b"pass" and text[max(0, at - 7) : at].lower() == "mot de ":
        starts = (at - 7,)
    match = next(filter(None, (_LABELLED.match(text, start) for start in starts)), None)
    if match and (span := _value(text, match)):
        yield *span, "key" if match["key"] else "password"


def _value(text: str, match: re.Match[str]) -> tuple[int, int] | None:
    start, end = match.span("quoted" if match["quoted"] else "bare")
    if match["sign"] == ">" and "</" in text[start:end]:
        end = text.index("</", start)
    value = text[start:end].rstrip(".,;")
    if len(value) < 3 or _STAND_IN.fullmatch(value) or "•" in value:
        return None
    if match["pin"]:
        return (start, start + len(value)) if re.fullmatch(r"\d{3,8}", value) and _names_pin(match, value) else None
    mixed = bool(re.search(r"\d", value) and re.search(r"[^\W\d]", value))
    if match["key"]:
        return (start, end) if mixed and len(value) >= 12 and " " not in value and match["sign"] else None
    stated = bool(match["sign"]) and not match["below"] and match["sign"] != ">"
    if match["password"].lower() in ("pass", "pw", "pwd"):
        return (start, end) if stated and mixed and len(value) >= 6 else None
    said = bool(match["sign"]) or " ".join(match[0].lower().split()[1:-1]).endswith(("is", "is:", "was", "ist", "now"))
    if match["quoted"]:
        return (start, end) if said or mixed else None
    odd = re.search(r"[a-z][A-Z]|\w[!#$%&*+@^~]|^\d{4,}$", value)
    if (mixed and len(value) >= (4 if said else 8)) or (odd and said):
        return start, end
    # A plain word counts where it ends the line; more words make a sentence about passwords, unless they are a phrase.
    rest = text[end : end + 200].partition("\n")[0].rstrip()
    if stated and "phrase" in match["password"].lower():
        return start, end + len(rest)
    return (start, end) if stated and value[-1] != ":" and (not rest or rest[:2] == "  " or rest[0] == "\t") else None


def _names_pin(match: re.Match[str], value: str) -> bool:
    """A chip's "pin 100" is not a PIN."""
    return match["pin"][0] in "cC" or (len(value) >= 4 and (match["pin"][:3] == "PIN" or bool(match["sign"])))


def _private_key(text: str, edge: re.Match[str]) -> Iterator[tuple[int, int, str]]:
    before = max(0, edge.start() - 20)
    if "-----BEGIN" in text[before : edge.start()]:
        if body := _KEY_BODY.match(text, edge.end()):
            yield *body.span(), "key"
    elif "-----BEGIN" not in text[max(0, before - 10_000) : before] and (
        # The text starts inside the key.
        tail := _KEY_TAIL.match(text, 0, edge.start())
    ):
        yield 0, text.rindex("-----END", 0, tail.end()), "key"


def _column(text: str) -> Iterator[tuple[int, int, str]]:
    """The password column of a table that starts the text, as browsers and password managers export it."""
    heading = _HEADING.search(text, 0, 300)
    if not heading:
        return
    start, end = text.rfind("\n", 0, heading.start() + 1) + 1, text.find("\n", heading.end())
    line = text[start:end]
    separator = max(",;\t", key=line.count)
    if end < 0 or separator not in line or not _ACCOUNT.search(line) or re.search(r"[(=]|, ", line):
        return
    cell = rf'(?:"(?:[^"\n]|"")*+"|[^{separator}\n]*+)'
    before = text.count(separator, start, heading.end())
    for row in re.compile(rf"\n(?:{cell}{separator}){{{before}}}({cell})").finditer(text, end):
        if row[1].strip():
            yield *row.span(1), "password"
