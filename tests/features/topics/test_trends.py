import numpy as np
import pytest
from scipy.sparse import csr_array

from desktop_miner.features.topics.forecasting import backtest
from desktop_miner.features.topics.segments import segment


def pieces(values, **options):
    return segment(np.arange(len(values), dtype=float), np.array(values, float), **options)


@pytest.mark.parametrize("scale", [1e-6, 1, 1e12])
def test_segments_follow_the_turns_at_any_scale(scale):
    slopes = [1, -1, 0, 4, -1, 1, -4]
    values = np.repeat(slopes, 20).cumsum() + np.random.default_rng(0).normal(0, 0.3, 140)
    found = pieces(values * scale)
    assert [each.trend for each in found] == ["rise", "fall", "flat", "surge", "fall", "rise", "plunge"]
    assert [each.end for each in found] == pytest.approx(range(19, 140, 20), abs=1)
    assert [each.slope / scale for each in found] == pytest.approx(slopes, abs=0.1)
    assert found[0].confidence > 0.95 > 0.5 > found[2].confidence


@pytest.mark.parametrize("values", [[5] * 30, [0] * 3, np.random.default_rng(0).normal(size=400)])
def test_noise_and_constants_are_one_flat_segment(values):
    assert [each.trend for each in pieces(values)] == ["flat"]


def test_every_step_can_be_a_segment():
    assert [each.trend for each in pieces([1, 2, 2, 1, 9], every_step=True)] == ["rise", "flat", "fall", "surge"]


def test_words_that_only_mark_their_own_time_are_seldom_taken_for_a_signal():
    chance, segments, fooled = np.random.default_rng(0), np.repeat(np.arange(20), 8), 0
    for _ in range(40):
        counts = csr_array(chance.poisson(chance.gamma(0.3, 1, (20, 60))[segments]).astype(np.float32))
        found = backtest(counts, segments, chance.integers(0, 3, 20))
        fooled += found.accuracy > found.baseline and found.chance <= 0.05
    assert fooled <= 3


def test_a_change_of_pace_is_no_turn():
    assert [each.trend for each in pieces(np.repeat([1, 1.3, -1, -1.3], 20).cumsum())] == ["rise", "fall"]


@pytest.mark.parametrize("noise", [0, 5])
def test_a_spike_is_a_surge_and_a_plunge(noise):
    values = 100 + np.random.default_rng(0).normal(0, noise, 36)
    values[20] += 900
    assert [(each.trend, each.end) for each in pieces(values)] == [
        ("flat", 19),
        ("surge", 20),
        ("plunge", 21),
        ("flat", 35),
    ]
    values[20] -= 1800
    assert [each.trend for each in pieces(values)] == ["flat", "plunge", "surge", "flat"]


def test_a_spike_does_not_hide_the_trend_around_it():
    values = np.arange(40.0)
    values[20] = 900
    assert [each.trend for each in pieces(values)] == ["rise", "surge", "plunge", "rise"]
