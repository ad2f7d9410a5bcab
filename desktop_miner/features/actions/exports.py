"""The content of new files: a zip of documents, a list of them, and members saved by themselves."""

import os
import shutil
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import BinaryIO, Self

from desktop_miner.engine.kinds import format_of, kind_of
from desktop_miner.engine.text import secrets
from desktop_miner.engine.text.csv_table import csv_table
from desktop_miner.engine.workspace import Workspace
from desktop_miner.errors import MinerError
from desktop_miner.features.actions import transfer
from desktop_miner.features.actions.mover import Writers
from desktop_miner.features.actions.planning import numbered, why_left
from desktop_miner.features.actions.selection import Document, left, place_of, sort_out
from desktop_miner.features.facts.api import catch_up
from desktop_miner.features.search.api import Search, shown_name
from desktop_miner.model import Place, Progress, Report
from desktop_miner.system.aliases import loose_key
from desktop_miner.system.names import safe_file_name
from desktop_miner.values.facts import Facts
from desktop_miner.values.filing import Left, Move, Plan

_CHUNK = 1 << 20
_COMPRESSED_KINDS = ("picture", "video", "audio", "archive")


def export_of(space: Workspace, documents: Sequence[Document], name: str, report: Report) -> "Zip | FactList":
    ending = os.path.splitext(name)[1].lower()
    if ending not in (".zip", ".csv"):
        raise MinerError(f"Cannot export to {name}. End the name with .zip for the files, or with .csv for a list.")
    if not documents:
        raise MinerError("There is nothing to export.")
    return Zip(space, documents, report) if ending == ".zip" else FactList(space, documents)


class Members:
    """Takes members out of their files, into temporary copies that last until the block ends."""

    def __init__(self, space: Workspace) -> None:
        self._search = Search(space)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._search.close()

    def extract(self, place: Place) -> Path:
        # Refuses a file that is only in the cloud, which reading would download.
        transfer.fingerprint(place.path)
        try:
            return self._search.file_for(place)
        except MinerError as error:
            raise transfer.RefusedError(str(error)) from error

    def plan_saving(self, plan: Plan, places: list[Place], reserve: Callable[[str], str], report: Report) -> Writers:
        """Adds a step to `plan` for each member. `reserve` gives a free path for a name."""
        writers = {}
        for number, place in enumerate(places):
            report(Progress("reading", number, len(places)))
            try:
                copy = self.extract(place)
            except OSError as error:
                plan.left.append(left(place, why_left(error)))
            else:
                target = reserve(copy.name)
                plan.moves.append(Move(place.path, target, action="export"))
                writers[target] = partial(_save, copy, place.path)
        return writers


class Zip:
    """The files lie side by side in it, and those of one name are numbered. A folder keeps its layout."""

    def __init__(self, space: Workspace, documents: Sequence[Document], report: Report) -> None:
        self._space, self._report, self._chosen = space, report, sort_out(space, documents)
        self._names: Counter[str] = Counter()
        self.files, self.left = 0, self._chosen.left

    def write(self, path: str) -> None:
        # Listed first, since the zip may be written into one of the folders.
        entries = [entry for top in self._chosen.paths for entry in self._entries(top)]
        entries += [(place, "") for place in self._chosen.members]
        with (
            _new_file(path, [place.path for place, _ in entries]) as file,
            zipfile.ZipFile(file, "w") as archive,
            Members(self._space) as members,
        ):
            for number, (place, name) in enumerate(entries):
                tick = partial(self._report, Progress("filing", number, len(entries)))
                tick()
                try:
                    source = str(members.extract(place)) if place.member else place.path
                    before, stream = transfer.fingerprint(source), open(source, "rb")  # noqa: SIM115
                except OSError as error:
                    self.left.append(left(place, why_left(error)))
                    continue
                with stream:
                    _add(archive, source, stream, name or self._free_name(source), tick)
                if transfer.fingerprint(source) != before:
                    raise transfer.RefusedError(f"{source} changed while it was read. Try again.")
                self.files += 1
        if not self.files:
            reason = f"{self.left[0].path}: {self.left[0].reason}" if self.left else ""
            raise transfer.RefusedError(f"No file could be read. {reason}".strip())

    def _entries(self, top: str) -> Iterator[tuple[Place, str]]:
        """Each file at or below `top`, and its name in the zip; no name for `top` itself."""
        if os.path.islink(top) or not os.path.isdir(top):
            yield Place(top), ""
            return
        start = self._free_name(top)
        for folder, _, names in os.walk(top, onerror=lambda e: self.left.append(Left(e.filename, why_left(e)))):
            inside = "/".join((start, *map(_portable, Path(folder).relative_to(top).parts), ""))
            for name in sorted(names):
                yield Place(os.path.join(folder, name)), self._free_name(name, inside)

    def _free_name(self, path: str, inside: str = "") -> str:
        """Names that differ only by case would overwrite each other when the zip is unpacked on Windows or macOS."""
        name = free = _portable(os.path.basename(path))
        while self._names[loose_key(inside + free)]:
            self._names[loose_key(inside + name)] += 1
            free = numbered(name, self._names[loose_key(inside + name)], not inside and os.path.isdir(path))
        self._names[loose_key(inside + free)] += 1
        return inside + free


