"""Segments of the inverted index that workers build, and segments of the tf-idf store that a thread builds."""

import random

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from desktop_miner.engine.indexing.analysis import Analyser, WordsOfBlocks
from desktop_miner.engine.readers import Document
from desktop_miner.engine.store import checks, purge, snapshots, text_segment
from desktop_miner.engine.store.records import FileResult, Stamp
from desktop_miner.engine.store.segment import Segment
from desktop_miner.engine.store.text_segment import IdClaims
from desktop_miner.engine.workspace import Workspace


class Store:
    """An index, and beside it the texts that it should hold."""

    def __init__(self, folder):
        self.index, self.claims, self.texts = Workspace(folder).index, IdClaims(folder, folder / "ids"), {}

    def batch(self, texts, with_segment=True):
        analyser = Analyser()
        for name, text in texts.items():
            analyser.add(Document(pages=[text]), name)
            analyser.files.append(FileResult(f"/shelf/{name}", Stamp(1, 1, 1), document_count=1, state="indexed"))
        batch = analyser.take()
        if with_segment:
            batch.segment = text_segment.build(self.claims.claim(len(texts)), batch.text_words)
            batch.text_words = WordsOfBlocks(batch)
        self.texts |= texts
        return batch

    def put(self, *batches, unwanted=None):
        with self.index.writing() as writer:
            for batch in batches:
                writer.store(batch, lambda result, known: result.path != f"/shelf/{unwanted}", self.claims)
        self.texts.pop(unwanted, None)

    def remove(self, names):
        with self.index.writing() as writer:
            writer.remove([self.index.catalog.file(f"/shelf/{name}").id for name in names])
        self.texts = {name: text for name, text in self.texts.items() if name not in names}

    def check(self, *phrases):
        with self.index.reading():
            for phrase in phrases:
                found = self.index.catalog.documents(self.index.inverted.anywhere(f'"{phrase}"').tolist())
                expected = [name for name, text in self.texts.items() if f" {phrase} " in f" {text} "]
                assert sorted(one.name for one in found) == sorted(expected)
        assert [finding for finding in checks.check_index(self.index) if not finding.ok] == []


@pytest.fixture
def store(tmp_path):
    yield (made := Store(tmp_path))
    made.index.close()


def some_texts(chance, prefix, count, length=30):
    return {
        f"{prefix}-{number}.txt": " ".join(f"w{chance.randrange(20)}" for _ in range(chance.randrange(1, length)))
        for number in range(count)
    }


@seed(20)
@settings(max_examples=15, deadline=None)
@given(st.lists(st.sampled_from(["segment", "plain", "both", "remove", "purge", "replace"]), max_size=12))
def test_imported_segments_mix_with_any_other_change(tmp_path_factory, steps):
    store, chance = Store(tmp_path_factory.mktemp("home")), random.Random(1)
    for number, step in enumerate(steps):
        if step == "remove":
            store.remove(list(store.texts)[::3])
        elif step == "purge":
            purge.purge(store.index)
        elif step == "replace":
            store.put(store.batch(some_texts(chance, 0, 8)))
        else:
            kinds = {"segment": [True], "plain": [False], "both": [False, True, False, True]}[step]
            store.put(*(store.batch(some_texts(chance, f"{number}{at}", 8), one) for at, one in enumerate(kinds)))
        store.check("w1", "w2 w3")
    store.index.close()


def test_imported_segments_are_merged(store):
    chance = random.Random(2)
    for number in range(40):
        store.put(store.batch(some_texts(chance, number, 30, length=1500)))
    store.remove(list(store.texts)[::7])
    store.check("w1 w2 w3", "w7")
    with store.index.reading():
        assert store.index.database.value("SELECT count(DISTINCT segid) FROM text_index_idx") < 30


def test_a_segment_is_passed_over_if_its_ids_are_taken_or_a_file_is_unwanted(store):
    late = store.batch({"a.txt": "heron flies"})
    with store.index.writing() as other_process:
        other_process.store(store.batch({"b.txt": "osprey dives"}, False), lambda result, known: True)
    store.put(late, store.batch({"c.txt": "puffin sits", "d.txt": "kestrel hovers"}), unwanted="c.txt")
    store.check("heron flies", "osprey dives", "puffin", "kestrel hovers")


