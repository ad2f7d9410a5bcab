"""Word documents since 2007."""

from collections.abc import Iterator

from desktop_miner.engine.readers.dates import printed_date
from desktop_miner.engine.readers.document import Document
from desktop_miner.engine.readers.fields import join_lines
from desktop_miner.engine.readers.office.ooxml import NOTE, SHOWN_BREAK, TYPED_BREAK, OfficePackage, flatten
from desktop_miner.engine.readers.source import Member, Source
from desktop_miner.engine.readers.xml_tree import attribute, local_name, texts_of

_NEARLY_EMPTY = 100


def read(source: Source, document: Document) -> Iterator[Member]:
    package = OfficePackage(source, document)
    main = package.main
    pages = _split_pages(package.marked_text(), _stated_pages(package))
    document.paged = len(pages) > 1
    notes = _notes(package)
    for page in pages:
        pieces = page.split(NOTE)
        document.pages.append(join_lines("".join(pieces[::2]), *(notes.pop(id, "") for id in pieces[1::2])))
    headers = join_lines(*map(package.text, package.linked(main, "header")))
    footers = join_lines(*map(package.text, package.linked(main, "footer")))
    document.date = printed_date(document.pages[0]) or printed_date(headers) or document.date
    document.pages[0] = join_lines(headers, document.pages[0], footers)
    document.pages[-1] = join_lines(document.pages[-1], *notes.values(), package.shapes_text(main), *package.about)
    # Scans are often pasted into an empty document. In any other, pictures are illustrations.
    if sum(map(len, pages)) < _NEARLY_EMPTY:
        package.embed_pictures(main)
    return package.embedded()


def _stated_pages(package: OfficePackage) -> list[str]:
    if "docProps/app.xml" in package:
        with package.optional():
            return texts_of(package.xml("docProps/app.xml"), "Pages")
    return []


def _split_pages(text: str, stated: list[str]) -> list[str]:
    """Pages depend on layout, so the breaks that Word saved are used only if they match its saved page count."""
    shown = text.replace(TYPED_BREAK, "")
    both = text.replace(f"{TYPED_BREAK}\n{SHOWN_BREAK}", SHOWN_BREAK).replace(TYPED_BREAK + SHOWN_BREAK, SHOWN_BREAK)
    for marked in (shown, both.replace(TYPED_BREAK, SHOWN_BREAK)):
        if [str(marked.count(SHOWN_BREAK) + 1)] == stated:
            return marked.split(SHOWN_BREAK)
    return [shown.replace(SHOWN_BREAK, "")]


def _notes(package: OfficePackage) -> dict[str, str]:
    """Footnotes, endnotes and comments, by kind and id."""
    notes: dict[str, str] = {}
    for part in package.linked(package.main, "footnotes", "endnotes", "comments"):
        with package.optional():
            notes |= {local_name(note) + attribute(note, "id"): flatten(note) for note in package.xml(part)}
    return notes
