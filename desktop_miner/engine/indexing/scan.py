"""Comparing folders on disk with the catalog. Nothing is read, and nothing is changed."""

import os
import stat
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from itertools import islice

from desktop_miner.engine.indexing.exclusions import MARKERS, RootRules, Rules
from desktop_miner.engine.store.catalog import FileRecord, Obstacle
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.records import Stamp, stamp_of
from desktop_miner.model import State
from desktop_miner.reasons import because
from desktop_miner.system import files, trees
from desktop_miner.system.files import is_inside, is_within
from desktop_miner.system.spelling import Speller

Listing = dict[str, os.stat_result | OSError]


@dataclass
class Survey:
    """How the disk differs from the catalog."""

    unchanged: int = 0
    new: list[tuple[str, Stamp]] = field(default_factory=list)
    differing: list[tuple[FileRecord, Stamp]] = field(default_factory=list)
    """Known files with another stamp, and those to be read again or back from the cloud."""
    gone: list[FileRecord] = field(default_factory=list)
    placeholders: list[tuple[str, Stamp, FileRecord | None]] = field(default_factory=list)
    obstacles: list[Obstacle] = field(default_factory=list)
    mounts: set[str] = field(default_factory=set)

    @property
    def seen(self) -> int:
        return self.unchanged + len(self.new) + len(self.differing)


def why_absent(folder: str) -> str | None:
    """A reason code if the folder is missing, or as empty as a mount point."""
    try:
        with os.scandir(folder) as entries:
            return None if any(not entry.name.startswith(".") for entry in entries) else "folder-empty"
    except PermissionError:
        return None
    except OSError:
        return "folder-missing"


def offline_obstacle(folder: str, code: str) -> Obstacle:
    return Obstacle(folder, State.OFFLINE, because(code, folder=folder))


