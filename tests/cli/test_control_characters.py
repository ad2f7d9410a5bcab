"""A file's name or text cannot send the terminal a command, start a line, or turn the writing round."""

import re
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="names there cannot hold control characters")

TRICKS = "\x1b]0;x\x07\x9b2J\r\u202e\u2067\nFORGED"
CODES = TRICKS.partition("\n")[0]
TEXT = f"Invoice from Acme{CODES} Ltd. The boiler{CODES} was serviced in March. IBAN DE89 3704 0044 0532 0130 00."
FOLDER = f"Bills{TRICKS}"
FILE, COPY = f"{FOLDER}/a{TRICKS}.txt", f"b{TRICKS}.txt"


@pytest.fixture(scope="module")
def shelf(shared_shelf):
    others = {f"{FOLDER}/{word}{TRICKS}.txt": f"Prune the garden's {word} in spring." for word in ("roses", "vines")}
    return shared_shelf.fill({FILE: TEXT, COPY: TEXT, f"cut{TRICKS}.pdf": "%PDF-1.7", **others})


def assert_harmless(said):
    text = said.decode()
    assert "\ufffd" in text, text
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e\u2067]|\nFORGED", text), text


@pytest.mark.parametrize(
    "arguments",
    [
        ["search", "boiler"],
        ["status", "--state", "failed"],
        ["duplicates"],
        ["stats", "--by", "all"],
        ["sensitive"],
        ["facts", FILE],
        ["summarize", FOLDER],
        ["keywords", FILE],
        ["entities", FILE],
        ["suggest", COPY],
        ["destinations"],
        ["clusters", "--k", "2", "--method", "hac"],
        ["tag", FILE, "--note", f"paid{TRICKS}"],
        ["copy", FILE, "--to", f"Copies{TRICKS}"],
        ["index", f"absent{TRICKS}"],
        ["search", f"size:x{TRICKS}"],
        ["pause", f"extra{TRICKS}"],
        [f"--unknown{TRICKS}"],
    ],
    ids=lambda arguments: arguments[0][:9],
)
def test_commands_and_their_errors_print_none(shelf, arguments, monkeypatch):
    monkeypatch.setenv("COLUMNS", "1000")
    with shelf.start(*arguments, cwd=shelf.root, encoding=None, stderr=subprocess.STDOUT) as command:
        assert_harmless(command.communicate(timeout=120)[0])


def test_a_librarys_warning_in_a_worker_prints_none():
    script = f"""
import functools, logging
from desktop_miner.system.children import Child
child = Child(idle_seconds=0)
child.start(functools.partial(logging.warning, {CODES!r} + "%s"))
while not child.poll():
    pass
"""
    assert_harmless(subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stderr)
