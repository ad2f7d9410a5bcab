import json
import subprocess
import sys

import pytest


@pytest.fixture(scope="module")
def shelf(shared_shelf):
    name = "[red]bold[/].txt".replace("/", "") if sys.platform == "win32" else "[red]\x1b[31mname.txt"
    return shared_shelf.fill({name: "The café is [blink]open", "Sub/b.txt": "café closed", "cut.pdf": "%PDF-1.7"})


def answer(shelf, *arguments):
    code, output, messages = shelf.run(*arguments, "--json")
    assert code == 0, messages
    return json.loads(output)


def test_hits_for_people_are_plain_text(shelf):
    code, output, _ = shelf.run("search", "cafe", "open", "--explain")
    assert code == 0 and "[red]" in output and "[blink]open" in output and "\x1b" not in output
    assert "missing: open" in output and "score" in output


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_queries_from_a_file(shelf, encoding, tmp_path):
    (tmp_path / "queries.txt").write_bytes("café\r\n\r\n-closed café\r\n".encode(encoding))
    answers = answer(shelf, "search", "--from", tmp_path / "queries.txt")
    assert [one["total"] for one in answers] == [2, 1]
    assert answers[0]["hits"][0].keys() >= {"path", "member", "title", "score", "page", "snippet", "missing", "offline"}


def test_a_long_list_keeps_its_order_and_names_a_bad_line(shelf, tmp_path):
    queries = ["café", "-closed café", "nowhere"] * 100
    (listing := tmp_path / "queries.txt").write_text("\n".join(queries), "utf-8")
    assert [one["total"] for one in answer(shelf, "search", "--from", listing)] == [2, 1, 0] * 100
    listing.write_text("\n".join([*queries, "size:huge", "café"]), "utf-8")
    status, output, message = shelf.run("search", "--from", listing, "--json")
    assert (status, output) == (2, "") and "line 301" in message


def test_status(shelf):
    assert answer(shelf, "status")["states"] == {"indexed": 2, "failed": 1}
    assert answer(shelf, "status", "--under", shelf.root / "Sub")["files"] == 1
    assert answer(shelf, "status", "--state", "failed") == [answer(shelf, "status", shelf.root / "cut.pdf")]
    assert "2 indexed, 1 failed" in shelf.run("status")[1]


def test_upkeep_commands(shelf):
    assert answer(shelf, "retry")["updated"] == 1
    assert answer(shelf, "folder", shelf.root, "--ocr-pictures")["ocr_pictures"]
    assert answer(shelf, "searches", "--save", "Cafés", "café")["saved"] == [{"name": "Cafés", "query": "café"}]
    assert answer(shelf, "exclude", "*.log")["exclusions"] == ["*.log"]
    assert answer(shelf, "exclude", "--remove", "*.LOG ")["exclusions"] == []
    assert answer(shelf, "doctor")["ok"]


@pytest.mark.parametrize(
    ("arguments", "status", "named"),
    [
        (["search", "size:huge"], 2, "huge"),
        (["search"], 2, "query"),
        (["search", "x", "--ranker", "magic"], 2, "magic"),
        (["search", "x", "--under", "nowhere"], 1, "nowhere"),
        (["index", "nowhere"], 1, "nowhere"),
        (["forget", "nowhere"], 1, "nowhere"),
    ],
)
def test_errors_name_their_cause(shelf, arguments, status, named):
    code, output, messages = shelf.run(*arguments)
    assert (code, output) == (status, "") and named in messages and "Traceback" not in messages


def test_search_imports_nothing_heavy(shelf):
    script = f"""
import sys
from desktop_miner.cli.app import build_app
from desktop_miner import Library
build_app()
Library({str(shelf.home)!r}).search.find("cafe")
print(*sorted({{"scipy", "sklearn", "PySide6", "pebble", "bs4", "watchdog", "onnxruntime"}} & set(sys.modules)))
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout.split() == []


def test_a_script_needs_no_main_guard(tmp_path, shelf):
    script = tmp_path / "script.py"
    script.write_text(
        "from desktop_miner import Library\n"
        f"print(Library({str(tmp_path / 'home')!r}).index({str(shelf.root)!r}).added)"
    )
    assert subprocess.run([sys.executable, script], capture_output=True, check=True).stdout.split() == [b"3"]


@pytest.mark.skipif(sys.platform == "win32", reason="the output is always UTF-8 there")
def test_a_message_spells_out_what_the_terminal_cannot_show(shelf, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    assert "M\\xfcller" in shelf.run("index", shelf.base / "Müller")[2]
