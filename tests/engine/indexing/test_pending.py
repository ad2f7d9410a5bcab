import os

from desktop_miner.engine.indexing.watcher import Pending


def taken_at(pending, events, until):
    """When something comes out, with events at these tenths of a second."""
    times = []
    for tenth in range(until):
        if tenth in events:
            pending.add("/root/a", "/root", 100 + tenth / 10)
        if pending.take(100 + tenth / 10):
            times.append(tenth)
    return times


def test_a_file_comes_out_once_it_is_quiet():
    assert taken_at(Pending(), range(50), 100) == [52]


def test_a_file_that_changes_every_second_causes_no_storm():
    assert len(taken_at(Pending(), range(0, 1200, 10), 1200)) <= 5


def test_both_ends_of_a_move_come_out_together():
    pending = Pending()
    pending.add("/root/old", "/root", 100)
    pending.add("/root/new", "/root", 100.2, together_with="/root/old")
    assert (pending.take(100.3), sorted(pending.take(101))) == ([], ["/root/new", "/root/old"])


def test_a_burst_becomes_one_look_at_the_folder():
    pending = Pending()
    for number in range(50_000):
        pending.add(os.path.join("root", str(number)), "root", 100)
    assert pending.take(101) == ["root"]
