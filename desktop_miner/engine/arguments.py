"""Checks of the API's arguments, for callers without a type checker."""

from typing import get_args

from desktop_miner.errors import QueryError


def require_one_of(value: str, choices: object) -> None:
    """`choices` is a `Literal`."""
    if value not in get_args(choices):
        raise QueryError(f"'{value}' is not one of {', '.join(get_args(choices))}.")
