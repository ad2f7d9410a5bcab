import apsw
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from desktop_miner.engine.home import Home
from desktop_miner.engine.store import blocks, vectors
from desktop_miner.engine.store.database import Database
from desktop_miner.errors import MinerError

EDGES = st.sampled_from([1, 254, 255, 256, 65_534, 65_535, 65_536, 2**32 - 1])
NUMBERS = st.integers(1, 2**32 - 1) | st.integers(1, 300) | EDGES


@given(st.lists(st.dictionaries(NUMBERS, NUMBERS, max_size=8), max_size=6))
def test_rows_come_back_as_they_were_packed(documents):
    pairs = np.array([pair for row in documents for pair in sorted(row.items())], np.uint32).reshape(-1, 2)
    rows = vectors.Rows(np.array([len(row) for row in documents], np.intp), pairs[:, 0], pairs[:, 1])
    assert [part.tolist() for part in vectors.unpack(list(vectors.pack(rows)))] == [part.tolist() for part in rows]


@given(st.lists(st.sampled_from(["word ", "x" * 5000, "語" * 3000, "\n", "a b " * 4000]), max_size=20))
def test_blocks_add_up_to_the_text(pieces):
    text = "".join(pieces)
    split = list(blocks.split(text))
    assert "".join(block for _, block in split) == text
    assert all(text.startswith(block, start) and len(block) <= blocks.BLOCK_SIZE for start, block in split)


def opened(tmp_path, *migrations):
    return Database(Home(tmp_path), tmp_path / "test.db", migrations)


def test_migrations_keep_the_data_and_a_failed_one_changes_nothing(tmp_path):
    first = "CREATE TABLE notes (text); INSERT INTO notes VALUES ('kept')"
    with pytest.raises(apsw.SQLError), opened(tmp_path, first, "DELETE FROM notes; nonsense").reading():
        pass
    database = opened(tmp_path, first, "ALTER TABLE notes ADD COLUMN stars DEFAULT 3")
    with database.reading():
        assert database.run("SELECT * FROM notes") == [("kept", 3)]


def test_a_file_from_a_newer_release_is_refused_untouched(tmp_path):
    newer = opened(tmp_path, "CREATE TABLE a (x)", "CREATE TABLE b (x)")
    with newer.writing():
        newer.run("INSERT INTO a VALUES (1)")
    newer.close()
    before = newer.path.read_bytes()
    with pytest.raises(MinerError, match="newer"), opened(tmp_path, "CREATE TABLE a (x)").writing():
        pass
    assert newer.path.read_bytes() == before
