"""The EXIF, XMP and IPTC tags of pictures, and the reader of camera raw files, of which only the tags are read."""

import re
import warnings
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from typing import IO, Any

from PIL import Image, IptcImagePlugin
from PIL.ExifTags import GPS, IFD, Base
from PIL.ImageFile import ImageFile

from desktop_miner.engine.readers.dates import stated_date
from desktop_miner.engine.readers.decoding import decode
from desktop_miner.engine.readers.document import Document
from desktop_miner.engine.readers.fields import clean, join_lines, set_properties
from desktop_miner.engine.readers.none import name_only_if_empty
from desktop_miner.engine.readers.source import Source

_XMP_TEXTS = ("description", "subject", "Headline", "City", "State", "Country", "Location", "PersonInImage")
_IPTC_TITLE, _IPTC_AUTHOR = 5, 80
_IPTC_TEXTS = (120, 105, 25, 90, 92, 95, 101)
_RAW_HEAD = 256 * 1024


def read(source: Source, document: Document) -> None:
    with warnings.catch_warnings(action="ignore"):
        exif, gps = _raw_exif(source.stream)
        document.pages = [_read_tags(exif, gps, {"xmp": exif.get(Base.XMLPacket)}, {}, document)]
    name_only_if_empty(document)


def read_picture_tags(image: ImageFile, document: Document) -> str:
    """Sets title, author, date and position. Returns the captions, keywords, places and camera."""
    # For a PNG, `getexif` would decode the whole picture in case there are tags after it.
    exif = image.getexif() if image.format != "PNG" or "exif" in image.info else Image.Exif()
    iptc = {}
    with suppress(OSError, SyntaxError):
        iptc = {key[1]: _text(value) for key, value in (IptcImagePlugin.getiptcinfo(image) or {}).items()}
    return _read_tags(exif, exif.get_ifd(IFD.GPSInfo), image.info, iptc, document)


def camera_name(make: str, model: str) -> str:
    return model if model.startswith(make) else f"{make} {model}"


def set_position(document: Document, north: float, east: float) -> str:
    """Returns the place's names, which belong in the text. Ignores the zeros of a device without a GPS fix."""
    if not (abs(north) <= 90 and abs(east) <= 180 and (north or east)):
        return ""
    from desktop_miner.engine.readers.geocoding import locality_at

    found = locality_at(north, east)
    document.coordinates = f"{round(north, 6)},{round(east, 6)}"
    document.locality = found.stored() if found else ""
    return str(found or "")


def _raw_exif(stream: IO[bytes]) -> tuple[Image.Exif, Mapping[int, Any]]:
    """A raw file's EXIF tags and its GPS tags."""
    exif, head = Image.Exif(), stream.read(_RAW_HEAD)
    if head.startswith((b"II", b"MM")):
        # A TIFF file, though Olympus and Panasonic change its signature. Given the offset, Pillow does not check it.
        exif.endian = "<" if head.startswith(b"II") else ">"
        exif.load_from_fp(stream, int.from_bytes(head[4:8], "little" if exif.endian == "<" else "big"))
    elif head.startswith(b"FUJIFILM"):
        # The tags are those of a JPEG preview.
        exif.load(head[head.index(b"Exif\0\0") :])
    elif head[4:11] == b"ftypcrx":
        # Canon's CR3 has the main, EXIF and GPS tags as three small TIFF files.
        boxes = {number: Image.Exif() for number in (b"1", b"2", b"4")}
        for box in re.finditer(rb"CMT([124])(?=II\*\0)", head):
            boxes[box[1]].load(head[box.end() :])
        exif.update({**boxes[b"1"], **boxes[b"2"]})
        exif.pop(IFD.Exif, None)
        return exif, boxes[b"4"]
    return exif, exif.get_ifd(IFD.GPSInfo)


def _gps_position(gps: Mapping[int, Any]) -> tuple[float, float]:
    def degrees(value: int, side: int) -> float:
        size = sum(float(part) / 60**place for place, part in enumerate(gps[value]))
        return -size if _text(gps.get(side)) in ("S", "W") else size

    try:
        return degrees(GPS.GPSLatitude, GPS.GPSLatitudeRef), degrees(GPS.GPSLongitude, GPS.GPSLongitudeRef)
    except (KeyError, TypeError, ValueError, ZeroDivisionError):
        return 0, 0


def _read_tags(
    exif: Image.Exif, gps: Mapping[int, Any], info: Mapping[Any, object], iptc: dict[int, str], document: Document
) -> str:
    tags = {**exif, **exif.get_ifd(IFD.Exif)}
    xmp = _xmp(info.get("xmp"))

    def windows(tag: int) -> str:
        value = tags.get(tag)
        return clean(decode(bytes(value), "utf-16-le")) if isinstance(value, bytes | tuple) else ""

    def png(key: str) -> str:
        return _text(info.get(key))

    title = xmp.get("title") or windows(Base.XPTitle) or iptc.get(_IPTC_TITLE) or png("Title")
    author = xmp.get("creator") or windows(Base.XPAuthor) or _exif_text(tags.get(Base.Artist))
    set_properties(document, title, author or iptc.get(_IPTC_AUTHOR) or png("Author"))
    taken = _exif_date(tags.get(Base.DateTimeOriginal)) or stated_date(xmp.get("DateCreated") or xmp.get("CreateDate"))
    document.date = taken or _exif_date(tags.get(Base.DateTime))
    return join_lines(
        *(xmp.get(name, "") for name in _XMP_TEXTS),
        *(iptc.get(key, "") for key in _IPTC_TEXTS),
        *map(windows, (Base.XPSubject, Base.XPComment, Base.XPKeywords)),
        *map(png, ("Description", "Comment", "comment")),
        _exif_text(tags.get(Base.ImageDescription)),
        _user_comment(tags.get(Base.UserComment), exif.endian),
        set_position(document, *_gps_position(gps)),
        camera_name(_exif_text(tags.get(Base.Make)), _exif_text(tags.get(Base.Model))),
    )


def _xmp(data: object) -> dict[str, str]:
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
