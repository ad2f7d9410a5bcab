"""Videos: title, description, camera, date and position, through MediaInfo. Only the headers are read."""

import re

from pymediainfo import MediaInfo

from desktop_miner.engine.readers.dates import stated_date
from desktop_miner.engine.readers.document import Document
from desktop_miner.engine.readers.fields import join_lines, set_properties
from desktop_miner.engine.readers.none import name_only_if_empty
from desktop_miner.engine.readers.photo_tags import camera_name, set_position
from desktop_miner.engine.readers.source import Source

if not MediaInfo.can_parse():
    # Installed from source, the package comes without the library that it wraps.
    raise ImportError(name="pymediainfo")

# MP4 and QuickTime, Matroska, AVI, Windows Media, Flash, Ogg and AVCHD. MediaInfo would also follow a playlist.
_CONTAINER = re.compile(rb"(?s)....(?:ftyp|moov|mdat|wide|free|G)|\x1a\x45\xdf\xa3|RIFF|\x30\x26\xb2\x75|FLV|OggS")
_TITLES = ("title", "movie_name", "comapplequicktimetitle", "comapplequicktimedisplayname")
_AUTHORS = ("performer", "director", "comapplequicktimeauthor", "comapplequicktimeartist")
_TEXTS = (
    *("description", "comment", "keywords", "subject", "album", "collection", "longdescription"),
    *("comapplequicktimedescription", "comapplequicktimekeywords", "comapplequicktimelocationname"),
)
# Apple's date is in local time, and survives an export. The last is when the file was written.
_DATES = ("comapplequicktimecreationdate", "recorded_date", "mastered_date", "encoded_date")
_MAKES = ("comapplequicktimemake", "comandroidmanufacturer", "encoded_hardware_companyname", "make")
_MODELS = ("comapplequicktimemodel", "comandroidmodel", "encoded_hardware_name", "model")
_POSITIONS = ("comapplequicktimelocationiso6709", "xyz", "location")
_ISO_6709 = re.compile(r"([-+]\d\d?(?:\.\d+)?)([-+]\d{1,3}(?:\.\d+)?)(?!\d)")


def read(source: Source, document: Document) -> None:
    if _CONTAINER.match(source.stream.read(8)):
        source.stream.seek(0)
        tags = MediaInfo.parse(source.stream, parse_speed=0, encoding_errors="replace").general_tracks[0].to_data()

        def values(names: tuple[str, ...]) -> list[str]:
            return [str(tags[name]) for name in names if name in tags] or [""]

        set_properties(document, values(_TITLES)[0], values(_AUTHORS)[0])
        position = _ISO_6709.match(values(_POSITIONS)[0])
        place = set_position(document, float(position[1]), float(position[2])) if position else ""
        document.pages = [join_lines(*values(_TEXTS), place, camera_name(values(_MAKES)[0], values(_MODELS)[0]))]
        dates = (stated_date(date.partition(" / ")[0].replace(" UTC", "Z")) for date in values(_DATES))
        document.date = next(filter(None, dates), None)
    name_only_if_empty(document)
