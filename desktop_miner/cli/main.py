"""The entry point. Whatever goes wrong ends as a line or two and an exit status."""

import os
import sys
from contextlib import suppress
from types import TracebackType

from desktop_miner.errors import MinerError, QueryError
from desktop_miner.system.display import filter_error_output, prepare_output


def main() -> None:
    # Before typer is imported: it sets a hook of its own, which passes on to the one it found.
    sys.excepthook = _uncaught
    prepare_output()
    filter_error_output()

    from desktop_miner.cli.app import build_app
    from desktop_miner.cli.output import say

    try:
        build_app(*sys.argv[1:2])(prog_name="desktop-miner")
    except MinerError as error:
        say(str(error))
        sys.exit(2 if isinstance(error, QueryError) else 1)
    except Exception as error:
        if os.environ.get("DESKTOP_MINER_DEBUG"):
            raise
        _log(error)
        if isinstance(error, OSError):
            say(str(error))
        else:
            say(f"Unexpected {type(error).__name__}: {error}", "Set DESKTOP_MINER_DEBUG=1 to see where.")
        sys.exit(1)
    finally:
        from desktop_miner.engine.home import Home

        with suppress(OSError, RuntimeError):
            for notice in Home().take_notices():
                say(notice)


def _uncaught(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    """Qt ends up here with what a slot raises, and goes on. A window from the launcher has no terminal to show it."""
    _log(error)
    sys.__excepthook__(kind, error, trace)


def _log(error: BaseException) -> None:
    from desktop_miner.engine.home import Home
    from desktop_miner.system import log

    with suppress(OSError, RuntimeError):
        log.write(Home().path, "An unexpected failure.", error)
