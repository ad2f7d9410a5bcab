import json
import random
from datetime import date

import pytest

from desktop_miner.errors import MinerError
from tests import planted, subjects
from tests.features.filing.household import papers

YEARS = {"garden": 2012, "sailing": 2016, "music": 2020}


@pytest.fixture(scope="module")
def club(shared_shelf):
    """Home and Work share sailing, and nothing else."""
    for subject, year in YEARS.items():
        for number in range(20):
            folder = {"garden": "Home", "music": "Work"}.get(subject, ("Home", "Work")[number % 2])
            when = planted.noon(date(year, 1 + number % 12, 9))
            shared_shelf.write(f"Club/{folder}/{subject} {number}.txt", subjects.text(subject, number), when)
    shared_shelf.write("Club/login.txt", "zanzibar " * 50 + "\npassword: Tr0ub4dor&3")
    shared_shelf.write("One/only.txt", "a lonely lighthouse")
    points, starts = planted.series()
    planted.write_notes(shared_shelf, "Signal", starts, True)
    planted.write_notes(shared_shelf, "Noise", starts, False, seed=1)
    shared_shelf.write("Signal/new.txt", planted.note(random.Random(9), -1), planted.noon(points[-1][0]))
    (shared_shelf.base / "sales.csv").write_text(planted.as_csv(points))
    shared_shelf.index()
    return shared_shelf


def subject_of(topic):
    return next(name for name, words in subjects.SUBJECTS.items() if topic.words[0].word in " ".join(words))


def trends(club, folder, **options):
    return club.library.topics.trends(club.base / "sales.csv", under=club.root / folder, **options)


def test_each_topic_has_its_files_and_peaks_in_its_year(club):
    model = club.library.topics.find(3, under=club.root / "Club")
    assert model.periods == {"2012": 20, "2016": 20, "2020": 20}
    assert {subject_of(topic) for topic in model.topics} == set(YEARS)
    for topic in model.topics:
        assert max(topic.timeline, key=lambda moment: moment.share).period == str(YEARS[subject_of(topic)])
        assert len(topic.paths) == 20 and all(subject_of(topic) in club.name(path) for path in topic.paths)


def test_sensitive_files_are_counted_and_give_no_words(club):
    model = club.library.topics.find(8, under=club.root / "Club")
    assert model.left_out == 1 and "zanzibar" not in repr(model) and "login" not in repr(model)


def test_a_short_span_goes_by_month(club):
    assert "2021-03" in club.library.topics.find(under=club.root / "Signal").periods


@pytest.mark.parametrize("first", ["Club/Home", "Club"])
def test_the_common_topic_of_two_folders_comes_first(club, first):
    model = club.library.topics.find(3, under=club.root / first, compare=club.root / "Club/Work")
    assert [topic.common for topic in model.topics] == [True, False, False]
    assert subject_of(model.topics[0]) == "sailing"


def test_too_little_is_said_in_words(club):
    assert "at least two" in club.library.topics.find(under=club.root / "One").message
    for options in ({"under": club.root / "None"}, {"under": club.root, "compare": club.root}, {"k": 0}):
        with pytest.raises(MinerError):
            club.library.topics.find(**options)


def test_a_planted_signal_is_found_and_classifies_new_files(club, tmp_path):
    found = trends(club, "Signal")
    assert [each.trend for each in found.segments] == ["rise", "fall"] * 8
    assert [club.name(place.path) for place in found.segments[3].documents] == [f"Signal/3-{n}.txt" for n in (4, 3, 2)]
    assert set(found.words["rise"]) == set(planted.WORDS[1].split())
    assert found.predictive and found.accuracy > 0.9 and found.baseline == 0.5
    assert [(club.name(each.place.path), each.trend) for each in found.forecasts] == [("Signal/new.txt", "fall")]
    (tmp_path / "memo.txt").write_text("A client signed the contract for the launch.")
    assert [each.trend for each in trends(club, "Signal", classify=[tmp_path / "memo.txt"]).forecasts] == ["rise"]


def test_noise_is_called_no_better_than_the_baseline(club):
    found = trends(club, "Noise")
    assert not found.predictive and "no better than the baseline" in found.verdict


@pytest.mark.parametrize(("folder", "days"), [("Club", None), ("Signal", 0)])
def test_without_documents_before_the_turns_nothing_is_claimed(club, folder, days):
    found = trends(club, folder, days=days)
    assert found.accuracy is None and not found.words and "no document is dated" in found.verdict


def test_the_commands(club):
    folders = (club.root / "Club/Home", club.root / "Club/Work")
    topic = json.loads(club.run("topics", "--k", 3, "--common", *folders, "--json")[1])["topics"][0]
    assert topic["common"] and len(topic["paths"]) == 20 and topic["timeline"][1]["period"] == "2016"
    assert "Left out: 1 sensitive document." in club.run("topics", "--under", club.root / "Club")[1]
    found = json.loads(club.run("trends", club.base / "sales.csv", "--under", club.root / "Signal", "--json")[1])
    assert found["segments"][0]["start"] == "2021-01-04" and found["accuracy"] > found["baseline"]
    status, _, message = club.run("trends", club.root / "One/only.txt")
    assert status == 1 and message.startswith("Cannot read only.txt. No line has a date")


def test_documents_of_no_everyday_subject_stay_out_of_everyday_topics(shelf):
    rare = [f"{first}{second}ology" for first in ("zym", "hel", "pal", "myr") for second in ("ar", "ec", "it", "on")]
    theses = {
        f"Study/{n}.txt": " ".join(rare[n : n + 2] * 9) + " clutch" * (n == 0) + " lemma" * (n < 2) for n in range(15)
    }
    shelf.fill(papers("Car", "Car", 12) | papers("Kitchen", "Recipes", 12) | papers("Garden", "Garden", 12) | theses)
    topics = {topic.label: [shelf.name(path) for path in topic.paths] for topic in shelf.library.topics.find(4).topics}
    assert set(topics) == {"Car", "Recipes", "Garden", "Other subjects"}
    assert all(path.startswith("Study") == (label == "Other subjects") for label in topics for path in topics[label])
