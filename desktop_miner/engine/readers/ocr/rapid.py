"""Reads a picture with RapidOCR's two models, PP-OCRv6: one finds the lines of text, the other reads each line.

RapidOCR's own code is not loaded. It needs OpenCV, whose wheel for macOS holds GPL codecs that a bundle must not carry,
and it shrinks a long page until nothing can be read. Points are complex numbers, as in `layout`.
"""

import math
import re
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from desktop_miner.engine.readers.ocr.engines import rapid_models
from desktop_miner.engine.readers.ocr.layout import FoundWord, Line, main_direction
from desktop_miner.values.scans import turned_size

_FIRST_LOOK = 640
"""Pixels across the short side, when lines are first looked for."""
_SMALLEST_LINE, _GOOD_LINE = 17, 22
"""If lines are lower than the first, in pixels, they are looked for again at the scale that gives the second."""
_FEW_LINES = 5
_MOST_PIXELS = 12_000_000
_TILE, _TILE_MARGIN = 1024, 64
"""The detector needs about 250 bytes a pixel, so it gets a large picture in overlapping tiles."""
_TEXT, _LINE = 0.3, 0.5
"""The least probability for a pixel of text, and for the mean of a line."""
_GROWTH = 1.4
"""The detector marks only the core of a line. It is grown by this many times its area over its perimeter."""
_HEIGHT, _WIDEST, _STEP = 48, 4000, 8
"""The recogniser takes a line at this height, and gives a letter or a blank for each step along it."""
_SQUEEZE = 0.85
"""Narrower lines are read sooner, and no worse. Below 0.7, double letters get lost."""
_LEVEL = math.radians(3)
"""The detector does worse on text that is turned by more."""
_SPACE, _WIDE_GAP = 0.02, 1.7
"""A space this likely is enough where letters stand this many times their usual distance apart."""
_LEGIBLE, _CERTAIN = 0.75, 0.95
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}


class _Area(NamedTuple):
    centre: complex
    direction: complex
    length: float
    height: float

    def turned(self, quarters: int) -> "_Area":
        sides = (self.height, self.length) if quarters % 2 else (self.length, self.height)
        return _Area(self.centre, self.direction * 1j**quarters, *sides)


def read_lines(image: Image.Image, expects_text: bool) -> list[Line]:
    """Time grows with the pixels that the detector sees, so a first, coarse look decides how many the type needs."""
    scale = min(_FIRST_LOOK / min(image.size), 1.5, _largest_scale(image, 1))
    areas = _detect(image, scale, 1)
    if expects_text and sum(area.length > 3 * area.height for area in areas) < _FEW_LINES and scale < 1:
        # Type that is too small is not found at all, as with a receipt on a large table.
        scale = min(2 * scale, 1, _largest_scale(image, 1))
        areas = _detect(image, scale, 1)
    if not areas:
        return []
    direction = _reading_direction(image, areas)
    small_type = float(np.quantile([area.height for area in areas], 0.15))
    largest = _largest_scale(image, direction)
    if (small_type * scale < _SMALLEST_LINE and largest > scale) or abs(np.angle(direction)) > _LEVEL:
        areas = _detect(image, min(max(scale, _GOOD_LINE / small_type), largest), direction)
    return _without_shapes([_read_facing(image, area, direction) for area in areas])


def load() -> None:
    """Raises ImportError if the installation is broken."""
    _model("det")
    _model("rec")


def _without_shapes(lines: list[Line]) -> list[Line]:
    """A cup or a stone passes for a huge letter. A letter or two only count beside real lines of about their size."""

    def is_long(line: Line) -> bool:
        return line.length > 2 * line.height or sum(len(word.text.encode()) for word in line.words) > 3

    tallest = max((line.height for line in lines if is_long(line)), default=0)
    return [line for line in lines if is_long(line) or line.height <= 1.5 * tallest]


@cache
def _model(name: str) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    # There is a worker for each core already.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(_graph(name), options, providers=["CPUExecutionProvider"])


