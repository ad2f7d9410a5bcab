"""Folders by kind, for files that have no subject: installers, archives, videos, and photos by trip or month."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from desktop_miner.engine.kinds import format_of, kind_of
from desktop_miner.engine.store.catalog import DocumentRecord
from desktop_miner.engine.store.facts import local_day
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.localities import localities
from desktop_miner.engine.text.characters import fold
from desktop_miner.features.filing.placeholders import name_part
from desktop_miner.values.localities import Locality

PICTURES, OTHER_DOCUMENTS = "Pictures", "Other documents"
_BY_FORMAT = {
    format: group
    for group, formats in {
        "Installers": "exe msi msix appx dmg pkg deb rpm apk appimage flatpak flatpakref snap run jar whl xpi crx",
        "Disk images": "iso img vmdk vdi vhd vhdx qcow2 ova",
        "Fonts": "ttf otf woff woff2",
        "Books": "epub mobi azw azw3 kfx fb2 djvu cbz cbr",
        "Web pages": "html xhtml mht url webloc",
        "Contacts and calendars": "vcf ics",
    }.items()
    for format in formats.split()
}
_BY_KIND = {
    "archive": "Archives",
    "video": "Videos",
    "audio": "Audio",
    "picture": PICTURES,
    "code": "Code",
    "spreadsheet": "Spreadsheets",
    "presentation": "Presentations",
    "mail": "Saved mail",
    "document": OTHER_DOCUMENTS,
    "other": "Other files",
}
WITH_A_SUBJECT = frozenset({OTHER_DOCUMENTS, "Spreadsheets", "Presentations", "Saved mail", "Web pages"})
"""The groups whose files are better filed by what they are about."""

_SCREENSHOT = re.compile(
    r"screen ?shot|bildschirmfoto|capture d.ecran|captura de (pantalla|tela|ecra)|schermata|schermafbeelding"
)
_TRIP_GAP = 3 * 86_400
_FEWEST_OF_A_TRIP = 3
_MONTHS_AT_HOME = 4
"""A town with photos from this many different months is home, and no trip."""


def group_of(path: str) -> str:
    format = format_of(os.path.basename(path))
    return _BY_FORMAT.get(format) or _BY_KIND[kind_of(format)]


def picture_folders(index: Index, pictures: Sequence[DocumentRecord]) -> dict[str, str]:
    """By path, a folder's name: `Screenshots`, `2024-08 Annecy` or `2024-08`. Undated pictures get none."""
    names = {one.path: "Screenshots" for one in pictures if _SCREENSHOT.search(fold(one.name))}
    photos = sorted((one for one in pictures if one.path not in names and local_day(one.date)), key=_taken)
    names |= {one.path: _month(one) for one in photos}
    for trip in _trips(photos, _home_towns(index) if any(one.locality for one in photos) else set()):
        places = [Locality.from_stored(one.locality) for one in trip if one.locality]
        if len(places) >= _FEWEST_OF_A_TRIP:
            names |= dict.fromkeys((one.path for one in trip), f"{_month(trip[0])} {name_part(_shared(places))}")
    return names


def _trips(photos: Sequence[DocumentRecord], home: set[str]) -> Iterator[list[DocumentRecord]]:
    """Runs of photos with no long pause, and none taken at home between them. One without a place joins its run."""
    run: list[DocumentRecord] = []
    for photo in photos:
        at_home = bool(photo.locality) and Locality.from_stored(photo.locality).name in home
        if run and (at_home or _taken(photo) - _taken(run[-1]) > _TRIP_GAP):
            yield run
            run = []
        if not at_home and (run or photo.locality):
            run.append(photo)
    yield run


def _home_towns(index: Index) -> set[str]:
    matrix = index.snapshots.matrix()
    found = localities(index, matrix)
    placed = np.flatnonzero(found.codes)
    months = (matrix["date"][placed] // (30 * 86_400)).tolist()
    seen = {(found.distinct[code].name, month) for code, month in zip(found.codes[placed], months, strict=True)}
    return {town for town, count in Counter(town for town, _ in seen).items() if count >= _MONTHS_AT_HOME}


def _shared(places: list[Locality]) -> str:
    """The smallest place that holds at least half of the photos."""
    for names in ([one.name for one in places], [one.region for one in places], [one.country for one in places]):
        name, count = Counter(names).most_common(1)[0]
        if name and count * 2 >= len(places):
            break
    return name


def _taken(photo: DocumentRecord) -> int:
    return photo.date or 0


def _month(photo: DocumentRecord) -> str:
    return (local_day(photo.date) or "")[:7]
