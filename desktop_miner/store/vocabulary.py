"""Words, their languages and their stems."""

from collections.abc import Iterable
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

from desktop_miner.store.database import Database, listed
from desktop_miner.store.records import Counts
from desktop_miner.text.characters import unaccent
from desktop_miner.text.languages import COMPOUNDING, LANGUAGES, stems, stop_words
from desktop_miner.text.tokens import BARRIER

LONGEST_WORD = 128
"""In bytes. Anything longer is encoded data; the inverted index still finds it."""

_CACHED_WORDS = 600_000
_LAST_CHARACTER = "\U0010ffff"


def _may_be_compound(stem: str, language: str) -> bool:
    # A German line or file name is too short to be judged German, but its compounds are longer than English words.
    return (7 if language in COMPOUNDING else 14) <= len(stem) <= 48 and stem.isalpha()


class Vocabulary:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._known: dict[str, dict[bytes, int]] = {}
        self._known_as_of: tuple[int, int] | None = None

    def terms_for(self, counts: Counts) -> NDArray[np.uint32]:
        """The term id of each numbered word, 0 for stop words. New words are added."""
        as_of = (self._database.openings, self._database.value("SELECT value FROM counters WHERE name = 'purges'"))
        if as_of != self._known_as_of or sum(map(len, self._known.values())) > _CACHED_WORDS:
            self._known, self._known_as_of = {}, as_of
        terms = np.zeros(sum(map(len, counts.words.values())), np.uint32)
        for language, numbers in counts.words.items():
            if language not in self._known:
                self._known[language] = dict.fromkeys((word.encode() for word in (*stop_words(language), BARRIER)), 0)
            known = self._known[language]
            new = [word for word in numbers if word not in known]
            known.update(zip(new, repeat(0), strict=False))
            new = sorted(word for word in new if len(word) <= LONGEST_WORD)
            known.update(zip(new, self._add(b" ".join(new).decode().split(), language), strict=True))
            places = np.fromiter(numbers.values(), np.intp, len(numbers))
            terms[places] = np.fromiter(map(known.__getitem__, numbers), np.uint32, len(numbers))
        return terms

    def known_terms(self, counts: Counts) -> NDArray[np.uint32]:
        """As `terms_for`, but it only reads: new words get 0."""
        terms = np.zeros(sum(map(len, counts.words.values())), np.uint32)
        for language, numbers in counts.words.items():
            words = [word.decode() for word in numbers]
            stemmed, stop = stems(words, language), stop_words(language)
            ids = self.term_ids(stemmed)
            terms[list(numbers.values())] = [
                0 if word in stop else ids.get(stem, 0) for word, stem in zip(words, stemmed, strict=True)
            ]
        return terms

    def forget_cache(self) -> None:
        """After a rollback, which takes new ids back; and to free memory."""
        self._known = {}

    def _add(self, words: list[str], language: str) -> list[int]:
        run, code = self._database.run, LANGUAGES.index(language)
        stemmed = stems(words, language)
        distinct = list(dict.fromkeys(stemmed))
        newest = self._database.value("SELECT coalesce(max(id), 0) FROM terms")
        run("INSERT OR IGNORE INTO terms (stem) SELECT value FROM json_each(?)", listed(distinct))
        ids: dict[str, int] = dict(run("SELECT stem, id FROM terms WHERE id > ?", newest))
        compounds = [(term, stem) for stem, term in ids.items() if _may_be_compound(stem, language)]
        older = listed(stem for stem in distinct if stem not in ids)
        ids.update(run("SELECT stem, t.id FROM json_each(?) JOIN terms t ON stem = value", older))
        terms = [ids[stem] for stem in stemmed]
        plain = ",".join([f'"{word}":{term}' for word, term in zip(words, terms, strict=True) if word.isascii()])
        run("INSERT OR IGNORE INTO words SELECT key, ?, '', value FROM json_each(?)", code, f"{{{plain}}}")
        accented = ((unaccent(word), word, term) for word, term in zip(words, terms, strict=True) if not word.isascii())
        self._database.run_many(
            "INSERT OR IGNORE INTO words VALUES (?, ?, ?, ?)",
            [(bare, code, "" if word == bare else word, term) for bare, word, term in accented if bare],
        )
        self._database.run_many("INSERT INTO stem_parts (rowid, stem) VALUES (?, ?)", compounds)
        return terms

    def look_up(self, word: str) -> list[tuple[int, int, str]]:
        """Term, language and real spelling of each word that folds to `word`."""
        rows = self._database.run("SELECT term, language, spelling FROM words WHERE word = ?", word)
        return [(term, language, spelling or word) for term, language, spelling in rows]

    def term_ids(self, wanted: Iterable[str]) -> dict[str, int]:
        return dict(
            self._database.run("SELECT stem, t.id FROM json_each(?) JOIN terms t ON stem = value", listed(wanted))
        )

    def forms(self, terms: Iterable[int]) -> list[tuple[int, int, str]]:
        """Term, language and folded word, for every word of these terms."""
        return self._database.run(
            "SELECT term, language, word FROM json_each(?) JOIN words ON term = value", listed(terms)
        )

    def starting_with(self, prefix: str, lengths: tuple[int, int] = (0, LONGEST_WORD)) -> list[tuple[int, int, str]]:
        """As `forms`, for the words with this start."""
        return self._database.run(
            "SELECT term, language, word FROM words WHERE word >= ? AND word < ? AND length(word) BETWEEN ? AND ?",
            *(prefix, prefix + _LAST_CHARACTER, *lengths),
        )

    def terms_starting_with(self, prefix: str) -> NDArray[np.int64]:
        found = self._database.value(
            "SELECT group_concat(term) FROM words WHERE word >= ? AND word < ?", prefix, prefix + _LAST_CHARACTER
        )
        return np.unique(np.fromstring(found or "", np.int64, sep=","))

    def among(self, words: Iterable[str]) -> list[tuple[int, int, str]]:
        """As `forms`, for those of `words` that are known."""
        return self._database.run(
            "SELECT term, language, word FROM json_each(?) JOIN words ON word = value", listed(words)
        )

    def compounds_of(self, stem: str) -> list[int]:
        """The terms whose stems hold `stem`."""
        return self._database.column("SELECT rowid FROM stem_parts WHERE stem_parts MATCH ? LIMIT 2000", f'"{stem}"')

    def spelling(self, word: str) -> str:
        """A folded word as documents spell it."""
        return min((spelling for _, _, spelling in self.look_up(word)), default=word)
