"""Which paths belong in the index."""

import os
import re
from functools import cached_property
from typing import TYPE_CHECKING

from desktop_miner.engine.indexing import maildir
from desktop_miner.engine.settings import Root, Settings
from desktop_miner.errors import MinerError
from desktop_miner.system.files import absolute, is_inside
from desktop_miner.system.spelling import folded

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_HIDDEN = ".*"
_GROUPS = {
    "hidden": (_HIDDEN,),
    "a private key or a password store": (
        *("id_rsa*", "id_dsa*", "id_ecdsa*", "id_ed25519*", "*.pem", "*.ppk", "*.p12", "*.pfx", "*.jks", "*.keystore"),
        *("*.kdbx", "*.kdb", "*.psafe3", "*.1pux", "*.1pif", "*.opvault", "*.agilekeychain", "*.keychain"),
        *("*.keychain-db", "*.keyring", "*.kwl", "secring.gpg", "logins.json", "key3.db", "key4.db", "Login Data"),
        *("wallet.dat", "*passwords.csv", "logins.csv", "bitwarden_export_*", "lastpass_export*"),
        *("logins-backup.json", "logins.json.*", "logins.db*", "signons.sqlite*", "key4.db*", "private-keys-v1.d/"),
        *("encrypted-openpgp-passphrase.txt*", "secring.gpg.*"),
    ),
    # These repeat the messages' subjects, those of deleted messages too.
    "a mail program's own records": (
        *("*.msf", "*.mozmsgs/", "popstate.dat", "msgFilterRules.dat", "global-messages-db.sqlite*"),
        *("*.cmeta", "*.ibex.index*", "*.ev-summary*", "**/V[0-9]*/MailData/", "RoamCache/"),
    ),
    "version control or installed packages": ("_darcs/", "node_modules/", "site-packages/", "venv/"),
    "a cache or a system folder": (
        *("__pycache__/", "cache/", "caches/", "GPUCache/", "Thumbs.db", "desktop.ini"),
        *("$RECYCLE.BIN/", "System Volume Information/", "lost+found/"),
    ),
    "a lock file": ("~$*", "*.lock", "*.lck", "package-lock.json", "pnpm-lock.yaml"),
}
DEFAULTS = tuple(line for lines in _GROUPS.values() for line in lines)

MARKERS = {"pyvenv.cfg": "a virtual environment", "conda-meta": "a virtual environment", "CACHEDIR.TAG": "a cache"}
"""A folder that holds one of these names is left out, whatever it is called."""

_WILDCARD = re.compile(r"[*?\[\]\\]")


def line_for(path: str, is_folder: bool = True) -> str:
    """The exclusion that leaves out this one path."""
    return _WILDCARD.sub(r"\\\g<0>", path.replace(os.sep, "/")) + "/" * is_folder


def compile_lines(lines: list[str]) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec

    try:
        return GitIgnoreSpec.from_lines(lines, backend="simple")
    except (ValueError, re.error) as error:
        raise MinerError(f"An exclusion cannot be understood: {error}") from error


def _relative(line: str, root: str) -> str:
    """A line may also start with the whole path of the added folder."""
    pattern, inside = line.removeprefix("!"), line_for(root.rstrip(os.sep))
    if pattern.startswith("~/"):
        pattern = line_for(absolute("~")) + pattern[2:]
    if not folded(pattern).startswith(folded(inside)):
        return line
    return "!" * line.startswith("!") + _after(pattern, inside)


def _after(line: str, start: str) -> str:
    """What follows the folder `start`, from its closing slash on. The two may be spelt differently."""
    return "".join(f"/{name}" for name in line.split("/")[start.count("/") :])


def lines_after_move(settings: Settings, origin: str, goal: str) -> list[str]:
    """For each of the user's lines that names `origin` or a path in it, one that names the same at `goal`."""
    root = settings.root_of(origin) if settings.exclusions else None
    if root is None:
        return []
    here = folded(_relative(line_for(origin), root.path))
    lines = (_relative(line, root.path) for line in settings.exclusions if not line.startswith(("!", "#")))
    anchored = ("/" + line.lstrip("/") for line in lines if "/" in line.rstrip("/"))
    return [line_for(goal, False) + _after(line, here) for line in anchored if folded(f"{line}/").startswith(here)]


