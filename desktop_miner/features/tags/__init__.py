"""Tags and notes, which hang on a file's identity and never change the file."""

from desktop_miner.features import Chore


def chores() -> list[Chore]:
    from desktop_miner.features.tags.own_tags import is_due, run

    return [Chore("tags", is_due, run)]
