"""Gives a reader the text of a scanned page: the stored one, or a new one from the engine that suits it."""

import re
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from desktop_miner.engine.readers import limits
from desktop_miner.engine.readers.document import Document
from desktop_miner.engine.readers.ocr import engines, tesseract
from desktop_miner.engine.readers.source import Source, mark_partial
from desktop_miner.engine.text.characters import mark_line_hyphens
from desktop_miner.reasons import because
from desktop_miner.values.scans import Recognised, page_key

if TYPE_CHECKING:
    from PIL.Image import Image

    from desktop_miner.engine.readers.ocr.layout import Line

# RapidOCR's confidence is above 0.9 on nearly all print that it knows, and about 0.7 on other scripts.
_NOISE, _SURE = 0.5, 0.85
_TESSERACT_NOISE, _TESSERACT_SURE = 0.2, 0.7
# Shares of the text that RapidOCR is unsure of: for Tesseract to get a try, and for the user to be told.
_DOUBTFUL, _ILLEGIBLE = 0.15, 0.4
_FEWEST_LINES = 5
_MOST_LANGUAGES = 3
_WORD = re.compile(r"\S{3}|[\u2e80-\ud7ff]")
# RapidOCR is sure of Vietnamese, but drops most of its vowels. It does know these two, which give the language away.
_VIETNAMESE = re.compile("[ơưƠƯ]")


class Recogniser:
    """For the pages of one document. Notes on it whether any have to wait, or could be read better."""

    def __init__(self, source: Source, document: Document) -> None:
        self._source, self._job, self._document = source, source.job, document

    def stored(self, number: int) -> Recognised | None:
        cache = self._job.options.ocr_cache
        with self._job.external_call():
            return None if cache is None else cache.get(self._key(number))

    def page(self, number: int, draw: Callable[[], "Image"], expects_text: bool = True) -> str:
        """`draw` is called only if an engine has to run. Where no text is expected, the search for it is shorter."""
        found = self.stored(number)
        if self._can_improve(found):
            self._job.report_progress()
            if new := self._recognise(_prepared(draw()), expects_text):
                # Earlier text may be from a language that is no longer installed.
                found = new._replace(text=found.text) if found and found.text and new.illegible_to else new
                if (cache := self._job.options.ocr_cache) is not None:
                    with self._job.external_call():
                        cache.put(self._key(number), found)
            elif found is None:
                mark_partial(self._document, because("ocr-failed", page=number))
                return ""
        if found is None:
            self._document.awaits_ocr = True
            return ""
        self._document.ocr_improvable |= found.layout is None or found.illegible_to is not None
        if found.illegible_to and not self._document.reason:
            mark_partial(self._document, because("ocr-illegible", page=number))
        return mark_line_hyphens(found.text)

    def _key(self, number: int) -> str:
        return page_key(self._source.key, self._source.size, number)

    def _can_improve(self, found: Recognised | None) -> bool:
        if not self._job.options.ocr_languages:
            return False
        if found and found.layout:
            return found.illegible_to is not None and found.illegible_to != self._means
        return self._has_rapid or bool(self._tesseract_languages)

    def _recognise(self, image: "Image", expects_text: bool) -> Recognised | None:
        """None if the engine fails."""
        if not self._has_rapid:
            lines = tesseract.read_lines(image, self._tesseract_languages)
            return None if lines is None else _arranged(lines, image, _TESSERACT_NOISE)
        from desktop_miner.engine.readers.ocr import rapid

        with self._job.external_call():
            rapid.load()
        lines = rapid.read_lines(image, expects_text)
        found = _arranged(lines, image, _NOISE)
        unsure = 1 if len(_VIETNAMESE.findall(found.text)) > len(found.text) / 100 else _share_below(_SURE, lines)
        if unsure > _DOUBTFUL and self._tesseract_languages:
            second = tesseract.read_lines(image, self._tesseract_languages)
            if second and _share_below(_TESSERACT_SURE, second) < min(unsure, _ILLEGIBLE):
                return _arranged(second, image, _TESSERACT_NOISE)
        if unsure > _ILLEGIBLE and len(_long(lines)) >= _FEWEST_LINES:
            return found._replace(illegible_to=self._means)
        return found

    @cached_property
    def _has_rapid(self) -> bool:
        return bool(engines.rapid_models())

    @cached_property
    def _tesseract_languages(self) -> list[str]:
        """Empty if Tesseract has nothing to add."""
        installed = tesseract.installed_languages() or set()
        wanted = [code for code in self._job.options.ocr_languages if code in installed]
        if not self._has_rapid:
            return wanted
        others = [code for code in wanted if code in engines.BEYOND_RAPID]
        # A library of scans has no languages yet. Whoever installed just a few did so for their own papers.
        if len(installed & engines.BEYOND_RAPID) <= _MOST_LANGUAGES:
            others = sorted(installed & engines.BEYOND_RAPID)
        return [*others, *({"en"} & installed)] if others else []

    @property
    def _means(self) -> str:
        return " ".join(["rapidocr"] * self._has_rapid + self._tesseract_languages)


def _prepared(image: "Image") -> "Image":
    image = image.convert("L") if image.mode != "L" else image
    excess = (image.width * image.height / limits.OCR_PIXELS) ** 0.5
    return image.resize((int(image.width / excess) or 1, int(image.height / excess) or 1)) if excess > 1 else image


def _arranged(lines: "list[Line]", image: "Image", least_confidence: float) -> Recognised:
    from desktop_miner.engine.readers.ocr.layout import arrange

    page = arrange([line for line in lines if line.confidence >= least_confidence], image.size)
    # Railings and windows give a stray letter or two.
    page = page if _WORD.search(page.text) else arrange([], image.size)
    return Recognised(page.text, page)


def _share_below(confidence: float, lines: "list[Line]") -> float:
    """By length, and of long lines only: short ones may be a logo, or the pattern of a table top."""
    lines = _long(lines)
    return sum(line.length for line in lines if line.confidence < confidence) / max(1, sum(x.length for x in lines))


def _long(lines: "list[Line]") -> "list[Line]":
    return [line for line in lines if line.length > 4 * line.height]
