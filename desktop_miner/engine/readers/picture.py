"""Pictures: what they say about themselves, and the text of those that show print."""

import warnings
from functools import partial
from typing import IO

from PIL import Image, ImageOps
from PIL.ExifTags import Base
from PIL.ImageFile import ImageFile

from desktop_miner.engine.readers.dates import printed_date
from desktop_miner.engine.readers.document import Document
from desktop_miner.engine.readers.fields import join_lines
from desktop_miner.engine.readers.none import name_only_if_empty
from desktop_miner.engine.readers.ocr.recogniser import Recogniser
from desktop_miner.engine.readers.photo_tags import read_picture_tags
from desktop_miner.engine.readers.source import Source, TooLarge
from desktop_miner.reasons import because

# Pillow knows more, and hands some of them to other programs.
_FORMATS = ("JPEG", "PNG", "GIF", "BMP", "TIFF", "WEBP", "AVIF", "JPEG2000")

# Short and long side. Anything smaller is an icon or, inside a mail or an archive, a logo or a banner.
_SMALLEST, _SMALLEST_INSIDE = (64, 320), (400, 700)
_PHOTO_PIXELS = 12_000_000


def read(source: Source, document: Document) -> None:
    with warnings.catch_warnings(action="ignore"):
        image = open_picture(source.stream)
        about = read_picture_tags(image, document)
        document.pages = [about]
        count = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
        document.paged = count > 1
        recogniser = Recogniser(source, document)
        has_print = document.paged or recogniser.stored(1) is not None or _shows_print(image, source)
        if has_print or source.job.options.ocr_all_pictures:
            # Opened anew: the glance at a JPEG decoded it at a fraction of its size.
            image = open_picture(source.stream)
            draw = partial(_draw, image)
            first = recogniser.page(1, partial(draw, 0), has_print)
            document.pages = [join_lines(first, about)]
            document.date = printed_date(first) or document.date
            for index in range(1, count):
                document.pages.append(recogniser.page(index + 1, partial(draw, index)))
    name_only_if_empty(document)


def open_picture(stream: IO[bytes]) -> ImageFile:
    stream.seek(0)
    formats: tuple[str, ...] = _FORMATS
    if stream.read(8).endswith(b"ftyp"):
        from pi_heif import register_heif_opener  # type: ignore[import-untyped]

        register_heif_opener()
        formats += ("HEIF",)
    try:
        return Image.open(stream, formats=formats)
    except Image.DecompressionBombError as error:
        raise TooLarge(because("picture-limit")) from error


def _draw(image: Image.Image, frame: int) -> Image.Image:
    if frame:
        image.seek(frame)
    # A JPEG is decoded in grey, and at half its size if that leaves 12 megapixels.
    shrink = min(1, (_PHOTO_PIXELS / (image.width * image.height)) ** 0.5)
    image.draft("L", (int(image.width * shrink) or 1, int(image.height * shrink) or 1))
    ImageOps.exif_transpose(image, in_place=True)
    page = flattened(image)
    across, down = image.info.get("dpi", (0, 0))
    # A fax has half as many lines to the inch as columns.
    if across > 1.5 * down > 0:
        page = page.resize((page.width, 2 * page.height))
    return page


def flattened(image: Image.Image, mode: str = "L", ground: str = "white") -> Image.Image:
    """With 8 bits a channel, and on `ground` where it is transparent."""
    if image.mode.startswith("I;16"):
        return image.convert("I").point(lambda value: value / 256).convert(mode)
    if not image.has_transparency_data:
        return image.convert(mode)
    image = image if image.mode in ("LA", "RGBA") else image.convert("RGBA")
    paper = Image.new(mode, image.size, ground)
    paper.paste(image.convert(mode), mask=image.getchannel("A"))
    return paper


def _shows_print(image: Image.Image, source: Source) -> bool:
    """Whether it is a scan, a photographed paper or a screenshot with text."""
    smallest = _SMALLEST_INSIDE if source.key else _SMALLEST
    if any(side < least for side, least in zip(sorted(image.size), smallest, strict=True)):
        return False
    if image.mode == "1":
        return True
    from desktop_miner.engine.readers.ocr import glance

    is_photo = image.format != "PNG" and Base.Make in image.getexif()
    image.draft("L", (glance.SIZE * 3 // 4, glance.SIZE * 3 // 4))
    return glance.shows_print(flattened(image), light_too=not is_photo)
