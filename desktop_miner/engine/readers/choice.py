"""Which reader a file gets: by its first bytes where they are unmistakable, else by its extension."""

import re
from functools import cache
from importlib import import_module

from desktop_miner.engine.kinds import format_of, kind_of
from desktop_miner.engine.readers.source import Reader, Source

# A reader is the module of that name. Raise its version when it finds more, and its files are read again.
# Raise that of "none" when a format is added.
VERSIONS = {
    "archive": 1, "audio": 1, "cards": 1, "epub": 1, "json_text": 1, "mail": 2, "mailbox": 2, "none": 2,
    "old_slides": 1, "old_word": 1, "opendocument": 1, "outlook": 1, "outlook_store": 1, "pdf": 1, "picture": 1,
    "plain": 2, "rtf": 1, "seven_zip": 1, "sheets": 1, "slides": 1, "subtitles": 1, "web": 2, "winmail": 1, "word": 1,
    "xml_text": 1,
}  # fmt: skip
_ZEROS = re.compile(rb"\0{8,}")


def _by_word(**lists: str) -> dict[str, str]:
    return {word: name for name, listed in lists.items() for word in listed.split()}


# A reader's name is stored in the index, so it does not say where the module lies.
_PACKAGES = _by_word(
    office="old_slides old_word opendocument rtf sheets slides word",
    messages="mail mailbox outlook outlook_store winmail",
)
_TEXT_READERS = _by_word(
    plain="txt text md rst adoc org tex log csv tsv",
    web="html xhtml",
    xml_text="xml svg fb2 gpx kml rss atom opml xmp enex fodt fods fodp",
    json_text="json jsonl ipynb",
    subtitles="srt vtt ass ssa",
    cards="vcf ics",
    mail="eml emlx mht p7m",
    mailbox="mbox",
)
_BINARY_READERS = _by_word(
    pdf="pdf",
    word="docx docm dotx dotm",
    slides="pptx pptm ppsx ppsm potx potm",
    sheets="xlsx xlsm xlsb xltx xltm xls xlt",
    old_word="doc dot",
    old_slides="ppt pps pot",
    opendocument="odt ott ods ots odp otp odg sxw sxc sxi",
    epub="epub",
    rtf="rtf",
    outlook="msg oft",
    outlook_store="pst",
    archive="zip cbz tar gz tgz bz2 tbz2 xz txz zst",
    seven_zip="7z",
    picture="jpg png gif bmp tiff webp heic avif jp2",
    audio="mp3 m4a m4b flac ogg oga opus wav wma aiff",
)
# Programs export text and web pages under these extensions, or use them for something else.
_OFTEN_TEXT = frozenset({"doc", "dot", "xls", "pot", "rtf", "msg"})

_NO_TEXT_LISTED = """
    iso dmg img vmdk vdi vhd vhdx qcow2 exe dll so dylib msi deb rpm apk jar whl appimage class pyc o lib cab rar cbr
    ttf otf woff woff2 ico psd xcf dng cr2 cr3 nef arw orf raf rw2 aac mid amr ape ost olm pages numbers key
"""
_NO_TEXT = frozenset(_NO_TEXT_LISTED.split())

