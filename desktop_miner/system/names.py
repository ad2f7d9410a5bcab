"""File names that Linux, Windows and macOS all accept."""

import os
import re

_LONGEST_STEM_BYTES = 200
_LONGEST_EXTENSION = 12


def safe_file_name(name: str) -> str:
    """A name that every system accepts, and that cannot lead out of its folder."""
    name = re.sub(r'[\x00-\x1f<>:"/\\|?*\ud800-\udfff]', "_", name).strip(". ") or "unnamed"
    stem, extension = os.path.splitext(name)
    if len(extension) > _LONGEST_EXTENSION:
        # The dot is part of the name, as in "St. Mary's Hospital".
        stem, extension = name, ""
    if re.fullmatch(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\..*)?", stem):
        stem = "_" + stem
    return (stem.encode()[:_LONGEST_STEM_BYTES].decode(errors="ignore") + extension).rstrip(". ")
