"""The tags of music and recordings."""

from typing import BinaryIO, cast

from tinytag import TinyTag

from desktop_miner.engine.readers.dates import stated_date
from desktop_miner.engine.readers.document import Document
from desktop_miner.engine.readers.fields import join_lines, set_properties
from desktop_miner.engine.readers.none import name_only_if_empty
from desktop_miner.engine.readers.source import Source

_OTHER_TAGS = ("artist", "lyrics", "description", "conductor", "lyricist", "publisher", "set_subtitle", "work")


def read(source: Source, document: Document) -> None:
    # tinytag prefers the extension to the content, so it gets no name when the first bytes tell the format.
    # FLAC is the exception: it may start with an ID3 tag, as an MP3 does.
    has_signature = source.stream.read(3) in (b"ID3", b"fLa", b"RIF", b"Ogg") and source.format != "flac"
    source.stream.seek(0)
    name = None if has_signature else f"audio.{source.format}"
    tag = TinyTag.get(name, file_obj=cast(BinaryIO, source.stream), duration=False)
    set_properties(document, tag.title, tag.artist or tag.albumartist)
    document.date = stated_date(tag.year)
    shown = (tag.album, tag.albumartist, tag.composer, tag.genre, tag.year, tag.comment)
    others = (value for name in _OTHER_TAGS for value in tag.other.get(name, ()))
    document.pages = [join_lines(*filter(None, shown), *others)]
    name_only_if_empty(document)
