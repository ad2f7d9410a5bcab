import os
import threading

import pytest

from desktop_miner.system.files import open_to_read, write_atomically
from desktop_miner.system.names import safe_file_name


def test_a_file_that_is_being_read_can_be_renamed(tmp_path):
    path = tmp_path / "Grüße 日本.txt"
    path.write_bytes(b"one\r\ntwo\x1athree")
    with open(open_to_read(str(path)), "rb") as file:
        os.rename(path, tmp_path / "other.txt")
        assert file.read() == b"one\r\ntwo\x1athree"
    with pytest.raises(FileNotFoundError):
        open_to_read(str(path))


def test_a_file_is_replaced_although_someone_reads_it_for_a_moment(tmp_path):
    path = tmp_path / "settings.toml"
    path.write_bytes(b"old")
    with path.open("rb") as reader:
        (done := threading.Timer(0.1, reader.close)).start()
        write_atomically(path, b"new")
        done.join()
    assert path.read_bytes() == b"new"


@pytest.mark.parametrize(
    ("name", "safe"),
    [
        ("St. Mary's Hospital Trust", "St. Mary's Hospital Trust"),
        ("notes.sublime-workspace", "notes.sublime-workspace"),
        ("a" * 300 + ".pdf", "a" * 200 + ".pdf"),
        ("Dr. " + "a" * 195 + " Smith", "Dr. " + "a" * 195),
        ("caf\udce9.txt", "caf_.txt"),
        ("../con.txt", "_con.txt"),
        ("con.a very long ending", "_con.a very long ending"),
    ],
)
def test_a_safe_name_loses_no_more_than_it_must(name, safe):
    assert safe_file_name(name) == safe
