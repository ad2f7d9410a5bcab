"""The filing commands."""

from collections.abc import Callable

from desktop_miner.cli import destinations, evaluate, inbox, organize, rules, suggest, undo

COMMANDS: tuple[Callable[..., None], ...] = (
    *(suggest.suggest, organize.organize, undo.undo, undo.history, evaluate.evaluate),
    *(inbox.inbox, rules.rules, destinations.destinations),
)