class RootRules:
    """The exclusions below one added folder. Neither letter case nor the Unicode form of accents matters."""

    def __init__(self, root: Root, own_lines: tuple[str, ...]) -> None:
        self.root = root
        self._prefix = len(os.path.join(root.path, ""))
        self._lines = [*DEFAULTS, *(_relative(line, root.path) for line in own_lines)]
        self._written = {folded(line).rstrip(): line for line in self._lines}
        # Matching every line takes longer than reading a small file. Most names fail this quick test for all.
        starts, ends, middles = [], [], [maildir.FLAGS_FOLLOW]
        for line in self._lines:
            if line.strip() and not line.startswith(("!", "#")):
                pieces = _WILDCARD.split(folded(line).rstrip().rstrip("/").rpartition("/")[2])
                if pieces[-1]:
                    ends.append(pieces[-1])
                elif pieces[0]:
                    starts.append(pieces[0])
                else:
                    # What stands between brackets is a choice, not text that a name must hold.
                    middles.append("" if "[" in line or not pieces[1:] else pieces[1])
        self._starts, self._ends = tuple(starts), tuple(ends)
        self._has_middle = re.compile("|".join(map(re.escape, middles))).search

    def suspects(self, names: list[str]) -> list[str]:
        """Those of `names` that an exclusion might match."""
        starts, ends, has_middle = self._starts, self._ends, self._has_middle
        return [
            name for name in names if (low := folded(name)).endswith(ends) or low.startswith(starts) or has_middle(low)
        ]

    def reason(self, path: str, is_folder: bool, inner: str = "") -> str | None:
        """Why this entry is left out, its parents aside. `inner` is a path inside it, if one is known."""
        if not self.suspects([os.path.basename(path)]):
            return None
        if not is_folder and maildir.is_deleted(path):
            return "is a message marked as deleted"
        result = self._spec.check_file(folded(path[self._prefix :]).replace(os.sep, "/") + "/" * is_folder)
        if not result.include or result.index is None:
            return None
        line = str(self._spec.patterns[result.index].pattern).rstrip()
        line = self._written.get(line, line)
        # The pattern also matches all that is inside a Maildir's subfolder.
        if line == _HIDDEN and (
            not os.path.basename(path).startswith(".")
            or (is_folder and (maildir.is_subfolder(path) or maildir.is_offline_subfolder(path, inner)))
        ):
            return None
        group = next((group for group, lines in _GROUPS.items() if line in lines), None)
        return f"is {group} (exclusion '{line}')" if group else f"matches your exclusion '{line}'"

    @cached_property
    def _spec(self) -> "GitIgnoreSpec":
        return compile_lines([folded(line) for line in self._lines])


class Rules:
    def __init__(self, settings: Settings, home: str) -> None:
        self.settings = settings
        self.home = home
        self.roots = {root.path: RootRules(root, settings.exclusions) for root in settings.folders}

    def of(self, path: str) -> RootRules | None:
        root = self.settings.root_of(path)
        return self.roots[root.path] if root else None

    def why_excluded(self, path: str, is_folder: bool = False, look: bool = False) -> str | None:
        """A sentence, or None if `path` belongs. With `look`, the folders above it are also looked at on disk."""
        rules = self.of(path)
        if rules is None:
            return "It is outside every indexed folder."
        if is_inside(path, self.home):
            return "It is in Desktop Miner's own folder."
        step = path
        while step != rules.root.path:
            folder = is_folder or step != path
            reason = rules.reason(step, folder, path)
            if look and not reason:
                found = (what for name, what in MARKERS.items() if folder and os.path.lexists(os.path.join(step, name)))
                what = "a link, and links are not followed" if os.path.islink(step) else next(found, None)
                reason = what and f"is {what}"
            if reason:
                return f"It {reason}." if step == path else f"Its folder {step} {reason}."
            step = os.path.dirname(step)
        return None
