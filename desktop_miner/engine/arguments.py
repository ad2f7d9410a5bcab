"""Checks of the API's arguments, for callers without a type checker."""

from typing import get_args

from desktop_miner.errors import QueryError
from desktop_miner.features.search.request import Request
from desktop_miner.model import Ranker, Sort


def require_one_of(value: str, choices: object) -> None:
    """`choices` is a `Literal`."""
    if value not in get_args(choices):
        raise QueryError(f"'{value}' is not one of {', '.join(get_args(choices))}.")


def checked(request: Request) -> Request:
    require_one_of(request.ranker, Ranker)
    require_one_of(request.sort, Sort)
    if request.limit < 0 or request.offset < 0:
        raise QueryError("The limit and the offset cannot be negative.")
    return request
