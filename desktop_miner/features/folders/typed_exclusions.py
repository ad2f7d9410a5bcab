"""From what a person types or pastes to the line of .gitignore that they mean."""

import os
import re
from pathlib import Path

from desktop_miner.engine.indexing.exclusions import line_for
from desktop_miner.engine.settings import Settings
from desktop_miner.errors import MinerError
from desktop_miner.system.files import absolute, is_inside, pasted_path

# Not a range such as [0-9], a negation, a letter in both cases, or a choice of extensions such as *.[oa].
_PLAIN_BRACKETS = re.compile(r"(?<![\\.])\[(?![!^]|(?:\w-\w)+\]|(?i:([^\W\d])\1)\])([^]\\]+)\]")


def from_command(settings: Settings, typed: str) -> str:
    """As `as_line`, but a path may also start at the current folder."""
    slashed, path = typed.strip().replace(os.sep, "/"), absolute(typed.strip())
    if "/" in slashed and any(root.path == path for root in settings.folders):
        raise MinerError(f"{path} is an added folder. To drop it, use: desktop-miner forget {typed}")
    is_path = "/" in slashed.rstrip("/") and os.path.exists(path) and settings.root_of(path)
    return as_line(settings, path if is_path else typed)


def as_line(settings: Settings, typed: str) -> str:
    """Paths come in quotes, as file addresses, through links, and with brackets that are no wildcards."""
    typed = typed.strip()
    if "/" in typed and re.search(r"\\[][]", typed):
        return typed  # Escaped already.
    pasted = pasted_path(typed.removeprefix("!").strip("\"'"))
    if line := _from_path(settings, Path(pasted), pasted.endswith(("/", os.sep))):
        return "!" * typed.startswith("!") + line
    # Without a slash, a backslash on Windows separates and does not escape.
    return _with_plain_brackets(typed if "/" in typed or "\\]" in typed else typed.replace(os.sep, "/"))


def _from_path(settings: Settings, path: Path, is_folder: bool) -> str | None:
    """As much of it as exists is taken literally, and the rest as a pattern."""
    if not path.is_absolute():
        return None
    there = next((step for step in (path, *path.parents) if os.path.exists(step)), path)
    real = absolute(there)
    if there != path:
        rest = _with_plain_brackets(path.relative_to(there).as_posix()) + "/" * is_folder
        return line_for(real.rstrip(os.sep)) + rest if settings.root_of(real) else None
    inside = any(real != root.path and is_inside(real, root.path) for root in settings.folders)
    return line_for(real, os.path.isdir(real)) if inside else None


def _with_plain_brackets(pattern: str) -> str:
    return _PLAIN_BRACKETS.sub(r"\\[\2\\]", pattern)
