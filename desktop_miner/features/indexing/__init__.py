"""Bringing the index up to date, and telling what is in it."""

from desktop_miner.features import Chore


def chores() -> list[Chore]:
    from desktop_miner.engine.indexing.reanalysis import is_due, run

    return [Chore("analysing stored text", is_due, run)]
