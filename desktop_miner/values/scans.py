"""What text recognition (OCR) found on a page, and where."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

Box = tuple[float, float, float, float]
"""Left, top, width and height, as fractions of the page."""


class Word(NamedTuple):
    """Measured in pixels, on the page after it was turned upright."""

    text: str
    left: int
    top: int
    width: int
    height: int
    """That of its line, so it shows the size of the type."""


Cell = tuple[Word, ...]
"""Words that stand together, with no gap wider than a space."""

Row = tuple[Cell, ...]
"""The cells that stand side by side, such as an item and its price."""


@dataclass(frozen=True)
class ScannedPage:
    rows: tuple[Row, ...] = ()
    """In reading order. Columns of running text come one after the other."""
    picture: tuple[int, int] = (1, 1)
    """Width and height of the picture that was read, in pixels."""
    angle: float = 0
    """Degrees by which the text in that picture is turned clockwise."""

    @property
    def size(self) -> tuple[float, float]:
        """Width and height of the upright page."""
        return turned_size(self.picture, self._direction)

    @property
    def _direction(self) -> complex:
        return complex(math.cos(math.radians(self.angle)), math.sin(math.radians(self.angle)))

    @property
    def text(self) -> str:
        """A line for each row, with tabs between its cells."""
        return "\n".join("\t".join(" ".join(word.text for word in cell) for cell in row) for row in self.rows)

    def words(self) -> Iterator[tuple[int, Word]]:
        """Each word, after its offset in `text`."""
        offset = 0
        for word in (word for row in self.rows for cell in row for word in cell):
            yield offset, word
            offset += len(word.text) + 1

    def boxes(self, start: int, end: int) -> tuple[Box, ...]:
        """Where `text[start:end]` stands in the picture as it is stored: a box for each word or part of a word."""
        found = []
        for offset, word in self.words():
            first, last = max(start - offset, 0), min(end - offset, len(word.text))
            if first < last:
                letter = word.width / len(word.text)
                left = word.left + first * letter
                found.append(self._in_picture(left, word.top, (last - first) * letter, word.height))
        return tuple(found)

    def _in_picture(self, left: float, top: float, width: float, height: float) -> Box:
        corners = [
            (complex(x, y) - complex(*self.size) / 2) * self._direction + complex(*self.picture) / 2
            for x in (left, left + width)
            for y in (top, top + height)
        ]
        xs, ys = [each.real / self.picture[0] for each in corners], [each.imag / self.picture[1] for each in corners]
        return min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys)


class Recognised(NamedTuple):
    """A page as it is stored."""

    text: str
    layout: ScannedPage | None
    """None for text from version 0.1, which kept no boxes."""
    illegible_to: str | None = None
    """The engines and languages that were tried, if much of the page could not be read with them."""


def turned_size(size: tuple[int, int], direction: complex) -> tuple[float, float]:
    """The width and height that hold a picture once it is turned. `direction` is cos + j sin of the angle."""
    cos, sin = abs(direction.real), abs(direction.imag)
    return size[0] * cos + size[1] * sin, size[0] * sin + size[1] * cos


def page_key(member: str | None, size: int, number: int) -> str:
    """Names a page within its file. A member's size counts, since in a mailbox another message may take its place."""
    return f"{member}:{size}#{number}" if member else f"#{number}"
