import errno
import gzip
import io
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from desktop_miner.engine.readers import Options, is_current, read
from tests.engine.readers import binary_samples, container_samples, samples
from tests.engine.readers.samples import documents, text_of

STORED = [path.name.removesuffix(".gz") for path in sorted(samples.FILES.iterdir())]
SMALL = {"a.txt": "some words", "b.html": "<p>more words"}
SAMPLES = {name: samples.stored(name) for name in STORED} | {
    "a.txt": "Köln, den 14.03.2023\nGrüße".encode("utf-16"),
    "a.html": b"<meta charset=utf-7><title>+2AA-</title><pre>one\ntwo</pre><td>\xff",
    "a.ipynb": b'{"cells": [{"source": ["x"], "outputs": [{"text": "y"}]}]}',
    "a.vcf": b"BEGIN:VCARD\nFN;QUOTED-PRINTABLE:a=\n=C3\nEND:VCARD",
    "a.pdf": samples.pdf("one", "two"),
    "a.epub": samples.epub(["one", "two"]),
    "a.mbox": samples.mbox(samples.mail("Grüße", files=SMALL), samples.mail("Two")),
    "a.msg": binary_samples.msg("words"),
    "winmail.dat": binary_samples.winmail(b"words", "a.txt", b"more"),
    "a.zip": samples.zipped(SMALL),
    "a.tgz": gzip.compress(samples.tarred(SMALL), mtime=0),
    "a.7z": samples.seven_zipped(SMALL),
    "a.jpg": samples.saved(samples.page_picture("words").reduce(4), "JPEG"),
    "a.pages": container_samples.pages("one", "two"),
    "a.key": container_samples.keynote(["one", "two"]),
    "a.numbers": container_samples.numbers([["one", 200]]),
    "a.xps": container_samples.xps([container_samples.glyphs("one")]),
    "a.rar": container_samples.rar(SMALL, solid=True),
    "large.zip": container_samples.raw_zip(b"\x81.txt", b"words " * 50, deflate64=True),
    "a.txt.p7m": container_samples.signed(b"words"),
    "chat.json": b'[{"sender_name": "Zo\\u00c3\\u00a9", "timestamp_ms": 1700000000000, "content": "words"}]',
    "a.dng": samples.saved(samples.page_picture("words").reduce(40), "TIFF"),
    "a.mp3": samples.mp3(TIT2="words"),
}


@pytest.mark.parametrize("name", SAMPLES)
@settings(max_examples=20, derandomize=True, deadline=None, database=None)
@given(seed=st.integers(0, 2**32), changes=st.integers(0, 20), is_cut=st.booleans())
def test_damage_never_raises(name, seed, changes, is_cut):
    chance, data = random.Random(seed), bytearray(SAMPLES[name])
    for _ in range(changes):
        data[chance.randrange(len(data))] = chance.randrange(256)
    found = documents(name, bytes(data[: chance.randrange(len(data))] if is_cut else data))
    assert found[0].member is None
    assert len({document.member for document in found}) == len(found)
    for document in found:
        assert is_current(document.reader)
        assert (document.state == "indexed") == (document.reason is None)
        strings = text_of(document) + document.title + document.sender + document.name + (document.member or "")
        assert not any(0xD800 <= ord(character) <= 0xDFFF for character in set(strings))


class FailingDisk(io.BytesIO):
    def read(self, size=-1):
        if self.tell() > 40_000 or size < 0:
            raise OSError(errno.EIO, "Input/output error")
        return super().read(size)


@pytest.mark.parametrize(
    ("name", "build"),
    [
        ("a.txt", str.encode),
        ("a.pdf", samples.pdf),
        ("a.docx", samples.docx),
        ("a.zip", lambda text: samples.zipped({"a.txt": text})),
        ("a.tar", lambda text: samples.tarred({"a.txt": text})),
        ("a.mbox", lambda text: samples.mbox(samples.mail("One", text))),
        ("a.msg", binary_samples.msg),
    ],
)
def test_a_failing_disk_is_not_blamed_on_the_file(name, build):
    data = build(random.Random(1).randbytes(100_000).hex("\n", 30))
    with pytest.raises(OSError, match="Input/output error"):
        list(read(FailingDisk(data), name, Options()))


def test_running_out_of_memory_reaches_the_caller(monkeypatch):
    def exhausted(*arguments):
        raise MemoryError

    monkeypatch.setattr("desktop_miner.engine.readers.plain.read_text", exhausted)
    with pytest.raises(MemoryError):
        documents("a.zip", samples.zipped(SMALL))
