import math

import numpy as np
import pytest
from scipy.sparse import csr_array

from desktop_miner.engine.vectors.lsi import Lsi
from desktop_miner.engine.vectors.weighting import Weighting

COUNTS = csr_array(np.array([[4, 1, 0], [0, 0, 0], [0, 1, 2], [2, 0, 0]], np.float32))
ENTROPY = 1 + (2 / 3 * math.log(2 / 3) + 1 / 3 * math.log(1 / 3)) / math.log(3)


@pytest.mark.parametrize(
    ("scheme", "first_row"),
    [
        ("tf", [4, 1, 0]),
        ("tf-idf", [1 + math.log(4), 1, 0]),
        ("augmented", [1, 0.625, 0]),
        ("log-entropy", [math.log(5) * ENTROPY, math.log(2) * (1 - math.log(2) / math.log(3)), 0]),
    ],
)
def test_weights_follow_their_formula(scheme, first_row):
    weighted = Weighting(scheme).fit_transform(COUNTS).toarray()
    assert weighted[0] == pytest.approx(np.array(first_row) / math.hypot(*first_row), abs=1e-5)
    assert not weighted[1].any()


def test_lsi_finds_the_largest_singular_values():
    chance = np.random.default_rng(0)
    matrix = (chance.random((60, 4)) @ chance.random((4, 90)) + 0.01 * chance.random((60, 90))).astype(np.float32)
    lsi = Lsi(3).fit(csr_array(matrix))
    assert lsi.singular_values_ == pytest.approx(np.linalg.svd(matrix)[1][:3], rel=0.01)
