"""Made-up photos."""

import io

import numpy as np
from PIL import ExifTags, Image


def scene(seed, size=(800, 600)):
    """Smooth patches of colour, different for each seed."""
    patches = np.random.default_rng(seed).integers(0, 256, (9, 12, 3), np.uint8)
    return Image.fromarray(patches).resize(size, Image.Resampling.BICUBIC)


def jpeg(image, quality=90, taken=None, orientation=None):
    exif = Image.Exif()
    if taken:
        exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = taken
    if orientation:
        exif[ExifTags.Base.Orientation] = orientation
    image.save(packed := io.BytesIO(), "JPEG", quality=quality, exif=exif)
    return packed.getvalue()