def _graph(name: str) -> Path | bytes:
    """The detector's layers are too narrow to gain from 8 bits. `onnx` has no wheel for the newest Python."""
    if name == "rec" and find_spec("onnx"):
        from desktop_miner.engine.readers.ocr import conversion

        if conversion.sums_are_exact():
            return conversion.with_8_bit_weights(rapid_models()[name])
    return rapid_models()[name]


@cache
def _alphabet() -> list[str]:
    return ["", *_model("rec").get_modelmeta().custom_metadata_map["character"].splitlines(), " "]


def _run(name: str, image: Image.Image) -> NDArray[np.float32]:
    """The picture is grey. The models take three colour planes, with values from -1 to 1."""
    planes = np.tile(np.asarray(image, np.float32) / 127.5 - 1, (1, 3, 1, 1))
    result: NDArray[np.float32] = _model(name).run(None, {"x": planes})[0][0]
    return result


def _largest_scale(image: Image.Image, direction: complex) -> float:
    return min(2, math.sqrt(_MOST_PIXELS / math.prod(turned_size(image.size, direction))))


def _detect(image: Image.Image, scale: float, direction: complex) -> list[_Area]:
    """The lines, looked for in a copy that is scaled, and turned so that text in that direction is level."""
    size = (max(1, round(image.width * scale)), max(1, round(image.height * scale)))
    scaled = image.resize(size, Image.Resampling.BILINEAR, reducing_gap=2)
    width, height = (math.ceil(side / 32) * 32 for side in turned_size(scaled.size, direction))
    middle = complex(*scaled.size) / 2
    probability = np.empty((height, width), np.float32)
    for top, bottom, from_y in _tiles(height):
        for left, right, from_x in _tiles(width):
            centre = middle + complex(left + right - width, top + bottom - height) / 2 * direction
            tile = _run("det", _level(scaled, _Area(centre, direction, right - left, bottom - top)))[0]
            probability[from_y:bottom, from_x:right] = tile[from_y - top :, from_x - left :]
    labels, _ = ndimage.label(probability > _TEXT, np.ones((3, 3)))
    areas = []
    for number, window in enumerate(ndimage.find_objects(labels), 1):
        inside = labels[window] == number
        ys, xs = inside.nonzero()
        if len(xs) >= 8 and probability[window][inside].mean() >= _LINE:
            points = xs + window[1].start + 0.5 - width / 2 + 1j * (ys + window[0].start + 0.5 - height / 2)
            points = points * direction + middle
            across, down = image.width / scaled.width, image.height / scaled.height
            areas.append(_around(points.real * across + 1j * points.imag * down, 1 / scale))
    return areas


def _tiles(length: int) -> Iterator[tuple[int, int, int]]:
    """Each tile's start and end, and from where it sees more than the tile before it."""
    count = max(1, math.ceil((length - 2 * _TILE_MARGIN) / (_TILE - 2 * _TILE_MARGIN)))
    edges = [round(length * number / count / 32) * 32 for number in range(count + 1)]
    for start, end in pairwise(edges):
        yield max(0, start - _TILE_MARGIN), min(length, end + _TILE_MARGIN), start


def _around(points: NDArray[np.complex128], pixel: float) -> _Area:
    """The rectangle around a line's core, along its principal axis."""
    mean = points.mean()
    direction = np.exp(0.5j * np.angle(np.square(points - mean).sum()))
    level = (points - mean) / direction
    low, high = complex(level.real.min(), level.imag.min()), complex(level.real.max(), level.imag.max())
    length, height = (high - low).real + pixel, (high - low).imag + pixel
    margin = _GROWTH * length * height / (length + height)
    return _Area(complex(mean + (low + high) / 2 * direction), complex(direction), length + margin, height + margin)


