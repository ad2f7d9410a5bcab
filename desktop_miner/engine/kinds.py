"""The table of file formats: which kind each is, how it is recognised, and which reader reads it.

To add a format, write its reader under `readers/` and give it a row in `READERS`.
"""

from typing import NamedTuple


class ReaderSpec(NamedTuple):
    module: str
    """Under `readers/`. It has a function `read(source, document)`."""
    version: int
    """Raise it when the reader finds more: the files that it has read are then read again."""
    formats: dict[str, str]
    """Its extensions, by their kind."""
    is_text: bool = False
    """Whether these are text formats, so that a binary file with such an extension is something else."""
    signature: bytes = b""
    """A regular expression for first bytes that no other format has. A match overrules the extension."""
    zip_entry: str = ""
    """For a format that is a zip: a regular expression for an entry that only this format has."""
    ole_streams: tuple[str, ...] = ()
    """For a format that is an OLE file: the streams that only this format has."""


# The keys are stored in the index.
READERS = {
    "plain": ReaderSpec(
        "plain", 2, {"document": "txt text md rst adoc org tex log", "spreadsheet": "csv tsv"}, is_text=True
    ),
    "web": ReaderSpec("web", 2, {"document": "html xhtml"}, is_text=True),
    "xml_text": ReaderSpec(
        "xml_text",
        1,
        {
            "code": "xml",
            "picture": "svg",
            "document": "fb2 fodt",
            "spreadsheet": "fods",
            "presentation": "fodp",
            "other": "gpx kml rss atom opml xmp enex",
        },
        is_text=True,
    ),
    "json_text": ReaderSpec("json_text", 1, {"code": "json jsonl ipynb"}, is_text=True),
    "subtitles": ReaderSpec("subtitles", 1, {"document": "srt vtt ass ssa"}, is_text=True),
    "cards": ReaderSpec("cards", 1, {"document": "vcf ics"}, is_text=True),
    "pdf": ReaderSpec("pdf", 1, {"document": "pdf"}, signature=rb"%PDF-"),
    "epub": ReaderSpec("epub", 1, {"document": "epub"}, zip_entry=r"META-INF/container\.xml"),
    "word": ReaderSpec("office.word", 1, {"document": "docx docm dotx dotm"}, zip_entry=r"word/document\d*\.xml"),
    "slides": ReaderSpec(
        "office.slides", 1, {"presentation": "pptx pptm ppsx ppsm potx potm"}, zip_entry=r"ppt/presentation\.xml"
    ),
    "sheets": ReaderSpec(
        "office.sheets",
        1,
        {"spreadsheet": "xlsx xlsm xlsb xltx xltm xls xlt"},
        zip_entry=r"xl/workbook\.(?:xml|bin)",
        ole_streams=("Workbook", "Book"),
    ),
    "old_word": ReaderSpec("office.oxide", 1, {"document": "doc dot"}, ole_streams=("WordDocument",)),
    "old_slides": ReaderSpec(
        "office.old_slides", 1, {"presentation": "ppt pps pot"}, ole_streams=("PowerPoint Document",)
    ),
    "opendocument": ReaderSpec(
        "office.opendocument",
        1,
        {"document": "odt ott odg sxw", "spreadsheet": "ods ots sxc", "presentation": "odp otp sxi"},
        zip_entry=r"content\.xml",
    ),
    "rtf": ReaderSpec("office.rtf", 1, {"document": "rtf"}, signature=rb"\{\\rtf"),
    "mail": ReaderSpec("messages.mail", 2, {"mail": "eml emlx", "document": "mht", "other": "p7m"}, is_text=True),
    "mailbox": ReaderSpec("messages.mailbox", 2, {"mail": "mbox"}, is_text=True),
    "outlook": ReaderSpec("messages.outlook", 1, {"mail": "msg oft"}, ole_streams=("__properties_version1.0",)),
    "outlook_store": ReaderSpec("messages.outlook_store", 1, {"mail": "pst"}, signature=rb"!BDN....SM"),
    "winmail": ReaderSpec("messages.winmail", 1, {}, signature=rb"\x78\x9f\x3e\x22"),
    "archive": ReaderSpec(
        "archive",
        1,
        {"archive": "zip cbz tar gz tgz bz2 tbz2 xz txz zst"},
        signature=rb"\x1f\x8b\x08|BZh[1-9]1AY&SY|\xfd7zXZ|\x28\xb5\x2f\xfd|PK\x05\x06|.{257}ustar[\0 ][0 ]",
    ),
    "seven_zip": ReaderSpec("seven_zip", 1, {"archive": "7z"}, signature=rb"7z\xbc\xaf"),
    "picture": ReaderSpec(
        "picture",
        1,
        {"picture": "jpg png gif bmp tiff webp heic avif jp2"},
        signature=rb"\xff\xd8\xff|\x89PNG|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|....ftyp(?:hei[cx]|mif1|avif)",
    ),
    "audio": ReaderSpec(
        "audio",
        1,
        {"audio": "mp3 m4a m4b flac ogg oga opus wav wma aiff"},
        signature=rb"ID3[\2-\4]\0|fLaC[\0\x80]|RIFF....WAVE|....ftypM4A",
    ),
    # Found by name alone. Raise this version too when a format is added, so that its files are read.
    "none": ReaderSpec(
        "none",
        2,
        {
            "document": "pages",
            "spreadsheet": "numbers",
            "presentation": "key",
            "mail": "ost olm",
            "picture": "ico psd xcf dng cr2 cr3 nef arw orf raf rw2",
            "audio": "aac mid amr ape",
            "video": "mp4 m4v mov mkv avi wmv webm mpg flv 3gp mts m2ts vob ogv",
            "archive": "rar cbr iso dmg cab",
            "other": "img vmdk vdi vhd vhdx qcow2 exe dll so dylib msi deb rpm apk jar whl appimage class pyc o lib "
            "ttf otf woff woff2",
        },
    ),
}

