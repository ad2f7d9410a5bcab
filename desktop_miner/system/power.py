"""Whether the computer runs on its battery."""

import os
import sys
from contextlib import suppress
from pathlib import Path

_SUPPLIES = Path("/sys/class/power_supply")


def on_battery() -> bool:
    """False where there is no battery, or the system does not tell. `DESKTOP_MINER_POWER` overrides the system."""
    if (stated := os.environ.get("DESKTOP_MINER_POWER")) in ("battery", "mains"):
        return stated == "battery"
    if sys.platform == "linux":
        # psutil would take the battery of a wireless mouse for a desktop's own.
        return is_discharging(_SUPPLIES)
    import psutil

    with suppress(AttributeError, OSError, psutil.Error):
        return (battery := psutil.sensors_battery()) is not None and battery.power_plugged is False
    return False


def is_discharging(supplies: Path) -> bool:
    """`supplies` is Linux's folder of batteries and chargers."""
    own = [supply for supply in supplies.glob("*") if _read(supply / "scope") != "Device"]
    batteries = [supply for supply in own if _read(supply / "type") == "Battery"]
    plugged_in = any(_read(supply / "online") not in ("", "0") for supply in own if supply not in batteries)
    return not plugged_in and any(_read(battery / "status") == "Discharging" for battery in batteries)


def _read(file: Path) -> str:
    try:
        return file.read_text(errors="replace").strip()
    except OSError:
        return ""
