import csv
import json
import sys
from xml.etree import ElementTree

import pytest
from pypdf import PdfReader, PdfWriter
from pypdf.annotations import Text
from selectolax.lexbor import LexborHTMLParser

MARKUP = "<img src=x> & co" if sys.platform != "win32" else "a & co"


@pytest.fixture(scope="module")
def shelf(shared_shelf):
    files = {"=1+1/a.mp4": "twin", f"{MARKUP}/b.MP4": "twin", "long.txt": "word " * 3, "=cmd/-1;=2.mp4": "-"}
    files[f"{MARKUP}/large.mp4"] = "x" * 5000
    return shared_shelf.fill(files | {f"odd/file.x{number}y": "1" * (20 + number) for number in range(60)})


@pytest.fixture(autouse=True)
def no_display(monkeypatch, shelf):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("XDG_DATA_HOME", str(shelf.base / "data"))


def exported(shelf, ending, command="stats"):
    path = shelf.base / f"report.{ending}"
    assert shelf.run(command, "--export", path) == (0, "", f"Wrote {path}\n")
    return path


def test_stats_for_programs_and_for_people(shelf):
    stats = json.loads(shelf.run("stats", "--json")[1])
    assert stats["files"] == 65
    assert {"format": "mp4", "kind": "video", "files": 4, "bytes": 5009}.items() <= stats["formats"][0].items()
    status, output, _ = shelf.run("stats", "--by", "formats,largest", "--limit", 2, "--query", "ext:mp4,txt,x1y")
    assert (status, "66.67%" in output, "█" in output, "and 1 more" in output) == (0, True, True, True)


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (("stats", "--by", "colour"), 2, "not 'colour'"),
        (("stats", "--export", "report.docx"), 2, ".pdf"),
        (("stats", "--export", "no/such/folder.csv"), 1, "Cannot write"),
        (("duplicates", "--near", "--similarity", "0.1"), 2, "from 0.5 to 1"),
    ],
)
def test_wrong_usage(shelf, arguments, status, cause):
    result = shelf.run(*arguments, cwd=shelf.base)
    assert (result[0], cause in result[2], result[2].count("\n")) == (status, True, 1)


@pytest.mark.parametrize(
    ("command", "ending"), [("duplicates", "csv"), *(("stats", one) for one in ("csv", "html", "pdf", "png", "svg"))]
)
def test_an_export_replaces_an_earlier_report_and_no_other_file(shelf, tmp_path, command, ending):
    path = tmp_path / f"taxes.{ending}"
    path.write_text("my own figures")
    status, _, message = shelf.run(command, "--export", path)
    assert (status, "--overwrite" in message, path.read_text()) == (1, True, "my own figures")
    assert shelf.run(command, "--export", path, "--overwrite")[0] == 0
    path.chmod(0o600)
    whole, mode = path.read_bytes(), path.stat().st_mode
    assert shelf.run(command, "--export", path, "--query", "word")[0] == 0
    assert path.read_bytes() != whole and path.stat().st_mode == mode


def test_an_export_takes_an_empty_file_and_spares_a_report_with_comments(shelf, tmp_path):
    (path := tmp_path / "report.pdf").touch()
    assert shelf.run("stats", "--export", path)[0] == 0
    commented = PdfWriter(path, incremental=True)
    commented.add_annotation(0, Text(rect=(0, 0, 9, 9), text="Ask Kim"))
    commented.write(path)
    assert (shelf.run("stats", "--export", path)[0], b"Ask Kim" in path.read_bytes()) == (1, True)


def test_no_cell_is_a_formula(shelf):
    with exported(shelf, "csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert sum(int(row["files"]) for row in rows if row["breakdown"] == "format") == 65
    assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row.values())
    with exported(shelf, "csv", "duplicates").open(encoding="utf-8-sig", newline="") as file:
        assert [(row["group"], row["spare"]) for row in csv.DictReader(file)] == [("1", "no"), ("1", "yes")]


def test_the_page_stands_alone_and_names_stay_text(shelf):
    page = LexborHTMLParser(exported(shelf, "html").read_text("utf-8"))
    assert len(page.css("svg")) == 8
    assert not page.css("img, script, link, [src], [href]")
    assert MARKUP in [node.text() for node in page.css("td")]
    assert MARKUP in [node.text() for node in page.css("svg text")]


def test_pictures_and_pdf(shelf):
    assert MARKUP in [node.text for node in ElementTree.parse(exported(shelf, "svg")).iter()]
    assert exported(shelf, "PNG").read_bytes().startswith(b"\x89PNG")
    words = [page.extract_text().split() for page in PdfReader(exported(shelf, "pdf")).pages]
    assert {f"x{number}y" for number in range(60)} <= {word for page in words[1:] for word in page}


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the trash cannot be pointed at a test's folder")
def test_duplicates_go_to_the_real_trash(shelf):
    [group] = json.loads(shelf.run("duplicates", "--json")[1])
    first, second = group["paths"]
    status, output, _ = shelf.run("duplicates", "--trash", first, "--trash", second)
    assert (status, output.count("last copy")) == (1, 2)
    assert json.loads(shelf.run("duplicates", "--trash", second, "--json")[1]) == {
        "trashed": [second],
        "left": [],
        "batch": 2,
    }
    assert [path.read_text() for path in (shelf.base / "data/Trash/files").iterdir()] == ["twin"]
    shelf.fill({second: "twin"})
