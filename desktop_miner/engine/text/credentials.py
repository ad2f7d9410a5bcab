"""Passwords, PINs and keys, known by the label before them or by their issuer's prefix."""

import re
from collections.abc import Iterator

from desktop_miner.engine.text.languages import stop_words
from desktop_miner.engine.text.secret_tables import PASSWORD

_Found = Iterator[tuple[int, int, str]]
_Span = tuple[int, int]

_LANGUAGES = ("en", "de", "fr", "es", "it", "nl", "pt")
_PHRASE = (
    r"(?:recovery|seed|secret|backup) (?:phrase|words)|phrase (?:secrète|de (?:passe|récupération))"
    r"|frase (?:secreta|segreta|d[ei] recuper\w+)|wiederherstellungsphrase|herstelzin|wachtwoordzin"
)
# What a bank or a site asks for when the password is lost. It is masked as a password is.
_ANSWER = (
    r"(?:security|secret) answer|memorable (?:word|name|place|date|answer|information)|sicherheitsantwort"
    r"|réponse secrète|res(?:puesta|posta) secreta|risposta segreta|geheim antwoord"
)
_QUESTION = re.compile(
    r"(?:(?:security|secret) question|(?:sicherheits|geheim)frage|question (?:secrète|de sécurité)|beveiligingsvraag"
    r"|p(?:re|er)gunta (?:secreta|de segur\w+)|domanda (?:segreta|di sicurezza)|geheime vraag)[sn]?(?: \d)?"
    r"(?:[ \t]*[:=–—-]|[ \t]*\r?\n|\t)\s*((?:[^\n]{1,200}(?:\n|\Z)){1,8})",
    re.IGNORECASE,
)
# The answer follows its own label, or the question on the same line.
_ANSWERED = re.compile(
    r"(?:\?[ \t]+(?:[=–—-][ \t]+)?(?![\w ]{1,12}:)"
    r"|\b(?:a|answer|antwoo?rt|antwoord|réponse|r[ei]sp(?:uesta|osta))(?: ?\d)? ?[:=\t][ \t]*)([^\s?][^\r\n?]*+)(?!\?)",
    re.IGNORECASE,
)
# A network's key is chosen by a person, so it looks like a password.
_NETWORK_KEY = (
    r"(?:wi-?fi|wlan|wpa[23]?|wireless|network(?: security)?|netzwerk|netwerk)[ _-]?(?:key|schlüssel|sleutel)"
    r"|(?:clé|clave|chiave|chave) (?:d[aei] |del )?(?:wi-?fi|wpa[23]?|acceso|sécurité(?: réseau)?|red|rete|rede)"
)
_KEY = (
    r"(?:api|access|secret|private|licen[cs]e|product|recovery|security|encryption|activation)[ _-]?key"
    r"|(?:recovery|backup)[ _-]?codes?|(?:wiederherstellungs|lizenz|produkt|sicherheits)-?schlüssel"
    r"|wiederherstellungscodes?|(?:herstel|licentie|product)sleutel|herstelcodes?"
    r"|(?:clé|clave|chiave|chave|codes?|códigos?|codic[ei]) d[ei] (?:r[ée]cup[ée]r\w+|ripristino|secours)"
    r"|(?:clé|clave|chiave|chave) d[eio] (?:licen\w+|produ\w+)|secret|token|totp"
)
# A code that lets someone in. It may have letters, but always has digits.
_CODE = (
    r"(?:access|security|activation|unlock|log-?in|entry|verification|one-time)[ _-]?code"
    r"|(?:zugangs|zugriffs|sicherheits|aktivierungs|freischalt|entsperr|anmelde)-?(?:code|schlüssel)"
    r"|(?:toegangs|beveiligings|activatie|activerings|inlog)code"
    r"|(?:code|c[óo]digo|codice) d(?:['’]|[ei] )(?:acc?[eè]s+o?|s[ée]curité|seguridad|segurança|sicurezza"
    r"|a[ct]?tiva(?:tion|ción|zione|ção))"
)
_CODE_VALUE = re.compile(r"(?=[\w-]*\d)\w{3,}(?:-\w{2,}| \d{3,6}\b(?![.,/]\d))*+(?![.,/]\d)|\d\d(?: \d\d)+")
_PIN = (
    r"pin(?:[ -]?(?:code|number|nummer|n[or]\b\.?|#)|2)?|puk[12]?(?:[ -]?code)?|cv[vc]2?|geheimzahl"
    r"|code (?:secret|confidentiel)|(?:número|código) secreto|codice segreto"
    r"|(?:door|alarm|gate|safe|tür|deur|kluis)[ -]?code|digicode"
    r"|(?-i:OTP|(?:[im]|sms|SMS|push|chip|photo)?TAN(?:s|-Liste| list|-Nummer|-codes?)?)"
)
# The numbers of a list of TANs, each perhaps after its index.
_TANS = re.compile(r"(?:(?:\d{1,3}[.:)]?\s+)?\d{6}\b(?![.,/]\d)[,;]?\s*){2,200}")
_LABELLED = re.compile(
    rf"(?:(?P<password>(?P<phrase>{_PHRASE})|{PASSWORD}|{_ANSWER}|(?P<network>{_NETWORK_KEY}))"
    rf"|(?<![a-z])(?P<pin>{_PIN})|(?P<code>{_CODE})|(?P<key>{_KEY})"
    r"|(?<![a-z])(?<!boarding )(?P<short>pwd?|pass|mdp|clave))"
    r"(?![a-z])[\"'*`]{0,2}"
    # What it is for: "password for the router", "mot de passe Wi-Fi", "PIN (Visa)".
    r"(?: (?:for|to|of|für|pour|d[aeiou]|della|del|para|per|voor|van)(?: [\w.@'’-]{1,30}){1,4}?"
    r"(?= ?[:=]| (?:is|was|ist|lautet|est|es|è|é)\b)| \([^()\n]{1,30}\)"
    r"| (?:wi-?fi|wlan|sim|admin|router|e-?mail|tempor\w+|provis\w+|ini[tcz]ial\w*)\b)?"
    r"(?:[ \t]{0,20}(?P<sign>=>|:=|[:=：>]|\.{4,60}+:?)\*{0,2}[ \t]{0,40}(?P<below>\r?\n\s{0,40})?"
    r"|\s(?P<verb>is|was|ist|lautet|est|es|è|é|(?:has been )?(?:changed|reset|set) to)(?: now)?(?P<colon> ?:)?\s{1,6}"
    r"|(?P<cell>(?P<dash> ?[–—-] |—)|\t| *\| *|(?P<comma>[,;]))| *\r?\n\s{0,4}| {1,20})"
    r"(?:(?:[\"“'„‘]|« ?)(?P<quoted>[^\"”“'’»\n]{3,200}?) ?[\"”“'’»](?!\w)|(?P<bare>\S{1,200}))",
    re.IGNORECASE,
)
# The parts of a key or of a list of recovery codes: "4F7K-9QX2", "1234 5678", "a1b2c-d3e4f".
_GROUP = r"(?:(?=[A-Za-z]*\d|[A-Za-z]+[A-Z][a-z])[A-Za-z0-9]{4,12}|[A-Z]{4,6}(?![ \t]*:))\b"
_GROUPS = re.compile(
    rf"(?:\d\d?[.)] +)?(?:{_GROUP}|\w{{2,6}}(?=-))(?:-\s?\w{{4,12}}\b|\s{{1,8}}(?:\d\d?[.)] +)?{_GROUP})+"
)
_ISSUED = re.compile(
    r"(?<![\w+/-])(?:AKIA[A-Z0-9]{16}\b|gh[pos]_\w{30,}|github_pat_\w{30,}|glpat-[\w-]{20,}|xox[abprs]-[\w-]{20,}"
    r"|[sr]k_live_\w{16,}|sk-(?=[\w-]{0,80}[A-Z])[\w-]{32,}|AIza[\w-]{35}|eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{10,})"
)
_IN_ADDRESS = re.compile(r"://[^\s/:@]{1,80}:([^\s/@]{3,200})@\w")
_KEY_EDGE = re.compile(r"PRIVATE KEY(?: BLOCK)?-----")
_KEY_BODY = re.compile(
    r"(?:[\s>]*+(?:[\w-]{1,30}: [^\n]*+|(?:[A-Za-z0-9+/=]|\\n){16,}+|[A-Za-z0-9+/=]++(?=\s*[-=])))++"
)
_KEY_TAIL = re.compile(r"(?:[A-Za-z0-9+/=]++\s++){1,200}+(?=-----END)")
# Words that describe a password and are not one: "expired", "invalid", "erforderlich".
_DESCRIPTION = re.compile(
    r"[a-z-]+(?:ed|ing|ly|ble|ive|ent|ant|ect|ary|ory|ure|id|al|en|less|ous|ig|lich|bar|[éeao])|.{,6}|unknown|correct",
)
# How an instruction starts, where a password would stand after its label.
_INSTRUCTION = re.compile(
    r"(?:see|ask|(?:the )?same as|as (?:before|above)|must|should|at least|min(?:imum|\.)|please|enter|choose|click"
    r"|forgot\w*|not|will be|(?:on|in) (?:the|your)|the one|your|sent|printed|use|leave|\d+(?:-\d+| to \d+)? char\w+"
    r"|siehe|bitte|mindestens|wird|steht|wie|auf de[mr]|ihr|voir|veuillez|au moins|votre|celui|envoyé|sur l[ae]|ver"
    r"|véase|consulte|al menos|m[ií]nimo|la misma|vedi|almeno|inserire|zie|minimaal|minstens|staat|wordt|uw|veja"
    r"|pelo menos|a mesma|changed|reset|expire[ds]|required)\s",
    re.IGNORECASE,
)
# What ends a password of several words: a wide gap, a remark, the next label or the next sentence.
_AFTER_WORDS = re.compile(r"\s\s|[\t\r\n]| [(|#<–—-]|[,;]? [\w-]+ ?[:=]|[,;] |(?<=\S{3})\. |\.?$")
_MOST_WORDS = 8
# What stands beside "Password" in a table's heading.
_OTHER_COLUMN = re.compile(
    r"notes?|comments?|remarks?|hint|user ?(?:name)?|login|e-?mail|url|(?:web)?site|account|name|(?:last )?changed"
    r"|noti[zt]\w*|bemerkung\w*|benutzer\w*|remarques?|identifiant|notas?|usu[aá]rio|utente|gebruiker\w*",
    re.IGNORECASE,
)
_ADDRESS = re.compile(
    r"\b(?:road|rd|street|lane|marg|nagar|colony|sector|layout|floor|district|dist|city|state|village|address|india"
    r"|pradesh|delhi|mumbai|bengaluru|bangalore|chennai|kolkata|hyderabad|kerala|karnataka|maharashtra|nadu"
    r"|flat|apartments?|enclave|vihar|taluk|tehsil|pune|ahmedabad|jaipur|lucknow|gujarat|rajasthan|bengal|punjab)\b",
    re.IGNORECASE,
)
_HAS_A_PIN = re.compile(
    r"\b(?:card|sim|bank|atm|door|gate|alarm|safe|phone|app|your|my|new|access|meeting|account)\W{1,3}$|login|user",
    re.IGNORECASE,
)
# What programs, templates and forms put where a password would be.
_STAND_IN = re.compile(
    r"[$%]?[<{\[(].*[>}\])]s?|\$[A-Z_]+|(.)\1+|[a-z_.]+[(\[].*|[a-z_]+(?:\.[a-z_]+)+|(?:\w+_)?(?:password|passwd|pwd)"
    r"|none|null|nil|true|false|str|string|bytes|bool|int|text|required|optional|yes|n/a|hidden|unknown|https?:.*",
    re.IGNORECASE,
)