def _reading_direction(image: Image.Image, areas: list[_Area]) -> complex:
    """The lines' shape tells their axis. Which way up they are shows in how well the longest can be read."""
    # Squared, the two directions of an axis are the same.
    doubled = [area.direction**2 for area in areas]
    axis = main_direction(doubled, [abs(area.length - area.height) + 1 for area in areas]) ** 0.5
    sample = sorted(areas, key=lambda area: area.height - area.length)[:4]
    if sample[0].length < 2 * sample[0].height:
        return 1
    scores = []
    for direction in (axis, -axis):
        starts = [_facing(area, direction)._replace(length=min(area.length, 10 * area.height)) for area in sample]
        scores.append(sum(_read(image, area).confidence for area in starts) / len(starts))
        if scores[0] > _CERTAIN:
            break
    # Text that cannot be read either way is more likely upright.
    return -axis if scores[-1] > max(scores[0], _LEGIBLE) else axis


def _facing(area: _Area, direction: complex) -> _Area:
    """The same rectangle, to be read as nearly in that direction as it can."""
    area = area.turned(round(float(np.angle(direction / area.direction, deg=True)) / 90) % 4)
    # The axis of a letter or two says nothing about their line.
    return area if area.length > 2.5 * area.height else area._replace(direction=direction)


def _read_facing(image: Image.Image, area: _Area, direction: complex) -> Line:
    area = _facing(area, direction)
    # A tall area is a note up the margin, or just a narrow letter.
    quarters = (0, 1, 3) if area.height > 2 * area.length else (0,)
    readings = [_read(image, area.turned(each)) for each in quarters]
    return max(readings, key=lambda line: line.confidence**4 * sum(len(word.text) for word in line.words))


def _read(image: Image.Image, area: _Area) -> Line:
    width = min(_WIDEST, max(2, round(_SQUEEZE * _HEIGHT * area.length / area.height / _STEP)) * _STEP)
    probabilities = _run("rec", _level(image, area).resize((width, _HEIGHT), Image.Resampling.BICUBIC))
    best = probabilities.argmax(axis=1)
    _add_spaces(best, probabilities[:, -1])
    steps = _letter_steps(best)
    text = "".join(_alphabet()[letter] for letter in best[steps])
    if not text.strip():
        return Line([], area.direction, area.length, area.height, 0)
    # The model knows Chinese too, and now and then takes its wide colon or bracket for a Latin one.
    if (narrow := text.translate(_FULL_WIDTH)).isascii():
        text = narrow
    places = ((steps + 0.5) / len(best) - 0.5) * area.length
    letter = float(np.median(np.diff(places))) if len(places) > 1 else area.height / 2
    words = []
    for match in re.finditer(r"\S+", text):
        first, last = float(places[match.start()]), float(places[match.end() - 1])
        words.append(FoundWord(match[0], area.centre + (first + last) / 2 * area.direction, last - first + letter))
    return Line(words, area.direction, area.length, area.height, float(probabilities[steps, best[steps]].mean()))


def _letter_steps(best: NDArray[np.intp]) -> NDArray[np.intp]:
    """Where each letter begins. It may last for several steps; a blank parts two that are the same."""
    return np.flatnonzero((best != 0) & (np.diff(best, prepend=0) != 0))


def _add_spaces(best: NDArray[np.intp], space_probability: NDArray[np.float32]) -> None:
    """The model often drops a space, and then both words are lost to a search."""
    steps = _letter_steps(best)
    if len(steps) > 2:
        gaps = np.diff(steps)
        for at in np.flatnonzero(gaps >= max(2, _WIDE_GAP * float(np.median(gaps)))):
            likeliest = steps[at] + 1 + space_probability[steps[at] + 1 : steps[at + 1]].argmax()
            if best[likeliest] == 0 and space_probability[likeliest] > _SPACE:
                best[likeliest] = len(_alphabet()) - 1


def _level(image: Image.Image, area: _Area) -> Image.Image:
    """The area as an upright picture."""
    along, down = area.direction, area.direction * 1j
    corner = area.centre - along * area.length / 2 - down * area.height / 2
    # On whole pixels, level text is copied without blurring.
    matrix = (along.real, down.real, round(corner.real), along.imag, down.imag, round(corner.imag))
    size = (math.ceil(area.length), math.ceil(area.height))
    return image.transform(size, Image.Transform.AFFINE, matrix, Image.Resampling.BICUBIC, fillcolor="white")
