"""Tells the names that a scanner, browser or program gave from those that a person chose.

Only a name that is recognised as a machine's counts as generic, so a word of any other language or script protects it.
"""

import os
import re

from desktop_miner.engine.kinds import format_of, kind_of
from desktop_miner.engine.text.characters import unaccent

_DEFAULT_NAMES = """
    scan, scanned, scanned document, scanned image, document, new document, new text document, doc, download, file,
    attachment, untitled, untitled document, untitled spreadsheet, untitled presentation, unnamed, noname, unknown,
    print, printout, output, export, message, image, img, photo, pdf, tmp, temp, getfile, getdocument, viewdocument,
    dokument, neues dokument, neues textdokument, unbenannt, unbenanntes dokument, datei, anhang, gescanntes dokument,
    nachricht, ausdruck, bild, foto, sans titre, sans nom, document sans titre, nouveau document, fichier, numerisation,
    telechargement, piece jointe, document numerise, documento, nuevo documento, sin titulo, documento sin titulo,
    archivo, descarga, adjunto, escaneo, escanear, imagen, senza titolo, senza nome, nuovo documento, scansione,
    allegato, immagine, naamloos, naamloos document, nieuw document, bestand, bijlage, afbeelding, sem titulo, sem nome,
    novo documento, arquivo, ficheiro, digitalizar, digitalizacao, anexo, imagem, skan, bez tytulu, namnlos, uden titel,
    документ, новый документ, скан, без названия, без имени, файл, 無題, 名称未設定, スキャン, 未命名, 无标题,
    文档, 扫描, 제목 없음, 스캔, camscanner, adobe scan, office lens, epson, skm, ccf, dsc, dscn, pxl, img wa, doc wa,
    whatsapp image, microsoft word document, new microsoft word document"""
_GENERIC = frozenset(unaccent(name.strip()) for name in _DEFAULT_NAMES.split(","))
_FIRST_WORKBOOK = re.compile(
    r"(book|workbook|mappe|classeur|libro|cartel|map|pasta|книга|presentation|prasentation|presentacion)\d{1,2}"
)
_COPY_MARK = re.compile(r"(?: ?\(\d{1,3}\)|[ _-]+(?:copy|kopie|copie|copia)(?: \d{1,2})?)+$")
_TIME = re.compile(r"(?<=\d)(?: (?:at|um|a|om|alle) |t)(?=\d\d?[.:_-]?\d\d)|(?<=\d) ?[ap]m$")
_HEXADECIMAL = re.compile(
    r"(?=.*\d[a-f])(?=.*[a-f]\d)[\da-f]{8,}|(?=.*\d{5})[\da-f]{10,}|[\da-f]{8}(-[\da-f]{4,12}){4}"
)
_DATE = re.compile(r"(19|20)\d\d[01]\d([0-3]\d)?|[0-3]\d[0-3]\d(19|20)?\d\d|\d\d[01]\d[0-3]\d")
_TIMESTAMP = re.compile(r"(19|20)\d\d\D?[01]\d\D?[0-3]\d\D?[0-2]\d\D?[0-5]\d\D?[0-5]\d\d*")
_FEWEST_SERIAL_DIGITS = 5
"""Shorter numbers name years, forms and chapters."""


def is_generic(name: str) -> bool:
    """Whether the name says nothing of the file: `scan0001.pdf`, `8f3a31143713.pdf`, `Unbenannt (2).docx`."""
    format = format_of(name)
    written = os.path.splitext(name)[0] if format else name
    stem = _TIME.sub(" ", _COPY_MARK.sub("", unaccent(written.lower()))).strip()
    if _HEXADECIMAL.fullmatch(stem) or _is_random(written):
        return True
    if kind_of(format) in ("spreadsheet", "presentation") and _FIRST_WORKBOOK.fullmatch(stem):
        return True
    if words := re.sub(r"[\d\s_.,()\[\]#+-]+", " ", stem).strip():
        return words in _GENERIC
    numbers = re.findall(r"\d+", stem)
    is_serial = any(len(number) >= _FEWEST_SERIAL_DIGITS and not _DATE.fullmatch(number) for number in numbers)
    return is_serial or bool(_TIMESTAMP.fullmatch(stem))


def with_ending_of(old_name: str, name: str) -> str:
    """`name` with the old name's extension, unless it ends with that already."""
    ending = os.path.splitext(old_name)[1] if format_of(old_name) else ""
    return name if name.lower().endswith(ending.lower()) else name + ending


def _is_random(stem: str) -> bool:
    """A long token that keeps changing between digits, capitals and small letters."""
    runs = re.findall(r"\d+|[A-Z]?[a-z]+|[A-Z]", stem)
    is_token = len(stem) >= 16 and stem.isascii() and stem.isalnum()
    return is_token and sum(map(str.isdigit, runs)) >= 3 and len(runs) > len(stem) / 2 and max(map(len, runs)) < 5
