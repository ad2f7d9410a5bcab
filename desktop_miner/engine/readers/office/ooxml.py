"""What Word, PowerPoint and Excel files since 2007 have in common: linked parts, and runs of text."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from desktop_miner.engine.kinds import format_of, kind_of
from desktop_miner.engine.readers.document import Document
from desktop_miner.engine.readers.fields import join_lines
from desktop_miner.engine.readers.package import Package, resolve
from desktop_miner.engine.readers.source import Member, Source
from desktop_miner.engine.readers.xml_tree import Element, Events, attribute, local_name, texts_of, walk

# Noncharacters that `marked_text` leaves in Word's text: where a page ended when it was last shown, where a page break
# was typed, and around the kind and id of a note.
SHOWN_BREAK, TYPED_BREAK, NOTE = "\ufdd0", "\ufdd1", "\ufdd2"

_CHARACTERS = {"tab": "\t", "ptab": "\t", "cr": "\n", "br": "\n", "noBreakHyphen": "-", "txbxContent": "\n"}
_NOTE_REFERENCES = ("footnoteReference", "endnoteReference", "commentReference")
# Fallback copies for older programs, moved text's old place, pronunciation aids, and tab stops.
_HIDDEN = ("Fallback", "moveFrom", "rt", "rPh", "tabs", "tabLst")
_WALKED = [
    "{*}" + name
    for name in ("t", "p", "tc", "tr", "textpath", "lastRenderedPageBreak", *_CHARACTERS, *_NOTE_REFERENCES, *_HIDDEN)
]
_SHAPE_PARTS = frozenset({"drawing", "chart", "chartEx", "diagramData", "chartUserShapes"})


class Link(NamedTuple):
    id: str
    kind: str
    part: str


class OfficePackage(Package):
    def __init__(self, source: Source, document: Document) -> None:
        super().__init__(source, document)
        self._links: dict[str, list[Link]] = {}
        self._seen: set[str] = set()
        self._embedded: dict[str, None] = {}
        self.main = self.linked("", "officeDocument")[0]
        self.about = self.read_properties("docProps/core.xml")

    def links(self, part: str) -> list[Link]:
        """A part's relationships, without those to external targets."""
        if part not in self._links:
            folder, slash, name = part.rpartition("/")
            listing = f"{folder}{slash}_rels/{name}.rels"
            links = (
                Link(link.get("Id", ""), link.get("Type", "").rpartition("/")[2], resolve(part, link.get("Target", "")))
                for link in (self.xml(listing) if listing in self else ())
                if link.get("TargetMode") != "External"
            )
            self._links[part] = [link for link in links if link.part in self]
        return self._links[part]

    def linked(self, part: str, *kinds: str) -> list[str]:
        return [link.part for link in self.links(part) if link.kind in kinds]

    def listed(self, tag: str) -> list[tuple[Element, str | None]]:
        """The main part's slides or sheets in their order, each with its part unless that is missing."""
        parts = {link.id: link.part for link in self.links(self.main)}
        entries = ((entry, attribute(entry, "id")) for entry in self.xml(self.main).iter("{*}" + tag))
        return [(entry, parts.get(id)) for entry, id in entries if id]

    def text(self, part: str) -> str:
        """The text of a part and its shapes. If it is damaged, the document is marked as partial."""
        with self.optional():
            return join_lines(flatten(self.xml(part)), self.shapes_text(part))
        return ""

    def marked_text(self) -> str:
        """The text of Word's main part, with marks for page breaks and notes."""
        return _text_of(self.walk(self.main, _WALKED), marks=True)

    def shapes_text(self, part: str) -> str:
        """The text of the charts, SmartArt and drawings that a part shows."""
        texts = []
        for _, kind, target in self.links(part):
            if kind in _SHAPE_PARTS and target not in self._seen:
                self._seen.add(target)
                with self.optional():
                    root = self.xml(target)
                    caches = root.iter("{*}strCache", "{*}multiLvlStrCache", "{*}strLit", "{*}strDim", "{*}tx")
                    labels = [text for cache in caches for text in texts_of(cache, "v") or texts_of(cache, "pt")]
                    texts += [flatten(root), *labels, self.shapes_text(target)]
            # A chart's own workbook only repeats its labels.
            elif kind in ("package", "oleObject", "aFChunk") and "/charts/" not in part:
                self._embedded[target] = None
        return join_lines(*texts)

    def embed_pictures(self, part: str) -> None:
        self._embedded |= dict.fromkeys(self.linked(part, "image"))

    def embedded(self) -> Iterator[Member]:
        """The documents inside the parts that were read."""
        for part in self._embedded:
            if kind_of(format_of(part)) in ("document", "spreadsheet", "presentation", "picture"):
                entry = self.entries[part.lower()]
                yield Member(part.rpartition("/")[2], partial(self.zip.open, entry), entry.file_size)


def flatten(root: Element) -> str:
    """The text under `root`, with lines between paragraphs and tabs between cells."""
    return _text_of(walk(root, _WALKED), marks=False)


def _text_of(events: Events, marks: bool) -> str:
    pieces, hidden = [""], 0
    for event, element in events:
        name = local_name(element)
        if name in _HIDDEN:
            hidden += 1 if event == "start" else -1
        elif hidden:
            continue
        elif event == "end":
            if name == "t":
                pieces.append(element.text or "")
            elif name == "p":
                pieces.append("\n")
            elif name in ("tc", "tr") and pieces[-1] in ("\n", "\t"):
                pieces[-1] = "\t" if name == "tc" else "\n"
        elif name in _CHARACTERS:
            is_typed_break = marks and name == "br" and attribute(element, "type") == "page"
            pieces.append("\n" + TYPED_BREAK if is_typed_break else _CHARACTERS[name])
        elif name == "textpath":
            pieces.append(f"\n{element.get('string', '')}\n")  # WordArt and watermarks.
        elif marks and name == "lastRenderedPageBreak":
            pieces.append(SHOWN_BREAK)
        elif marks and name in _NOTE_REFERENCES:
            pieces.append(f"{NOTE}{name.removesuffix('Reference')}{attribute(element, 'id')}{NOTE}")
    return "".join(pieces).strip()
