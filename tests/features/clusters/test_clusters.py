import json
import os
from typing import get_args

import pytest

from desktop_miner.errors import CancelledError, MinerError, QueryError
from desktop_miner.values.clusters import Method
from tests import subjects
from tests.features.filing.household import STRANGER, paper, papers
from tests.shelf import mailbox

DISCLAIMER = (
    "This message is confidential and privileged. If you are not the intended recipient, notify the sender "
    "immediately, delete every copy, and do not disclose, distribute or retain it. Liability for viruses, errors "
    "or omissions is excluded. Opinions are personal. Registered office: Exchange Square, company secretary."
)
PRIVATE = "Zanzibar ledger: card number 4111 1111 1111 1111, expiry soon. Zanzibar ledger {}."


def under(folder, files):
    return {f"{folder}/{name}": text for name, text in files.items()}


@pytest.fixture(scope="module")
def pile(shared_shelf):
    plain = subjects.files()
    signed = {name: text + DISCLAIMER * (number % 2) for number, (name, text) in enumerate(plain.items())}
    german = {f"{subject} {n}.txt": subjects.german(subject, n) for subject in subjects.GERMAN for n in range(12)}
    extras = {
        "stray.txt": "Xylophones quiver.",
        "empty.txt": "",
        "old.mbox": mailbox(subjects.text("music", number) for number in range(100, 150)),
    }
    return shared_shelf.fill(
        under("plain", plain | extras)
        | under("signed", signed)
        | under("two", plain | german)
        | under("private", plain | {f"bank {n}.txt": PRIVATE.format(n) for n in range(6)})
        | under("same", {f"{n}.txt": "tulip bed" for n in range(5)})
        | under("one", {"1.txt": "tulip"})
        | under("none", {"1.txt": ""})
        | under("unrelated", {"1.txt": "tulip", "2.txt": "violin", "3.txt": "anchor"})
        | under("pair", {"1.txt": "tulip bed", "2.txt": "tulip vase", "3.txt": "anchor"})
    )


def find(shelf, folder="plain", **options):
    return shelf.library.clusters.find(under=shelf.root / folder, **options)


def subjects_of(found):
    return sorted("+".join(sorted({os.path.basename(p).split()[0] for p in each.paths})) for each in found.clusters)


@pytest.mark.parametrize("method", get_args(Method))
def test_each_method_finds_the_subjects_and_names_them_by_their_phrases(pile, method):
    found = find(pile, method=method, with_map=True)
    assert subjects_of(found) == ["garden", "music", "sailing"]
    assert {each.label.split(",")[0] for each in found.clusters} == {"Garden", "Spinnaker pole", "String quartet"}
    assert [pile.name(place.path) for place in found.outliers] == ["plain/stray.txt"]
    assert len(found.points) == len(found.places) == 37


def test_files_without_text_and_messages_stay_out_until_asked_for(pile):
    found = find(pile)
    assert [pile.name(place.path) for place in found.no_text] == ["plain/empty.txt", "plain/old.mbox"]
    assert found.members_left_out == 50
    assert sum(place.member is not None for place in find(pile, members=True).places) == 50


def test_boilerplate_and_language_are_not_what_the_clusters_show(pile):
    assert subjects_of(find(pile, "signed")) == ["garden", "music", "sailing"]
    assert subjects_of(find(pile, "two")) == ["backen", "garden", "music", "sailing", "steuer"]


def test_sensitive_files_are_clustered_but_give_no_words(pile):
    found = find(pile, "private", k=4, method="hac")
    assert (found.sensitive, subjects_of(found)[0]) == (6, "bank")
    named = (*found.clusters, *found.dendrogram.leaves, *found.dendrogram.joins)
    assert "zanzibar" not in str([(each.label, each.terms) for each in named]).lower()


@pytest.mark.parametrize("method", get_args(Method))
def test_too_little_to_group_is_said_plainly(pile, method):
    for folder, words in {"none": "no files", "one": "one file", "same": "same text", "unrelated": "in common"}.items():
        found = find(pile, folder, method=method)
        assert not found.clusters
        assert words in found.message
    assert len(find(pile, "pair", method=method, k=9, with_map=True).points) == 3


def test_gathering_searching_and_cutting(pile):
    two = [each for each in find(pile).clusters if "quartet" not in each.label]
    assert subjects_of(pile.library.clusters.find(paths=two[0].paths + two[1].paths)) == ["garden", "sailing"]
    assert subjects_of(find(pile, "two", query="compost OR spinnaker", limit=200)) == ["garden", "sailing"]
    tree = find(pile, method="hac", k=7, with_map=True)
    cut = tree.cut(3)
    assert subjects_of(cut) == ["garden", "music", "sailing"]
    assert dict(zip(cut.places, cut.points, strict=True)) == dict(zip(tree.places, tree.points, strict=True))


