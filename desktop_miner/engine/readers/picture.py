"""Pictures: what they say about themselves, and the text of those that look like pages."""

import warnings
from functools import partial

from PIL import Image, ImageChops, ImageFilter, ImageOps
from PIL.ImageFile import ImageFile

from desktop_miner.engine.readers.dates import printed_date
from desktop_miner.engine.readers.document import Document
from desktop_miner.engine.readers.fields import join_lines
from desktop_miner.engine.readers.none import name_only_if_empty
from desktop_miner.engine.readers.ocr import Recogniser
from desktop_miner.engine.readers.photo_tags import read_picture_tags
from desktop_miner.engine.readers.source import Source, TooLarge
from desktop_miner.reasons import because

# Pillow knows more, and hands some of them to other programs.
_FORMATS = ("JPEG", "PNG", "GIF", "BMP", "TIFF", "WEBP", "AVIF", "JPEG2000")

_SMALLEST_PAGE = (400, 700)
_WIDEST_PAGE = 1.5
_GLANCE = 480


def read(source: Source, document: Document) -> None:
    with warnings.catch_warnings(action="ignore"):
        image = _open(source)
        about = read_picture_tags(image, document)
        document.pages = [about]
        count = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
        document.paged = count > 1
        if document.paged or source.job.options.ocr_all_pictures or _looks_like_page(image):
            recogniser = Recogniser(source, document)
            # A fresh copy: the glance at a JPEG decoded it at a fraction of its size.
            draw = partial(_draw, _open(source))
            first = recogniser.page(1, partial(draw, 0))
            document.pages = [join_lines(first, about)]
            document.date = printed_date(first) or document.date
            for index in range(1, count):
                document.pages.append(recogniser.page(index + 1, partial(draw, index)))
    name_only_if_empty(document)


def _open(source: Source) -> ImageFile:
    source.stream.seek(0)
    formats: tuple[str, ...] = _FORMATS
    if source.stream.read(8).endswith(b"ftyp"):
        from pi_heif import register_heif_opener  # type: ignore[import-untyped]

        register_heif_opener()
        formats += ("HEIF",)
    try:
        return Image.open(source.stream, formats=formats)
    except Image.DecompressionBombError as error:
        raise TooLarge(because("picture-limit")) from error


def _draw(image: Image.Image, frame: int) -> Image.Image:
    if frame:
        image.seek(frame)
    page = _on_white(ImageOps.exif_transpose(image))
    across, down = image.info.get("dpi", (0, 0))
    # A fax has half as many lines to the inch as columns.
    if across > 1.5 * down > 0:
        page = page.resize((page.width, 2 * page.height))
    return page


def _on_white(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I;16"):
        return image.convert("I").point(lambda value: value / 256).convert("L")
    if image.has_transparency_data:
        return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA")).convert("RGB")
    return image if image.mode in ("L", "RGB") else image.convert("L" if image.mode == "1" else "RGB")


def _looks_like_page(image: Image.Image) -> bool:
    """Whether its middle is pale paper with fine dark marks. Screenshots are too wide to count."""
    short, long = sorted(image.size)
    if short < _SMALLEST_PAGE[0] or long < _SMALLEST_PAGE[1]:
        return False
    if image.mode == "1":
        return True
    if image.width > _WIDEST_PAGE * image.height:
        return False
    image.draft("RGB", (_GLANCE // 2, _GLANCE // 2))
    small = _on_white(image)
    small = small.reduce(max(1, small.width // _GLANCE)).convert("RGB")
    middle = ImageOps.crop(small, min(small.size) // 10)
    grey = middle.convert("L")
    # The brightest pixel nearby is the paper without its print.
    paper = grey.filter(ImageFilter.MaxFilter(5))
    pixels = grey.width * grey.height
    pale = sum(paper.histogram()[130:]) / pixels
    colourless = sum(middle.convert("HSV").getchannel("S").histogram()[:70]) / pixels
    contrast = ImageChops.subtract(paper, grey).histogram()
    blank, ink = sum(contrast[:12]) / pixels, sum(contrast[40:]) / pixels
    return pale > 0.85 and colourless > 0.8 and blank > 0.35 and ink > 0.002
