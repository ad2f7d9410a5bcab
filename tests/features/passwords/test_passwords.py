import json
import subprocess

import pytest

from desktop_miner.engine.home import Home
from desktop_miner.engine.passwords import SavedPasswords
from desktop_miner.errors import CancelledError, MinerError
from tests.engine.readers.locked_samples import locked_pdf, locked_zip
from tests.engine.readers.samples import mail

SECRET = "zx81-spectrum"


@pytest.fixture
def locked(shelf, keyring):
    payslip = mail("March", "Your payslip is attached.", {"slip.zip": locked_zip({"slip.txt": "overtime"}, SECRET)})
    files = {"statement.pdf": locked_pdf("overdraft", SECRET), "other.pdf": locked_pdf("annuity", "else")}
    return shelf.fill({**files, "mail.eml": payslip})


def test_a_password_brings_text_in_and_its_removal_takes_it_out(locked, keyring):
    passwords = locked.library.passwords
    assert passwords.add(SECRET, "Bank").files == 2
    passwords.add("else")
    assert [(one.name, one.files) for one in passwords.all()] == [("Bank", 2), ("Password 1", 1)]
    assert (locked.found("overdraft"), locked.state("mail.eml")) == (["statement.pdf"], "indexed")
    assert locked.library.search.file_for(locked.hits("overtime")[0].place).read_text() == "overtime"
    assert not locked.traces_of(SECRET)

    assert passwords.remove("Bank") == 2
    assert not locked.found('"overdraft"') + locked.found('"overtime"')
    assert not locked.traces_of("overdraft") + locked.traces_of("overtime")
    assert (locked.found("payslip"), locked.found("annuity")) == (["mail.eml"], ["other.pdf"])
    assert (locked.state("statement.pdf"), locked.faults()) == ("locked", [])
    assert [entry.read_text() for entry in keyring.iterdir()] == ["else"]


def test_new_files_are_opened_too(locked):
    locked.library.passwords.add(SECRET)
    assert locked.fill({"april.pdf": locked_pdf("dividend", SECRET)}).found("dividend") == ["april.pdf"]
    assert locked.library.passwords.add(SECRET).files == 3
    assert len(locked.library.passwords.all()) == 1


def test_a_password_that_does_not_open_the_file_is_not_kept(locked, keyring):
    with pytest.raises(MinerError, match="does not open statement.pdf"):
        locked.library.passwords.add("else", file=locked.root / "statement.pdf")
    assert (locked.library.passwords.all(), list(keyring.iterdir()), locked.found('"annuity"')) == ([], [], [])


def test_the_text_leaves_while_drive_and_keyring_are_away(locked, keyring):
    locked.library.passwords.add(SECRET, "Bank")
    away = locked.root.rename(locked.base / "away")
    (keyring / "locked").touch()
    with pytest.raises(MinerError, match="text is out of the index"):
        locked.library.passwords.remove("Bank")
    assert (locked.traces_of("overdraft"), locked.found("statement")) == ([], ["statement.pdf"])
    away.rename(locked.root)
    locked.index()
    assert locked.found("payslip") == ["mail.eml"]


def test_the_next_run_finishes_a_removal_that_was_cut_short(locked):
    locked.library.passwords.add(SECRET)
    saved = SavedPasswords(Home(locked.home))
    saved.unlist(*saved.names())
    locked.index()
    assert (locked.traces_of("overdraft"), locked.state("statement.pdf")) == ([], "locked")


def test_a_file_that_came_while_the_keyring_was_locked_is_read_later(locked, keyring):
    locked.library.passwords.add(SECRET)
    (keyring / "locked").touch()
    locked.fill({"april.pdf": locked_pdf("dividend", SECRET)})
    assert locked.library.status_of(locked.root / "april.pdf").code == "keyring-closed"
    (keyring / "locked").unlink()
    locked.index()
    assert locked.found("dividend") == ["april.pdf"]


def test_the_command_line(locked, monkeypatch):
    with locked.start("password", "add", "--name", "Bank", "--json", stdin=subprocess.PIPE) as process:
        output, messages = process.communicate(SECRET + "\r\n")
    assert (json.loads(output), "enters the index" in messages) == ({"name": "Bank", "files": 2}, True)
    assert "Bank" in locked.run("password", "list")[1]
    assert json.loads(locked.run("password", "remove", "Bank", "--json")[1]) == {"files": 2}
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.null.Keyring")
    status, _, messages = locked.run("password", "add", stdin=subprocess.DEVNULL)
    assert (status, "There is no keyring" in messages) == (1, True)


def test_a_password_whose_trial_is_cancelled_is_not_kept(locked, keyring):
    def cancel(_):
        raise CancelledError

    with pytest.raises(CancelledError):
        locked.library.passwords.add("else", file=locked.root / "statement.pdf", progress=cancel)
    assert (locked.library.passwords.all(), list(keyring.iterdir())) == ([], [])
