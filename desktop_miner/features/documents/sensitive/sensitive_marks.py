"""The files that the user marked as sensitive, or cleared.

A mark stays with a file through edits and moves, and covers its copies. Clearing holds for the bytes that the user
saw: a file that changes is judged afresh.
"""

from desktop_miner.engine.store.catalog import FileRecord
from desktop_miner.engine.store.user_sensitive import Mark, SensitiveChoices
from desktop_miner.engine.workspace import Workspace
from desktop_miner.errors import MinerError


def by_file(space: Workspace) -> dict[int, bool]:
    """Whether it is sensitive, by file id."""
    with space.reading() as index:
        marks = SensitiveChoices(space.user.database).marks()
        by_hash = {mark.hash: mark.sensitive for mark in marks if mark.hash}
        verdicts = {
            file.id: by_hash[digest] for file in index.catalog.files_with(list(by_hash)) if (digest := _hash(file))
        }
        for mark in marks:
            if (file := index.catalog.file(mark.path)) and (mark.sensitive or _hash(file) == mark.hash):
                verdicts[file.id] = mark.sensitive
        return verdicts


def put(space: Workspace, paths: list[str], sensitive: bool | None) -> None:
    """None takes the user's word back."""
    with space.reading() as index:
        choices, new = SensitiveChoices(space.user.database), []
        for path in paths:
            if (file := index.catalog.file(path)) is None:
                raise MinerError(f"{path} is not a file of the library.")
            new.append(Mark(path, _hash(file), bool(sensitive)))
        named = {*paths, *(mark.hash for mark in new if mark.hash)}
        old = [mark for mark in choices.marks() if mark.path in named or mark.hash in named]
        choices.replace(old, [] if sensitive is None else new)


def _hash(file: FileRecord) -> bytes | None:
    # All empty files have the same bytes.
    return file.hash if file.stamp[0] else None
