import errno
import socket

import pytest

from desktop_miner.engine.home import Home
from desktop_miner.engine.store.kept import Kept
from desktop_miner.errors import MinerError
from tests.shelf import wait_until

pytest.importorskip("onnxruntime", exc_type=ModuleNotFoundError)

FILES = {
    "1.txt": "Garage invoice: replaced the brake pads and the clutch of your Toyota.",
    "2.txt": "Simmer the lentils with cumin and onions.",
    "Old/3.txt": "The choir rehearses on Thursdays.",
}


def is_network_failure(error):
    """Whether no connection could be made. An HTTP error, a wrong checksum or a broken model is a real failure."""
    while error:
        unreachable = isinstance(error, OSError) and error.errno in (errno.ENETUNREACH, errno.EHOSTUNREACH)
        if unreachable or isinstance(error, socket.gaierror | ConnectionError | TimeoutError):
            return True
        error = error.__cause__ or error.__context__
    return False


def test_a_failed_download_or_a_wrong_folder_leaves_search_as_it_was(shelf, monkeypatch):
    shelf.fill(FILES)
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    code, _, messages = shelf.run("index", "--meaning")
    assert (code, len(messages.splitlines())) == (1, 1)
    assert "could not be downloaded" in messages
    with pytest.raises(MinerError, match="does not hold the model"):
        shelf.library.meaning.enable(shelf.root)
    with pytest.raises(MinerError, match="is off"):
        shelf.found("lentils", ranker="meaning")
    assert shelf.found("lentils") == ["2.txt"]


def test_meaning_finds_other_words_and_keeps_up(shelf):
    try:
        shelf.library.meaning.enable()
    except MinerError as error:
        if not is_network_failure(error):
            raise
        pytest.skip("huggingface.co cannot be reached")
    shelf.fill(FILES).index(meaning=True)
    assert shelf.found("car repair", ranker="bm25") == []
    assert shelf.found("car repair", ranker="meaning") == ["1.txt"]
    assert shelf.found("car repair ext:pdf", ranker="meaning") == []

    shelf.write("4.txt", "The vet vaccinated our terrier.")
    shelf.library.background.start()
    wait_until(lambda: shelf.found("dog doctor", ranker="meaning")[:1] == ["4.txt"])
    shelf.library.folders.forget(shelf.root / "Old")
    assert len(Kept(Home(shelf.home), "all-MiniLM-L6-v2").keys()) == shelf.library.meaning.status().done == 3


def test_a_download_with_another_checksum_is_discarded(shelf, monkeypatch):
    def download(repository, name, local_dir, **options):
        (local_dir / name).parent.mkdir(parents=True, exist_ok=True)
        (local_dir / name).write_text("altered on the way")

    monkeypatch.setattr("huggingface_hub.hf_hub_download", download)
    with pytest.raises(MinerError, match="checksum differs") as refusal:
        shelf.library.meaning.enable()
    assert not is_network_failure(refusal.value)
    assert shelf.traces_of("altered on the way") == []
