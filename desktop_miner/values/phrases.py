"""Counts, sizes and states in words, the same in the window, in exports and in the terminal."""

from desktop_miner.model import State

STATES = {
    State.INDEXED: "Fully searchable",
    State.FAILED: "Failed",
    State.LOCKED: "Locked",
    State.PARTIAL: "Partly read",
    State.NEEDS_OCR: "Needs OCR",
    State.ONLINE_ONLY: "Only in the cloud",
    State.OFFLINE: "Offline",
    State.NAME_ONLY: "Name only",
    State.EXCLUDED: "Excluded",
    State.UNKNOWN: "Not in the library",
}


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def size(length: int) -> str:
    if length < 1000:
        return count(length, "byte")
    value = length / 1000
    for unit in ("kB", "MB", "GB"):
        if value < 999.5:
            return f"{value:.{1 if value < 10 else 0}f} {unit}"
        value /= 1000
    return f"{value:.1f} TB"


def joined(*parts: str | None) -> str:
    return "  ·  ".join(part for part in parts if part)
