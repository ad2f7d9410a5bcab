"""Which PDF pages need text recognition, and their pictures."""

import re
from contextlib import closing
from itertools import islice
from typing import TYPE_CHECKING

import pypdfium2 as pdfium  # type: ignore[import-untyped]
import pypdfium2.raw as raw  # type: ignore[import-untyped]

from desktop_miner.engine.readers import limits

if TYPE_CHECKING:
    from PIL.Image import Image

_DOTS_PER_POINT = 300 / 72
# A scan may carry this much real text: a stamp, a page number, a scanner app's name.
_STAMP_CHARACTERS = 250
# Shares of the page that pictures must cover, without and with such text.
_COVER_ALONE, _COVER_STAMPED = 0.03, 0.6
# Text that was converted to outlines takes a path for each letter or line.
_OUTLINE_PATHS = 30
_MOST_OBJECTS = 2000
_NOT_LETTERS = re.compile("[\x01-\x08\x0b\x0e-\x1f\x80-\x9f\ue000-\uf8ff\ufffd]")
_RUN_TOGETHER = re.compile("[a-z]{20,}")
_SAMPLE = 400


def is_garbled(text: str) -> bool:
    """Whether the fonts fail to say which letters they draw."""
    # The sample spares nearly every page the full count.
    samples = (text[len(text) // 4 :][:_SAMPLE], text)
    return len(text) > 40 and all(len(_NOT_LETTERS.findall(sample)) > len(sample) // 6 for sample in samples)


def lacks_text(page: pdfium.PdfPage, text: str) -> bool:
    """Whether the page shows words that are not in `text`: in a scan, as outlines, or run together."""
    if len(text) > _STAMP_CHARACTERS:
        return text.count(" ") < len(text) // 100 and len("".join(_RUN_TOGETHER.findall(text))) > len(text) // 2
    covered, paths = 0.0, 0
    for item in islice(page.get_objects(), _MOST_OBJECTS):
        if item.type == raw.FPDF_PAGEOBJ_IMAGE:
            covered += _area(item)
        elif item.type == raw.FPDF_PAGEOBJ_PATH:
            paths += 1
        elif text and raw.FPDFTextObj_GetTextRenderMode(item) == raw.FPDF_TEXTRENDERMODE_INVISIBLE:
            return False  # The scanner has recognised it already.
    width, height = page.get_size()
    if text.strip():
        return bool(covered >= _COVER_STAMPED * width * height)
    return bool(covered >= _COVER_ALONE * width * height or paths >= _OUTLINE_PATHS)


def draw(page: pdfium.PdfPage) -> "Image":
    width, height = page.get_size()
    scale = min(_DOTS_PER_POINT, (limits.OCR_PIXELS / (width * height)) ** 0.5)
    with closing(page.render(scale=scale, grayscale=True)) as bitmap:
        image: Image = bitmap.to_pil().copy()
    return image


def _area(image: pdfium.PdfObject) -> float:
    """A picture is a unit square, scaled by its own matrix and by those of the forms that hold it."""
    area, item = 1.0, image
    while item is not None:
        matrix = item.get_matrix()
        area *= abs(matrix.a * matrix.d - matrix.b * matrix.c)
        item = item.container
    return area
