"""Paints one row of a file list."""

from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QTextCharFormat, QTextLayout, QTextOption
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from desktop_miner.engine.kinds import format_of
from desktop_miner.gui import wording
from desktop_miner.gui.context import Context
from desktop_miner.gui.files.hit_model import HitModel, ModelIndex, badges
from desktop_miner.gui.plain import one_line, qt_spans
from desktop_miner.gui.theme import Theme
from desktop_miner.model import Hit, Span
from desktop_miner.values import phrases

_TILE = 36
_PADDING = 9
_LONGEST_LEAD = 48
"""Characters before a snippet's first mark. More could push it out of sight."""
_LEAST_ROOM = 70
"""In pixels. With less, a title is left out."""
_LEFT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignLeft


def _tint(color: QColor) -> QColor:
    tint = QColor(color)
    tint.setAlphaF(0.14)
    return tint


def draw_tile(painter: QPainter, theme: Theme, hit: Hit, box: QRectF) -> None:
    """The document's icon, on a tint of its kind's colour."""
    kind = hit.kind if hit.kind in theme.colors.kinds else "other"
    color = theme.colors.kinds["pdf" if format_of(hit.name) == "pdf" else kind]
    color = theme.colors.muted if hit.offline else color
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(_tint(color))
    painter.drawRoundedRect(box, 9, 9)
    theme.draw_icon(painter, f"kind-{kind}", color, box.adjusted(7, 7, -7, -7))


