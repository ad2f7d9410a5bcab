"""The commands that report on the library."""

from collections.abc import Callable

from desktop_miner.cli.duplicates import duplicates
from desktop_miner.cli.stats import stats

COMMANDS: tuple[Callable[..., None], ...] = (stats, duplicates)
