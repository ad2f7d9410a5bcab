"""Interest profiles: their examples, scores and alerts."""

from desktop_miner.features import Chore


def chores() -> list[Chore]:
    from desktop_miner.features.profiles.profile_alerts import is_due, run

    return [Chore("profile alerts", is_due, run)]
