"""An exclusion with a slash starts at an added folder. These keep its meaning when the added folders change."""

from dataclasses import replace
from pathlib import Path

from desktop_miner.engine.indexing.exclusions import Rules, compile_lines, line_for, lines_after_move
from desktop_miner.engine.settings import Settings
from desktop_miner.system.spelling import folded


def pinned_below(settings: Settings, folder: str) -> tuple[str, ...]:
    """The exclusions, each followed by a copy with the whole path if it names something inside `folder`.

    Call it before `folder` becomes an added folder, or stops being one.
    """
    root = settings.root_of(folder)
    assert root is not None
    start, names, lines = line_for(folder), list(map(folded, Path(folder).relative_to(root.path).parts)), []
    for line in settings.exclusions:
        lines.append(line)
        if not names and any(_is_whole_path(line, other.path) for other in settings.folders):
            continue
        if pattern := _from_root(settings, line, root.path):
            # A line that starts with ** counts at any depth as it is.
            rests = (rest for rest in _rests(pattern.split("/"), names) if not (rest == line and rest[:3] == "**/"))
            copies = dict.fromkeys("!" * line.startswith("!") + start + rest for rest in rests)
            lines += [copy for copy in copies if not {copy, f"{copy}/"}.intersection(settings.exclusions)]
    return tuple(lines)


def moved(settings: Settings, old: str, new: str) -> tuple[str, ...]:
    """The exclusions once the added folder `old` is at `new`."""
    lines = []
    for line in settings.exclusions:
        pattern = _from_root(settings, line, old) if _is_whole_path(line, old) else None
        if pattern is not None and not pattern.startswith("~/"):
            line = "!" * line.startswith("!") + line_for(new) + pattern
        lines.append(line)
    return tuple(lines)


def with_exclusions(settings: Settings, lines: tuple[str, ...], home: str) -> Settings:
    """The settings with these exclusions, which also count for the subfolders that have options.

    Such a subfolder has an entry of its own, which would shield it from the exclusions of the folder around it.
    """
    new = replace(settings, exclusions=lines)
    for root in settings.folders:
        others = tuple(other for other in new.folders if other != root)
        before, after = replace(settings, folders=others), replace(new, folders=others)
        # It is not inside another, or the user added it in spite of an exclusion.
        if Rules(before, home).why_excluded(root.path, is_folder=True):
            continue
        is_excluded = Rules(after, home).why_excluded(root.path, is_folder=True)
        new = after if is_excluded else replace(new, exclusions=pinned_below(after, root.path))
    return new


def _is_whole_path(line: str, root: str) -> bool:
    return folded(line.removeprefix("!")).startswith(("~/", folded(line_for(root))))


def _from_root(settings: Settings, line: str, root: str) -> str | None:
    """The line's pattern, starting at this added folder. None for a comment, and for a name that counts anywhere."""
    whole = lines_after_move(replace(settings, exclusions=(line.removeprefix("!"),)), root, "")
    return whole[0].removeprefix("/") if whole else None


def _rests(parts: list[str], names: list[str]) -> list[str]:
    """What is left of a pattern's parts, in each way in which its first parts can match these folder names."""
    if not any(parts):
        return []
    if not names:
        return ["/".join(parts)]
    if parts[0] == "**":
        return _rests(parts[1:], names) + _rests(parts, names[1:])
    return _rests(parts[1:], names[1:]) if compile_lines([f"/{folded(parts[0])}"]).match_file(names[0]) else []
