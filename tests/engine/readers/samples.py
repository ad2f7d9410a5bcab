"""Builds files for the readers' tests and benchmark.

In files/, the flat OpenDocument files are the sources; LibreOffice converted them to the other formats.
Calibre made the Kindle books, DjVuLibre the DjVu file, and FFmpeg and ExifTool the video.
"""

import gzip
import io
import tarfile
import zipfile
from email.message import EmailMessage
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont
from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

from desktop_miner.engine.readers import Document, Options, read

FILES = Path(__file__).parent / "files"
RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def documents(name: str, data: bytes | str, **options) -> list[Document]:
    return list(read(io.BytesIO(as_bytes(data)), name, Options(**options)))


def only(name: str, data: bytes | str, **options) -> Document:
    (document,) = documents(name, data, **options)
    return document


def text_of(document: Document) -> str:
    return "\n".join(document.pages)


def as_bytes(data: bytes | str) -> bytes:
    return data.encode() if isinstance(data, str) else data


def stored(name: str) -> bytes:
    path = FILES / name
    return path.read_bytes() if path.exists() else gzip.decompress((FILES / f"{name}.gz").read_bytes())


def zipped(entries: dict) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in entries.items():
            archive.writestr(zipfile.ZipInfo(name, (2022, 5, 6, 7, 8, 10)), data, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def parts_of(data: bytes) -> dict:
    archive = zipfile.ZipFile(io.BytesIO(data))
    return {name: archive.read(name) for name in archive.namelist()}


def tarred(entries: dict) -> bytes:
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode="w") as archive:
        for name, data in entries.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(as_bytes(data))
            archive.addfile(entry, io.BytesIO(as_bytes(data)))
    return file.getvalue()


def seven_zipped(entries: dict, **options) -> bytes:
    from py7zr import SevenZipFile

    file = io.BytesIO()
    with SevenZipFile(file, "w", **options) as archive:
        for name, data in entries.items():
            archive.writestr(data, name)
    return file.getvalue()


def links(*targets: tuple[str, str]) -> str:
    """A relationships part, from kinds and targets. The ids are r0, r1 and so on."""
    listed = "".join(
        f'<Relationship Id="r{number}" Type="{RELATIONSHIPS}/{kind}" Target="{target}"/>'
        for number, (kind, target) in enumerate(targets)
    )
    return (
        f'<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{listed}</Relationships>'
    )


def office(main: str, parts: dict) -> bytes:
    return zipped({"[Content_Types].xml": "<Types/>", "_rels/.rels": links(("officeDocument", main)), **parts})


def docx(body: str, parts: dict | None = None) -> bytes:
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    document = f'<w:document xmlns:w="{namespace}"><w:body>{body}</w:body></w:document>'
    return office("word/document.xml", {"word/document.xml": document, **(parts or {})})


def pptx(slides: list[str], parts: dict | None = None) -> bytes:
    ids = "".join(f'<sldId id="{256 + number}" r:id="r{number}"/>' for number in range(len(slides)))
    listing = {
        "ppt/presentation.xml": f'<presentation xmlns:r="{RELATIONSHIPS}">{ids}</presentation>',
        "ppt/_rels/presentation.xml.rels": links(*(("slide", f"slides/{n}.xml") for n in range(len(slides)))),
    }
    pages = {f"ppt/slides/{number}.xml": f"<sld><p><t>{text}</t></p></sld>" for number, text in enumerate(slides)}
    return office("ppt/presentation.xml", listing | pages | (parts or {}))


def epub(chapters: list[str], parts: dict | None = None) -> bytes:
    numbers = range(len(chapters))
    items = "".join(f'<item id="c{number}" href="chapter%20{number}.xhtml"/>' for number in reversed(numbers))
    spine = "".join(f'<itemref idref="c{number}"/>' for number in numbers)
    index = f"<package><title>Tides</title><creator>Ada Voss</creator>{items}<spine>{spine}</spine></package>"
    pages = {
        f"book/chapter {number}.xhtml": f"<html><head><title/></head><body><p>{text}</p></body></html>"
        for number, text in enumerate(chapters)
    }
    container = '<container><rootfile full-path="book/index.opf"/></container>'
    return zipped({"META-INF/container.xml": container, "book/index.opf": index, **pages, **(parts or {})})


def mail(subject: str, body: str = "See the attachment.", files: dict | None = None) -> bytes:
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = "Inès <ines@example.org>", "kim@example.org", subject
    message["Date"] = "Tue, 14 Mar 2023 09:30:00 +0000"
    message.set_content(body)
    for name, data in (files or {}).items():
        message.add_attachment(as_bytes(data), maintype="application", subtype="octet-stream", filename=name)
    if files:
        message.set_boundary(f"part-{len(subject)}")
    return message.as_bytes()


def mbox(*mails: bytes) -> bytes:
    return b"".join(b"From ines@example.org Tue Mar 14 09:30:00 2023\n" + data + b"\n" for data in mails)


def pdf_writer(*pages: str) -> PdfWriter:
    writer = PdfWriter()
    font = names(Type="/Font", Subtype="/Type1", BaseFont="/Helvetica")
    for text in pages:
        page = writer.add_blank_page(595, 842)
        page[NameObject("/Resources")] = names(Font=names(F1=font))
        lines = "".join(f"({line}) Tj T* " for line in text.splitlines())
        page.replace_contents(pdf_stream(f"BT /F1 12 Tf 14 TL 50 780 Td {lines}ET"))
    return writer


def pdf_stream(content: str) -> DecodedStreamObject:
    stream = DecodedStreamObject()
    stream.set_data(content.encode("latin-1"))
    return stream


def names(**entries) -> DictionaryObject:
    """A PDF dictionary whose plain strings are names."""
    return DictionaryObject(
        {NameObject(f"/{key}"): NameObject(value) if type(value) is str else value for key, value in entries.items()}
    )


def written(writer: PdfWriter) -> bytes:
    file = io.BytesIO()
    writer.write(file)
    return file.getvalue()


def pdf(*pages: str) -> bytes:
    return written(pdf_writer(*pages))


def page_picture(line: str) -> Image.Image:
    image = Image.new("L", (850, 1100), "white")
    ImageDraw.Draw(image).multiline_text((110, 150), f"{line}\n" * 5, font=ImageFont.load_default(34), spacing=30)
    return image


def saved(image: Image.Image, format: str, **options) -> bytes:
    file = io.BytesIO()
    image.save(file, format, **options)
    return file.getvalue()


def mp3(**frames: str) -> bytes:
    body = b""
    for name, value in frames.items():
        data = b"\x01" + value.encode("utf-16")
        body += name.encode() + len(data).to_bytes(4) + b"\0\0" + data
    return b"ID3\x03\0\0" + bytes(len(body) >> shift & 0x7F for shift in (21, 14, 7, 0)) + body + bytes(200)
