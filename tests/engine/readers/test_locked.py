import shutil
import subprocess

import pytest

from tests.engine.readers.locked_samples import locked_office, locked_opendocument, locked_pdf, locked_rar, locked_zip
from tests.engine.readers.samples import documents, only, pdf_writer, seven_zipped, stored, text_of, written, zipped

SECRET = "grüne Wiese 7"
NOTE = {"a.txt": "The quince is ripe", "b.txt": "So is the medlar"}
LOCKED = {
    "aes.pdf": lambda: locked_pdf("The quince is ripe", SECRET),
    "rc4.pdf": lambda: locked_pdf("The quince is ripe", SECRET, "RC4-128"),
    "aes.zip": lambda: locked_zip(NOTE, SECRET),
    "names-shown.7z": lambda: seven_zipped(NOTE, password=SECRET),
    "names-hidden.7z": lambda: seven_zipped(NOTE, password=SECRET, header_encryption=True),
    "names-shown.rar": lambda: locked_rar(NOTE, SECRET, solid=True),
    "names-hidden.rar": lambda: locked_rar(NOTE, SECRET, encrypt_headers=True),
    "old.rar": lambda: locked_rar(NOTE, SECRET, format="rar29"),
    "nested.zip": lambda: zipped({"in.zip": locked_zip({"in.pdf": locked_pdf("The quince", SECRET)}, SECRET)}),
}


def read_with(name, data, *passwords):
    used = set()
    found = documents(name, data, passwords=lambda: {each: each for each in passwords}, on_unlock=used.add)
    return "\n".join(map(text_of, found)), {document.state.value for document in found}, used


@pytest.mark.parametrize("name", LOCKED)
def test_only_the_right_password_opens_it(name):
    data = LOCKED[name]()
    text, states, used = read_with(name, data, "wrong")
    assert ("quince" in text, states - {"indexed"}, used) == (False, {"locked"}, set())
    text, states, used = read_with(name, data, "wrong", SECRET)
    assert ("quince" in text, states, used) == (True, {"indexed"}, {SECRET})


@pytest.mark.parametrize(
    ("name", "lock"),
    [
        ("letter.docx", locked_office),
        ("letter.odt", lambda data, password: locked_opendocument(data, password, whole=False)),
        ("letter.odt", lambda data, password: locked_opendocument(data, password, whole=True)),
    ],
)
def test_an_office_file_reads_as_it_does_without_a_password(name, lock):
    data = lock(stored(name), SECRET)
    assert read_with(name, data, "wrong") == ("", {"locked"}, set())
    text, states, _ = read_with(name, data, SECRET)
    assert (text[:60], states) == (text_of(only(name, stored(name)))[:60], {"indexed"})


def test_excels_own_password_needs_no_asking():
    assert only("a.xlsx", locked_office(stored("accounts.xlsx"), "VelvetSweatshop")).state == "indexed"


@pytest.mark.skipif(not shutil.which("zip"), reason="needs the program zip")
def test_the_old_zip_scheme_is_not_fooled_by_many_wrong_passwords(tmp_path):
    (tmp_path / "a.txt").write_text("The quince is ripe. " * 20)
    subprocess.run(["zip", "-q", "-P", "right", "a.zip", "a.txt"], cwd=tmp_path, check=True)
    text, states, used = read_with("a.zip", (tmp_path / "a.zip").read_bytes(), *map(str, range(1000)), "right")
    assert ("quince" in text, states, used) == (True, {"indexed"}, {"right"})


def test_the_attachments_of_a_locked_pdf_are_read():
    writer = pdf_writer("Cover")
    writer.add_attachment("terms.txt", b"No pets")
    writer.encrypt(SECRET, algorithm="AES-128")
    assert read_with("a.pdf", written(writer), SECRET)[0] == "Cover\nNo pets"


def test_the_keyring_is_not_asked_about_open_files():
    assert only("a.pdf", locked_pdf("Open", ""), passwords=lambda: pytest.fail("asked")).pages == ["Open"]
