"""Plain words that name a time, kind, type, sender or place. Each is read as a filter that only lifts."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cache
from itertools import chain

from desktop_miner.engine.facts.types import type_named
from desktop_miner.engine.store import inverted
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.localities import localities
from desktop_miner.engine.store.matrix import Matrix
from desktop_miner.engine.text.characters import fold, unaccent
from desktop_miner.engine.text.dates import Period, parse_period
from desktop_miner.engine.text.time_words import Months, may_name_a_time, read_time
from desktop_miner.engine.text.word_lists import word_list
from desktop_miner.features.search.fact_filters import from_issuer
from desktop_miner.features.search.parser import quote
from desktop_miner.features.search.query import Clauses, PlainWord
from desktop_miner.model import Understood
from desktop_miner.values.phrases import type_name

_LONGEST_QUERY = 14
"""In words. More is a pasted text, whose dates and kinds are not requests."""
_LONGEST_PHRASE = 6

# English, German, French, Spanish, Italian, Dutch and Portuguese, folded.
_KINDS = {
    "kind:picture": """photo photos photograph photographs picture pictures pic pics image images foto fotos foto_s bild
        bilder imagen imagenes fotografia fotografias fotografie immagine immagini afbeelding afbeeldingen imagem
        imagens""",
    "ext:png": """screenshot screenshots screen_shot bildschirmfoto bildschirmfotos
        capture_d_ecran captures_d_ecran captura_de_pantalla pantallazo schermata schermafbeelding captura_de_tela
        captura_de_ecra""",
    "kind:spreadsheet": """spreadsheet spreadsheets excel workbook tabelle tabellen excel_tabelle tableur
        feuille_de_calcul hoja_de_calculo foglio_di_calcolo foglio_excel rekenblad planilha folha_de_calculo""",
    "kind:presentation": """presentation presentations slides slide_deck powerpoint prasentation folien diaporama
        presentacion diapositivas presentazione diapositive presentatie apresentacao""",
    "kind:mail": """email emails e_mail e_mails mail mails courriel courriels correo correos correo_electronico
        posta_elettronica mailtje correio_eletronico""",
    "kind:video": "video videos video_s filmato filmati filmpje filmpjes",
    "kind:audio": """audio song songs voice_memo sprachmemo lied lieder chanson chansons cancion canciones canzone
        canzoni liedje cancao""",
    "ext:pdf": "pdf pdfs",
    "ext:zip": "zip",
}
_FILE_WORDS = word_list(
    "file files doc docs document documents datei dokument fichier archivo documento bestand arquivo ficheiro"
)
# These name a format only beside a word for "file".
_FORMATS = {"ext:docx,doc,odt,rtf": "word", "ext:txt,md": "text texte texto testo tekst"}
_COMPOUND_FORMATS = {"textdatei": "text", "tekstbestand": "text", "worddokument": "word", "worddocument": "word"}
_FROM = word_list("from von vom de du da dal van do")
_PREPOSITIONS = _FROM | word_list("in at of during aus im am en a au del di nel uit em no na")
_ARTICLES = word_list("the and der die das dem den und les los las del della het een")
_NAME_SHARE = 0.25


@dataclass(frozen=True)
class Reading:
    """What some words of a query were understood as."""

    phrase: tuple[PlainWord, ...]
    filter: str
    label: str
    also_subject: bool = False
    """Whether the words as text say as much as the filter: `lease` says more than `type:contract`."""
    lead: PlainWord | None = None
    """The preposition before the phrase."""

    @property
    def nodes(self) -> tuple[PlainWord, ...]:
        return (self.lead, *self.phrase) if self.lead else self.phrase

    @property
    def key(self) -> str:
        return self.filter.partition(":")[0]

    @property
    def names_a_time(self) -> bool:
        return self.key in ("date", "month")

    def public(self) -> Understood:
        return Understood(_typed(self.phrase), self.filter, self.label)


def understand(index: Index, clauses: Clauses, as_text: Collection[str], today: date) -> list[Reading]:
    """The readings of a query's plain words, longest phrases first. Phrases in `as_text` are left as they are."""
    nodes = [child for child in clauses.children if isinstance(child, PlainWord)]
    if not nodes or len(nodes) > _LONGEST_QUERY:
        return []
    matrix, words = index.snapshots.matrix(), [[unaccent(word) for word in node.words] for node in nodes]
    # Only photos and videos have a place, and they must not come before the letters that name a town.
    places = _places(index, matrix) if any(_kind(own) in ("kind:picture", "kind:video") for own in words) else {}
    issuers, found, at = _issuer_starts(index, matrix), [], 0
    while at < len(nodes):
        for end in range(min(len(nodes), at + _LONGEST_PHRASE), at, -1):
            phrase, folded = tuple(nodes[at:end]), list(chain(*words[at:end]))
            if reading := _reading(index, matrix, phrase, folded, places, issuers, today):
                if at and not reading.also_subject and " ".join(words[at - 1]) in _PREPOSITIONS:
                    reading = replace(reading, lead=nodes[at - 1])
                found.append(reading)
                break
        at = end
    declined = set(map(_folded, as_text))
    return [one for one in dict.fromkeys(found) if _folded(_typed(one.phrase)) not in declined]