def test_the_words_are_made_again_from_the_blocks(store):
    texts = {"a.txt": "Größe: the insur\ufffeance of Ærø. " * 3000, "b.txt": "", "c.txt": "東京都 C++"}
    assert list(store.batch(texts).text_words) == store.batch(texts, with_segment=False).text_words


def test_a_segment_is_rolled_back_with_its_transaction(store):
    store.put(store.batch({"a.txt": "heron"}))
    with pytest.raises(KeyboardInterrupt), store.index.writing() as writer:
        writer.store(store.batch({"b.txt": "osprey"}), lambda result, known: True)
        raise KeyboardInterrupt
    del store.texts["b.txt"]
    store.put(store.batch({"c.txt": "puffin"}))
    store.check("heron", "osprey", "puffin")


def test_this_sqlite_makes_segments_of_the_known_format():
    assert text_segment.build(range(1, 3), [b"heron", b"osprey"])
    assert text_segment.build(range(1, 2), [b""]) is None


@pytest.mark.parametrize(("name", "value"), [("_VERSION", 3), ("_FORMAT", b"?"), ("_PAGE_BITS", 36), ("_TOTALS", 2)])
def test_no_segment_is_built_if_this_sqlite_differs_from_what_is_expected(monkeypatch, name, value):
    monkeypatch.setattr(text_segment, name, value)
    monkeypatch.setattr(text_segment, "can_import", text_segment.can_import.__wrapped__)
    assert text_segment.build(range(1, 3), [b"heron", b"osprey"]) is None


@pytest.mark.parametrize(
    "change",
    [
        "UPDATE text_index_config SET v = 5 WHERE k = 'version'",
        "UPDATE text_index_data SET block = unhex(hex(block) || '07') WHERE id = 10",
    ],
)
def test_a_segment_is_passed_over_if_the_index_has_a_later_format(store, change):
    store.put(store.batch({"a.txt": "heron flies"}))
    batch = store.batch({"b.txt": "osprey dives"})
    with store.index.writing():
        store.index.database.run(change)
        assert not text_segment.add(store.index.database.connection, batch.segment)
    store.put(batch)
    store.check("heron flies", "osprey dives")


def test_short_words_of_two_languages_keep_their_own_terms(store):
    words = [a + b + c for a in "qxz" for b in "bcdfg" for c in "bcdfghjk"]
    german = "der die das und nicht ist " * 5
    store.put(store.batch({"en.txt": " ".join(words)}), store.batch({"de.txt": german + " ".join(words[::-1])}))
    store.put(store.batch({"fr.txt": "le la les et dans pour " * 5 + " ".join(words)}))
    with store.index.reading():
        assert len(store.index.vocabulary.among(words)) == 3 * len(words)


def test_a_thread_saves_full_segments_and_yields_to_another_process(store, monkeypatch):
    monkeypatch.setattr(snapshots, "_LARGEST", 2000)
    monkeypatch.setattr(snapshots, "_WORTH_SAVING", 1)
    chance, build = random.Random(3), Segment.build

    def covered():
        store.index.snapshots.release()
        with store.index.reading():
            rows = store.index.database.run("SELECT first, last FROM snapshots ORDER BY first")
        return [change for first, last in rows for change in range(first, last + 1)]

    def let_another_save_first(*arguments):
        monkeypatch.setattr(Segment, "build", build)
        (other := Workspace(store.index.home.path).index).snapshots.save()
        other.close()
        return build(*arguments)

    store.put(store.batch(some_texts(chance, "a", 100)))
    store.index.snapshots.save_in_background()
    assert covered() == list(range(1, 101))
    store.put(store.batch(some_texts(chance, "b", 100)))
    monkeypatch.setattr(Segment, "build", let_another_save_first)
    store.index.snapshots.save_in_background()
    assert covered() == list(range(1, 201))
    store.check("w1")
