"""The log, which is safe to attach to a bug report and which `forget` has no need to clean.

It takes only fixed sentences, numbers, and where in the code a failure happened: an exception's message could quote a
document or name a file.
"""

import os
from contextlib import closing, suppress
from pathlib import Path
from typing import LiteralString

NAME = "desktop-miner.log"
LARGEST = 500_000
OLDER_FILES = 2


def write(home: Path, event: LiteralString, error: BaseException | None = None, **numbers: float) -> None:
    """Never fails. The file is open only during the call, so that any process may write to it and rotate it."""
    import logging.handlers
    import time

    class Handler(logging.handlers.RotatingFileHandler):
        def handleError(self, record: logging.LogRecord) -> None:
            """Ignore failures to log: a full disk is reported elsewhere."""

    figures = [f"{name}={number:.10g}" for name, number in numbers.items()]
    first = " ".join([time.strftime("%Y-%m-%d %H:%M:%S"), f"[{os.getpid()}]", event, *figures])
    with suppress(OSError), closing(Handler(home / NAME, "a", LARGEST, OLDER_FILES, "utf-8")) as handler:
        handler.emit(logging.makeLogRecord({"msg": "\n".join([first, *_trace(error)])}))


def _trace(error: BaseException | None) -> list[str]:
    import traceback

    lines, seen = [], set[int]()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        number = f" (errno {error.errno})" if isinstance(error, OSError) and isinstance(error.errno, int) else ""
        lines.append(f"  {type(error).__qualname__}{number}")
        for frame, line in list(traceback.walk_tb(error.__traceback__))[-30:]:
            lines.append(f"    {frame.f_globals.get('__name__')}:{line} in {frame.f_code.co_name}")
        error = error.__cause__ or error.__context__
    return lines
