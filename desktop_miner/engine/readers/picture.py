"""Pictures: what they say about themselves, and the text of those that look like pages."""

import warnings
from contextlib import suppress
from datetime import datetime
from functools import partial

from PIL import Image, ImageChops, ImageFilter, ImageOps, IptcImagePlugin
from PIL.ExifTags import IFD, Base
from PIL.ImageFile import ImageFile

from desktop_miner.engine.readers.dates import printed_date, stated_date
from desktop_miner.engine.readers.decoding import decode
from desktop_miner.engine.readers.document import Document
from desktop_miner.engine.readers.fields import clean, join_lines, set_properties
from desktop_miner.engine.readers.none import name_only_if_empty
from desktop_miner.engine.readers.ocr import Recogniser
from desktop_miner.engine.readers.source import Source, TooLarge
from desktop_miner.reasons import because

# Pillow knows more, and hands some of them to other programs.
_FORMATS = ("JPEG", "PNG", "GIF", "BMP", "TIFF", "WEBP", "AVIF", "JPEG2000")
_XMP_TEXTS = ("description", "subject", "Headline", "City", "State", "Country", "Location", "PersonInImage")
_IPTC_TITLE, _IPTC_AUTHOR = 5, 80
_IPTC_TEXTS = (120, 105, 25, 90, 92, 95, 101)

_SMALLEST_PAGE = (400, 700)
_WIDEST_PAGE = 1.5
_GLANCE = 480


def read(source: Source, document: Document) -> None:
    with warnings.catch_warnings(action="ignore"):
        image = _open(source)
        about = _read_properties(image, document)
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


def _read_properties(image: ImageFile, document: Document) -> str:
    # For a PNG, `getexif` would decode the whole picture in case there are tags after it.
    exif = image.getexif() if image.format != "PNG" or "exif" in image.info else Image.Exif()
    tags = {**exif, **exif.get_ifd(IFD.Exif)}
    xmp = _xmp(image)
    iptc = {}
    with suppress(OSError, SyntaxError):
        iptc = {key[1]: _text(value) for key, value in (IptcImagePlugin.getiptcinfo(image) or {}).items()}

    def windows(tag: int) -> str:
        value = tags.get(tag)
        return clean(decode(bytes(value), "utf-16-le")) if isinstance(value, bytes | tuple) else ""

    def png(key: str) -> str:
        return _text(image.info.get(key))

    title = xmp.get("title") or windows(Base.XPTitle) or iptc.get(_IPTC_TITLE) or png("Title")
    author = xmp.get("creator") or windows(Base.XPAuthor) or _exif_text(tags.get(Base.Artist))
    set_properties(document, title, author or iptc.get(_IPTC_AUTHOR) or png("Author"))
    taken = _exif_date(tags.get(Base.DateTimeOriginal)) or stated_date(xmp.get("DateCreated") or xmp.get("CreateDate"))
    document.date = taken or _exif_date(tags.get(Base.DateTime))
    make, model = _exif_text(tags.get(Base.Make)), _exif_text(tags.get(Base.Model))
    return join_lines(
        *(xmp.get(name, "") for name in _XMP_TEXTS),
        *(iptc.get(key, "") for key in _IPTC_TEXTS),
        *map(windows, (Base.XPSubject, Base.XPComment, Base.XPKeywords)),
        *map(png, ("Description", "Comment", "comment")),
        _exif_text(tags.get(Base.ImageDescription)),
        _user_comment(tags.get(Base.UserComment), exif.endian),
        model if model.startswith(make) else f"{make} {model}",
    )


def _xmp(image: Image.Image) -> dict[str, str]:
    data = image.info.get("xmp")
    if not isinstance(data, bytes) or not data.strip(b"\0 \n").startswith(b"<"):
        return {}
    from desktop_miner.engine.readers.xml_tree import local_name, parse_xml

    found: dict[str, str] = {}
    for description in parse_xml(data.strip(b"\0 \n"), Document()).iter("{*}Description"):
        found |= {str(key).rpartition("}")[2]: str(value) for key, value in description.items()}
        for field in description:
            found[local_name(field)] = ", ".join(filter(None, (str(text).strip() for text in field.itertext())))
    return found


def _text(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(_text, value))
    if isinstance(value, bytes):
        value = decode(value)
    return clean(value).strip() if isinstance(value, str) else ""


def _exif_text(value: object) -> str:
    """Pillow reads these as Latin-1, whatever they are."""
    return _text(value.encode("latin-1", "replace") if isinstance(value, str) else value)


def _user_comment(value: object, endian: str | None) -> str:
    if not isinstance(value, bytes):
        return _text(value)
    wide = "utf-16-le" if endian == "<" else "utf-16-be"
    return _text(decode(value[8:], wide if value.startswith(b"UNICODE") else None))


def _exif_date(value: object) -> datetime | None:
    return stated_date(_text(value).replace(":", "-", 2))
