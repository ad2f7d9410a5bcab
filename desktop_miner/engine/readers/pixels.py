"""Pictures and first pages as pixels. A decoder can crash or hang, so this runs in a child process."""

import io
import os
import warnings
from typing import IO, NamedTuple

import numpy as np
from PIL import ExifTags, Image, ImageChops, ImageFilter, ImageOps

from desktop_miner.engine import readers
from desktop_miner.engine.kinds import format_of
from desktop_miner.engine.readers.picture import flattened, open_picture
from desktop_miner.model import Place
from desktop_miner.system.files import open_to_read

_SMALLEST_SIDE = 48
_COMPARED_PIXELS = 6_000_000
_TILE = 16
# Differences are in levels of 255, after a blur that evens out resampling and JPEG's ringing.
_MEAN_NOISE = 3
_PEAK_NOISE = 56
_ALWAYS_NOISE = 8
_OUTLIER = 2.2


class Signature(NamedTuple):
    width: int
    height: int
    taken: str
    """When the camera took it, to the fraction of a second if it says so. Empty if it does not say."""
    hashes: list[int]
    """The perceptual hash after no turn, and after one, two and three quarter turns."""
    sketch: str
    """The picture in 8 by 8 grey pixels, in hexadecimal."""
    few_colours: bool
    """It is stored with a palette, as a GIF is."""


def thumbnail(place: Place, side: int) -> bytes:
    """A JPEG of a picture, or of a PDF's first page, that fits a square. No password is tried."""
    with open(open_to_read(place.path), "rb") as file, warnings.catch_warnings(action="ignore"):
        name = os.path.basename(place.path)
        stream: IO[bytes] = file
        if place.member:
            name, content = readers.extract(file, name, place.member)
            stream = io.BytesIO(content)
        image = _first_page(stream, side) if format_of(name) == "pdf" else _upright(open_picture(stream), side, "white")
    image.thumbnail((side, side))
    # A new picture, so that no comment or other tag of the original is saved with it.
    Image.frombytes("RGB", image.size, image.tobytes()).save(packed := io.BytesIO(), "JPEG", quality=80)
    return packed.getvalue()


def signature(path: str) -> Signature | None:
    """None for an icon, and for a file with several pages or frames, which its first cannot stand for."""
    import imagehash

    with open(open_to_read(path), "rb") as stream, warnings.catch_warnings(action="ignore"):
        image = open_picture(stream)
        # The further frames of a camera's JPEG are previews and depth maps.
        if min(image.size) < _SMALLEST_SIDE or (image.format != "MPO" and getattr(image, "n_frames", 1) > 1):
            return None
        exif, size, few_colours = image.getexif(), image.size, image.mode in ("P", "1")
        tags = exif.get_ifd(ExifTags.IFD.Exif)
        moment = (tags.get(tag, "") for tag in (ExifTags.Base.DateTimeOriginal, ExifTags.Base.SubsecTimeOriginal))
        taken = " ".join(map(str, moment)).strip()
        upright = _upright(image, 256)
    short, long = sorted(size)
    width, height = (long, short) if upright.width > upright.height else (short, long)
    small = upright.convert("L").resize((32, 32), Image.Resampling.LANCZOS)
    hashes = [int(str(imagehash.phash(small.rotate(90 * turns))), 16) for turns in range(4)]
    return Signature(width, height, taken, hashes, small.reduce(4).tobytes().hex(), few_colours)


def shows_the_same(best: str, other: str, turns: int) -> bool:
    """Whether `other`, turned so often, differs from `best` only by the noise of resizing and compression.

    Such noise is spread over all edges. Another figure on a form, or a blink, stands out in one spot.
    """
    first, second = _whole(best), _whole(other).rotate(90 * turns, expand=True)
    scale = min(1, (_COMPARED_PIXELS / (second.width * second.height)) ** 0.5)
    size = (round(second.width * scale), round(second.height * scale))
    first, second = (image.resize(size, Image.Resampling.LANCZOS).convert("YCbCr") for image in (first, second))
    # JPEG keeps colour at half the resolution of brightness, and more coarsely.
    for band, radius in (("Y", 1), ("Cb", 4), ("Cr", 4)):
        ours, theirs = (image.getchannel(band).filter(ImageFilter.GaussianBlur(radius)) for image in (first, second))
        difference = _tiles(ImageChops.difference(ours, theirs))
        peaks, contrast = difference.max(axis=1), np.ptp(_tiles(ours), axis=1)
        noise = np.quantile(peaks[contrast >= contrast.max() / 2], 0.75)
        if difference.mean() > _MEAN_NOISE or peaks.max() > min(_PEAK_NOISE, _ALWAYS_NOISE + _OUTLIER * noise):
            return False
    return True


def _whole(path: str) -> Image.Image:
    with open(open_to_read(path), "rb") as stream, warnings.catch_warnings(action="ignore"):
        return _upright(open_picture(stream))


def _tiles(band: Image.Image) -> np.ndarray:
    """A row of pixel values for each square of the picture."""
    pixels = np.pad(np.asarray(band), ((0, -band.height % _TILE), (0, -band.width % _TILE)), "edge")
    return pixels.reshape(len(pixels) // _TILE, _TILE, -1, _TILE).swapaxes(1, 2).reshape(-1, _TILE * _TILE)


def _upright(image: Image.Image, least: int | None = None, ground: str = "gray") -> Image.Image:
    """In RGB. With `least`, a JPEG is decoded no larger than it takes to have so many pixels a side."""
    if least:
        image.draft("RGB", (least, least))
    ImageOps.exif_transpose(image, in_place=True)
    return flattened(image, "RGB", ground)


def _first_page(stream: IO[bytes], side: int) -> Image.Image:
    import pypdfium2  # type: ignore[import-untyped]

    with pypdfium2.PdfDocument(stream) as document:
        page = document[0]
        drawn: Image.Image = page.render(scale=2 * side / max(page.get_size())).to_pil().convert("RGB")
        return drawn
