"""Web pages, read as a browser shows them."""

import re
from collections.abc import Iterable, Iterator

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from desktop_miner.engine.readers import limits
from desktop_miner.engine.readers.dates import printed_date, stated_date
from desktop_miner.engine.readers.decoding import read_text, text_pieces
from desktop_miner.engine.readers.document import Document
from desktop_miner.engine.readers.fields import clean, join_lines, set_properties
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
_AROUND = dict.fromkeys(_BLOCKS, _LINE.encode()) | dict.fromkeys(_CONTROLS, b" ") | {"tr": _ROW.encode()}
# Inside a tag: whether an attribute has a `<`, as a tooltip with markup does, and all up to the tag's end.
_HOLDS_MARKUP, _REST_OF_TAG = r"(?=[^<>]*+<)", r"""(?:=\s*"[^"]*"?|=\s*'[^']*'?|[^>])*+"""
# Comments, elements and tags that must stay in one part, and the tags before which a page can be cut.
_LANDMARK = (
    r"(?is)<(?!/(?!table|pre))"  # For speed: most end tags do not matter.
    rf"(?:!--.*?(?:-->|\Z)|({'|'.join(_HIDDEN - {'rp', 'rt'})}|textarea)(?=[\s>])(?![^<>]*/>).*?(?:</\1|\Z)"
    rf"|(?P<tag>/?table|/?pre|tr|p|div|li|br)(?=[\s/>])(?:{_HOLDS_MARKUP}{_REST_OF_TAG})?"
    rf"|[a-z]{_HOLDS_MARKUP}{_REST_OF_TAG})"
)
_REOPEN = {"table": "<table><tr><td>", "pre": "<pre>"}
_DEEPEST_REOPENED = 20


def read(source: Source, document: Document) -> None:
    if source.size > limits.TEXT_PIECE_BYTES and source.job.options.in_pieces:
        parts = _parts(text_pieces(source, document))
        tree = _parse(next(parts))
        document.rest = ("\n" + clean(html_text(part)) for part in parts)
    else:
        tree = _parse(read_text(source, document))
    title = tree.css_first("head > title")
    meta = {
        (node.attrs.get("name") or node.attrs.get("property") or "").lower(): node.attrs.get("content") or ""
        for node in tree.tags("meta")
        if "content" in node.attrs
    }
    set_properties(document, title.text() if title else "", meta.get("author"))
    text = _visible_text(tree)
    document.pages = [join_lines(text, meta.get("description", ""), meta.get("keywords", ""))]
    document.date = stated_date(meta.get("article:published_time") or meta.get("date")) or printed_date(text)


def html_text(html: str) -> str:
    return _visible_text(_parse(html))


def _parts(pieces: Iterable[str]) -> Iterator[str]:
    """A long page as pages of their own, since a parsed page takes 25 times its size in memory."""
    html, searched = "", 0
    for piece in pieces:
        html += piece
        # Where there is no place to cut, searching again after each piece would take quadratic time.
        if len(html) > 2 * searched:
            cut, reopened = _last_cut(html)
            if cut:
                yield html[:cut]
                html = reopened + html[cut:]
            searched = len(html)
    yield html


def _last_cut(html: str) -> tuple[int, str]:
    """Where the last line or row starts, and the tags that put what follows in a table or `pre` again."""
    cut, around = 0, list[str]()
    opened: list[str] = []
    for found in re.finditer(_LANDMARK, html):
        tag = (found["tag"] or "").lower()
        if tag in _REOPEN:
            opened = [*opened[1 - _DEEPEST_REOPENED :], tag]
        elif tag.startswith("/"):
            opened = opened[:-1] if opened[-1:] == [tag[1:]] else opened
        elif tag:
            cut, around = found.start(), opened
    return cut, "".join(_REOPEN[tag] for tag in around)


def _parse(html: str) -> LexborHTMLParser:
    # In XHTML these may be empty. An HTML parser would take the rest of the page for their content.
    html = re.sub(r"<(?:title|script|style|textarea|iframe)\b[^<>]*/>", "", html)
    return LexborHTMLParser(html, options=LexborDocumentOptions.WO_EVENTS)


def _visible_text(tree: LexborHTMLParser) -> str:
    if (body := tree.body) is None:
        return ""
    # One walk is several times as fast as selectors are. Backwards, so that children are changed before their parent.
    for node, tag in reversed([(node, tag) for node in body.traverse() if (tag := node.tag) in _SPECIAL]):
        if tag == "pre" and not _is_in_pre(node):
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
    lines = filter(None, map(str.strip, body.text_lexbor().replace("\n", " ").split(_LINE)))
    # No white space but the space is printable. Most lines need no splitting into words, which is slow.
    text = "\n".join([line if line.isprintable() and "  " not in line else " ".join(line.split()) for line in lines])
    if _CELL in text:
        # An empty cell keeps its place, and a paragraph that fills a cell does not end the row.
        for gap in " \n":
            text = text.replace(gap + _CELL, _CELL).replace(_CELL + gap, _CELL)
        text = text.replace(_CELL + _ROW, _ROW).replace(_CELL, "\t")
    if _ROW in text:
        text = re.sub(f"{_ROW}[ \n{_ROW}]*", "\n", text.replace("\n" + _ROW, _ROW).replace(" " + _ROW, _ROW))
    return text.strip()


def _is_in_pre(node: LexborNode) -> bool:
    """Then the outermost one keeps the line breaks. Doing it for each unclosed `pre` would take quadratic time."""
    parent = node.parent
    while parent is not None and parent.tag != "pre":
        parent = parent.parent
    return parent is not None


def _keep_line_breaks(node: LexborNode) -> None:
    for piece in [piece for piece in node.traverse(include_text=True) if piece.is_text_node]:
        if "\n" in (text := piece.text_content or ""):
            piece.replace_with(text.replace("\n", _LINE))


def _add_label(node: LexborNode, attribute: str) -> None:
    label = node.attrs.get(attribute)
    if label is not None and (node.attrs.get("type") or "").lower() not in _UNLABELLED:
        node.insert_after(f" {label} ")