_SIGNATURE = re.compile(
    rb"(?P<pdf>%PDF-)|(?P<zip>PK\x03\x04)|(?P<ole>\xd0\xcf\x11\xe0)|(?P<rtf>\{\\rtf)|(?P<seven_zip>7z\xbc\xaf)"
    rb"|(?P<archive>\x1f\x8b\x08|BZh[1-9]1AY&SY|\xfd7zXZ|\x28\xb5\x2f\xfd|PK\x05\x06|.{257}ustar[\0 ][0 ])"
    rb"|(?P<picture>\xff\xd8\xff|\x89PNG|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|....ftyp(?:hei[cx]|mif1|avif))"
    rb"|(?P<outlook_store>!BDN....SM)|(?P<winmail>\x78\x9f\x3e\x22)"
    rb"|(?P<audio>ID3[\2-\4]\0|fLaC[\0\x80]|RIFF....WAVE|....ftypM4A)",
    re.DOTALL,
)
# These are compiled on first use: most files never need them.
_MARKUP = (
    rb"(?is)(?:\xef\xbb\xbf)?\s*(?:(?P<web>(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)?"
    rb"<(?:!doctype html|html|head|body|table|meta)\b)|(?P<xml_text><\?xml\b)|(?P<cards>BEGIN:V(?:CARD|CALENDAR)))"
)
_HEADER_BLOCK = rb"(From [^\n]*\n)?((?:[!-9;-~]+:[^\n]*\n(?:[ \t][^\n]*\n)*){2,})"
_MAIL_HEADER = rb"(?im)^(from|date|received|message-id|mime-version|return-path|subject|content-type):"
_CONTROLS = bytes([*range(1, 8), *range(14, 26), *range(28, 32)])
_SAMPLE = 4096


def is_current(reader: str) -> bool:
    """Whether a `Document.reader` is still the one that would be used today."""
    name, _, version = reader.partition(":")
    return name in VERSIONS and version == str(VERSIONS[name])


def wants_content(name: str) -> bool:
    """False where the extension alone says that there is nothing to read."""
    return _may_hold_text(format_of(name))


@cache
def load(name: str) -> tuple[Reader, str]:
    """A reader's function, and its `Document.reader`."""
    module = f"{_PACKAGES[name]}.{name}" if name in _PACKAGES else name
    return import_module(f"{__package__}.{module}").read, f"{name}:{VERSIONS[name]}"


def choose(source: Source, head: bytes) -> str:
    """The name of the reader for a file that starts with `head`."""
    format = source.format
    if not _may_hold_text(format):
        return "none"
    if signature := _SIGNATURE.match(head):
        if signature.lastgroup not in ("zip", "ole"):
            return str(signature.lastgroup)
        from desktop_miner.engine.readers import containers

        inside = containers.zip_reader if signature.lastgroup == "zip" else containers.ole_reader
        return inside(source) or _BINARY_READERS.get(format, "none")
    if format in _BINARY_READERS:
        if head and b"%PDF-" not in head[:1024] and _is_text(head):
            return _text_reader(head) or ("plain" if format in _OFTEN_TEXT else _BINARY_READERS[format])
        return _BINARY_READERS[format]
    if format in _TEXT_READERS:
        return "none" if b"\0" in head and not _is_text(head) else _TEXT_READERS[format]
    if not _is_text(head):
        return "none"
    return "plain" if kind_of(format) == "code" else _text_reader(head) or "plain"


def _may_hold_text(format: str) -> bool:
    return format not in _NO_TEXT and kind_of(format) != "video"


def _is_text(head: bytes) -> bool:
    if head.startswith((b"\xff\xfe", b"\xfe\xff")):
        return True
    sample = head[:_SAMPLE]
    # A log that was being written at a power cut has a run of zeros between its lines. Binary files have many.
    if b"\0" in sample and len(parts := _ZEROS.split(sample)) <= 3 and all(b"\n" in part for part in parts[:-1]):
        sample = b"".join(parts)
    if b"\0" in sample:
        # UTF-16 has its zeros on one side. Other text has at most a stray one, or padding at its end.
        fewer, more = sorted((sample[::2].count(0), sample[1::2].count(0)))
        if more > 20 * fewer and more > len(sample) // 40:
            return True
        sample = sample.rstrip(b"\0")
        if len(sample) < 16 or sample.count(0) > len(sample) // 200 + 1:
            return False
    return len(sample) - len(sample.translate(None, _CONTROLS)) <= len(sample) // 50


def _text_reader(head: bytes) -> str | None:
    if markup := re.match(_MARKUP, head[:_SAMPLE]):
        return markup.lastgroup
    block = re.match(_HEADER_BLOCK, head)
    if block and len({name.lower() for name in re.findall(_MAIL_HEADER, block[2])}) >= 2:
        return "mailbox" if block[1] else "mail"
    return None