def labelled(text: str, cues: list[list[int]]) -> _Found:
    """Each of `cues` holds the places where one label may start."""
    for starts in cues:
        match = next(filter(None, (_LABELLED.match(text, start) for start in starts)), None)
        if match and (span := _value(text, match)):
            yield *span, "key" if match["key"] or match["network"] else "password"


def answers(text: str, cues: list[int]) -> _Found:
    """The answers in the paragraph that a label such as "Security question:" starts. `cues` are its places."""
    for at in cues:
        if question := _QUESTION.match(text, at):
            for answer in _ANSWERED.finditer(text, *question.span(1)):
                if not (_STAND_IN.fullmatch(answer[1].strip()) or _INSTRUCTION.match(answer[1])):
                    yield *answer.span(1), "password"


def in_addresses(text: str, cues: list[int]) -> _Found:
    """Passwords as in https://kim:password@host. `cues` are the places of `://`."""
    for at in cues:
        if (match := _IN_ADDRESS.match(text, at)) and not _STAND_IN.fullmatch(match[1]):
            yield *match.span(1), "password"


def issued(text: str, cues: list[int]) -> _Found:
    """`cues` are the places where an issuer's prefix may start."""
    return ((*match.span(), "key") for at in cues if (match := _ISSUED.match(text, at)))