class FactList:
    """A row for each document, from the index alone: files that are offline are listed too."""

    def __init__(self, space: Workspace, documents: Sequence[Document]) -> None:
        self._space, self._places = space, list(dict.fromkeys(map(place_of, documents)))
        self.files, self.left = len(self._places), list[Left]()

    def write(self, path: str) -> None:
        heading = ("name", "date", "from", "type", "total", "currency", "due", "reference", "bytes", "path", "member")
        content = csv_table((*heading, "tags", "note"), self._rows())
        with _new_file(path, [place.path for place in self._places]) as file:
            file.write(content)

    def _rows(self) -> Iterator[Sequence[object]]:
        known: dict[Place, tuple[str, Facts, int | str]] = {}
        if self._space.home.index.exists():
            catch_up(self._space)
            with self._space.reading() as index:
                ids = [key for one in self._places if (key := index.catalog.document_id(one.path, one.member))]
                facts, sizes = index.facts.of(ids), index.snapshots.matrix()["size"]
                for one in index.catalog.documents(ids):
                    known[Place(one.path, one.member)] = shown_name(one), facts.get(one.id, Facts()), int(sizes[one.id])
        for place, own in zip(self._places, self._space.user.tags.of(self._places), strict=True):
            name, said, size = known.get(place, (os.path.basename(place.path), Facts(), ""))
            total = (Decimal(said.total.amount), said.total.currency) if said.total else (None, None)
            cells = (said.date, said.issuer, said.type, *total, said.due, said.reference, size, place.path)
            yield name, *cells, place.member, ", ".join(own.tags), own.note and secrets.mask(own.note)


def _portable(name: str) -> str:
    """A zip's names are UTF-8, and it may be unpacked on any system."""
    return safe_file_name(os.fsencode(name).decode(errors="replace"))


def _add(archive: zipfile.ZipFile, source: str, stream: BinaryIO, name: str, tick: Callable[[], None]) -> None:
    info = zipfile.ZipInfo.from_file(source, name, strict_timestamps=False)
    info.compress_type = zipfile.ZIP_STORED if kind_of(format_of(name)) in _COMPRESSED_KINDS else zipfile.ZIP_DEFLATED
    with archive.open(info, "w") as entry:
        while chunk := stream.read(_CHUNK):
            entry.write(chunk)
            tick()


def _save(copy: Path, container: str, path: str) -> None:
    with copy.open("rb") as stream, _new_file(path, [container]) as file:
        shutil.copyfileobj(stream, file)


def _new_file(path: str, sources: Sequence[str]) -> BinaryIO:
    """Others may read it only if they may read all the files that it is made from."""
    mode = 0o666
    for source in sources:
        with suppress(OSError):
            mode &= os.stat(source).st_mode | 0o600
    return open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode))