def draw_ground(painter: QPainter, theme: Theme, option: QStyleOptionViewItem, margin: float) -> None:
    """What shows that an item is selected, has the focus or is under the pointer."""
    colors, state = theme.colors, option.state
    selected, focused = state & QStyle.StateFlag.State_Selected, state & QStyle.StateFlag.State_HasFocus
    if selected or focused or state & QStyle.StateFlag.State_MouseOver:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setBrush(colors.selection if selected else colors.hover)
        painter.setPen(colors.accent if focused else QColor(0, 0, 0, 0))
        radius = min(9, option.rect.height() // 5)
        painter.drawRoundedRect(QRectF(option.rect).adjusted(margin, 1.5, -margin, -1.5), radius, radius)


class HitDelegate(QStyledItemDelegate):
    def __init__(self, parent: QWidget, model: HitModel, context: Context, snippet_lines: int) -> None:
        super().__init__(parent)
        self._model = model
        self._theme = theme = context.theme
        self._thumbnails = context.thumbnails
        self._monitor = context.monitor
        self.snippet_lines = snippet_lines
        self._bold = theme.font(bold=True)
        self._small = theme.font(0.92)
        self._small_bold = theme.font(0.92, bold=True)
        self._name_height = QFontMetrics(self._bold).height() + 2
        self._line_height = QFontMetrics(self._small).height() + 1

    @property
    def row_height(self) -> int:
        return self._height(self.snippet_lines) + 2 * _PADDING

    def sizeHint(self, option: QStyleOptionViewItem, index: ModelIndex) -> QSize:
        return QSize(200, self.row_height)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: ModelIndex) -> None:
        hit = self._model.hits[index.row()]
        painter.save()
        draw_ground(painter, self._theme, option, 6.5)
        box = option.rect.adjusted(16, _PADDING, -16, -_PADDING)
        if not hit.snippet:
            box.translate(0, (box.height() - self._height(0)) // 2)
        self._draw_picture(painter, hit, QRectF(box.left(), box.top() + 1, _TILE, _TILE))
        line = QRect(box.left() + _TILE + 12, box.top(), box.width() - _TILE - 12, self._name_height)
        self._draw_name(painter, hit, QRect(line))
        line = QRect(line.left(), line.bottom() + 1, line.width(), self._line_height)
        self._draw_facts(painter, hit, QRect(line))
        if hit.snippet and self.snippet_lines:
            self._draw_snippet(painter, hit, line.translated(0, self._line_height + 3))
        painter.restore()

    def _height(self, snippet_lines: int) -> int:
        return self._name_height + self._line_height + (3 + snippet_lines * self._line_height if snippet_lines else 0)

    def _draw_picture(self, painter: QPainter, hit: Hit, box: QRectF) -> None:
        """A picture shows its middle. A page would be too small to tell from another, so it keeps its icon."""
        side = round(2 * _TILE * painter.device().devicePixelRatioF())
        if hit.kind == "picture" and (image := self._thumbnails.picture(hit, side).image):
            middle = QRectF(0, 0, *[min(image.width(), image.height())] * 2)
            middle.moveCenter(QRectF(image.rect()).center())
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(box, image, middle)
        else:
            draw_tile(painter, self._theme, hit, box)

    def _draw_name(self, painter: QPainter, hit: Hit, line: QRect) -> None:
        colors = self._theme.colors
        date = wording.day(hit.date)
        width = QFontMetrics(self._small).horizontalAdvance(date) + 1
        write_line(
            painter, date, self._small, colors.muted, QRect(line.right() - width, line.top(), width, line.height())
        )
        line.setRight(line.right() - width - 12)
        line.setLeft(write_line(painter, hit.name, self._bold, colors.text, line) + 10)
        draw_tags(painter, self._theme, self._small, hit.tags, line)
        if line.width() > _LEAST_ROOM:
            write_line(painter, wording.own_title(hit), self._small, colors.muted, line, Qt.TextElideMode.ElideRight)

    def _draw_facts(self, painter: QPainter, hit: Hit, line: QRect) -> None:
        """From the left: sender, type and folder. From the right: total and badges."""
        colors = self._theme.colors
        if total := phrases.money(hit.total):
            width = QFontMetrics(self._small_bold).horizontalAdvance(total) + 1
            write_line(painter, total, self._small_bold, colors.text, line.adjusted(line.width() - width - 1, 0, 0, 0))
            line.setRight(line.right() - width - 10)
        for text, warns in badges(hit).items():
            width = min(QFontMetrics(self._small).horizontalAdvance(one_line(text)) + 14, line.width() * 2 // 3)
            pill = QRect(line.right() - width, line.top(), width, line.height())
            look = (colors.warning, colors.warning_ground) if warns else (colors.muted, colors.border)
            _draw_pill(painter, text, self._small, pill, *look)
            line.setRight(pill.left() - 6)
        folder = wording.whereabouts(hit, self._monitor.indexing.folders)
        place = phrases.joined(folder, wording.page(hit))
        if what := wording.what_it_is(hit):
            line.setLeft(write_line(painter, what, self._small, colors.text, line) + 12)
            # The nearest folders say most. What does not fit whole is left out.
            steps = place.split(wording.STEP)
            forms = (*(wording.STEP.join(steps[at:]) for at in range(len(steps))), folder.split(wording.STEP)[-1])
            measure = QFontMetrics(self._small).horizontalAdvance
            place = next((form for form in forms if measure(form) <= line.width()), "")
        write_line(painter, place, self._small, colors.muted, line)

    def _draw_snippet(self, painter: QPainter, hit: Hit, line: QRect) -> None:
        colors = self._theme.colors
        text, marks = _from_first_mark(one_line(hit.snippet), hit.marks)
        layout = _wrap(text, self._small, line.width(), self.snippet_lines)
        last = layout.lineAt(layout.lineCount() - 1)
        marks = qt_spans(text, marks)
        look = QTextCharFormat()
        look.setBackground(colors.mark)
        look.setForeground(colors.on_mark)
        ranges = []
        for start, end in marks:
            ranges.append(QTextLayout.FormatRange())
            ranges[-1].start, ranges[-1].length, ranges[-1].format = start, end - start, look
        painter.setPen(colors.text)
        layout.draw(painter, QPointF(line.topLeft()), ranges)
        if last.textStart() + last.textLength() < len(text):
            painter.setFont(self._small)
            painter.drawText(QPointF(line.left() + last.naturalTextWidth(), line.top() + last.y() + last.ascent()), "…")


def draw_tags(painter: QPainter, theme: Theme, font: QFont, tags: list[str], line: QRect) -> None:
    """As many as fit, then the number of the others. `line` is left with the room after them."""
    colors, metrics = theme.colors, QFontMetrics(font)
    for number, tag in enumerate(tags):
        others = f"+{len(tags) - number - 1}" if number + 1 < len(tags) else ""
        room = line.width() - (metrics.horizontalAdvance(others) + 8 if others else 0)
        width = metrics.horizontalAdvance(one_line(tag)) + 14
        if width > room and (number or room < _LEAST_ROOM):
            line.setLeft(write_line(painter, f"+{len(tags) - number}", font, colors.accent, line) + 8)
            return
        pill = QRect(line.left(), line.center().y() - metrics.height() // 2, min(width, room), metrics.height() + 1)
        _draw_pill(painter, tag, font, pill, colors.accent, _tint(colors.accent))
        line.setLeft(pill.right() + 6)


def _draw_pill(painter: QPainter, text: str, font: QFont, pill: QRect, color: QColor, ground: QColor) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(ground)
    painter.drawRoundedRect(pill, 5, 5)
    write_line(painter, text, font, color, pill.adjusted(6, 0, -6, 0), Qt.TextElideMode.ElideRight)


def write_line(
    painter: QPainter,
    text: str,
    font: QFont,
    color: QColor,
    box: QRect,
    elide: Qt.TextElideMode = Qt.TextElideMode.ElideMiddle,
) -> int:
    """Draw one line, shortened to fit. Returns where it ends."""
    metrics = QFontMetrics(font)
    text = metrics.elidedText(one_line(text), elide, box.width())
    painter.setFont(font)
    painter.setPen(color)
    painter.drawText(box, _LEFT, text)
    return box.left() + metrics.horizontalAdvance(text)


def _wrap(text: str, font: QFont, width: int, lines: int) -> QTextLayout:
    layout = QTextLayout(text, font)
    option = QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    layout.setTextOption(option)
    height = QFontMetrics(font).height() + 1
    layout.beginLayout()
    for number in range(lines):
        line = layout.createLine()
        if not line.isValid():
            break
        # The last line leaves room for an ellipsis.
        line.setLineWidth(width - (10 if number == lines - 1 else 0))
        line.setPosition(QPointF(0, number * height))
    layout.endLayout()
    return layout


def _from_first_mark(text: str, marks: list[Span]) -> tuple[str, list[Span]]:
    if not marks or marks[0][0] <= _LONGEST_LEAD:
        return text, marks
    earliest = marks[0][0] - _LONGEST_LEAD
    cut = text.find(" ", earliest, marks[0][0]) + 1 or earliest
    return "…" + text[cut:], [(start - cut + 1, end - cut + 1) for start, end in marks]
