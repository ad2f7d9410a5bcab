"""Where each result stands: cells in lines, under the headings of their groups."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from PySide6.QtCore import QPoint, QRect, QSize


class Group(NamedTuple):
    first: int
    heading: str
    """An empty one takes no room."""


class Arrangement:
    """Small groups share a line, so that days with one photo each do not make a column. Points count from the top."""

    def __init__(
        self, count: int, cell: QSize, columns: int = 1, groups: Sequence[Group] = (), heading_height: int = 0
    ) -> None:
        self.count, self.cell, self.columns = count, cell, columns
        self._groups, self._heading_height = groups, heading_height
        self._group_starts = [group.first for group in groups] + [count]
        self._firsts: Sequence[int] = range(0, count, columns)
        """The first item of each line."""
        self._tops: Sequence[int] = range(0, len(self._firsts) * cell.height(), cell.height())
        if groups:
            self._break_into_lines()
        self.height = self._tops[-1] + cell.height() if count else 0

    def _break_into_lines(self) -> None:
        firsts, tops, room, bottom = list[int](), list[int](), 0, 0
        for group, end in zip(self._groups, self._group_starts[1:], strict=True):
            first = group.first
            if end - first <= room:
                room -= end - first
                continue
            lines, room = range(first, end, self.columns), max(0, self.columns - (end - first))
            top = bottom + self._heading_height * bool(group.heading)
            bottom = top + len(lines) * self.cell.height()
            firsts.extend(lines)
            tops.extend(range(top, bottom, self.cell.height()))
        self._firsts, self._tops = firsts, tops

    def rect(self, item: int) -> QRect:
        line = bisect_right(self._firsts, item) - 1
        return QRect(QPoint((item - self._firsts[line]) * self.cell.width(), self._tops[line]), self.cell)

    def nearest(self, point: QPoint) -> int:
        """The item nearest to a point. The arrangement must not be empty."""
        return self._in_line(bisect_right(self._tops, point.y()) - 1, point.x() // self.cell.width())

    def lines_from(self, item: int, lines: int) -> int:
        """The item so many lines further down, in the same column if that line has one."""
        line = bisect_right(self._firsts, item) - 1
        return self._in_line(line + lines, item - self._firsts[line])

    def between(self, top: int, bottom: int) -> range:
        """The items that show between these heights, or whose headings do."""
        if not self.count:
            return range(0)
        last = self.nearest(QPoint(self.columns * self.cell.width(), bottom + self._heading_height))
        return range(self.nearest(QPoint(0, top)), last + 1)

    def headings(self, items: range) -> Iterator[tuple[str, QRect]]:
        """The heading and its box, for each group that starts among these items."""
        starts = self._group_starts
        for number in range(bisect_right(starts, items.start - 1), bisect_right(starts, items.stop - 1)):
            box, height = self.rect(starts[number]), self._heading_height
            width = min(starts[number + 1] - starts[number], self.columns) * self.cell.width()
            yield self._groups[number].heading, QRect(box.left(), box.top() - height, width, height)

    def _in_line(self, line: int, column: int) -> int:
        line = max(0, min(line, len(self._firsts) - 1))
        end = self._firsts[line + 1] if line + 1 < len(self._firsts) else self.count
        return min(self._firsts[line] + max(column, 0), end - 1)
