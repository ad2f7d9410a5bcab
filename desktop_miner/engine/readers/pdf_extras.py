"""What pypdf adds to pdfium: form values, attachments, and a second try at a damaged file."""

import io
import logging
from collections.abc import Iterator
from functools import partial
from typing import IO, Any

from pypdf import PageObject, PdfReader
from pypdf.generic import DictionaryObject, NameObject, StreamObject

from desktop_miner.engine.readers.decoding import decode
from desktop_miner.engine.readers.document import Document
from desktop_miner.engine.readers.fields import join_lines, without_encoded_data
from desktop_miner.engine.readers.source import Member, Source, Unreadable, mark_partial

# pypdf logs each flaw that it works around, which would end up on the user's terminal.
logging.getLogger("pypdf").addHandler(logging.NullHandler())

_DEEPEST_FIELD = 20
_PASSWORD_FIELD = 1 << 13


def read_extras(stream: IO[bytes], document: Document, annotated: list[int], *, is_xfa: bool) -> Iterator[Member]:
    """Adds to each annotated page its form values. Returns the attachments."""
    pdf = PdfReader(stream)
    files = []
    for index in annotated:
        values = []
        for annotation in _dictionaries(pdf.pages[index].annotations):
            kind = _get(annotation, "/Subtype")
            if kind == "/Widget":
                values.append(_field_value(annotation))
            elif kind == "/FileAttachment":
                files.append(_get(annotation, "/FS"))
        document.pages[index] = join_lines(document.pages[index], *values)
    if is_xfa:
        document.pages[0] = join_lines(document.pages[0], *_xfa_texts(pdf, document))
    return _attachments(pdf, files)


def salvage(source: Source, document: Document) -> None:
    """Reads what is left of a file that pdfium refuses."""
    source.stream.seek(0)
    # A cut-off file has no trailer. Given an empty one, pypdf scans the file for its objects.
    pdf = PdfReader(io.BytesIO(source.stream.read() + b"\ntrailer\n<<>>\nstartxref\n0\n%%EOF\n"))
    # The page tree is often lost too, so pages are taken in the order of their object numbers.
    for number in sorted({*pdf.xref.get(0, ()), *pdf.xref_objStm}):
        try:
            item = pdf.get_object(number)
            if isinstance(item, DictionaryObject) and _get(item, "/Type") == "/Page":
                page = PageObject(pdf)
                page.update(item)
                document.pages.append(page.extract_text())
        except Exception as error:
            source.job.raise_external_error(error)
    document.paged = False
    if not any(map(str.strip, document.pages)):
        document.pages = []
        raise Unreadable
    mark_partial(document)


def _get(dictionary: Any, key: str) -> Any:
    return dictionary[key] if isinstance(dictionary, DictionaryObject) and key in dictionary else None


def _dictionaries(array: Any) -> list[DictionaryObject]:
    items = [item.get_object() for item in array] if isinstance(array, list) else []
    return [item for item in items if isinstance(item, DictionaryObject)]


def _text(value: Any) -> str:
    if isinstance(value, NameObject):
        return ""  # The state of a tick box, such as /Off.
    if isinstance(value, StreamObject):
        return decode(value.get_data())
    if isinstance(value, list):
        return ", ".join(_text(item.get_object()) for item in value)
    if isinstance(value, bytes):
        return decode(value)
    return value if isinstance(value, str) else ""


def _inherited(field: Any, key: str) -> Any:
    for _ in range(_DEEPEST_FIELD):
        if field is None or _get(field, key) is not None:
            break
        field = _get(field, "/Parent")
    return _get(field, key)


def _field_value(widget: DictionaryObject) -> str:
    flags = _inherited(widget, "/Ff")
    if isinstance(flags, int) and flags & _PASSWORD_FIELD:
        return ""
    value = _text(_inherited(widget, "/V"))
    # A choice field stores an option's code, and shows its label.
    for option in _inherited(widget, "/Opt") or ():
        pair = option.get_object()
        if isinstance(pair, list) and len(pair) == 2 and pair[0] == value:
            return _text(pair[1].get_object())
    return value


def _xfa_texts(pdf: PdfReader, document: Document) -> Iterator[str]:
    """An XFA form keeps its labels and values as XML. Its page only asks for Adobe's viewer."""
    from desktop_miner.engine.readers.xml_tree import parse_xml, texts_of

    packets = pdf.xfa or {}
    if "template" in packets:
        template = parse_xml(packets["template"].strip(), document)
        yield from (*texts_of(template, "text"), *texts_of(template, "p"))
    if "datasets" in packets:
        yield without_encoded_data("\n".join(map(str, parse_xml(packets["datasets"].strip(), document).itertext())))


def _attachments(pdf: PdfReader, files: list[Any]) -> Iterator[Member]:
    nodes = [_get(_get(pdf.root_object, "/Names"), "/EmbeddedFiles")]
    for node in nodes:
        files += _dictionaries(_get(node, "/Names"))
        nodes += [kid for kid in _dictionaries(_get(node, "/Kids")) if not any(kid is seen for seen in nodes)]
    for file in files:
        content = _get(_get(file, "/EF"), "/F") or _get(_get(file, "/EF"), "/UF")
        if isinstance(content, StreamObject):
            name = _text(_get(file, "/UF") or _get(file, "/F")).replace("\\", "/").rpartition("/")[2]
            yield Member(name or "attachment", partial(_open, content))


def _open(content: StreamObject) -> io.BytesIO:
    return io.BytesIO(content.get_data())
