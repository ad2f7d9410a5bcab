import pytest

from desktop_miner.engine.kinds import KINDS, format_of, kind_of


@pytest.mark.parametrize(
    ("name", "format"),
    [
        ("IMG_1.JPEG", "jpg"),
        ("index.htm", "html"),
        ("backup.tar.gz", "gz"),
        ("holiday.xyz", "xyz"),
        ("notes.org", "org"),
        ("1700000000.scan.pdf", "pdf"),
        ("README", ""),
        (".bashrc", ""),
        ("v1.2 notes", ""),
        ("report.2024", ""),
        ("1700000000.M1P2.laptop:2,S", ""),
        ("1700000000.M1P2.laptop", ""),
        ("1700000000.M1P2.mail.example.org", ""),
    ],
)
def test_format_of(name, format):
    assert format_of(name) == format


def test_every_kind_has_its_formats():
    formats = ["pdf", "csv", "odp", "mbox", "heic", "flac", "mkv", "7z", "py", "xyz"]
    assert tuple(map(kind_of, formats)) == KINDS
