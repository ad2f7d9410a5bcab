"""Failures that are told to the user as they are, without a traceback."""

from typing import get_args

NO_FOLDER = "No folder is indexed yet. Add one with: desktop-miner index FOLDER"


class MinerError(Exception):
    """Something could not be done. The message names the cause and, where there is one, the way out."""


class QueryError(MinerError):
    """A query that cannot be understood, such as a filter with an unreadable value."""


class SettingsError(MinerError):
    """settings.toml cannot be read. The file is left as it is."""


class DamagedIndexError(MinerError):
    """The index is unreadable. The next indexing run sets it aside and builds a new one."""


class RestoredError(MinerError):
    """user.db turned out damaged in the middle of a call, and was restored. The call can be made again."""


class CancelledError(MinerError):
    """The work was stopped on request. What it had finished is kept."""


def require_one_of(value: str, choices: object) -> None:
    """Check an argument against a `Literal` type, for callers without a type checker."""
    if value not in get_args(choices):
        raise QueryError(f"'{value}' is not one of {', '.join(get_args(choices))}.")