def test_forms_of_one_kind_stay_together_under_their_heading(shelf):
    bill = "Electricity bill\nMeter reading {} for {}. A standing charge applies. Pay by direct debit."
    slip = "Payslip\nGross pay {} for {}. Income tax and pension contribution are deducted by your employer."
    months = ("April", "June", "July")
    shelf.fill({f"{form[0]} {n}.txt": form.format(n, months[n % 3]) for form in (bill, slip) for n in range(9)})
    assert sorted(each.terms[0] for each in shelf.library.clusters.find().clusters) == ["Electricity bill", "Payslip"]


def test_by_nouns_leaves_other_words_out(shelf):
    shelf.fill({f"{n}.txt": f"{('quickly', 'slowly')[n % 2]} {('tulip', 'violin')[n // 4]} {n}" for n in range(8)})
    assert sorted(each.terms for each in shelf.library.clusters.find(2, terms="nouns").clusters) == [
        ["tulip"],
        ["violin"],
    ]


def test_new_files_join_and_the_rest_stay_even_past_a_damaged_cache(shelf):
    clusters = shelf.fill(subjects.files()).library.clusters
    before = clusters.find(7)
    after = shelf.fill({"new.txt": subjects.text("music", 99)}).library.clusters.find(7)
    new = str(shelf.root / "new.txt")
    assert [set(each.paths) - {new} for each in after.clusters] == [set(each.paths) for each in before.clusters]
    assert str(next(each for each in after.clusters if new in each.paths).paths).count("music ") > 0
    for path in (shelf.home / "cache").glob("clusters-*"):
        assert b"violin" not in path.read_bytes()
        path.write_bytes(path.read_bytes()[:90])
    assert clusters.find(7).clusters == clusters.find(7, fresh=True).clusters


def test_progress_rises_and_can_stop_the_work(pile):
    seen = []
    find(pile, fresh=True, progress=lambda now: seen.append(now.done))
    assert seen == sorted(seen)
    assert len(set(seen)) > 3

    def stop(now):
        if now.done > 30:
            raise CancelledError

    with pytest.raises(CancelledError):
        find(pile, fresh=True, progress=stop)


def test_bad_arguments_are_named(pile):
    for options in ({"k": 0}, {"k": 999}, {"method": "magic"}, {"limit": 5}):
        with pytest.raises(QueryError):
            find(pile, **options)
    with pytest.raises(MinerError, match="no folder"):
        find(pile, "missing")


def test_the_command_gathers_and_matches_a_file_that_is_not_indexed(pile, tmp_path):
    scope = ("clusters", "--under", pile.root / "plain")
    (tmp_path / "new.txt").write_text("The rudder broke before the regatta.")
    assert "Spinnaker pole" in json.loads(pile.run(*scope, "--match", tmp_path / "new.txt", "--json")[1])["label"]
    gathered = json.loads(pile.run(*scope, "--gather", "1,3", "--json")[1])["clusters"]
    assert [len(each["paths"]) for each in gathered] == [12, 12]
    assert pile.run(*scope, "--gather", "9")[0] == 2
    assert "Garden" in pile.run(*scope, "--method", "hac")[1]


def test_only_loose_files_become_folders_and_it_can_be_undone(shelf):
    shelf.fill(subjects.files(4) | {"kept/garden.txt": subjects.text("garden", 50), "photo.jpg": b"\xff\xd8"})

    def tree():
        return sorted(shelf.name(path) for path in shelf.root.rglob("*") if path.is_file())

    before = tree()
    assert "Nothing has moved" in shelf.run("clusters", "--folders", shelf.root)[1]
    assert tree() == before
    batch = json.loads(shelf.run("clusters", "--folders", shelf.root, "--apply", "--json")[1])["batch"]
    assert {"kept/garden.txt", "photo.jpg"} == set(tree()) & set(before)
    assert [name.startswith("Garden") for name in tree() if "/garden " in name] == [True] * 4
    shelf.library.filing.undo(batch)
    assert tree() == before


def test_sidecars_and_strangers_are_not_sorted_into_folders(shelf):
    files = papers("Pile", "Garden", 6) | papers("Pile", "Car", 6)
    shelf.fill(files | {"Pile/bed.xmp": f"<a>{paper('Garden', 1)}</a>", "Pile/bed.jpg": b"\0", "Pile/x.txt": STRANGER})
    clusters, pile = shelf.library.clusters, shelf.root / "Pile"
    pairs = clusters.folders(pile, clusters.find(2, under=pile).clusters)
    assert {shelf.name(path) for path, _ in pairs} == set(files)


def test_a_topic_is_offered_only_if_a_phrase_describes_its_files(pile):
    topics = pile.library.clusters.topics("club folder:plain is:file")
    assert {topic.terms[0] for topic in topics} == {phrase for phrase, _ in subjects.SUBJECTS.values()}
    # These all have the same subject and the same heading.
    query = "compost folder:plain"
    offered = pile.library.clusters.topics(query)
    assert not {"Club note", "compost heap"} & {term for topic in offered for term in topic.terms}
    for topic in offered:
        holding = {hit.path for hit in pile.hits(f'"{topic.terms[0]}" folder:plain')}
        assert len(holding.intersection(topic.paths)) >= 0.7 * len(topic.paths)
