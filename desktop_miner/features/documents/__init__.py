"""Summaries, key phrases and entities of documents, and sensitive files."""

from desktop_miner.features import Chore


def chores() -> list[Chore]:
    from desktop_miner.features.documents import recurring_pass, sensitive_pass

    return [
        Chore("sensitive pass", sensitive_pass.is_due, sensitive_pass.run),
        Chore("recurring text", recurring_pass.is_due, recurring_pass.run),
    ]
