"""A rename that changes only the case of a name."""

import os
from contextlib import suppress
from itertools import count

import pytest

from desktop_miner.features.actions.mover import Mover
from desktop_miner.system import renaming


def names(shelf):
    return sorted(os.listdir(shelf.root))


def test_a_file_with_its_sidecar_and_a_folder_change_case_and_back(shelf, exfat):
    library = shelf.fill({"bill.txt": "ladder", "shot.jpg": "photo", "shot.xmp": "<x/>", "trip/a.txt": "ferry"}).library
    library.tags.change([shelf.root / "bill.txt"], add=["tax"])
    assert not library.actions.rename(shelf.root / "bill.txt", "Bill.txt").left
    assert not library.actions.rename(shelf.root / "shot.jpg", "Shot.jpg").left
    assert not library.actions.rename(shelf.root / "trip", "TRIP").left
    assert names(shelf) == ["Bill.txt", "Shot.jpg", "Shot.xmp", "TRIP"]
    assert (shelf.found("tag:tax"), shelf.found("ferry")) == (["Bill.txt"], ["TRIP/a.txt"])
    for _ in range(3):
        assert not library.actions.undo().left
    assert names(shelf) == ["bill.txt", "shot.jpg", "shot.xmp", "trip"]
    assert (shelf.found("tag:tax"), shelf.found("ferry")) == (["bill.txt"], ["trip/a.txt"])


def test_another_file_in_the_other_case_is_not_replaced(shelf):
    library = shelf.fill({"bill.txt": "ladder", "Bill.txt": "ferry"}).library
    if len(names(shelf)) == 2:
        library.actions.rename(shelf.root / "bill.txt", "Bill.txt")
        assert names(shelf) == ["Bill (2).txt", "Bill.txt"]
    assert (shelf.root / "Bill.txt").read_text() == "ferry"


class Crash(BaseException):
    pass


def crash_at(patch, step):
    """Stops before or after a call that renames, and leaves the cleaning up to the next run."""
    steps = count()

    def crash(*_):
        raise Crash

    def stopping(real):
        def call(*paths):
            if next(steps) == step:
                crash()
            real(*paths)
            if next(steps) == step:
                crash()

        return call

    patch.setattr(os, "rename", stopping(os.rename))
    patch.setattr(renaming, "rename_new", stopping(renaming.rename_new))
    patch.setattr(Mover, "_settle", crash)


@pytest.mark.parametrize("undoing", [False, True])
@pytest.mark.parametrize("step", range(8))
def test_a_crash_at_any_step_is_recovered(shelf, exfat, monkeypatch, step, undoing):
    actions = shelf.fill({"bill.txt": "ladder"}).library.actions
    if undoing:
        actions.rename(shelf.root / "bill.txt", "BILL.txt")
    with monkeypatch.context() as patch, suppress(Crash):
        crash_at(patch, step)
        actions.undo() if undoing else actions.rename(shelf.root / "bill.txt", "BILL.txt")
    moved = any(not move.undone for batch in actions.history() for move in batch.moves)
    assert names(shelf) == ["BILL.txt" if moved else "bill.txt"]
    assert (shelf.root / names(shelf)[0]).read_text() == "ladder"
