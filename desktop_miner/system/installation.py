"""This copy of the app, be it a checkout, a wheel or a bundle: where its files are, and how it is started."""

import os
import re
import sys
from pathlib import Path


def resource(name: str) -> Path:
    """A wheel or a bundle carries the resources inside the package, a checkout beside it."""
    package = Path(__file__).parents[1]
    inside = package / "resources"
    return (inside if inside.is_dir() else package.parent / "resources") / name


def program() -> list[str]:
    """The command that starts this copy, without a console where there is the choice."""
    if getattr(sys, "frozen", False):
        return [sys.executable]
    python = Path(sys.executable)
    windowless = python.with_name("pythonw.exe")
    # -P: a folder named like the package, in the working directory, must not be imported.
    return [str(windowless if windowless.exists() else python), "-P", "-m", "desktop_miner"]


def own_command(*arguments: str) -> list[str]:
    """The command by which a desktop starts this copy on the home that it is using now."""
    home = os.environ.get("DESKTOP_MINER_HOME")
    if home and sys.platform != "win32":
        return ["/usr/bin/env", f"DESKTOP_MINER_HOME={os.path.abspath(home)}", *program(), *arguments]
    return [*program(), *arguments]


def as_desktop_exec(command: list[str]) -> str:
    """The value of Exec in a .desktop file."""
    quoted = " ".join('"' + re.sub(r'(["`$\\])', r"\\\1", argument) + '"' for argument in command)
    # The file format unescapes the line once before the quoting is read.
    return quoted.replace("\\", "\\\\").replace("%", "%%").replace("\n", "\\n")


def clean_environment() -> dict[str, str]:
    """For other programs. A bundle's private libraries and Qt plugins would break them."""
    bundle = getattr(sys, "_MEIPASS", None)
    if bundle is None:
        return dict(os.environ)
    clean = {}
    for name, value in os.environ.items():
        kept = [part for part in value.split(os.pathsep) if not Path(part).is_relative_to(bundle)]
        if kept and not name.startswith("_PYI_") and name != "LD_LIBRARY_PATH_ORIG":
            clean[name] = os.pathsep.join(kept)
    return clean
