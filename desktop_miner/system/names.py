"""File names that Linux, Windows and macOS all accept."""

import os
import re

_LONGEST_STEM_BYTES = 200


def safe_file_name(name: str) -> str:
    """A name that every system accepts, and that cannot lead out of its folder."""
    stem, extension = os.path.splitext(re.sub(r'[\x00-\x1f<>:"/\\|?*]', "_", name).strip(". ") or "unnamed")
    if re.fullmatch(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\..*)?", stem):
        stem = "_" + stem
    return stem.encode()[:_LONGEST_STEM_BYTES].decode(errors="ignore") + extension[:12]
