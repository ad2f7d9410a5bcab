import numpy as np
from scipy.sparse import csr_array

from desktop_miner.features.clusters.subject_weights import subject_weights


def test_long_texts_are_alike_by_their_subject_and_not_by_passing_words():
    random, counts = np.random.default_rng(0), np.zeros((12, 3000), np.float32)
    for row in range(12):
        subject, author = row % 2, row // 6
        counts[row, subject * 8 : subject * 8 + 8] = 300
        counts[row, 100 + author * 1400 + random.choice(1400, 800, replace=False)] = 1
    weighted = subject_weights(csr_array(counts), np.zeros(12, int), np.zeros(12, int))
    cosines = (weighted @ weighted.T).toarray()
    same_subject, same_author = cosines[0, 6], cosines[0, 1]
    assert same_subject > 2 * same_author
