"""Any XML: its text and its attributes' values, without the markup."""

import html
import re

from lxml import etree

from desktop_miner.engine.readers import limits
from desktop_miner.engine.readers.decoding import peek, read_in_pieces, read_text
from desktop_miner.engine.readers.document import Document
from desktop_miner.engine.readers.e_invoice import invoice_summary
from desktop_miner.engine.readers.fields import without_encoded_data
from desktop_miner.engine.readers.source import Source, Unreadable
from desktop_miner.engine.readers.xml_tree import all_text, local_name, parse_xml
from desktop_miner.model import State

_INLINE = frozenset({"b", "i", "u", "em", "strong", "span", "a", "sub", "sup", "emphasis", "italic", "bold", "hi"})
# These are large because of their pictures or attachments, and need their structure to be read.
_DOCUMENT_ROOT, _HEAD = r"opendocument|wordDocument|xmlPackage|FictionBook|Invoice|<svg", 4000
# Each of these is within one word, so a piece of the file cannot cut it.
_MARKUP = r"""<!\[CDATA\[|<[/?]?[\w:.-]+/?>?|(?<!\S)[\w:.-]+=["']|["'](?!\S)|(?:\]\]|["']?[/?]?)>"""


def read(source: Source, document: Document) -> None:
    is_large = source.size > limits.PARSED_BYTES and source.job.options.in_pieces
    if is_large and not re.search(_DOCUMENT_ROOT, peek(source, _HEAD)):
        read_in_pieces(source, document, _without_markup)
        return
    text = read_text(source, document)
    trial = Document()
    try:
        root = parse_xml(text.lstrip().encode(errors="replace"), trial, "utf-8")
    except (etree.XMLSyntaxError, Unreadable):
        root = None
    # XML that is not well-formed is indexed as plain text, because a recovering parser would drop parts of it.
    if root is None or trial.state is not State.INDEXED:
        document.pages = [without_encoded_data(text)]
    elif "opendocument" in str(root.tag):
        from desktop_miner.engine.readers.office.opendocument import read_flat

        read_flat(root, document)
    elif local_name(root) == "wordDocument" or "xmlPackage" in str(root.tag):
        from desktop_miner.engine.readers.office.ooxml import flatten

        document.pages = [flatten(root)]
    else:
        heading = invoice_summary(root)
        etree.strip_elements(root, "{*}style", "{*}script", with_tail=False)
        is_drawing = local_name(root) == "svg"
        for element in root.iter(etree.Element):
            if local_name(element) not in _INLINE or element.attrib:
                values = "" if is_drawing else " ".join(map(str, element.values()))
                element.text = f"\n{values}\n{element.text or ''}"
                element.tail = "\n" + (element.tail or "")
        lines = filter(None, map(str.strip, all_text(root).splitlines()))
        document.pages = [heading + without_encoded_data("\n".join(lines))]


def _without_markup(piece: str) -> str:
    return html.unescape(re.sub(_MARKUP, " ", without_encoded_data(piece)))
