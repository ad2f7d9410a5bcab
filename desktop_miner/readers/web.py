"""Web pages, read as a browser shows them."""

import re

from selectolax.lexbor import LexborHTMLParser

from desktop_miner.readers.dates import printed_date, stated_date
from desktop_miner.readers.decoding import read_text
from desktop_miner.readers.document import Document
from desktop_miner.readers.fields import join_lines, set_properties
from desktop_miner.readers.source import Source

_UNSEEN = ["script", "style", "template", "iframe", "noembed", "noframes", "rp", "rt", "title"]
_BLOCKS = (
    "address,article,aside,blockquote,br,caption,center,dd,details,div,dl,dt,fieldset,figcaption,figure,footer,form,"
    "h1,h2,h3,h4,h5,h6,header,hr,legend,li,main,nav,ol,option,p,pre,section,summary,table,text,textarea,tr,ul"
)
_LABELLED = "img[alt],input[value]:not([type=hidden i],[type=password i],[type=checkbox i],[type=radio i])"
# Noncharacters stand for the breaks that a reader sees, while the source's own white space is collapsed.
_LINE, _CELL = "\ufdd0", "\ufdd1"


def read(source: Source, document: Document) -> None:
    tree = _parse(read_text(source, document, is_html=True))
    title = tree.css_first("head > title")
    meta = {
        (node.attrs.get("name") or node.attrs.get("property") or "").lower(): node.attrs.get("content") or ""
        for node in tree.css("meta[content]")
    }
    set_properties(document, title.text() if title else "", meta.get("author"))
    text = _shown_text(tree)
    document.pages = [join_lines(text, meta.get("description", ""), meta.get("keywords", ""))]
    document.date = stated_date(meta.get("article:published_time") or meta.get("date")) or printed_date(text)


def html_text(html: str) -> str:
    return _shown_text(_parse(html))


def _parse(html: str) -> LexborHTMLParser:
    # In XHTML these may be empty. An HTML parser would take the rest of the page for their content.
    return LexborHTMLParser(re.sub(r"<(?:title|script|style|textarea|iframe)\b[^<>]*/>", "", html))


def _shown_text(tree: LexborHTMLParser) -> str:
    tree.strip_tags(_UNSEEN, recursive=True)
    body = tree.body
    if body is None:
        return ""
    for node in body.css("pre"):
        for piece in [piece for piece in node.traverse(include_text=True) if piece.is_text_node]:
            if "\n" in (text := piece.text_content or ""):
                piece.replace_with(text.replace("\n", _LINE))
    for selector, mark in ((_BLOCKS, _LINE), ("td,th", _CELL), ("button,label,select", " ")):
        for node in body.css(selector):
            node.insert_before(mark)
            node.insert_after(mark)
    for node in body.css(_LABELLED):
        node.insert_after(f" {node.attrs.get('alt') or node.attrs.get('value') or ''} ")
    text = " ".join(body.text().split())
    text = re.sub(f"{_LINE}[ {_LINE}{_CELL}]*", "\n", text)
    text = re.sub(f"{_CELL}[ {_CELL}]*", "\t", text)
    return text.replace(" \t", "\t").replace("\t\n", "\n").replace(" \n", "\n").strip()