def _reading(
    index: Index,
    matrix: Matrix,
    phrase: tuple[PlainWord, ...],
    words: list[str],
    places: dict[str, str],
    issuers: set[str],
    today: date,
) -> Reading | None:
    """`words` are those of the phrase, folded."""
    typed = _typed(phrase)
    if time := _time(phrase, words, today):
        return Reading(phrase, *_time_filter(time))
    if kind := _kind(words):
        return Reading(phrase, kind, typed.capitalize())
    if place := places.get(" ".join(words)):
        return Reading(phrase, f"place:{quote(place)}", f"Taken in {place}")
    if words[0] in _FROM and len(phrase) > 1 and " ".join(words[1:]) not in places:
        sender = _typed(phrase[1:])
        if _is_sender(index, issuers, words[1:]):
            return Reading(phrase, f"from:{quote(sender)}", f"From {sender}")
    if type := type_named(typed):
        return Reading(phrase, f"type:{type}", type_name(type), also_subject=True)
    if _is_issuer(index, matrix, issuers, words):
        return Reading(phrase, f"from:{quote(typed)}", f"From {typed}", also_subject=True)
    return None


def _time(phrase: Sequence[PlainWord], words: list[str], today: date) -> Period | Months | None:
    if not all(any(may_name_a_time(unaccent(word)) for word in node.words) for node in (phrase[0], phrase[-1])):
        return None
    if len(phrase) == 1 and len(words) > 1 and all(map(str.isdecimal, words)):
        # 2024-03-01 or 1.3.2024. With two numbers, it may as well be a tax year or an amount.
        with suppress(ValueError):
            period = parse_period(_typed(phrase), today) if len(words) == 3 or "-" in phrase[0].typed else None
            return period if period and read_time([str(period[0].year)], today) else None
        return None
    return read_time(words, today)


def _time_filter(time: Period | Months) -> tuple[str, str]:
    """The shortest filter for a time, and its name."""
    first, end = time[0], time[-1]
    if not (isinstance(first, date) and isinstance(end, date)):
        names = [f"{date(2000, month, 1):%B}" for month in time if isinstance(month, int)]
        return "month:" + ",".join(map(str, time)), " to ".join(dict.fromkeys((names[0], names[-1])))
    if first.day != 1 or end.day != 1:
        written, named = "%Y-%m-%d", "%d %b %Y"
    else:
        written, named = ("%Y", "%Y") if first.month == end.month == 1 else ("%Y-%m", "%b %Y")
    ends = (first, end - timedelta(1))
    value, label = (
        join.join(dict.fromkeys(day.strftime(form).lstrip("0") for day in ends))
        for join, form in (("..", written), (" to ", named))
    )
    return f"date:{value}", label


@cache
def _kind_filters() -> dict[str, str]:
    return {phrase: filter for filter, phrases in _KINDS.items() for phrase in word_list(phrases)}


def _kind(words: list[str]) -> str | None:
    rest = " ".join(word for word in words if word not in _FILE_WORDS)
    beside_file = len(words) > 1 and (words[0] in _FILE_WORDS) != (words[-1] in _FILE_WORDS)
    if beside_file or rest in _COMPOUND_FORMATS:
        name = _COMPOUND_FORMATS.get(rest) or rest.removeprefix("de ").removeprefix("di ")
        return next((filter for filter, names in _FORMATS.items() if name in names.split()), _kind_filters().get(name))
    return _kind_filters().get(" ".join(words))


def _places(index: Index, matrix: Matrix) -> dict[str, str]:
    """The towns, regions and countries where the library's photos were taken, by each of their folded names."""

    def by_name() -> dict[str, str]:
        from desktop_miner.features.search.place_names import other_names

        stored, others = {name for one in localities(index, matrix).distinct for name in one if name}, other_names()
        return {other: name for name in sorted(stored) for other in (*others.get(name, ()), _folded(name))}

    return matrix.derived("place names", by_name)


def _issuer_starts(index: Index, matrix: Matrix) -> set[str]:
    """The first word of each issuer's name, its first two, and so on."""
    columns = index.facts.columns()

    def starts() -> set[str]:
        names = (fold(name).split() for name in columns.issuers.values())
        return {" ".join(words[:end]) for words in names for end in range(1, len(words) + 1)}

    return matrix.derived(("issuer starts", columns.version), starts)


def _is_sender(index: Index, issuers: set[str], words: list[str]) -> bool:
    """Whether the words after "from" name someone who has sent a mail or a paper."""
    if len(words[-1]) < 3 or words[-1] in _ARTICLES:
        return False
    return " ".join(words) in issuers or len(index.inverted.in_field("sender", inverted.phrase(words))) > 0


def _is_issuer(index: Index, matrix: Matrix, issuers: set[str], words: list[str]) -> bool:
    """Whether words name an issuer even without "from": a good share of the texts that have them are that issuer's."""
    if " ".join(words) not in issuers or words[-1] in _ARTICLES:
        return False
    holding = min(map(index.inverted.frequency, words))
    return bool(_NAME_SHARE * holding <= from_issuer(index, matrix, words).sum())


def _folded(text: str) -> str:
    return " ".join(fold(text).split())


def _typed(nodes: Sequence[PlainWord]) -> str:
    return " ".join(node.bare for node in nodes)
