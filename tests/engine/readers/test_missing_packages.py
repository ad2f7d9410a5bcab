import io
import sys
from pathlib import Path

import pytest

from desktop_miner.engine.readers.choice import load
from desktop_miner.engine.readers.document import Options
from desktop_miner.engine.readers.nesting import read
from desktop_miner.model import State
from desktop_miner.reasons import worded

FILES = Path(__file__).parent / "files"


@pytest.mark.parametrize(
    ("module", "package", "name", "content"),
    [
        ("pi_heif", "pi-heif", "page.heic", (FILES / "page.heic").read_bytes()),
        ("office_oxide", "office-oxide", "letter.doc", (FILES / "letter.doc").read_bytes()),
        ("py7zr", "py7zr", "old.7z", b"7z\xbc\xaf\x27\x1c" + bytes(100)),
        ("pypff", "libpff-python", "mail.pst", b"!BDN\0\0\0\0SM" + bytes(600)),
    ],
    ids=["heic", "doc", "7z", "pst"],
)
def test_a_file_names_the_package_that_it_needs(monkeypatch, module, package, name, content):
    monkeypatch.setitem(sys.modules, module, None)
    load.cache_clear()
    for reader in ("office.oxide", "seven_zip", "messages.outlook_store"):
        monkeypatch.delitem(sys.modules, f"desktop_miner.engine.readers.{reader}", raising=False)
    (document,) = read(io.BytesIO(content), name, Options())
    assert document.state is State.FAILED
    assert f"needs the package {package}" in worded(document.reason)
