"""Mailboxes and Maildirs stay true as mail comes and goes."""

import io
import random

from hypothesis import given, settings
from hypothesis import strategies as st

from desktop_miner.indexing import hashing
from tests.shelf import LONG_AGO, mailbox

CONTENT = random.Random(0).randbytes(3 << 20)
PLACES = st.integers(0, len(CONTENT)) | st.sampled_from([1 << 20, 2 << 20])


@settings(max_examples=30, derandomize=True, deadline=None)
@given(PLACES, PLACES)
def test_a_seal_can_be_carried_on(one, other):
    stream, (start, end) = io.BytesIO(CONTENT), sorted((one, other))
    assert hashing.seal(stream, end, start, hashing.seal(stream, start)) == hashing.seal(stream, end)


def test_a_seal_sees_one_byte_of_a_large_mailbox():
    stream = io.BytesIO(bytes(70 << 20))
    before = hashing.seal(stream, 70 << 20)
    stream.getbuffer()[30_040_001] = 9
    assert hashing.seal(stream, 70 << 20) != before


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
