"""Excel workbooks, old and new. A sheet is a page that starts with its name."""

import re
from collections.abc import Iterator

from desktop_miner.readers.document import Document
from desktop_miner.readers.ooxml import OfficePackage
from desktop_miner.readers.oxide import parsed
from desktop_miner.readers.source import Member, Source


def read(source: Source, document: Document) -> Iterator[Member] | None:
    document.paged = True
    package = OfficePackage(source, document) if source.stream.read(2) == b"PK" else None
    if package:
        source.job.spend(sum(entry.file_size for entry in package.entries.values()))
    with parsed(source, "xlsx" if package else "xls") as workbook:
        document.pages = _split(workbook.plain_text(), re.findall(r"(?m)^## (.*)", workbook.to_markdown()))
    return None


def _split(text: str, names: list[str]) -> list[str]:
    starts = [0]
    for name in names[1:]:
        starts.append(max(f"{text}\n".find(f"\n\n{name}\n", starts[-1]), starts[-1]))
    return [text[start:end].strip() for start, end in zip(starts, [*starts[1:], len(text)])]
