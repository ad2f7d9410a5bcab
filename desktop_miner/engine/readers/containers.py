"""Many formats are a zip or an OLE file. What is inside tells them apart."""

from desktop_miner.engine.readers.source import Locked, Source

_ZIP_FOLDERS = {"word": "word", "ppt": "slides", "xl": "sheets"}
_OLE_STREAMS = {
    "__properties_version1.0": "outlook",
    "WordDocument": "old_word",
    "PowerPoint Document": "old_slides",
    "Workbook": "sheets",
    "Book": "sheets",
}


def zip_reader(source: Source) -> str | None:
    from zipfile import BadZipFile, ZipFile

    try:
        archive = ZipFile(source.stream)
    except BadZipFile:
        return None
    names = archive.namelist()
    if "[Content_Types].xml" in names:
        folders = {name.partition("/")[0] for name in names}
        return next((reader for folder, reader in _ZIP_FOLDERS.items() if folder in folders), None)
    if "META-INF/container.xml" in names:
        return "epub"
    if "content.xml" in names and ("mimetype" in names or "META-INF/manifest.xml" in names):
        return "opendocument"
    return "archive"


def ole_reader(source: Source) -> str | None:
    from olefile import OleFileIO

    ole = OleFileIO(source.stream)
    if ole.exists("EncryptedPackage"):
        raise Locked
    return next((reader for stream, reader in _OLE_STREAMS.items() if ole.exists(stream)), None)
