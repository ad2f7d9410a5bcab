"""Which of a folder's files belong together: a photo, a video or a saved page, and what was stored beside it."""

import os
import re
from collections import defaultdict
from contextlib import suppress

from desktop_miner.engine.kinds import format_of, kind_of

_PAGE_FOLDER = re.compile(r"(.+)[_-](?:files|Dateien|fichiers|archivos|bestanden|arquivos|pliki|filer|file)", re.DOTALL)
_RAW = ("dng", "cr2", "cr3", "crw", "nef", "nrw", "arw", "orf", "raf", "rw2", "pef", "srw")
_FROM_A_CAMERA = ("heic", "jpg", *_RAW)
"""Of the files of one shot (a JPEG, its raw file, its clip), the first in this order is the main one."""
_CLIPS = ("mov", "mp4")
_EDITS = ("xmp", "aae", "pp3", "dop")
_BESIDE_VIDEO = ("srt", "vtt", "thm", "lrv")
_LARGEST_CLIP = 30 << 20
"""A live photo lasts seconds. A larger video is a film, and the picture its poster."""
_EXPORT_SUFFIX = ".supplemental-metadata"
_EXPORT_CUT = 46
"""Google Photos cuts a name to this length before it adds `(1)` and `.json`."""


def is_shot(name: str) -> bool:
    """Whether it may be a picture or clip of a shot, which is worth keeping by itself, unlike a sidecar."""
    return format_of(name) in (*_FROM_A_CAMERA, *_CLIPS)


def owners(folder: str, names: list[str]) -> dict[str, str]:
    """For each companion, the file that it belongs to. That may be a companion too, such as a raw file."""
    media: dict[str, list[str]] = defaultdict(list)
    pages: dict[str, str] = {}
    for name in sorted(names, key=_rank):
        format = format_of(name)
        if format in _RAW or kind_of(format) in ("picture", "video"):
            media[name.casefold()].insert(0, name)
            media[_stem(name).casefold()].append(name)
        elif format in ("html", "xhtml"):
            pages.setdefault(_stem(name), name)
    has_json = any(format_of(name) == "json" for name in names)
    exports = _export_names([name for name in names if name.casefold() in media]) if has_json else {}
    subtitled = {_stem(name).casefold() for name in names if format_of(name) in _BESIDE_VIDEO}
    found = {}
    for name in names:
        format, stem, path = format_of(name), _stem(name).casefold(), os.path.join(folder, name)
        beside, owner = media.get(stem, []), None
        shots = [other for other in beside if format_of(other) in _FROM_A_CAMERA and _rank(other) < _rank(name)]
        if format in _EDITS:
            # Apple names the edits of IMG_1234's original IMG_O1234.
            owner = next(iter(beside or media.get(re.sub(r"^img_o(?=\d)", "img_", stem), [])), None)
        elif format in _BESIDE_VIDEO:
            owner = next((other for other in beside if kind_of(format_of(other)) == "video"), None)
        elif format == "json":
            owner = exports.get(stem) or next(filter(is_shot, beside), None)
        elif format in _FROM_A_CAMERA or (format in _CLIPS and stem not in subtitled and shots and _is_short(path)):
            owner = next(iter(shots), None)
        elif format == "mp":
            # Android's motion photo: a.MP beside a.MP.jpg.
            owner = next(iter(media.get(name.casefold(), ())), None)
        elif (page := _PAGE_FOLDER.fullmatch(name)) and os.path.isdir(path):
            owner = pages.get(page[1])
        if owner:
            found[name] = owner
    return found


def renamed(name: str, leader: str, new_leader: str) -> str:
    """A companion's name when its leader has to take another."""
    if leader == new_leader:
        return name
    stem, ending = _stem(leader), os.path.splitext(name)[1]
    if name[: len(stem)].casefold() == stem.casefold():
        return _stem(new_leader) + name[len(stem) :]
    return new_leader + ending


def _export_names(media: list[str]) -> dict[str, str]:
    """The stems that an export may give to the JSON of these files: `a(1).jpg` has `a.jpg.supplem(1).json`."""
    stems: dict[str, str] = {}
    for name in sorted(media, key=_rank):
        spellings = [(name, "")]
        if repeated := re.fullmatch(r"(.+)(\(\d+\))(\.\w+)", name):
            spellings.append((repeated[1] + repeated[3], repeated[2]))
        for plain, number in spellings:
            whole = plain + _EXPORT_SUFFIX
            for length in (_EXPORT_CUT, *range(len(plain), len(whole) + 1)):
                stems.setdefault((whole[:length] + number).casefold(), name)
    return stems


def _rank(name: str) -> int:
    format = format_of(name)
    return _FROM_A_CAMERA.index(format) if format in _FROM_A_CAMERA else len(_FROM_A_CAMERA)


def _stem(name: str) -> str:
    return os.path.splitext(name)[0]


def _is_short(video: str) -> bool:
    with suppress(OSError):
        return os.lstat(video).st_size <= _LARGEST_CLIP
    return False
