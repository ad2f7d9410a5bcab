"""Mailboxes and Maildirs stay true as mail comes and goes."""

import io
import random

from hypothesis import given, settings
from hypothesis import strategies as st

from desktop_miner.engine.indexing import hashing
from tests.shelf import LONG_AGO, mailbox

CONTENT = random.Random(0).randbytes(3 << 20)
PLACES = st.integers(0, len(CONTENT)) | st.sampled_from([1 << 20, 2 << 20])


@settings(max_examples=30, derandomize=True, deadline=None)
@given(PLACES, PLACES)
def test_a_seal_can_be_carried_on(one, other):
    stream, (start, end) = io.BytesIO(CONTENT), sorted((one, other))
    assert hashing.prefix_hash(stream, end, start, hashing.prefix_hash(stream, start)) == hashing.prefix_hash(
        stream, end
    )


def test_a_seal_sees_one_byte_of_a_large_mailbox():
    stream = io.BytesIO(bytes(70 << 20))
    before = hashing.prefix_hash(stream, 70 << 20)
    stream.getbuffer()[30_040_001] = 9
    assert hashing.prefix_hash(stream, 70 << 20) != before


def test_new_mail_leaves_the_snapshots_true(shelf):
    old = mailbox(f"almond word{number}x" for number in range(1000))
    old = old.replace("Subject: Note 1", "Date: Mon, 3 Mar 2014 10:00:00 +0000\nSubject: Note 1")
    shelf.fill({"Inbox": old})
    assert list(shelf.home.glob("snapshots/*"))
    shelf.write("Inbox", old + mailbox(["almond"], 1000), LONG_AGO + 10**8)
    shelf.index()
    assert not shelf.faults()
    with shelf.library._space.reading() as index:
        matrix = index.snapshots.matrix()
        assert len(set(matrix["modified"][matrix.live])) == 1


def message(word):
    return f"From: kim@example.org\nSubject: Note\n\n{word}\n"


def test_a_maildir_gives_its_subfolders_but_no_deleted_mail(shelf):
    kept = {"Mail/cur/1.host!2,S": "almond", "Mail/.Sent/cur/2.host!2,S": "narwhal"}
    left = {"Mail/cur/3.host!2,ST": "okapi", "Mail/.Trash/cur/4.host!2,S": "okapi", "Mail/.notes/5.eml": "okapi"}
    shelf.fill({name: message(word) for name, word in (kept | left).items()})
    assert sorted(shelf.found("almond OR narwhal OR okapi")) == sorted(kept)
    (shelf.root / "Mail/cur/1.host!2,S").rename(shelf.root / "Mail/cur/1.host!2,STa")
    shelf.index()
    assert not shelf.found("almond") and not shelf.traces_of("almond")


def test_a_maildir_subfolder_stays_while_its_drive_is_away(shelf):
    shelf.fill({"cur/1.host!2,S": message("almond"), ".Sent/cur/2.host!2,S": message("narwhal")})
    shelf.root.rename(shelf.base / "away")
    shelf.library.folders.set_exclusions(["*.log"])
    assert shelf.found("narwhal")
