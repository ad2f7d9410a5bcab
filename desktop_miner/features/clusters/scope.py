"""The documents of a scope, as the matrix that is clustered."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from desktop_miner.engine.meaning.embedding_index import EmbeddingIndex
from desktop_miner.engine.store import clusters as store
from desktop_miner.engine.store import folder_masks as folders
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.records import Field, field_of, term_of
from desktop_miner.engine.store.segment import Array
from desktop_miner.engine.subjects.everyday import Subjects, no_fits, word_table
from desktop_miner.engine.subjects.mixing import mixed
from desktop_miner.engine.subjects.series import series_of
from desktop_miner.engine.subjects.wording import vague_words
from desktop_miner.engine.text.characters import unaccent
from desktop_miner.engine.text.dates import MONTHS
from desktop_miner.engine.text.languages import ENGLISH, LANGUAGES
from desktop_miner.engine.text.tagging import are_nouns
from desktop_miner.features.clusters.subject_weights import subject_weights
from desktop_miner.features.search.api import Request, Searcher
from desktop_miner.model import Place
from desktop_miner.values.clusters import Recipe, Scope, Terms

_LEAST_EMBEDDED = 0.9


@dataclass
class ScopeMatrix:
    """Documents with the same text share a row, so that copies do not make a cluster. Rows are in order of hash."""

    documents: Array
    """The ids of the documents with text."""
    rows: Array
    """The row of each of `documents`."""
    representatives: Array
    """The id of one document for each row."""
    features: Array
    weighted: csr_array
    """The words alone."""
    points: csr_array
    """What is clustered: words, everyday subjects and meaning. A row is empty if nothing ties it to another."""
    fits: Array
    """Rows by everyday subjects."""
    issuers: Array
    series: Array
    by_meaning: bool
    no_text: list[Place]
    members_left_out: int


def gather(index: Index, embeddings: EmbeddingIndex | None, scope: Scope, recipe: Recipe) -> ScopeMatrix:
    searcher = Searcher(index)
    matrix, chosen, unknown = searcher.matrix, searcher.matrix.live.copy(), []
    if scope.under:
        folders.require_folder(index, scope.under)
        chosen &= (folders.under if scope.subfolders else folders.directly_in)(index, matrix, scope.under)
    if scope.query is not None:
        request = Request(scope.query, under=scope.under, typing=scope.typing)
        chosen &= _mask(searcher.best(request, scope.limit), matrix.size) if scope.limit else searcher.matching(request)
    if scope.places is not None:
        ids = {place: index.catalog.document_id(place.path, place.member) for place in scope.places}
        unknown = [place for place, document in ids.items() if not document]
        chosen &= _mask([document for document in ids.values() if document], matrix.size)
    has_text, left_out = matrix["length"] > 0, 0
    if not scope.members and scope.query is None and scope.places is None:
        left_out = int(np.count_nonzero(chosen & matrix["member"] & has_text))
        chosen &= ~matrix["member"]
    documents = np.flatnonzero(chosen & has_text)
    _, firsts, rows = np.unique(matrix["text"][documents], return_index=True, return_inverse=True)
    representatives = documents[firsts]
    subjects = Subjects(index, embeddings)
    everyday = subjects.apply_to(representatives)
    found = word_table(index, representatives, everyday)
    terms = term_of(found.features)
    useful = (field_of(found.features) == Field.TEXT) & (np.bincount(found.counts.indices, None, len(terms)) > 1)
    useful &= ~np.isin(terms, _ignored_terms(index, terms[useful], recipe.terms))
    weighted = subject_weights(
        found.counts[:, useful], matrix["language"][representatives], matrix["format"][representatives]
    )
    no_text = sorted(store.places(index, np.flatnonzero(chosen & ~has_text)), key=lambda place: place.path)
    fits = subjects.of_table(found) if everyday else no_fits(len(representatives))
    issuers = index.facts.columns()["issuer"][representatives]
    points, embedded = weighted, None
    # The other two methods are defined on terms.
    if recipe.method in ("kmeans", "hac") and len(representatives):
        if embeddings and embeddings.embedded(matrix)[representatives].mean() >= _LEAST_EMBEDDED:
            embedded = embeddings.of_documents(matrix, representatives)
        points = mixed(weighted, fits, embedded)
    return ScopeMatrix(
        documents=documents,
        rows=rows,
        representatives=representatives,
        features=found.features[useful],
        weighted=weighted,
        points=points,
        fits=fits,
        issuers=issuers,
        series=series_of(weighted, issuers),
        by_meaning=embedded is not None,
        no_text=no_text + unknown,
        members_left_out=left_out,
    )


def _ignored_terms(index: Index, terms: Array, wanted: Terms) -> list[int]:
    # Statements and bills of one kind differ by little but their dates, and those of any kind share a form's words.
    listed = index.vocabulary.among({*map(unaccent, MONTHS), *vague_words()})
    ignored = store.mere_signs(index, terms) + [term for term, _, _ in listed]
    if wanted == "nouns":
        forms = [form for form in index.vocabulary.forms(terms.tolist()) if LANGUAGES[form[1]] == ENGLISH]
        votes: dict[int, int] = {}
        for (term, _, _), noun in zip(forms, are_nouns(word for _, _, word in forms), strict=True):
            votes[term] = votes.get(term, 0) + (2 if noun else -1)
        ignored += [term for term, vote in votes.items() if vote < 0]
    return ignored


def _mask(documents: list[int], size: int) -> Array:
    mask = np.zeros(size, bool)
    mask[documents] = True
    return mask
