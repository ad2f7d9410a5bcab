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
    tags_only: bool = False
    """Whether only a header is read. Such files are large, so they are not hashed or unpacked from archives."""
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
        2,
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
    "json_text": ReaderSpec("json_text", 2, {"code": "json jsonl ipynb"}, is_text=True),
    "subtitles": ReaderSpec("subtitles", 1, {"document": "srt vtt ass ssa"}, is_text=True),
    "cards": ReaderSpec("cards", 1, {"document": "vcf ics"}, is_text=True),
    "pdf": ReaderSpec("pdf", 2, {"document": "pdf"}, signature=rb"%PDF-"),
    "epub": ReaderSpec("epub", 1, {"document": "epub"}, zip_entry=r"META-INF/container\.xml"),
    "word": ReaderSpec("office.word", 1, {"document": "docx docm dotx dotm"}, zip_entry=r"word/document\d*\.xml"),
    "slides": ReaderSpec(
        "office.slides", 1, {"presentation": "pptx pptm ppsx ppsm potx potm"}, zip_entry=r"ppt/presentation\.xml"
    ),
    "sheets": ReaderSpec(
        "office.sheets",
        2,
        {"spreadsheet": "xlsx xlsm xlsb xltx xltm xls xlt"},
        zip_entry=r"xl/workbook\.(?:xml|bin)",
        ole_streams=("Workbook", "Book"),
    ),
    "old_word": ReaderSpec("office.oxide", 1, {"document": "doc dot"}, ole_streams=("WordDocument",)),
    "old_slides": ReaderSpec(
        "office.old_slides", 2, {"presentation": "ppt pps pot"}, ole_streams=("PowerPoint Document",)
    ),
    "opendocument": ReaderSpec(
        "office.opendocument",
        2,
        {"document": "odt ott odg sxw", "spreadsheet": "ods ots sxc", "presentation": "odp otp sxi"},
        zip_entry=r"content\.xml|encrypted-package",
    ),
    "iwork": ReaderSpec(
        "office.iwork",
        1,
        {"document": "pages", "spreadsheet": "numbers", "presentation": "key"},
        zip_entry=r"(?:[^/\n]+/)?(?:Index/Document\.iwa|Index\.zip|buildVersionHistory\.plist)",
    ),
    "onenote": ReaderSpec("office.onenote", 1, {"document": "one"}, signature=rb"\xe4\x52\x5c\x7b\x8c\xd8\xa7\x4d"),
    "xps": ReaderSpec("xps", 1, {"document": "xps oxps"}, zip_entry=r".*\.fdseq(?:/.*)?"),
    "djvu": ReaderSpec("djvu", 1, {"document": "djvu djv"}, signature=rb"AT&TFORM....DJV[UM]"),
    "kindle": ReaderSpec("kindle", 1, {"document": "mobi azw azw3"}, signature=rb".{60}BOOKMOBI"),
    "rtf": ReaderSpec("office.rtf", 1, {"document": "rtf"}, signature=rb"\{\\rtf"),
    "mail": ReaderSpec("messages.mail", 2, {"mail": "eml emlx", "document": "mht", "other": "p7m"}, is_text=True),
    "signed": ReaderSpec(
        "messages.signed", 1, {}, signature=rb"0[\x80-\x84].{0,4}\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x07[\x02\x03]"
    ),
    "mailbox": ReaderSpec("messages.mailbox", 2, {"mail": "mbox"}, is_text=True),
    "outlook": ReaderSpec("messages.outlook", 1, {"mail": "msg oft"}, ole_streams=("__properties_version1.0",)),
    "outlook_store": ReaderSpec("messages.outlook_store", 1, {"mail": "pst"}, signature=rb"!BDN....SM"),
    "winmail": ReaderSpec("messages.winmail", 1, {}, signature=rb"\x78\x9f\x3e\x22"),
    "archive": ReaderSpec(
        "archive",
        2,
        {"archive": "zip cbz tar gz tgz bz2 tbz2 xz txz zst"},
        signature=rb"\x1f\x8b\x08|BZh[1-9]1AY&SY|\xfd7zXZ|\x28\xb5\x2f\xfd|PK\x05\x06|.{257}ustar[\0 ][0 ]",
    ),
    "seven_zip": ReaderSpec("seven_zip", 1, {"archive": "7z"}, signature=rb"7z\xbc\xaf"),
    "rar": ReaderSpec("rar", 1, {"archive": "rar cbr"}, signature=rb"Rar!\x1a\x07"),
    "picture": ReaderSpec(
        "picture",
        2,
        {"picture": "jpg png gif bmp tiff webp heic avif jp2"},
        signature=rb"\xff\xd8\xff|\x89PNG|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|....ftyp(?:hei[cx]|mif1|avif)",
    ),
    "audio": ReaderSpec(
        "audio",
        1,
        {"audio": "mp3 m4a m4b flac ogg oga opus wav wma aiff"},
        signature=rb"ID3[\2-\4]\0|fLaC[\0\x80]|RIFF....WAVE|....ftypM4A",
    ),
    "raw_photo": ReaderSpec(
        "photo_tags", 1, {"picture": "dng cr2 cr3 nef nrw arw orf raf rw2 pef srw"}, tags_only=True
    ),
    "video": ReaderSpec("video", 1, {"video": "mp4 m4v mov mkv avi wmv webm flv 3gp mts m2ts ogv"}, tags_only=True),
    # Found by name alone. Raise this version too when a format is added, so that its files are read.
    "none": ReaderSpec(
        "none",
        2,
        {
            "mail": "ost olm",
            "picture": "ico psd xcf",
            "audio": "aac mid amr ape",
            "video": "mpg vob",
            "archive": "iso dmg cab",
            "other": "img vmdk vdi vhd vhdx qcow2 exe dll so dylib msi deb rpm apk jar whl appimage class pyc o lib "
            "ttf otf woff woff2",
        },
        tags_only=True,
    ),
}

# Extensions that have a kind but no reader of their own. The file's content picks one.
_OTHER_FORMATS = {
    "document": "wpd wps kfx",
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