class Scanner:
    """`on_progress` is called for each folder. `emptied` are folders whose files were seen being deleted."""

    def __init__(
        self, index: Index, rules: Rules, on_progress: Callable[[int], None], emptied: Collection[str] = ()
    ) -> None:
        self._index, self._catalog = index, index.catalog
        self._rules, self._on_progress = rules, on_progress
        self._survey = Survey()
        self._speller = Speller()
        self._linked: set[int] = set()
        """The inodes of new and changed files that have more than one name."""
        with index.reading():
            self._mounts = self._catalog.mounts()
            self._was_offline = {found.path for found in self._catalog.obstacles() if found.state == State.OFFLINE}
        self._drives = sorted({*rules.roots, *self._mounts} - (set(emptied) - self._was_offline))

    def survey(self, tops: list[str]) -> Survey:
        """Each top is a file or a folder, there or not. None lies inside another, except an added folder."""
        survey = self._survey
        drives = [
            drive for drive in self._drives if any(is_inside(drive, top) or is_inside(top, drive) for top in tops)
        ]
        self._offline = self._find_offline(drives)
        # After a change of case, the old name may still open the file. Both are visited; the old one counts as gone.
        visited = set(tops)
        for top in tops:
            self._visit(top)
        for top in sorted(set(map(self._on_disk, tops))):
            if not is_within(top, visited):
                visited.add(top)
                self._visit(top)
        # An event names only the hard link through which a file was written.
        with self._index.reading():
            other_names = self._catalog.files_with_inodes(self._linked) if self._linked else []
        for file in other_names:
            if not is_within(file.path, visited):
                self._visit(file.path)
        if survey.gone:
            # A drive can go while it is being scanned.
            self._offline |= self._find_offline(drives)
            survey.gone = [file for file in survey.gone if not any(is_inside(file.path, d) for d in self._offline)]
        survey.obstacles += self._offline.values()
        survey.mounts |= {mount for mount in self._mounts if any(is_inside(mount, drive) for drive in self._offline)}
        return survey

    def _find_offline(self, drives: list[str]) -> dict[str, Obstacle]:
        offline: dict[str, Obstacle] = {}
        for drive in drives:
            if any(is_inside(drive, other) for other in offline) or self._rules.why_excluded(drive, True):
                continue
            if why := why_absent(drive) or self._why_unmounted(drive):
                with self._index.reading():
                    lost = drive in self._was_offline or self._catalog.has_files(drive)
                if lost or (why == "folder-missing" and drive in self._rules.roots):
                    offline[drive] = offline_obstacle(drive, why)
        return offline

    def _why_unmounted(self, drive: str) -> str | None:
        """Programs write into a mount point while its drive is away. A stray file must not pass for the drive."""
        if drive not in self._mounts or os.path.ismount(drive):
            return None
        with self._index.reading():
            sample = list(islice(self._catalog.files_under(drive), 100))
        return None if any(os.path.lexists(file.path) for file in sample) else "not-mounted"

    def _on_disk(self, path: str) -> str:
        rules = self._rules.of(path)
        return self._speller.on_disk(path, below=rules.root.path) if rules else path

    def _visit(self, top: str) -> None:
        if any(is_inside(top, drive) for drive in self._offline):
            return
        rules, (folder, name) = self._rules.of(top), os.path.split(top)
        listing: Listing = {}
        for candidate in (name, *files.stubs_for(name)):
            try:
                listing[candidate] = (os.stat if top in self._rules.roots else os.lstat)(
                    trees.long_form(os.path.join(folder, candidate))
                )
                break
            except (FileNotFoundError, NotADirectoryError):
                continue
            except OSError as error:
                if candidate == name:
                    self._cannot_list(top, error)
                    return
        status = listing.get(name)
        is_folder = isinstance(status, os.stat_result) and stat.S_ISDIR(status.st_mode)
        if rules is None or self._on_disk(top) != top or self._rules.why_excluded(top, is_folder, look=True):
            listing, is_folder = {}, False
        with self._index.reading():
            known_file, known_folders = self._catalog.file(top), self._catalog.folders(top)
        if rules is not None and (known_file or not is_folder):
            # Without a stamp its record is fetched, which also shows a pending retry or a finished download.
            known: dict[str, tuple[int, ...] | None] = {name: None} if known_file else {}
            self._compare(folder, {} if is_folder else listing, known, rules)
        kept = [root for root in self._rules.roots if root != top and is_inside(root, top)] + list(self._offline)
        if is_folder and rules is not None:
            if os.path.ismount(top):
                self._survey.mounts.add(top)
            self._walk(top, rules, known_folders, kept)
        with self._index.reading():
            for path, folder_id in known_folders.items():
                if not any(is_inside(path, other) for other in kept):
                    self._survey.gone += self._catalog.files_in(folder_id)

    def _walk(self, top: str, rules: RootRules, known_folders: dict[str, int], kept: list[str]) -> None:
        """Takes the folders that it finds out of `known_folders`, and adds those that it cannot list to `kept`."""
        skipped = {*kept, self._rules.home}
        waiting: list[tuple[str, int | None]] = [(top, None)]
        while waiting:
            folder, device = waiting.pop()
            self._on_progress(self._survey.seen)
            try:
                device = os.stat(trees.long_form(folder)).st_dev if device is None else device
                listing = files.list_folder(folder)
            except (FileNotFoundError, NotADirectoryError):
                continue
            except OSError as error:
                self._cannot_list(folder, error)
                kept.append(folder)
                continue
            if folder != rules.root.path and not MARKERS.keys().isdisjoint(listing):
                continue
            with self._index.reading():
                known = self._catalog.stamps(known_folders.pop(folder)) if folder in known_folders else {}
            for name in self._compare(folder, listing, known, rules):
                path, status = os.path.join(folder, name), listing[name]
                if isinstance(status, OSError):
                    self._cannot_list(path, status)
                    kept.append(path)
                elif path not in skipped and not files.is_link(status):
                    if status.st_dev != device:
                        self._survey.mounts.add(path)
                    waiting.append((path, status.st_dev))

    def _compare(
        self, folder: str, listing: Listing, known: dict[str, tuple[int, ...] | None], rules: RootRules
    ) -> list[str]:
        """Sorts one folder's files into the survey. Returns the names of its subfolders and of unreadable entries."""
        survey, prefix = self._survey, os.path.join(folder, "")
        in_cloud = self._leave_out(prefix, listing, rules)
        stamps = {
            name: stamp_of(status)
            for name, status in listing.items()
            if type(status) is os.stat_result and stat.S_ISREG(status.st_mode)
        }
        others = [
            name
            for name in listing.keys() - stamps.keys()
            if isinstance(status := listing[name], OSError) or stat.S_ISDIR(status.st_mode)
        ]
        if stamps == known and not in_cloud:
            survey.unchanged += len(stamps)
            return others
        for name, stamp in stamps.items():
            if known.get(name) == stamp and name not in in_cloud:
                survey.unchanged += 1
                continue
            record = self._record(prefix + name) if name in known else None
            if getattr(listing[name], "st_nlink", 1) > 1:
                self._linked.add(stamp.inode)
            if name in in_cloud:
                survey.placeholders.append((prefix + name, stamp, record))
            elif record:
                survey.differing.append((record, stamp))
            else:
                survey.new.append((prefix + name, stamp))
        gone = (name for name in known if name not in stamps and not isinstance(listing.get(name), OSError))
        survey.gone += filter(None, (self._record(prefix + name) for name in gone))
        return others

    def _leave_out(self, prefix: str, listing: Listing, rules: RootRules) -> set[str]:
        """Takes excluded entries out of `listing`. Returns the names of cloud placeholders."""
        in_cloud = set()
        for stub in [name for name in listing if name.endswith(files.STUB_ENDINGS)]:
            name, status = files.name_behind_stub(stub), listing[stub]
            if name and name not in listing and not isinstance(status, OSError) and stat.S_ISREG(status.st_mode):
                listing[name] = listing.pop(stub)
                in_cloud.add(name)
        for name in rules.suspects(list(listing)):
            status = listing[name]
            if rules.reason(prefix + name, isinstance(status, OSError) or stat.S_ISDIR(status.st_mode)):
                del listing[name]
        if files.HAS_ATTRIBUTES:
            for name, status in list(listing.items()):
                if isinstance(status, OSError) or name in in_cloud:
                    continue
                if files.is_hidden(status):
                    del listing[name]
                elif files.is_placeholder(status):
                    in_cloud.add(name)
        return in_cloud

    def _record(self, path: str) -> FileRecord | None:
        with self._index.reading():
            return self._catalog.file(path)

    def _cannot_list(self, path: str, error: OSError) -> None:
        self._survey.obstacles.append(
            Obstacle(path, State.FAILED, because("cannot-list", folder=path, error=str(error.strerror)))
        )