def private_keys(text: str, cues: list[int]) -> _Found:
    """`cues` are the places of `private key`."""
    for at in cues:
        if edge := _KEY_EDGE.match(text, at):
            yield from _private_key(text, edge)


def _value(text: str, match: re.Match[str]) -> _Span | None:
    start, end = match.span("quoted" if match["quoted"] else "bare")
    if match["comma"] and text[match.start() - 1 : match.start()].strip():
        # "Password,Blue7horse" is a row of its own. Further along a line, it is one of a table's headings.
        return None
    if match["sign"] == ">":
        # Only as in <password>...</password>.
        element = re.compile(r"[^<\n]{3,200}(?=</)").match(text, start)
        end = element.end() if element else start
    value = text[start:end].rstrip(".,;")
    if not value or (_STAND_IN.fullmatch(value) and not value.isdigit()) or "•" in value:
        return None
    if match["pin"]:
        return _pin(text, match, start)
    if match["code"]:
        code = _CODE_VALUE.match(text, start)
        return code.span() if code else None
    mixed = bool(re.search(r"\d", value) and re.search(r"[^\W\d]", value))
    if match["key"]:
        groups = _GROUPS.match(text, start, start + 400)
        is_code = groups and len(groups[0]) >= 14 and re.search(r"[A-Z]{2}|\d|^(?:\w{4}-){3}", groups[0])
        if groups and is_code and match["key"].lower() not in ("secret", "token"):
            return start, max(end, groups.end()) if not match["quoted"] else end
        return (start, end) if mixed and len(value) >= 10 and " " not in value and _is_introduced(match) else None
    if match["short"]:
        return (start, end) if match["sign"] and not match["below"] and mixed and len(value) >= 6 else None
    odd = match["quoted"] or re.search(r"[a-z][A-Z]|\w[!#$%&*+@^~]|^\d{4,}$", value)
    strong = (mixed and len(value) >= 8) or (_is_introduced(match) and (odd or (mixed and len(value) >= 4)))
    if match["sign"] == ">":
        return start, end
    if not match["quoted"] and (cell := _cell_beside_label(text, match)):
        return cell
    if not match["quoted"] and (words := _several_words(text, match, bool(strong))):
        return words
    if len(value) < 3:
        return None
    return (start, end) if strong else _plain_word(text, match, start, end)


