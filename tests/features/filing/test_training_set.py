import numpy as np
from scipy.sparse import csr_array

from desktop_miner.features.filing.training_set import _commonest


def test_the_terms_kept_of_a_long_text_do_not_depend_on_their_ids():
    chance = np.random.default_rng(0)
    for size in (700, 3000):
        counts, order = np.minimum(chance.zipf(2.5, size), 50).astype(np.float32), chance.permutation(size)
        kept, shuffled = (_commonest(csr_array(row[None])).toarray()[0] for row in (counts, counts[order]))
        assert np.array_equal(kept[order], shuffled) and 100 < np.count_nonzero(kept) <= 1000
