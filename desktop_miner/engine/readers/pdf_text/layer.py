"""A PDF page's text, and where each of its characters stands."""

import re
from functools import cached_property
from typing import NamedTuple

import pypdfium2 as pdfium  # type: ignore[import-untyped]
import pypdfium2.raw as raw  # type: ignore[import-untyped]

_SHAPES = bytes(
    ord("a" if chr(code).isalpha() or chr(code) == "?" else "0" if chr(code).isdigit() else chr(code))
    for code in range(256)
)
_PLAIN = bytes([9, *range(32, 127)])


class Box(NamedTuple):
    """In points, on the page as it is shown. `top` is greater than `bottom`."""

    left: float
    bottom: float
    right: float
    top: float

    @property
    def height(self) -> float:
        return self.top - self.bottom

    def is_level_with(self, other: "Box") -> bool:
        overlap = min(self.top, other.top) - max(self.bottom, other.bottom)
        return overlap > 0.6 * min(self.height, other.height)


class TextLayer:
    """Asking pdfium for a box is slow, so a repair first looks for its symptom in `shape` or `unusual`."""

    def __init__(self, text_page: pdfium.PdfTextPage) -> None:
        self._text_page = text_page
        self.text: str = text_page.get_text_range()
        self.shape = self.text.encode("ascii", "replace").translate(_SHAPES)
        """A byte for each character: `a` for a letter and for all that is not ASCII, `0` for a digit."""
        self.unusual = self.text.encode().translate(None, _PLAIN).decode().replace("\r\n", "")
        """The control characters and those beyond ASCII."""
        self._rect = raw.FS_RECTF()
        self._boxes: dict[int, Box] = {}

    def box(self, position: int) -> Box:
        """Of the character at that position in `text`: as wide as its advance, and as high as its font."""
        if (box := self._boxes.get(position)) is None:
            box = self._boxes[position] = self._ask_for_box(position)
        return box

    def _ask_for_box(self, position: int) -> Box:
        rect = self._rect
        if not raw.FPDFText_GetLooseCharBox(self._text_page.raw, self._index(position), rect):
            return Box(0, 0, 0, 0)
        box = Box(rect.left, rect.bottom, rect.right, rect.top)
        for _ in range(self._quarter_turns):
            box = Box(box.bottom, -box.right, box.top, -box.left)
        return box

    def gap(self, before: int, after: int) -> float:
        """The room between two characters of a line, in line heights."""
        first, second = self.box(before), self.box(after)
        return max(second.left - first.right, first.left - second.right) / (max(first.height, second.height) or 1)

    def is_one_piece(self, start: int, end: int) -> bool:
        """Whether a single operator of the page draws this part of `text`."""
        return bool(raw.FPDFText_CountRects(self._text_page.raw, self._index(start), end - start) < 2)

    def _index(self, position: int) -> int:
        if self._has_every_character:
            return position
        # pdfium counts UTF-16 units.
        units = len(self.text[:position].encode("utf-16-le")) // 2 if self._has_surrogate_pairs else position
        return int(raw.FPDFText_GetCharIndexFromTextIndex(self._text_page.raw, units))

    @cached_property
    def _has_every_character(self) -> bool:
        return bool(self._text_page.count_chars() == len(self.text)) and not self._has_surrogate_pairs

    @cached_property
    def _has_surrogate_pairs(self) -> bool:
        return re.search("[\U00010000-\U0010ffff]", self.unusual) is not None

    @cached_property
    def _quarter_turns(self) -> int:
        return int(self._text_page.page.get_rotation()) // 90
