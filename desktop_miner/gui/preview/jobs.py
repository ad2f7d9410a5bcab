"""What the window asks of `library.documents`. No Qt, since long ones are run in a child process."""

from collections.abc import Callable, Sequence

from desktop_miner.library import Library
from desktop_miner.model import Place, Progress
from desktop_miner.values.documents import Entities, Keywords, SensitiveFile, Summary

Report = Callable[[Progress], None] | None


def summary(place: Place, sentences: int, query: str, library: Library, _report: Report = None) -> Summary:
    return library.documents.summarize(place, sentences, query)


def summary_of_set(
    places: Sequence[Place], sentences: int, query: str, library: Library, _report: Report = None
) -> Summary:
    return library.documents.summarize_all(places, sentences, query)


def keywords(place: Place, library: Library, _report: Report = None) -> Keywords:
    return library.documents.keywords(place)


def entities(place: Place, library: Library, _report: Report = None) -> Entities:
    return library.documents.entities(place)


def sensitive_files(library: Library, report: Report = None) -> list[SensitiveFile]:
    """A password list must not be lost among the invoices that only have an IBAN."""
    return sorted(library.documents.sensitive.files(cleared=True, progress=report), key=lambda file: not file.kept_out)
