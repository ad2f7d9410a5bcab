import bz2
import gzip
import io
import lzma
import random
import zipfile

import pytest
import zstandard

from desktop_miner.engine.readers import extract, limits
from desktop_miner.errors import MinerError
from tests.engine.readers.samples import documents, docx, only, seven_zipped, tarred, text_of, zipped

ENTRIES = {"letters/Grüße.txt": "first words", "b.md": "second words", "__MACOSX/._b.md": "clutter"}
COMPRESSORS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress, "zst": zstandard.compress}
ARCHIVERS = {"zip": zipped, "tar": tarred, "7z": seven_zipped} | {
    f"tar.{name}": lambda entries, compress=compress: compress(tarred(entries))
    for name, compress in COMPRESSORS.items()
}


@pytest.mark.parametrize("format", ARCHIVERS)
def test_entries_are_members(format):
    data = ARCHIVERS[format](ENTRIES)
    own, first, second = documents(f"a.{format}", data)
    assert (own.member, own.state) == (None, "indexed")
    assert (first.member, first.name, first.size) == ("letters/Grüße.txt", "Grüße.txt", 11)
    assert (first.pages, second.pages) == (["first words"], ["second words"])
    assert extract(io.BytesIO(data), f"a.{format}", "b.md") == ("b.md", b"second words")


@pytest.mark.parametrize("format", COMPRESSORS)
def test_a_compressed_file_opens_after_a_rename(format):
    data = COMPRESSORS[format](b"some words")
    inner = documents(f"old.txt.{format}", data)[1]
    assert (inner.pages, inner.size) == (["some words"], 10)
    assert extract(io.BytesIO(data), f"new.txt.{format}", inner.member) == ("new.txt", b"some words")


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_keys_are_unique_and_lead_back():
    file = io.BytesIO()
    entries = [("a.txt", "one"), ("a.txt", "two"), ("b.zip", zipped({"c": "three"})), ("b.zip/c", "four")]
    with zipfile.ZipFile(file, "w") as archive:
        for name, data in [*entries, ("../../con.txt", "five")]:
            archive.writestr(name, data)
    texts = {found.member: text_of(found) for found in documents("a.zip", file.getvalue()) if found.pages}
    assert list(texts.values()) == ["one", "two", "three", "four", "five"]
    taken_out = [extract(file, "a.zip", key) for key in texts]
    assert [data.decode() for _, data in taken_out] == list(texts.values())
    assert taken_out[-1][0] == "_con.txt"


def test_a_missing_member_is_a_plain_error():
    with pytest.raises(MinerError, match="no longer there"):
        extract(io.BytesIO(zipped(ENTRIES)), "a.zip", "gone.txt")


def test_a_bad_member_fails_alone():
    key = "-----BEGIN PRIVATE KEY-----\nQUJD"
    found = documents("a.zip", zipped({"a.pdf": "%PDF-", "b.mkv": "film", "id_rsa": key, "c.txt": "fine"}))
    assert [document.state for document in found] == ["indexed", "failed", "name-only", "name-only", "indexed"]


def test_passwords():
    data = bytearray(zipped({"a.txt": "secret"}))
    data[data.index(b"PK\x01\x02") + 8] |= 1
    assert [(found.name, found.state) for found in documents("a.zip", bytes(data))] == [
        ("", "locked"),
        ("a.txt", "locked"),
    ]
    for hides_names in (False, True):
        assert only("a.7z", seven_zipped(ENTRIES, password="x", header_encryption=hides_names)).state == "locked"


@pytest.mark.parametrize("format", ["tar", "tar.gz"])
def test_a_cut_off_archive_keeps_its_start(format):
    data = ARCHIVERS[format]({"a.txt": "first words", "b.txt": random.Random(1).randbytes(100_000).hex(" ")})
    found = documents(f"a.{format}", data[: len(data) // 2])
    assert found[1].pages == ["first words"]
    assert found[-1].state == "partial"


def test_a_tar_cut_between_entries_says_so():
    assert [found.state for found in documents("a.tar", tarred({"a": "x", "b": "y"})[:1100])] == [
        "indexed",
        "indexed",
        "partial",
    ]


def test_nesting_is_limited():
    data = zipped({"a.txt": "deep"})
    for _ in range(limits.DEPTH + 5):
        data = zipped({"a.zip": data})
    found = documents("a.zip", data)
    assert (len(found), found[-1].state) == (limits.DEPTH + 2, "partial")


@pytest.fixture
def small_allowance(monkeypatch):
    monkeypatch.setattr(limits, "EXPANSION_FLOOR", 100_000)
    monkeypatch.setattr(limits, "EXPANSION_RATIO", 1)


@pytest.mark.parametrize("format", ["zip", "tar.gz", "7z"])
def test_expansion_is_limited(format, small_allowance):
    found = documents(f"a.{format}", ARCHIVERS[format]({"a.txt": "fine", "b.txt": "word " * 100_000}))
    assert found[1].pages == ["fine"]
    assert found[-1].state == "partial"
    assert found[-1].reason == "unpack-limit"


def test_expansion_is_limited_without_a_stated_size(small_allowance):
    inner = documents("a.txt.gz", gzip.compress(b"word " * 1_000_000))[1]
    assert inner.state == "partial"
    assert len(text_of(inner)) < 200_000


def test_expansion_is_limited_in_office_files(small_allowance):
    assert only("a.docx", docx("<w:p/>" * 100_000)).state == "partial"


def test_entries_are_limited(monkeypatch):
    monkeypatch.setattr(limits, "ARCHIVE_ENTRIES", 1)
    assert [found.state for found in documents("a.zip", zipped(ENTRIES))] == ["indexed", "indexed", "partial"]
