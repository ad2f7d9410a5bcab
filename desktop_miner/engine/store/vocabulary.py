"""Words, their languages and their stems."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import compress, count
from operator import eq, ne

import numpy as np
from numpy.typing import NDArray

from desktop_miner.engine.store.database import Database, listed
from desktop_miner.engine.store.inverted import any_of, phrase
from desktop_miner.engine.store.records import LONGEST_WORD, WordCounts
from desktop_miner.engine.store.schema import HAS_PREFIX, NUMBER_OF_WORD
from desktop_miner.engine.text.characters import PLUS_PLUS, SHARP, unaccent_each
from desktop_miner.engine.text.languages import COMPOUNDING, LANGUAGES, stems
from desktop_miner.engine.text.word_arrays import WordArray

_CACHED_WORDS = 2_000_000
_LAST_CHARACTER = "\U0010ffff"


def _in_rough_order(words: bytes, wanted: NDArray[np.bool_]) -> tuple[NDArray[np.intp], list[str]]:
    """The wanted words' indexes in the list, and the words. SQLite finds and inserts neighbours faster."""
    all_words, chosen = WordArray.split(words), np.flatnonzero(wanted)
    chosen = chosen[all_words.chosen(chosen).rough_order()]
    return chosen, all_words.chosen(chosen).joined().decode().split(" ")[:-1]


def _as_json(words: list[str]) -> str:
    """As `listed`, and faster. Words have no quote, backslash or control character."""
    return '["' + '","'.join(words) + '"]' if words else "[]"


