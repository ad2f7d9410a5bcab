"""Web pages, read as a browser shows them."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from desktop_miner.engine.readers.dates import printed_date, stated_date
from desktop_miner.engine.readers.decoding import read_text
from desktop_miner.engine.readers.document import Document
from desktop_miner.engine.readers.fields import join_lines, set_properties
from desktop_miner.engine.readers.source import Source
from desktop_miner.engine.text.word_lists import word_list

_HIDDEN = word_list("script style template iframe noembed noframes rp rt title")
_BLOCKS = word_list(
    "address article aside blockquote br caption center dd details div dl dt fieldset figcaption figure footer form "
    "h1 h2 h3 h4 h5 h6 header hr legend li main nav ol option p pre section summary table text textarea ul"
)
_CELLS, _CONTROLS = ("td", "th"), ("button", "label", "select")
_SPECIAL = _HIDDEN | _BLOCKS | {*_CELLS, *_CONTROLS, "tr", "img", "input"}
_UNLABELLED = ("hidden", "password", "checkbox", "radio")
# Unicode noncharacters mark visible line, cell and row ends, so that they survive the collapsing of white space.
_LINE, _CELL, _ROW = "\ufdd0", "\ufdd1", "\ufdd2"
_AROUND = dict.fromkeys(_BLOCKS, _LINE) | dict.fromkeys(_CONTROLS, " ") | {"tr": _ROW}


def read(source: Source, document: Document) -> None:
    tree = _parse(read_text(source, document))
    title = tree.css_first("head > title")
    meta = {
        (node.attrs.get("name") or node.attrs.get("property") or "").lower(): node.attrs.get("content") or ""
        for node in tree.css("meta[content]")
    }
    set_properties(document, title.text() if title else "", meta.get("author"))
    text = _visible_text(tree)
    document.pages = [join_lines(text, meta.get("description", ""), meta.get("keywords", ""))]
    document.date = stated_date(meta.get("article:published_time") or meta.get("date")) or printed_date(text)


def html_text(html: str) -> str:
    return _visible_text(_parse(html))


def _parse(html: str) -> LexborHTMLParser:
    # In XHTML these may be empty. An HTML parser would take the rest of the page for their content.
    return LexborHTMLParser(re.sub(r"<(?:title|script|style|textarea|iframe)\b[^<>]*/>", "", html))


def _visible_text(tree: LexborHTMLParser) -> str:
    if (body := tree.body) is None:
        return ""
    # One walk is several times as fast as selectors are. Backwards, so that children are changed before their parent.
    for node, tag in reversed([(node, tag) for node in body.traverse() if (tag := node.tag) in _SPECIAL]):
        if tag == "pre":
            _keep_line_breaks(node)
        if mark := _AROUND.get(tag or ""):
            node.insert_before(mark)
            node.insert_after(mark)
        elif tag in _CELLS:
            node.insert_after(_CELL)
        elif tag in _HIDDEN:
            node.decompose()
        else:
            _add_label(node, "alt" if tag == "img" else "value")
    text = " ".join(body.text().split())
    text = re.sub(f"{_LINE}[ {_LINE}]*", "\n", text).replace(" \n", "\n")
    if _CELL in text:
        # An empty cell keeps its place, and a paragraph that fills a cell does not end the row.
        for gap in " \n":
            text = text.replace(gap + _CELL, _CELL).replace(_CELL + gap, _CELL)
        text = text.replace(_CELL + _ROW, _ROW).replace(_CELL, "\t")
    return re.sub(f"{_ROW}[ \n{_ROW}]*", "\n", text.replace("\n" + _ROW, _ROW).replace(" " + _ROW, _ROW)).strip()


def _keep_line_breaks(node: LexborNode) -> None:
    for piece in [piece for piece in node.traverse(include_text=True) if piece.is_text_node]:
        if "\n" in (text := piece.text_content or ""):
            piece.replace_with(text.replace("\n", _LINE))


def _add_label(node: LexborNode, attribute: str) -> None:
    label = node.attrs.get(attribute)
    if label is not None and (node.attrs.get("type") or "").lower() not in _UNLABELLED:
        node.insert_after(f" {label} ")
