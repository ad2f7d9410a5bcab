import json
from typing import get_args

import pytest

from desktop_miner.engine.workspace import Workspace
from desktop_miner.errors import MinerError
from desktop_miner.features.profiles import profile_alerts
from desktop_miner.values.profiles import Method
from tests import subjects

LOG = "The spinnaker pole broke at dawn. We mended the spinnaker and its pole. Our password: Tr0ub4dor&3\n"


@pytest.fixture(scope="module")
def club(shared_shelf):
    return shared_shelf.fill(subjects.files() | {"sailing log.txt": LOG * 2, "empty.txt": ""})


def learn(shelf, name="Boats", unlike=("garden 0.txt", "music 0.txt")):
    like = [shelf.root / f"sailing {number}.txt" for number in range(4)]
    return shelf.library.profiles.learn(name, like, [shelf.root / each for each in unlike])


def ranked(shelf, name="Boats", **options):
    return [shelf.name(hit.path) for hit in shelf.library.profiles.rank(name, **options).hits]


@pytest.mark.parametrize("method", get_args(Method))
@pytest.mark.parametrize("unlike", [(), ("garden 0.txt", "music 0.txt")])
def test_every_method_ranks_the_subject_first_without_the_examples(club, method, unlike):
    learn(club, unlike=unlike)
    names = ranked(club, method=method, limit=100)
    assert all(name.startswith("sailing") for name in names[:8])
    assert not {"sailing 0.txt", *unlike} & set(names)


def test_patterns_keep_their_order_and_hold_no_secret(club):
    interest = club.library.profiles.learn("Log", club.root / "sailing log.txt")
    assert ["spinnaker", "pole"] in [pattern.words for pattern in interest.patterns]
    assert "ub4dor" not in repr(interest)
    assert not [name for name in club.traces_of("spinnaker") if name.startswith("user.db")]


def test_an_example_may_be_outside_the_library_and_may_go(club, tmp_path):
    (tmp_path / "idea.txt").write_text(subjects.text("music", 99))
    club.library.profiles.learn("Outside", [tmp_path / "idea.txt"])
    assert ranked(club, "outside")[0].startswith("music")
    (tmp_path / "idea.txt").unlink()
    assert next(each for each in club.library.profiles.all() if each.name == "Outside").missing
    with pytest.raises(MinerError, match="no longer"):
        ranked(club, "Outside")


@pytest.mark.parametrize(
    ("like", "unlike"), [([], ["music 0.txt"]), (["none.txt"], []), (["empty.txt"], []), (["music 0.txt"],) * 2]
)
def test_bad_examples_leave_the_profile_as_it_was(club, like, unlike):
    learn(club)
    with pytest.raises(MinerError):
        club.library.profiles.learn("Boats", *([club.root / name for name in names] for names in (like, unlike)))
    assert ranked(club)[0].startswith("sailing")


def test_only_matches_that_arrive_are_flagged_and_examples_are_followed(shelf):
    profiles = shelf.fill(subjects.files()).library.profiles
    learn(shelf)
    space = Workspace(shelf.home)
    assert not profile_alerts.is_due(space)
    for number in (0, 7):
        (shelf.root / f"sailing {number}.txt").rename(shelf.root / f"moved {number}.txt")
    shelf.fill({"new boat.txt": subjects.text("sailing", 50), "new bed.txt": subjects.text("garden", 50)})
    assert profile_alerts.is_due(space)
    profile_alerts.run(space, lambda _: None)
    assert profiles.flagged() == {"Boats": 1} and not profile_alerts.is_due(space)
    space.close()
    assert ranked(shelf, new=True) == ["new boat.txt"]
    (profile,) = profiles.all()
    assert shelf.name(profile.like[0].path) == "moved 0.txt" and not profile.missing and profile.new == 1
    profiles.mark_seen("boats")
    assert ranked(shelf, new=True) == []
    profiles.delete("Boats")
    assert profiles.all() == [] and not [name for name in shelf.traces_of("moved 0") if name.startswith("user.db")]


def test_the_commands(club):
    like, unlike = [club.root / f"garden {number}.txt" for number in range(3)], club.root / "music 1.txt"
    learnt = json.loads(club.run("profile", "learn", "Beds", "--unlike", unlike, "--json", "--like", *like)[1])
    assert {"compost", "heap"} <= {term["word"] for term in learnt["terms"]}
    hits = json.loads(club.run("profile", "rank", "Beds", "--limit", 9, "--json")[1])["hits"]
    assert [hit["name"][:6] for hit in hits] == ["garden"] * 9
    assert club.run("profile", "learn", "Beds", *like)[0] == 2
    assert club.run("profile", "rank", "Bed")[2].startswith("There is no profile 'Bed'. There are: Beds")


def test_removing_an_example_keeps_the_others(club):
    learn(club)
    profiles = club.library.profiles
    before = next(each for each in profiles.all() if each.name == "Boats")
    profiles.remove_example("Boats", before.like[0])
    after = next(each for each in profiles.all() if each.name == "Boats")
    assert (after.like, after.unlike) == (before.like[1:], before.unlike)
