"""Text recognition with Tesseract, a page at a time."""

import io
import subprocess
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from desktop_miner.engine.readers import limits
from desktop_miner.engine.readers.document import Document
from desktop_miner.engine.readers.source import Source, mark_partial
from desktop_miner.reasons import because
from desktop_miner.system.installation import clean_environment
from desktop_miner.system.processes import output_of
from desktop_miner.system.tesseract import NO_CONSOLE_WINDOW, find_tesseract, how_to_install

if TYPE_CHECKING:
    from PIL.Image import Image

_TESSERACT_NAMES = {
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
    return None if names is None else {code for code, name in _TESSERACT_NAMES.items() if name in names}


def advice(missing: list[str] | None) -> str:
    """How to get those languages on this system, or Tesseract itself for None."""
    if missing is None:
        return f"Scans are read with the free program Tesseract. To install it, {how_to_install(None)}"
    names = [_TESSERACT_NAMES[code] for code in missing if code in _TESSERACT_NAMES]
    if not names:
        return "Tesseract has no further language data that would help."
    return f"To read scans in all your languages, {how_to_install(names)}"


class Recogniser:
    """Gives the text of one document's pages, and notes on the document those that have to wait."""

    def __init__(self, source: Source, document: Document) -> None:
        self._job = source.job
        # With the size, since another message may come to lie at the same offset when a mailbox is compacted.
        self._key = f"{source.key}:{source.size}" if source.key else ""
        self._document = document

    def page(self, number: int, draw: Callable[[], "Image"]) -> str:
        """`draw` is called only if Tesseract has to run."""
        cache = self._job.options.ocr_cache
        key = f"{self._key}#{number}"
        with self._job.external_call():
            text = None if cache is None else cache.get(key)
        if text is not None:
            return text
        if not self._arguments:
            self._document.awaits_ocr = True
            return ""
        self._job.report_progress()
        text = _run_tesseract(["stdin", "stdout", *self._arguments], _as_pgm(draw()))
        if text is None:
            mark_partial(self._document, because("ocr-failed", page=number))
            return ""
        if cache is not None:
            with self._job.external_call():
                cache.put(key, text)
        return text

    @cached_property
    def _arguments(self) -> list[str]:
        """Empty if recognition is not asked for, or not possible."""
        wanted = self._job.options.ocr_languages
        installed = (_installed_names() if wanted else None) or set()
        names = [name for code in wanted if (name := _TESSERACT_NAMES.get(code, "")) in installed]
        # Mode 1 also turns a page that was scanned sideways or upside down.
        return ["-l", "+".join(names), "--psm", "1" if "osd" in installed else "3"] if names else []


def _installed_names() -> set[str] | None:
    listing = _run_tesseract(["--list-langs"])
    return None if listing is None else set(listing.splitlines()[1:])


def _as_pgm(image: "Image") -> bytes:
    excess = image.width * image.height / limits.OCR_PIXELS
    if excess > 1:
        image = image.resize((int(image.width / excess**0.5) or 1, int(image.height / excess**0.5) or 1))
    file = io.BytesIO()
    image.convert("L").save(file, "PPM")
    return file.getvalue()


def _run_tesseract(arguments: list[str], picture: bytes = b"") -> str | None:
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
