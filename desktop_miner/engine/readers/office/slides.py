"""PowerPoint presentations since 2007. A slide is a page, with its notes and comments."""

from collections.abc import Iterator

from desktop_miner.engine.readers.document import Document
from desktop_miner.engine.readers.fields import join_lines
from desktop_miner.engine.readers.office.ooxml import OfficePackage, flatten
from desktop_miner.engine.readers.source import Member, Source, mark_partial
from desktop_miner.engine.readers.xml_tree import texts_of


def read(source: Source, document: Document) -> Iterator[Member]:
    package = OfficePackage(source, document)
    document.paged = True
    seen: set[str] = set()
    for _, slide in package.listed("sldId"):
        if slide is None:
            mark_partial(document)
        document.pages.append(_slide_text(package, slide, seen) if slide else "")
    document.pages[:1] = [join_lines(*document.pages[:1], *package.about)]
    return package.embedded()


def _slide_text(package: OfficePackage, slide: str, seen: set[str]) -> str:
    texts = [package.text(slide)]
    with package.optional():
        texts += map(package.text, package.linked(slide, "notesSlide"))
        for comments in map(package.xml, package.linked(slide, "comments")):
            texts += [*texts_of(comments, "text"), flatten(comments)]
        texts.append(_background_text(package, slide, seen))
    return join_lines(*texts)


def _background_text(package: OfficePackage, part: str, seen: set[str]) -> str:
    """The text of a slide's layout and master, without placeholders. Only the first slide that uses them gets it."""
    texts = []
    for parent in package.linked(part, "slideMaster" if part in seen else "slideLayout"):
        if parent not in seen:
            seen.add(parent)
            shapes = package.xml(parent).iter("{*}sp")
            texts += [flatten(shape) for shape in list(shapes) if next(shape.iter("{*}ph"), None) is None]
            texts.append(_background_text(package, parent, seen) if "slideMaster" not in parent else "")
    return join_lines(*texts)