def _cell_beside_label(text: str, match: re.Match[str]) -> _Span | None:
    """In a table of labels and values, as in "| Password | two words |", the whole second cell."""
    if not match["cell"] or match["dash"]:
        return None
    separator, start = match["cell"].strip(" "), match.start("bare")
    before = text[max(0, match.start() - 60) : match.start()].rpartition("\n")[2].removeprefix("|")
    row = re.compile(rf"([^{separator}\r\n]{{3,200}}?)[ {separator}]*+\r?(?:\n|\Z)").match(text, start)
    if not row or separator in before or len(before.split()) > 3:
        return None
    is_heading = _OTHER_COLUMN.fullmatch(row[1]) or re.match(r"[| :]*---", text[row.end() : row.end() + 9])
    return None if is_heading or _INSTRUCTION.match(row[1] + " ") else row.span(1)


def _is_introduced(match: re.Match[str]) -> bool:
    """Whether more than white space joins the label and its value."""
    return bool(match["sign"] or match["verb"] or match["cell"])


def _is_field(text: str, match: re.Match[str]) -> bool:
    """Whether the value stands on its label's line as in a form: after a colon, or after a short label and a dash."""
    if match["dash"]:
        before = re.split(r"[\n\t,;.|]|  ", text[max(0, match.start() - 60) : match.start()])[-1]
        return len(re.findall(r"[^\W\d]\S*", before)) <= 1 or not _has_common_word(before)
    return bool((match["sign"] and not match["below"]) or match["colon"])