# Extensions that have a kind but no reader of their own. The file's content picks one.
_OTHER_FORMATS = {
    "document": "mobi azw3 djvu wpd wps xps one",
    "code": """
        py pyi pyx js mjs cjs jsx ts tsx vue svelte java kt scala groovy gradle c h cpp hpp cs fs vb go rs
        swift m mm rb php pl pm lua r jl dart ex exs erl hs ml clj lisp el scm f90 pas asm zig nim sh bash zsh fish
        ps1 bat cmd sql css scss less xsd xsl yaml toml ini cfg conf properties cmake mk tf proto diff patch
    """,
}

KINDS = ("document", "spreadsheet", "presentation", "mail", "picture", "audio", "video", "archive", "code", "other")

_KIND = {
    format: kind
    for by_kind in (_OTHER_FORMATS, *(spec.formats for spec in READERS.values()))
    for kind, formats in by_kind.items()
    for format in formats.split()
    if kind != "other"
}

_USUAL_SPELLING = {
    "jpeg": "jpg", "jpe": "jpg", "jfif": "jpg", "tif": "tiff", "heif": "heic",
    "htm": "html", "mhtml": "mht", "markdown": "md", "mdown": "md", "yml": "yaml", "ndjson": "jsonl",
    "mpeg": "mpg", "aif": "aiff", "midi": "mid", "mbx": "mbox", "vcard": "vcf", "ical": "ics",
    "cc": "cpp", "cxx": "cpp", "hh": "hpp", "hxx": "hpp", "gzip": "gz",
}  # fmt: skip

_ALSO_DOMAINS = frozenset({"org", "pl", "rs", "sh", "md", "py", "cc"})
_LONGEST_EXTENSION = 10


def format_of(name: str) -> str:
    """The usual lower-case spelling of the name's extension, or "" if it has none."""
    stem, _, extension = name.rpartition(".")
    if not stem:
        return ""
    extension = extension.lower()
    usual = _USUAL_SPELLING.get(extension, extension)
    if usual in _KIND and extension not in _ALSO_DOMAINS:
        return usual
    # A Maildir name is "<seconds since 1970>.<unique part>.<host>".
    seconds, dot, _ = stem.partition(".")
    if dot and len(seconds) in (9, 10) and seconds.isdigit():
        return ""
    # Not everything after a dot is an extension: "v1.2 notes", "report.2024".
    is_word = extension.isascii() and extension.isalnum() and not extension.isdigit()
    return usual if is_word and len(extension) <= _LONGEST_EXTENSION else ""


def kind_of(format: str) -> str:
    """Which of `KINDS` a format belongs to."""
    return _KIND.get(format, "other")