class Vocabulary:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._cached_as_of: tuple[int, int] | None = None
        self.forget_cache()

    def forget_cache(self) -> None:
        """Call this after a rollback, which undoes new term ids, or to free memory."""
        # A sentinel key, so that `searchsorted` never points past the end.
        self._keys, self._terms = np.array([2**64 - 1], np.uint64), np.zeros(1, np.uint32)

    def terms_for(self, counts: WordCounts) -> NDArray[np.uint32]:
        """The term id of each word. New words are added."""
        as_of = (self._database.openings, self._database.value("SELECT value FROM counters WHERE name = 'purges'"))
        if as_of != self._cached_as_of or len(self._keys) > _CACHED_WORDS:
            self.forget_cache()
            self._cached_as_of = as_of
        found = [np.zeros(0, np.uint32)]
        for code in counts.words:
            keys = counts.keys[code] ^ np.uint64(code)
            order = keys.argsort()
            # Searching for sorted keys is faster.
            slots = np.empty_like(order)
            slots[order] = self._keys.searchsorted(keys[order])
            new = self._keys[slots] != keys
            terms = np.where(new, np.uint32(0), self._terms[slots])
            chosen, words = _in_rough_order(counts.words[code], new)
            terms[chosen] = self._add(words, LANGUAGES[code])
            added = order[new[order]]
            self._keys = np.insert(self._keys, slots[added], keys[added])
            self._terms = np.insert(self._terms, slots[added], terms[added])
            found.append(terms)
        return np.concatenate(found).take(counts.places)

    def known_terms(self, counts: WordCounts) -> NDArray[np.uint32]:
        """As `terms_for`, but it only reads: new words get 0."""
        found = [np.zeros(0, np.uint32)]
        for code in counts.words:
            stemmed = stems(counts.words[code].decode().split(" ")[:-1], LANGUAGES[code])
            ids = self.term_ids(stemmed)
            found.append(np.array([ids.get(stem, 0) for stem in stemmed], np.uint32))
        return np.concatenate(found).take(counts.places)

    def _add(self, words: list[str], language: str) -> list[int]:
        database, code = self._database, LANGUAGES.index(language)
        terms: list[int] = self._add_terms(stems(words, language), language).tolist()
        folded = unaccent_each(words)
        plain: Iterable[tuple[str, int]] = zip(words, terms, strict=True)
        if folded != words:
            plain = compress(plain, map(eq, folded, words))
            accented = compress(zip(folded, words, terms, strict=True), map(ne, folded, words))
            database.run_many(
                f"INSERT OR IGNORE INTO words VALUES (?, {code}, ?, ?)", [row for row in accented if row[0]]
            )
        pairs = ",".join([f'"{word}":{term}' for word, term in plain])
        database.run("INSERT OR IGNORE INTO words SELECT key, ?, '', value FROM json_each(?)", code, f"{{{pairs}}}")
        return terms

    def _add_terms(self, stemmed: list[str], language: str) -> NDArray[np.int64]:
        """The term of each stem. New ones are added."""
        database = self._database
        known = database.value(
            "SELECT group_concat(coalesce(t.id, 0)) FROM json_each(?) LEFT JOIN terms t ON stem = value",
            _as_json(stemmed),
        )
        terms = np.fromstring(known or "", np.int64, sep=",")
        is_new, places = terms == 0, defaultdict[str, int](count().__next__)
        numbers = np.fromiter(map(places.__getitem__, compress(stemmed, is_new.tolist())), np.int64)
        new = list(places)
        first = database.value("UPDATE counters SET value = value + ? WHERE name = 'terms' RETURNING value", len(new))
        first -= len(new) - 1
        terms[is_new] = first + numbers
        database.run("INSERT OR IGNORE INTO terms SELECT value, key + ? FROM json_each(?)", first, _as_json(new))
        # A German line is too short to be judged German, but its compounds are longer than English words.
        shortest = 7 if language in COMPOUNDING else 14
        sizes = np.fromiter(map(len, new), np.intp, len(new))
        long = np.flatnonzero((shortest <= sizes) & (sizes <= 48)).tolist()
        compounds = [(first + at, new[at]) for at in long if new[at].isalpha()]
        database.run_many("INSERT INTO stem_parts (rowid, stem) VALUES (?, ?)", compounds)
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
        # Twenty times as fast as np.unique, which hashes.
        terms = np.sort(np.fromstring(found or "", np.int64, sep=","))
        return terms[np.diff(terms, prepend=0) > 0]

    def with_other_start(self, terms: Iterable[int], prefix: str) -> set[int]:
        """Those of `terms` that have a word without this start, as `die` has `dying`."""
        sql = "SELECT term FROM json_each(?) CROSS JOIN words ON term = value WHERE word < ? OR word >= ?"
        return set(self._database.column(sql, listed(terms), prefix, prefix + _LAST_CHARACTER))

    def among(self, words: Iterable[str]) -> list[tuple[int, int, str]]:
        """As `forms`, for those of `words` that are known."""
        return self._database.run(
            "SELECT term, language, word FROM json_each(?) JOIN words ON word = value", listed(words)
        )

    def with_prefix(self, numbers: Iterable[str]) -> list[tuple[str, str]]:
        """Number and word, for each word that is letters, perhaps zeros, and one of these numbers: `kd004462`."""
        rows = self._database.run(
            f"""SELECT DISTINCT value, word FROM json_each(?) CROSS JOIN words INDEXED BY words_by_number
                ON {NUMBER_OF_WORD} = value AND {HAS_PREFIX}""",
            listed(numbers),
        )
        return [(number, word) for number, word in rows if word.removesuffix(number).rstrip("0").isalpha()]

    def compounds_of(self, parts: Iterable[str]) -> list[int]:
        """The terms whose stems hold any of these."""
        expression = any_of(phrase([part]) for part in parts)
        return self._database.column("SELECT rowid FROM stem_parts WHERE stem_parts MATCH ? LIMIT 2000", expression)

    def spelling(self, word: str) -> str:
        """A folded word as documents spell it."""
        spelling = min((spelling for _, _, spelling in self.look_up(word)), default=word)
        return spelling.replace(PLUS_PLUS, "++").replace(SHARP, "#")
