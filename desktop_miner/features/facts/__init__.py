"""Who each paper is from, what it is, its date and its total."""

from desktop_miner.features import Chore


def chores() -> list[Chore]:
    from desktop_miner.features.facts.facts_pass import is_due, run

    return [Chore("facts", is_due, run, slow_work="finding senders and totals")]
