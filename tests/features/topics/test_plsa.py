import numpy as np
import pytest
from scipy.sparse import csr_array

from desktop_miner.features.topics.plsa import Plsa


@pytest.fixture(scope="module")
def planted():
    """Three topics of ten words each, mixed in every document, and five words that all documents share."""
    chance = np.random.default_rng(0)
    mixes = chance.dirichlet([0.3] * 3, 200)
    chances = np.hstack([np.repeat(mixes, 10, 1) * 0.05, np.full((200, 5), 0.1)])
    return csr_array(chance.multinomial(300, chances).astype(np.float32)), mixes


def test_it_finds_planted_topics_and_the_background_takes_the_common_words(planted):
    counts, mixes = planted
    model = Plsa(3, background=0.5).fit(counts)
    blocks = model.words_[:30].reshape(3, 10, 3).sum(1).argmax(0)
    assert sorted(blocks) == [0, 1, 2]
    assert all(np.corrcoef(model.mixes_[:, topic], mixes[:, block])[0, 1] > 0.95 for topic, block in enumerate(blocks))
    assert model.words_[30:].sum() < 0.9 * Plsa(3).fit(counts).words_[30:].sum()


def test_the_likelihood_rises_and_is_that_of_the_model(planted):
    counts = planted[0]
    model = Plsa(3).fit(counts)
    assert (np.diff(model.log_likelihood_) > -1e-2).all()
    dense = (counts.toarray() * np.log(model.mixes_ @ model.words_.T)).sum(dtype=float)
    assert model.log_likelihood_[-1] == pytest.approx(dense, rel=1e-5)


def test_folding_in_agrees_with_fitting(planted):
    model = Plsa(3).fit(planted[0])
    assert np.abs(model.transform(planted[0]) - model.mixes_).mean() < 0.03


def test_more_topics_than_documents_are_cut_down():
    model = Plsa(9).fit(csr_array(np.array([[3, 0], [0, 2]], np.float32)))
    assert model.words_.shape == (2, 2) and sorted(model.words_.argmax(0)) == [0, 1]
