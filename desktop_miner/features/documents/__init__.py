"""Summaries, key phrases and entities of documents, and sensitive files."""

from desktop_miner.features import Chore


def chores() -> list[Chore]:
    from desktop_miner.features.documents.sensitive_pass import is_due, run

    return [Chore("sensitive pass", is_due, run)]
