"""Reads a picture with the program Tesseract."""

import io
import subprocess
from itertools import groupby
from typing import TYPE_CHECKING

from desktop_miner.engine.readers import limits
from desktop_miner.system.installation import clean_environment
from desktop_miner.system.processes import output_of
from desktop_miner.system.tesseract import NO_CONSOLE_WINDOW, find_tesseract
from desktop_miner.values.scans import Word

if TYPE_CHECKING:
    from PIL.Image import Image

    from desktop_miner.engine.readers.ocr.layout import Line

# Tesseract's names for ISO 639-1 codes.
NAMES = {
    "ar": "ara", "bg": "bul", "bn": "ben", "ca": "cat", "cs": "ces", "da": "dan", "de": "deu", "el": "ell",
    "en": "eng", "eo": "epo", "es": "spa", "et": "est", "eu": "eus", "fa": "fas", "fi": "fin", "fr": "fra",
    "ga": "gle", "he": "heb", "hi": "hin", "hr": "hrv", "hu": "hun", "hy": "hye", "id": "ind", "it": "ita",
    "ja": "jpn", "ko": "kor", "lt": "lit", "lv": "lav", "ne": "nep", "nl": "nld", "no": "nor", "pl": "pol",
    "pt": "por", "ro": "ron", "ru": "rus", "sk": "slk", "sl": "slv", "sr": "srp", "sv": "swe", "ta": "tam",
    "th": "tha", "tr": "tur", "uk": "ukr", "vi": "vie", "yi": "yid", "zh": "chi_sim",
}  # fmt: skip


def installed_languages() -> set[str] | None:
    """The ISO 639-1 codes that Tesseract can read here, or None without Tesseract."""
    names = _installed_names()
    return None if names is None else {code for code, name in NAMES.items() if name in names}


def read_lines(image: "Image", languages: list[str]) -> "list[Line] | None":
    """None if Tesseract fails or takes too long."""
    from desktop_miner.engine.readers.ocr.layout import lines_of_boxes

    picture = io.BytesIO()
    image.save(picture, "PPM")
    # Mode 1 also turns a page that was scanned sideways or upside down.
    mode = "1" if "osd" in (_installed_names() or ()) else "3"
    options = ["-l", "+".join(NAMES[code] for code in languages), "--psm", mode, "-c", "tessedit_create_tsv=1"]
    table = _run(["stdin", "stdout", *options], picture.getvalue())
    if table is None:
        return None
    # Its columns: level, page, block, paragraph, line, word, left, top, width, height, confidence, text.
    rows = [row.split("\t") for row in table.split("\n")]
    words = [row for row in rows if row[0] == "5" and len(row) == 12 and row[11].strip()]
    return lines_of_boxes(
        [
            [(Word(row[11].strip(), *map(int, row[6:10])), float(row[10]) / 100) for row in line]
            for _, line in groupby(words, key=lambda row: row[2:5])
        ]
    )


def _installed_names() -> set[str] | None:
    listing = _run(["--list-langs"])
    return None if listing is None else set(listing.splitlines()[1:])


def _run(arguments: list[str], picture: bytes = b"") -> str | None:
    program = find_tesseract()
    if program is None:
        return None
    try:
        process = subprocess.Popen(
            [program, *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**clean_environment(), "OMP_THREAD_LIMIT": "1"},
            creationflags=NO_CONSOLE_WINDOW,
        )
        output = output_of(process, picture, limits.OCR_SECONDS)
    except OSError:
        return None
    return None if process.returncode else output.decode(errors="replace").strip()
