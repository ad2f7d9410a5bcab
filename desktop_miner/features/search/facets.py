"""Ways to narrow a search, with the number of matches that each would leave."""

import os
from collections import Counter
from datetime import date

import numpy as np

from desktop_miner.engine.kinds import KINDS
from desktop_miner.engine.store.catalog import Catalog
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.localities import localities, taken_in
from desktop_miner.engine.store.matrix import Matrix
from desktop_miner.engine.store.segment import Array
from desktop_miner.features.search import filters
from desktop_miner.features.search.parser import quote
from desktop_miner.model import Facet, Facets
from desktop_miner.values.facts import TYPES
from desktop_miner.values.folders import folder_filter
from desktop_miner.values.phrases import type_name
from desktop_miner.values.tags import tag_filter

_MOST = 12
_FIRST_YEAR = 1700


def facets(index: Index, matrix: Matrix, mask: Array) -> Facets:
    # Ids select several times as fast as a mask does.
    matches = np.flatnonzero(mask)
    kinds = np.bincount(matrix["kind"][matches], minlength=len(KINDS)).tolist()
    by_kind = [Facet(kind, count, f"kind:{kind}") for kind, count in zip(KINDS, kinds, strict=True) if count]
    by_kind.sort(key=lambda facet: -facet.count)
    folders = _folders(index.catalog, matrix["folder"][matches])
    facts = index.facts.columns()
    senders = [
        Facet(facts.issuers[key], count, f"issuer:{quote(facts.issuers[key])}")
        for key, count in _commonest(facts["issuer"][matches])
    ]
    types = [
        Facet(type_name(TYPES[key]), count, f"type:{TYPES[key]}") for key, count in _commonest(facts["type"][matches])
    ]
    tagged = Counter({tag: int(np.count_nonzero(mask[ids])) for tag, ids in index.tagged.by_tag().items()})
    tags = [Facet(tag, count, tag_filter(tag)) for tag, count in tagged.most_common(_MOST) if count]
    return Facets(by_kind, folders, _dates(matrix["date"][matches]), _places(index, matrix, mask), senders, types, tags)


def _commonest(codes: Array) -> list[tuple[int, int]]:
    """Codes with their counts. 0 stands for unknown, and is left out."""
    counts = np.bincount(codes[codes > 0])
    return [(code, int(counts[code])) for code in np.argsort(-counts, kind="stable")[:_MOST].tolist() if counts[code]]


def _places(index: Index, matrix: Matrix, mask: Array) -> list[Facet]:
    """The commonest towns. Each is counted by its own filter, which may take in a county of that name."""
    found, towns = localities(index, matrix), Counter[tuple[str, str]]()
    for code, count in enumerate(np.bincount(found.codes[mask & (found.codes > 0)]).tolist()):
        if code and count:
            towns[found.distinct[code].name, found.distinct[code].country] += count
    names = {(name, country): f"{name}, {country}".replace('"', " ") for (name, country), _ in towns.most_common(_MOST)}
    return [
        Facet(name, int(np.count_nonzero(mask & taken_in(index, matrix, both))), f'place:"{both}"')
        for (name, _), both in names.items()
    ]


def _folders(catalog: Catalog, folders: Array) -> list[Facet]:
    """The folders one step below the deepest that holds all matches."""
    counts = np.bincount(folders)
    paths = catalog.folder_paths(np.flatnonzero(counts).tolist())
    # Compared as text, since folders on two drives have no common path.
    shared = os.path.commonprefix([path + os.sep for path in paths.values()]).rfind(os.sep) + 1
    totals = Counter[str]()
    for folder, path in paths.items():
        if len(path) > shared:
            totals[path[:shared] + path[shared:].partition(os.sep)[0]] += int(counts[folder])
    return [
        Facet(os.path.basename(path) or path, count, folder_filter(path)) for path, count in totals.most_common(_MOST)
    ]


def _dates(dates: Array) -> list[Facet]:
    dates, found = np.sort(dates), list[Facet]()
    periods = {"Past 7 days": '"last 7 days"', "Past 30 days": '"last 30 days"'}
    periods |= {str(year): str(year) for year in range(date.today().year + 1, _FIRST_YEAR, -1)}
    for label, value in periods.items():
        low, high = map(int, filters.period(value.strip('"')))
        count = int(dates.searchsorted(high) - dates.searchsorted(low))
        # The past 30 days may hold only the files of the past 7.
        if count and (value.isdigit() or not found or count > found[0].count):
            found.append(Facet(label, count, f"date:{value}"))
        if len(found) == _MOST or (value.isdigit() and not dates.searchsorted(low)):
            break
    return found
