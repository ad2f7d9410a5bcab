"""How the watcher tells other processes what it is doing: one small file."""

import json
import os
from contextlib import suppress
from dataclasses import asdict

import psutil

from desktop_miner.engine.home import Home
from desktop_miner.model import Activity, Progress

_SIZE = 16384


def publish(home: Home, activity: Activity) -> None:
    """Overwrites in place, at a fixed size, so that even "the disk is full" can be told."""
    record = {"pid": os.getpid(), "started": psutil.Process().create_time(), **asdict(activity)}
    with suppress(OSError), open(os.open(home.activity, os.O_WRONLY | os.O_CREAT, 0o600), "wb", buffering=0) as file:
        file.write(json.dumps(record).encode().ljust(_SIZE))
        # The last report may have been longer than that.
        file.truncate()


def read(home: Home) -> Activity:
    # A read can fall in the middle of a write.
    for _ in range(3):
        try:
            record = json.loads(home.activity.read_bytes())
            process = psutil.Process(record["pid"])
            if abs(process.create_time() - record["started"]) > 5 or process.status() == psutil.STATUS_ZOMBIE:
                break
            progress, notes = Progress(**record["progress"]), tuple(record["notes"])
            return Activity(record["watching"], progress, notes, record["error"], record["awaits_power"])
        except (ValueError, KeyError, TypeError):
            continue
        except (OSError, psutil.Error):
            break
    return Activity()
