import json
from contextlib import closing

import numpy as np
import pytest

from desktop_miner.engine.home import Home
from desktop_miner.engine.store.kept import Kept
from desktop_miner.engine.workspace import Workspace
from desktop_miner.errors import MinerError
from desktop_miner.features.documents import sensitive, sensitive_pass
from desktop_miner.model import Place
from tests.gui.documents import pdf
from tests.shelf import mailbox

FILES = {
    "card.txt": "Visa 4111 1111 1111 1111",
    "Bills/invoice.txt": "Pay to GB82 WEST 1234 5698 7654 32",
    "doctor.txt": "Das Attest vom Ärztehaus: diagnosis pending",
    "plain.txt": "The tulips are out.",
    "mail.mbox": mailbox(["Lunch at one?", "password: Tr0ub4dor&3"]),
}


@pytest.fixture
def space(shelf):
    with closing(Workspace(shelf.fill(FILES).home)) as space:
        yield space


def listed(shelf, **options):
    return {shelf.name(file.path): file.kinds for file in shelf.library.documents.sensitive.files(**options)}


def kept_out(shelf, space, few=False):
    with space.reading() as index:
        ids = np.flatnonzero(index.snapshots.matrix().live)
        out = np.flatnonzero(sensitive.kept_out(space, ids if few else None)).tolist()
        return sorted(shelf.name(record.path) for record in index.catalog.documents(out))


def test_files_are_kept_out_before_the_pass_has_run_and_after(shelf, space):
    assert sensitive_pass.is_due(space)
    # One message of the mailbox, and not the invoice.
    assert kept_out(shelf, space, few=True) == ["card.txt", "mail.mbox"]
    sensitive_pass.run(space, lambda progress: None)
    assert not sensitive_pass.is_due(space)
    assert kept_out(shelf, space) == ["card.txt", "mail.mbox"]
    assert "kept-sensitive.db" not in "".join(shelf.traces_of("Tr0ub") + shelf.traces_of("4111"))

    shelf.fill({"card.txt": "Cancelled.", "plain.txt": "PIN: 4821"})
    assert sensitive_pass.is_due(space)
    assert kept_out(shelf, space) == ["mail.mbox", "plain.txt"]

    for path in shelf.home.glob("kept-sensitive.db*"):
        path.unlink()
    assert listed(shelf, under=shelf.root / "Bills") == {"Bills/invoice.txt": ["iban"]}


def test_the_command_lists_adds_words_marks_and_clears(shelf, space):
    def run(*arguments):
        status, output, messages = shelf.run("sensitive", *arguments, "--json")
        assert status == 0, messages
        assert "4111" not in output.replace(str(shelf.root), "")
        return {shelf.name(row["path"]): row["kinds"] for row in json.loads(output)}

    assert run("--add-word", "vom arzte*", "--mark", shelf.root / "plain.txt", "--clear", shelf.root / "card.txt") == {
        "Bills/invoice.txt": ["iban"],
        "mail.mbox": ["password"],
        "doctor.txt": ["word"],
        "plain.txt": ["marked"],
    }
    assert kept_out(shelf, space) == ["doctor.txt", "mail.mbox", "plain.txt"]
    assert "4111" not in shelf.hits("visa")[0].snippet
    undone = run("--remove-word", "VOM arzte*", "--reset", shelf.root / "plain.txt", "--reset", shelf.root / "card.txt")
    assert sorted(undone) == ["Bills/invoice.txt", "card.txt", "mail.mbox"]


def test_a_mark_follows_its_file_and_a_clearing_ends_with_a_change(shelf, space):
    api = shelf.library.documents.sensitive
    api.mark(shelf.root / "plain.txt")
    api.mark(shelf.root / "card.txt", sensitive=False)
    assert api.of(shelf.root / "card.txt").cleared
    (shelf.root / "plain.txt").rename(shelf.root / "moved.txt")
    shelf.fill({"card.txt": "Visa 5555 5555 5555 4444, the new one"})
    assert (listed(shelf)["moved.txt"], listed(shelf)["card.txt"]) == (["marked"], ["card"])
    shelf.fill({"moved.txt": "The tulips are over now."})
    assert listed(shelf)["moved.txt"] == ["marked"]


def test_secrets_are_counted_by_page_and_found_far_into_a_text(shelf):
    filler = "Nothing to see here. " * 2000
    shelf.fill({"a.pdf": pdf("Hello", "Visa 4111 1111 1111 1111", "Bye"), "b.txt": f"{filler * 60}PIN: 4821\n{filler}"})
    api = shelf.library.documents.sensitive
    assert [api.count_on_page(Place(str(shelf.root / "a.pdf")), page) for page in (1, 2, 3, 4)] == [0, 1, 0, 0]
    assert listed(shelf) == {"a.pdf": ["card"], "b.txt": ["password"]}


def test_a_secret_in_a_subject_counts_and_is_not_repeated(shelf):
    shelf.fill({"bank.mbox": mailbox(["Welcome to the bank."]).replace("Note 0", "PIN 4821 for you")})
    (file,) = shelf.library.documents.sensitive.files()
    assert (file.kinds, file.members) == (["password"], ["PIN •••• for you.eml"])


def test_bad_requests_are_told_plainly(shelf):
    api = shelf.library.documents.sensitive
    for ask, message in (
        (api.files, "No folder is indexed"),
        (lambda: api.add_word(' "*" '), "no letter or digit"),
        (lambda: api.remove_word("tulip"), "not one of your"),
        (lambda: api.mark(shelf.root / "gone.txt"), "not a file of the library"),
    ):
        with pytest.raises(MinerError, match=message):
            ask()


def test_clustering_a_small_library_stores_its_scan_for_secrets(shelf):
    shelf.fill({f"{number}.txt": f"The {topic} bill" for number, topic in enumerate(["gas", "water", "phone"] * 4)})
    shelf.library.clusters.find()
    with closing(Kept(Home(shelf.home), "sensitive")) as findings:
        assert findings.keys()