def _pin(text: str, match: re.Match[str], start: int) -> _Span | None:
    if "TAN" in match["pin"] and (listed := _TANS.match(text, start)):
        return listed.span()
    digits = re.compile(r"(\d{3} \d{3}|\d{4} \d{4}|\d(?: \d){3,5}|\d{3,10})(?!\w|[.,/-]\d)").match(text, start)
    if not digits or _is_postcode(text, match, digits[0]):
        return None
    label = match["pin"]
    # A chip's "pin 100" is no secret.
    is_plain = label in ("pin", "Pin")
    long_enough = len(digits[0]) >= 4 or label.lower().startswith("cv")
    return digits.span() if long_enough and (_is_introduced(match) or not is_plain) else None


def _is_postcode(text: str, match: re.Match[str], digits: str) -> bool:
    """India calls its six-digit postcodes PIN or PIN code. Such a one ends an address."""
    if not (match["pin"].lower().startswith("pin") and re.fullmatch(r"[1-8]\d\d ?\d{3}", digits)) or match["verb"]:
        return False
    before = text[max(0, match.start() - 100) : match.start()].rpartition("\n\n")[2]
    return bool(_ADDRESS.search(before + text[match.end() : match.end() + 10])) and not _HAS_A_PIN.search(before)


def _several_words(text: str, match: re.Match[str], strong: bool) -> _Span | None:
    """A password with spaces in it. `strong` says that its first word would pass for a password alone."""
    start = match.start("bare")
    line = text[start : start + 200]
    is_phrase = match["phrase"] or "phrase" in match["password"].lower()
    if _INSTRUCTION.match(line) or match["bare"].endswith(":"):
        return None
    if is_phrase and (listed := re.match(r"(?:(?:\d\d?[.)] *)?[a-z]{3,8}\b,?\s*){12,24}", text[start : start + 400])):
        return start, start + len(listed[0].rstrip())
    if is_phrase and match["sign"] and not match["below"]:
        return start, start + len(line.partition("\n")[0].rstrip())
    stop = _AFTER_WORDS.search(line)
    value = line[: stop.start()] if stop else line
    words = value.lower().split()
    if not 2 <= len(words) <= _MOST_WORDS or re.search(r"[(){}=]|:$", value):
        return None
    common = [_has_common_word(word) for word in words]
    if _is_field(text, match) and not (match["dash"] and any(common)):
        # In "Password: Blue7horse for guests", the sentence goes on after the password.
        counts = not (strong and common[1])
    else:
        # With no colon right before them, the words must not read as a sentence.
        is_description = re.search(r"(?:ed|ing|ly)$", words[0])
        fewest = 2 if match["below"] and value[0].islower() else 3
        counts = _is_introduced(match) and len(words) >= fewest and not any(common) and not is_description
    return (start, start + len(value)) if counts else None


def _has_common_word(text: str) -> bool:
    return any(word in stop_words(language) for word in text.lower().split() for language in _LANGUAGES)


def _plain_word(text: str, match: re.Match[str], start: int, end: int) -> _Span | None:
    """An ordinary word counts as a password where it ends its line or cell."""
    rest = text[end : end + 200].partition("\n")[0].rstrip()
    if match["verb"] and not match["colon"]:
        word = text[start:end].rstrip(".!")
        alone = not rest and word.isalpha() and not _DESCRIPTION.fullmatch(word)
        return (start, start + len(word)) if alone or re.fullmatch(r"\w+(?:-\w+){2,}", word) else None
    if not _is_field(text, match) or text[end - 1] == ":":
        return None
    return (start, end) if _AFTER_WORDS.match(rest) or text[end - 1] in ",;" else None


def _private_key(text: str, edge: re.Match[str]) -> _Found:
    if "-----BEGIN" in text[max(0, edge.start() - 24) : edge.start()]:
        if body := _KEY_BODY.match(text, edge.end()):
            yield *body.span(), "key"
    # The text may start inside the key.
    elif (tail := _KEY_TAIL.match(text, 0, min(edge.start(), 20_000))) and edge.start() - tail.end() < 24:
        yield *tail.span(), "key"
