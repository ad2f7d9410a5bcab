"""Whether a picture shows print, told in a few milliseconds from a small copy.

Print is fine marks on an even ground. Leaves, fur and gravel have the marks; sky and walls have the ground.
"""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

SIZE = 480
"""Pixels across the copy's short side."""

_TILE = 16
_FEWEST_TILES = 6
# In grey levels: how much the ground may vary, how dark it may be, and how far the marks must stand out.
_EVEN, _DARKEST, _INK = 4, 70, 16
_SHARP_INK, _HALO = 90, 12
"""A phone's sharpening puts a bright halo around black print. Then most of the ground may vary by a twelfth of it."""
_STROKES = 16
"""Changes between ground and mark in a tile, both across and down. An edge or a wire has them one way only."""


def shows_print(grey: Image.Image, light_too: bool) -> bool:
    """`light_too`: also light print on a dark ground, as on a screen. In a photo that is more often stars or lamps."""
    scale = min(1, SIZE / min(grey.size))
    small = grey.resize((round(grey.width * scale), round(grey.height * scale)), Image.Resampling.BOX)
    rows, columns = small.height // _TILE, small.width // _TILE
    pixels = np.asarray(small)[: rows * _TILE, : columns * _TILE].astype(np.int16)
    tiles = pixels.reshape(rows, _TILE, columns, _TILE).swapaxes(1, 2).reshape(-1, _TILE, _TILE)
    return sum(map(_count_printed, (tiles, 255 - tiles) if light_too else (tiles,))) >= _FEWEST_TILES


def _count_printed(tiles: NDArray[np.int16]) -> int:
    levels = np.sort(tiles.reshape(len(tiles), _TILE * _TILE), axis=1)
    ink, ground, bright, brightest = (levels[:, int(share * _TILE * _TILE)] for share in (0.04, 0.5, 0.8, 0.97))
    marks = tiles < ((ink + ground) // 2)[:, None, None]
    strokes = np.minimum(*(np.diff(marks, axis=axis).sum(axis=(1, 2)) for axis in (1, 2)))
    even = (brightest - ground <= _EVEN) & (ground - ink >= _INK)
    sharp = ground - ink >= np.maximum(_SHARP_INK, _HALO * (bright - ground))
    return int(((even | sharp) & (ground > _DARKEST) & (strokes >= _STROKES)).sum())
