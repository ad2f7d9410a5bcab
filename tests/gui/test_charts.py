from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QToolTip

from desktop_miner.engine.kinds import KINDS
from desktop_miner.gui.charts.axes import ticks
from desktop_miner.gui.charts.bars import Bars, Columns
from desktop_miner.gui.charts.canvas import Canvas, Datum
from desktop_miner.gui.charts.chart import Chart
from desktop_miner.gui.charts.doughnut import Doughnut
from desktop_miner.gui.charts.ink import Ink
from desktop_miner.gui.charts.legend import WithLegend
from desktop_miner.gui.charts.treemap import Treemap, squarify
from desktop_miner.gui.preferences import Preferences
from desktop_miner.gui.theme import Theme

# Machado, Oliveira and Fernandes (2009), at full severity, in linear RGB.
SIGHT = {
    "usual": np.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
TO_XYZ = np.array([[0.4339, 0.3762, 0.1899], [0.2126, 0.7152, 0.0722], [0.0177, 0.1095, 0.8728]])
FIGURES = [Bars, Treemap, Doughnut, lambda data: Columns(data, str), lambda data: WithLegend(Bars(data), data[:4])]


def lab(color, sight):
    linear = ((np.array(color.getRgbF()[:3]) + 0.055) / 1.055) ** 2.4
    x, y, z = np.cbrt(TO_XYZ @ np.clip(np.array(sight) @ linear, 0.0001, 1))
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize("sight", SIGHT)
def test_colours_stay_apart_for_colour_blind_people(qapp, scheme, sight):
    ink = Ink.load(scheme, qapp.font())
    colors = [lab(color, SIGHT[sight]) for color in (*(ink.kinds[kind] for kind in KINDS), ink.ground)]
    assert min(np.linalg.norm(one - other) for one, other in combinations(colors, 2)) > 17


@pytest.mark.parametrize("figure", FIGURES)
@pytest.mark.parametrize("size", [(900, 400), (260, 150)])
@pytest.mark.parametrize("values", [[], [0, 0], [7], [10**12, 1, 0], range(200)])
def test_labels_never_overlap_or_leave_the_chart(qapp, figure, size, values):
    data = [Datum(at, "A long label " * (at % 3) + str(at), value, at, "a note") for at, value in enumerate(values)]
    image = QImage(*size, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        canvas = Canvas(painter, Ink.load("light", qapp.font()))
        figure(data).draw(canvas, QRectF(image.rect()))
    places = [place.adjusted(0, 1, 0, -1) for place, _ in canvas.written]
    assert not any(one.intersects(other) for one, other in combinations(places, 2))
    assert all(QRectF(image.rect()).adjusted(-2, -2, 2, 2).contains(place) for place in places)
    assert {mark.key for mark in canvas.marks} >= {datum.key for datum in data if datum.value}


@given(st.lists(st.integers(1, 10**6), min_size=1, max_size=40))
def test_tiles_fill_the_box_in_proportion(values):
    values.sort(reverse=True)
    box = QRectF(10, 20, 600, 400)
    tiles = squarify(values, box)
    assert [tile.width() * tile.height() for tile in tiles] == pytest.approx(
        [240_000 * v / sum(values) for v in values]
    )
    assert all(box.adjusted(-0.01, -0.01, 0.01, 0.01).contains(tile) for tile in tiles)
    overlaps = (one.intersected(other) for one, other in combinations(tiles, 2))
    assert all(overlap.width() * overlap.height() < 0.001 for overlap in overlaps)


def test_ticks_are_round_and_cover_the_range():
    assert ticks(0, 63, 4) == [0, 20, 40, 60, 80]
    assert ticks(0, 1, 5, whole=True) == ticks(0, 0, 5, whole=True) == [0, 1]
    assert ticks(-7, 3, 2) == [-10, -5, 0, 5]


def test_pointer_and_keyboard(qtbot, qapp, tmp_path):
    theme = Theme(qapp, Preferences(tmp_path))
    chart, chosen = Chart(theme, "Shares"), []
    qtbot.addWidget(chart)
    chart.resize(500, 240)
    chart.activated.connect(chosen.append)
    chart.show_figure(Doughnut([Datum("a", "A", 3), Datum("b", "<b>B", 2, 1), Datum("c", "C", 1, 2)]))
    chart.show()
    for key in (Qt.Key.Key_End, Qt.Key.Key_Left, Qt.Key.Key_Return):
        QTest.keyClick(chart, key)
    assert (chosen, chart.accessibleDescription()) == (["b"], "<b>B")
    assert "&lt;b&gt;B" in QToolTip.text()
    chart.show_figure(Bars([Datum("c", "C", 5), Datum("b", "B", 2)]))
    QTest.keyClick(chart, Qt.Key.Key_Return)
    QTest.mouseClick(chart, Qt.MouseButton.LeftButton, pos=chart.marks[0].shape.boundingRect().center().toPoint())
    assert chosen == ["b", "b", "c"]
    assert chart.mark_at(QPointF(250, 230)) is None
