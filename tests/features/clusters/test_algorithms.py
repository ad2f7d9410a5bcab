from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.cluster.hierarchy import linkage
from scipy.sparse import csr_array
from sklearn.metrics import normalized_mutual_info_score, silhouette_score

from desktop_miner.engine.vectors.kmeans import KMeans, silhouette
from desktop_miner.engine.vectors.weighting import Weighting
from desktop_miner.features.clusters import hac, hypergraph, relational
from desktop_miner.features.clusters.cluster_labels import named
from desktop_miner.features.clusters.cluster_map import lay_out
from desktop_miner.features.clusters.hac import Hac, group_average
from desktop_miner.features.clusters.hypergraph import Hypergraph, frequent_sets
from desktop_miner.features.clusters.relational import Relational
from desktop_miner.values.clusters import Cluster

METHODS = [KMeans, Hac, Hypergraph, Relational]


def planted(sizes):
    """Each subject has 30 words of its own, and 200 are everyone's."""
    random, truth = np.random.default_rng(1), np.repeat(np.arange(len(sizes)), sizes)
    counts = np.zeros((len(truth), 200 + 30 * len(sizes)), np.float32)
    for row, subject in enumerate(truth):
        np.add.at(counts[row], [*random.integers(200, size=10), *200 + 30 * subject + random.integers(30, size=14)], 1)
    return Weighting().fit_transform(csr_array(counts)), truth


def unit_points(count):
    points = np.random.default_rng(2).standard_normal((count, 5)).astype(np.float32)
    return points / np.linalg.norm(points, axis=1, keepdims=True)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("micro", [False, True])
def test_subjects_of_unequal_size_are_found_without_k_and_repeatably(method, micro, monkeypatch):
    for module in (hac, hypergraph, relational) if micro else ():
        monkeypatch.setattr(module, "_MOST_ITEMS", 100)
        monkeypatch.setattr(module, "_MICRO_CLUSTERS", 60)
    weighted, truth = planted([120, 60, 40, 30])
    labels = method().fit(weighted).labels_
    assert normalized_mutual_info_score(truth, labels) > 0.9
    assert np.array_equal(labels, method().fit(weighted).labels_)


@settings(max_examples=60)
@given(st.lists(st.sets(st.integers(0, 5), min_size=1), min_size=2, max_size=7), st.none() | st.integers(1, 9))
def test_any_small_input_gets_a_label_for_each_row(rows, k):
    weighted = Weighting().fit_transform(csr_array([[float(term in row) for term in range(6)] for row in rows]))
    for model in (KMeans(k), Hac(k), Hypergraph(k), Relational()):
        labels = model.fit(weighted).labels_
        assert len(labels) == len(rows)
        assert labels.max() < len(rows)


def test_group_average_agrees_with_scipy():
    points = unit_points(40)
    ours, theirs = np.array(group_average(points, np.ones(40, int))), linkage(points, "average", "cosine")
    assert np.array_equal(np.sort(ours[:, :2]), theirs[:, :2])
    assert ours[:, 2] == pytest.approx(theirs[:, 2], abs=1e-5)


def test_silhouette_agrees_with_scikit_learn():
    points, labels = unit_points(50), np.append(np.arange(49) % 3, 3)
    assert silhouette(points, labels) == pytest.approx(silhouette_score(points, labels, metric="cosine"), abs=1e-5)


def test_a_hyperedge_weighs_the_mean_confidence_of_its_rules():
    edges = frequent_sets(csr_array([[1.0, 1, 1, 1], [1, 1, 1, 0], [1, 1, 0, 0], [0, 0, 0, 1]]), support=2)
    assert set(edges) == {*combinations(range(3), 2), (0, 1, 2)}
    assert edges[0, 2] == pytest.approx((2 / 4 + 2 / 2) / 2)
    assert edges[0, 1, 2] == pytest.approx((2 / 3 + 1 + 1) / 3)


def test_near_duplicates_do_not_make_the_item_sets_explode():
    assert len(frequent_sets(csr_array(np.ones((150, 20))), support=2)) < 150 * 60


def test_on_the_map_a_document_lies_nearest_to_its_own_cluster():
    weighted, truth = planted([60, 50, 40])
    points = lay_out(weighted, np.arange(weighted.shape[1]), truth)
    middles = np.array([points[truth == subject].mean(0) for subject in range(3)])
    assert np.mean(np.linalg.norm(points[:, None] - middles, axis=2).argmin(1) == truth) > 0.95
    assert (points.min(), points.max()) == (0, 1)


def test_labels_differ_even_where_the_terms_do_not():
    terms = [["tax", "VAT"], ["tax", "VAT"], ["iPod"], ["ßeta"], []]
    found = named([Cluster("Blank", each, []) for each in terms])
    assert [each.label for each in found] == ["Tax, VAT", "Tax, VAT 2", "iPod", "ßeta", "Blank"]
