"""Times each reader on a small and a tenfold file, or on the files of a folder, in CPU time.

python -m tests.benchmarks.readers [FOLDER]
"""

import gzip
import json
import sys
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from desktop_miner.engine.kinds import format_of
from desktop_miner.engine.readers import Options, read
from tests.engine.readers import binary_samples, container_samples, samples

SMALL = 2000
"""Lines of text in the small file."""


def each(template: str, lines: list[str]) -> str:
    return "".join(template.replace("@", line) for line in lines)


def groups(lines: list[str]) -> list[str]:
    """A page's, message's or entry's worth at a time."""
    return ["\n".join(lines[start : start + 20]) for start in range(0, len(lines), 20)]


def entries(lines: list[str]) -> dict[str, str]:
    return {f"notes/{number}.txt": text for number, text in enumerate(groups(lines))}


def grown(name: str, part: str, end: str, content: str) -> bytes:
    """A stored sample with more content before that end tag."""
    parts = samples.parts_of(samples.stored(name))
    return samples.zipped(parts | {part: parts[part].decode().replace(end, content + end, 1)})


XLSX_ROW = '<row><c t="inlineStr"><is><t>@</t></is></c><c s="3"><v>45197</v></c></row>'
ODS_ROW = "<table:table-row><table:table-cell><text:p>@</text:p></table:table-cell></table:table-row>"

BUILDERS: dict[str, Callable[[list[str]], bytes | str]] = {
    "txt": "\n".join,
    "html": lambda lines: each("<p>@ <b>bold</b></p>", lines),
    "xml": lambda lines: "<a>" + each('<line id="1">@</line>', lines) + "</a>",
    "json": json.dumps,
    "ipynb": lambda lines: json.dumps({"cells": [{"source": line} for line in lines]}),
    "srt": lambda lines: each("1\n00:00:01,000 --> 00:00:02,000\n@\n\n", lines),
    "vcf": lambda lines: each("BEGIN:VCARD\nFN:Kim\nNOTE:@\nEND:VCARD\n", lines),
    "rtf": lambda lines: "{\\rtf1 " + each("{\\b @}{\\footnote note}\\par ", lines) + "}",
    "pdf": lambda lines: samples.pdf(*groups(lines)),
    "docx": lambda lines: samples.docx(each("<w:p><w:r><w:t>@</w:t></w:r></w:p>", lines)),
    "pptx": lambda lines: samples.pptx(groups(lines)),
    "xlsx": lambda lines: grown("accounts.xlsx", "xl/worksheets/sheet1.xml", "</sheetData>", each(XLSX_ROW, lines)),
    "odt": lambda lines: grown("letter.odt", "content.xml", "</office:text>", each("<text:p>@</text:p>", lines)),
    "ods": lambda lines: grown("accounts.ods", "content.xml", "</table:table>", each(ODS_ROW, lines)),
    "epub": lambda lines: samples.epub(groups(lines)),
    "eml": lambda lines: samples.mail("Notes", files=entries(lines)),
    "mbox": lambda lines: samples.mbox(*(samples.mail("Notes", text) for text in groups(lines))),
    "msg": lambda lines: binary_samples.msg("\n".join(lines)),
    "dat": lambda lines: binary_samples.winmail(b"Notes", "a.txt", "\n".join(lines).encode()),
    "zip": lambda lines: samples.zipped(entries(lines)),
    "tgz": lambda lines: gzip.compress(samples.tarred(entries(lines))),
    "7z": lambda lines: samples.seven_zipped(entries(lines)),
    "rar": lambda lines: container_samples.rar(entries(lines), solid=True),
    "pages": lambda lines: container_samples.pages("\n".join(lines)),
    "key": lambda lines: container_samples.keynote(groups(lines)),
    "numbers": lambda lines: container_samples.numbers([[line, 4150] for line in lines]),
    "mobi": lambda lines: container_samples.mobi(each("<p>@</p>", lines)),
    "xps": lambda lines: container_samples.xps(
        [
            "".join(container_samples.glyphs(line, 0, y) for y, line in enumerate(page.split("\n")))
            for page in groups(lines)
        ]
    ),
    "p7m": lambda lines: container_samples.signed("\n".join(lines).encode()),
    "chat.json": lambda lines: json.dumps(
        [{"sender_name": "Kim", "timestamp_ms": 1.7e12, "content": s} for s in lines]
    ),
    "jpg": lambda lines: samples.saved(samples.page_picture(lines[0]).resize((850, len(lines) // 2)), "JPEG"),
    "mp3": lambda lines: samples.mp3(TALB=" ".join(lines)),
}


def milliseconds(format: str, count: int) -> float:
    """The best of three, which leaves out the imports."""
    data = BUILDERS[format]([f"The ferry on line {number} leaves when the tide allows" for number in range(count)])
    times = []
    for _ in range(3):
        start = time.process_time()
        found = samples.documents(f"sample.{format}", data)
        times.append(time.process_time() - start)
    if troubles := [document.reason for document in found if document.state in ("failed", "partial")]:
        sys.exit(f"The {format} sample was not read whole: {troubles[0]}")
    return 1000 * min(times)


def print_growth() -> None:
    print(f"{'format':8}{'small ms':>10}{'tenfold ms':>12}{'growth':>8}")
    for format in BUILDERS:
        small, large = milliseconds(format, SMALL), milliseconds(format, 10 * SMALL)
        print(f"{format:8}{small:10.2f}{large:12.2f}{large / small:8.1f}")


def print_folder(folder: Path) -> None:
    seconds, files = Counter(), Counter()
    for path in filter(Path.is_file, folder.rglob("*")):
        start = time.process_time()
        with path.open("rb") as stream:
            for _ in read(stream, path.name, Options()):
                pass
        seconds[format_of(path.name)] += time.process_time() - start
        files[format_of(path.name)] += 1
    print(f"{'format':8}{'files':>8}{'CPU s':>8}")
    for format, spent in seconds.most_common():
        print(f"{format:8}{files[format]:8}{spent:8.2f}")
    print(f"{'all':8}{files.total():8}{seconds.total():8.2f}")


if __name__ == "__main__":
    if len(sys.argv) > 1:
        print_folder(Path(sys.argv[1]))
    else:
        print_growth()
