import sys

import pytest

from desktop_miner.features.filing.destinations import Managed, why_managed
from desktop_miner.library import Library

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the user's own folders would be found")

MESSAGE = "From: nora@example.org\nDate: Mon, 4 Mar 2024 10:00:00 +0000\nSubject: Lunch\n\nBring the {}.\n"
MAILBOX = "From - Mon Mar  4 10:00:00 2024\n" + MESSAGE
SECRETS = (
    *("logins.json", "logins-backup.json", "key4.db", "key4.db-journal", "secring.gpg", "signons.sqlite"),
    "encrypted-openpgp-passphrase.txt",
)


@pytest.fixture
def account(tmp_path, monkeypatch):
    account = tmp_path / "me [1]"
    account.mkdir()
    monkeypatch.setenv("HOME", str(account))
    for name in ("DATA", "CONFIG", "CACHE"):
        monkeypatch.delenv(f"XDG_{name}_HOME", raising=False)
    return account


@pytest.fixture
def library(tmp_path):
    with Library(tmp_path / "home") as library:
        yield library


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def write_profile(profile, word="marzipan"):
    mail = {"Mail/Local Folders/Inbox": MAILBOX.format(word), "Mail/Local Folders/Inbox.msf": "hunter"}
    write(profile, {"prefs.js": "", **mail, **dict.fromkeys(SECRETS, "hunter")})


def test_pictures_and_synced_folders_are_offered_once(account, library):
    for name in ("Documents", "Pictures", "Nextcloud", "Library/CloudStorage/Dropbox", "Music"):
        (account / name).mkdir(parents=True)
    (account / "Dropbox").symlink_to(account / "Library/CloudStorage/Dropbox")
    (account / "Desktop").symlink_to(account)
    assert [offer.name for offer in library.folders.offers()] == ["Documents", "Pictures", "Dropbox", "Nextcloud"]
    assert len(library.folders.suggested()) == 4


def test_every_mail_program_is_read_and_none_is_filed_into(account, library, tmp_path):
    write_profile(account / ".thunderbird/a.default", "apples")
    write_profile(account / ".var/app/org.mozilla.Thunderbird/.thunderbird/b.default", "bananas")
    write_profile(account / "snap/thunderbird/common/.thunderbird/c.default", "cherries")
    write_profile(tmp_path / "moved 100%", "dates")
    apple = MESSAGE.format("grapes")
    files = {
        ".thunderbird/profiles.ini": f"\ufeff[Profile0]\r\nIsRelative=0\r\nPath={tmp_path / 'moved 100%'}\r\n",
        "snap/thunderbird/common/.thunderbird/profiles.ini": "not a list of profiles",
        ".local/share/evolution/mail/local/cur/1709546400.1.host:2,S": MESSAGE.format("elderberries"),
        ".var/app/org.gnome.Evolution/cache/evolution/mail/a1/folders/INBOX/cur/0f/12": MESSAGE.format("figs"),
        "Library/Mail/V10/A1/INBOX.mbox/Data/Messages/1.emlx": f"{len(apple)}\n{apple}",
        "Library/Mail/V10/MailData/Signatures/one.txt": "hunter",
        "AppData/Local/Microsoft/Outlook/me.pst": "",
    }
    write(account, files)
    offers = {offer.name: len(offer.paths) for offer in library.folders.offers() if offer.is_mail}
    assert offers == {"Thunderbird": 4, "Evolution": 2, "Apple Mail": 1, "Outlook": 1}
    library.index(*library.folders.suggested())
    for word in ("apples", "bananas", "cherries", "dates", "elderberries", "figs", "grapes"):
        assert [hit.kind for hit in library.search.find(f'"{word}"').hits] == ["mail"], word
    assert not library.search.find('"hunter"').hits
    assert {why_managed(path) for path in library.folders.suggested()} == {Managed.APP}


def test_a_whole_profile_added_by_hand_keeps_its_keys_out(account, library):
    write_profile(account / ".thunderbird/a.default")
    library.index(account / ".thunderbird")
    assert library.search.find("marzipan").hits
    assert not library.search.find('"hunter"').hits
    assert library.status().files == 2
