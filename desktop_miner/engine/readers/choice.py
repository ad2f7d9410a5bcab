"""Which reader a file gets: by its first bytes where they are unmistakable, else by its extension."""

import re
from functools import cache
from importlib import import_module

from desktop_miner.engine.kinds import READERS, format_of, kind_of
from desktop_miner.engine.readers.source import EncryptedDocument, Reader, Source

_BY_FORMAT = {
    format: name for name, spec in READERS.items() for formats in spec.formats.values() for format in formats.split()
}
# Programs export text and web pages under these extensions, or use them for something else.
_OFTEN_TEXT = frozenset({"doc", "dot", "xls", "pot", "rtf", "msg"})

_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_SIGNATURE = re.compile(
    b"|".join(b"(?P<%s>%s)" % (name.encode(), spec.signature) for name, spec in READERS.items() if spec.signature),
    re.DOTALL,
)
# Office, OpenDocument, EPUB and iWork files list their parts in one of these. An ordinary zip has none.
_MANIFESTS = frozenset(
    {"[Content_Types].xml", "mimetype", "META-INF/manifest.xml", "META-INF/container.xml", "Index/Document.iwa"}
)
_ZEROS = re.compile(rb"\0{8,}")
# These are compiled on first use: most files never need them.
_MARKUP = (
    rb"(?is)(?:\xef\xbb\xbf)?\s*(?:(?P<web>(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)?"
    rb"<(?:!doctype html|html|head|body|table|meta)\b)|(?P<xml_text><\?xml\b)|(?P<cards>BEGIN:V(?:CARD|CALENDAR)))"
)
# An object with a quoted key, perhaps in a list. X's (Twitter's) export assigns it to a variable in a .js file.
_JSON = rb'(?:\xef\xbb\xbf)?(?:window\.[\w.]+ *=)?[\s\[]*\{\s*"[^"\n]*"\s*:'
_HEADER_BLOCK = rb"(From [^\n]*\n)?((?:[!-9;-~]+:[^\n]*\n(?:[ \t][^\n]*\n)*){2,})"
_MAIL_HEADER = rb"(?im)^(from|date|received|message-id|mime-version|return-path|subject|content-type):"
_CONTROLS = bytes([*range(1, 8), *range(14, 26), *range(28, 32)])
_SAMPLE = 4096


def is_current(reader: str) -> bool:
    """Whether a `Document.reader` is still the one that would be used today."""
    name, _, version = reader.partition(":")
    return name in READERS and version == str(READERS[name].version)


def wants_content(name: str) -> bool:
    """False where the extension alone says that at most a header is read."""
    named = _BY_FORMAT.get(format_of(name))
    return not (named and READERS[named].tags_only)


@cache
def load(name: str) -> tuple[Reader, str]:
    """A reader's function, and its `Document.reader`."""
    spec = READERS[name]
    return import_module(f"{__package__}.{spec.module}").read, f"{name}:{spec.version}"


def choose(source: Source, head: bytes) -> str:
    """The name of the reader for a file that starts with `head`."""
    named = _BY_FORMAT.get(source.format)
    if named and READERS[named].tags_only:
        return named
    # Keynote shares its extension with secret keys of all kinds, which must stay out of the index.
    if source.format == "key" and not head.startswith(_ZIP):
        return "none"
    binary = named if named and not READERS[named].is_text else None
    if head.startswith((_ZIP, _OLE)):
        return (_zip_reader(source, binary) if head.startswith(_ZIP) else _ole_reader(source)) or binary or "none"
    if signature := _SIGNATURE.match(head):
        return str(signature.lastgroup)
    if binary:
        if head and b"%PDF-" not in head[:1024] and _is_text(head):
            return _text_reader(head) or ("plain" if source.format in _OFTEN_TEXT else binary)
        return binary
    if named in (None, "plain") and re.match(_JSON, head):
        return "json_text"
    if named:
        return "none" if b"\0" in head and not _is_text(head) else named
    if not _is_text(head):
        return "none"
    return "plain" if kind_of(source.format) == "code" else _text_reader(head) or "plain"


def _zip_reader(source: Source, by_extension: str | None) -> str | None:
    from zipfile import BadZipFile, ZipFile

    try:
        entries = ZipFile(source.stream).namelist()
    except BadZipFile:
        return None
    is_package = not _MANIFESTS.isdisjoint(entries)
    listing = "\n".join(entries).replace("\\", "/")
    for name, spec in READERS.items():
        if (
            spec.zip_entry
            and (is_package or name == by_extension)
            and re.search(f"(?im)^(?:{spec.zip_entry})$", listing)
        ):
            return name
    # An Office file may name its main part freely.
    return by_extension if "[Content_Types].xml" in entries else "archive"


def _ole_reader(source: Source) -> str | None:
    from olefile import OleFileIO

    ole = OleFileIO(source.stream)
    if ole.exists("EncryptedPackage"):
        raise EncryptedDocument
    return next((name for name, spec in READERS.items() if any(map(ole.exists, spec.ole_streams))), None)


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
