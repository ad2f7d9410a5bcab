"""Plain words that name a time, a kind of file or a sender. Each is read as a filter that only lifts."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache

from desktop_miner.engine.store import inverted
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.text.characters import fold, unaccent
from desktop_miner.engine.text.dates import Period, parse_period
from desktop_miner.engine.text.time_words import Months, may_name_a_time, read_time
from desktop_miner.engine.text.word_lists import word_list
from desktop_miner.features.search.query import Clauses, PlainWord
from desktop_miner.model import Understood

_LONGEST_QUERY = 14
"""In words. More is a pasted text, whose dates and kinds are not requests."""
_LONGEST_PHRASE = 6

# English, German, French, Spanish, Italian, Dutch and Portuguese, folded.
_KINDS = {
    "kind:picture": """photo photos photograph photographs picture pictures pic pics image images foto fotos foto_s bild
        bilder imagen imagenes fotografia fotografias fotografie immagine immagini afbeelding afbeeldingen imagem
        imagens""",
    "kind:picture (ext:png OR name:screenshot)": """screenshot screenshots screen_shot bildschirmfoto bildschirmfotos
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


@dataclass(frozen=True)
class Reading:
    """What some words of a query were understood as."""

    nodes: tuple[PlainWord, ...]
    filter: str
    label: str

    @property
    def key(self) -> str:
        return self.filter.lstrip("(").partition(":")[0]

    @property
    def names_a_time(self) -> bool:
        return self.key in ("date", "month")

    def public(self) -> Understood:
        return Understood(_typed(self.nodes), self.filter, self.label)


def understand(index: Index, clauses: Clauses, as_text: Collection[str], today: date) -> list[Reading]:
    """The readings of a query's plain words, longest phrases first. Phrases in `as_text` are left as they are."""
    nodes = [child for child in clauses.children if isinstance(child, PlainWord)]
    if len(nodes) > _LONGEST_QUERY:
        return []
    found, at = [], 0
    while at < len(nodes):
        reading = next(_readings(index, nodes, at, today), None)
        found += [reading] if reading else []
        at += len(reading.nodes) if reading else 1
    declined = {tuple(fold(phrase).split()) for phrase in as_text}
    return [one for one in dict.fromkeys(found) if tuple(fold(_typed(one.nodes)).split()) not in declined]


def _readings(index: Index, nodes: list[PlainWord], at: int, today: date) -> Iterator[Reading]:
    """Of the phrases that start at `at`, from the longest down."""
    for end in range(min(len(nodes), at + _LONGEST_PHRASE), at, -1):
        phrase = tuple(nodes[at:end])
        words = [unaccent(word) for node in phrase for word in node.words]
        if time := _time(phrase, words, today):
            yield Reading(phrase, *_time_filter(time))
        elif kind := _kind(words):
            yield Reading(phrase, kind, _typed(phrase).capitalize())
        elif words[0] in _FROM and 1 < len(phrase) <= 4 and _is_sender(index, words[1:]):
            yield Reading(phrase, f"from:{_quoted(_typed(phrase[1:]))}", f"From {_typed(phrase[1:])}")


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


def _is_sender(index: Index, words: list[str]) -> bool:
    return len(words[-1]) > 2 and len(index.inverted.in_field("sender", inverted.phrase(words))) > 0


def _typed(nodes: Sequence[PlainWord]) -> str:
    return " ".join(node.bare for node in nodes)


def _quoted(value: str) -> str:
    return value if value.isalnum() else '"{}"'.format(" ".join(value.replace('"', " ").split()))
