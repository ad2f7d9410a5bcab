"""Turning search by meaning on and off."""

from desktop_miner.features import Chore


def chores() -> list[Chore]:
    from desktop_miner.engine.meaning.embedding import is_due, run_at_low_priority

    return [Chore("embedding", is_due, run_at_low_priority, slow_work="learning meanings")]
