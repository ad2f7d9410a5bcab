"""A file's format and kind, told from its name alone."""

_FORMATS_BY_KIND = {
    "document": """
        pdf txt text md rst adoc org tex log rtf doc docx docm dot dotx dotm odt ott fodt sxw odg epub mobi azw3
        fb2 djvu html xhtml mht pages wpd wps xps srt vtt ass ssa vcf ics one
    """,
    "spreadsheet": "xls xlsx xlsm xlsb xlt xltx xltm ods ots fods sxc csv tsv numbers",
    "presentation": "ppt pptx pptm pps ppsx ppsm pot potx potm odp otp fodp sxi key",
    "mail": "eml emlx msg oft mbox pst ost olm",
    "picture": "jpg png gif bmp tiff webp heic avif jp2 svg ico psd xcf dng cr2 cr3 nef arw orf raf rw2",
    "audio": "mp3 m4a m4b aac flac ogg oga opus wav wma aiff mid amr ape",
    "video": "mp4 m4v mov mkv avi wmv webm mpg flv 3gp mts m2ts vob ogv",
    "archive": "zip tar gz tgz bz2 tbz2 xz txz zst 7z rar cbz cbr iso dmg cab",
    "code": """
        py pyi pyx ipynb js mjs cjs jsx ts tsx vue svelte java kt scala groovy gradle c h cpp hpp cs fs vb go rs
        swift m mm rb php pl pm lua r jl dart ex exs erl hs ml clj lisp el scm f90 pas asm zig nim sh bash zsh fish
        ps1 bat cmd sql css scss less json jsonl xml xsd xsl yaml toml ini cfg conf properties cmake mk tf proto
        diff patch
    """,
    "other": "",
}

KINDS: tuple[str, ...] = tuple(_FORMATS_BY_KIND)

_KIND = {format: kind for kind, formats in _FORMATS_BY_KIND.items() for format in formats.split()}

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
