"""Suggest, plan, move through a journal, undo."""

from desktop_miner.features import Chore


def chores() -> list[Chore]:
    from desktop_miner.features.filing.auto_filing import is_due, run

    return [Chore("auto filing", is_due, run)]
