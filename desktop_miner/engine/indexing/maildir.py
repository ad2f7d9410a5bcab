"""What the names in a Maildir mean."""

import os
import re

# Flags follow ":2,". Where a name cannot hold a colon, programs write another sign.
FLAGS_FOLLOW = "2,"
_TRASHED = re.compile(rf"[:;!\uf022]{FLAGS_FOLLOW}[A-S]*T[A-Za-z]*$")
_MESSAGE_FOLDERS = ("cur", "new")


def is_deleted(path: str) -> bool:
    """A message that is only marked as deleted, until its folder is expunged."""
    return bool(_TRASHED.search(path)) and os.path.basename(os.path.dirname(path)) in _MESSAGE_FOLDERS


def is_subfolder(path: str) -> bool:
    """A mail folder such as `.Sent`, whose dot does not mean that it is hidden. `.Trash` holds deleted mail."""
    parent, name = os.path.split(path)
    return (
        name.lower().split(".")[1:2] != ["trash"]
        and os.path.isdir(os.path.join(path, "cur"))
        and (os.path.isdir(os.path.join(parent, "cur")) or os.path.exists(os.path.join(path, "maildirfolder")))
    )


def is_offline_subfolder(folder: str, inner: str) -> bool:
    """Where the disk cannot be asked, the path of something inside has to tell."""
    steps = inner[len(folder) :].split(os.sep)
    return len(steps) > 1 and steps[1] in _MESSAGE_FOLDERS and not os.path.lexists(folder)
