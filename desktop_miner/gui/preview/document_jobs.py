"""Calls of `library.documents` that can be sent to a child process, which is why this module imports no Qt."""

from collections.abc import Callable

from desktop_miner.library import Library
from desktop_miner.model import Place, Progress
from desktop_miner.values.documents import Entities, Keywords, SensitiveFile, Summary


def summary(place: Place, sentences: int, query: str, library: Library, _progress: object = None) -> Summary:
    return library.documents.summarize(place, sentences, query)


def keywords(place: Place, library: Library, _progress: object = None) -> Keywords:
    return library.documents.keywords(place)


def entities(place: Place, library: Library, _progress: object = None) -> Entities:
    return library.documents.entities(place)


def sensitive_files(library: Library, report: Callable[[Progress], None] | None = None) -> list[SensitiveFile]:
    """Files with only an IBAN come last, so that a password list is not lost among invoices."""
    return sorted(library.documents.sensitive.files(cleared=True, progress=report), key=lambda file: not file.kept_out)
