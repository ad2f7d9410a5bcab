"""Choosing and changing the model, without a download."""

import shutil
from dataclasses import replace

import numpy as np
import pytest

from desktop_miner.engine.home import Home
from desktop_miner.engine.meaning import download, embedding, models
from desktop_miner.engine.meaning.encoder import Encoder
from desktop_miner.engine.store.kept import Kept
from desktop_miner.engine.workspace import Workspace
from desktop_miner.errors import CancelledError, MinerError
from tests.fake_model import SUBJECTS, turn_on_meaning, write_model
from tests.shelf import LONG_AGO, mailbox, wait_until

ENGLISH = "The garage says that the brake of the old van is worn, and that you should bring it in with the spare key. "
GERMAN = "Der Zahnarzt bittet Sie, die Karte und das Heft zu dem Termin mitzubringen, weil er sie nicht mehr hat. "
FILES = {"garage.txt": ENGLISH * 3, "termin.txt": GERMAN * 3}


@pytest.fixture
def downloads(shelf, monkeypatch):
    """The names of the models that were downloaded. Each arrives as a stand-in with vectors of its own."""
    asked, install = [], download.install
    multilingual = replace(models.MULTILINGUAL, tokenizer=models.WORDPIECE_FILE)
    monkeypatch.setattr(models, "MULTILINGUAL", multilingual)
    monkeypatch.setattr(models, "MODELS", (*models.MODELS[:-1], multilingual))

    def stand_in(home, source, report):
        if not isinstance(source, models.Model):
            return install(home, source, report)
        asked.append(source.name)
        return write_model(source.path(home), SUBJECTS[::-1])

    monkeypatch.setattr(download, "install", stand_in)
    return asked


@pytest.fixture
def space(shelf):
    space = Workspace(shelf.home)
    yield space
    space.close()


@pytest.mark.parametrize("names, model", [(["garage.txt"], models.ENGLISH), (list(FILES), models.MULTILINGUAL)])
def test_the_model_follows_the_languages_and_is_downloaded_once(shelf, downloads, names, model):
    shelf.fill({name: FILES[name] for name in names})
    assert (shelf.library.meaning.status().download_mb, downloads) == (model.megabytes, [])
    shelf.index(meaning=True)
    shelf.index(meaning=True)
    status = shelf.library.meaning.status()
    assert (downloads, status.model, status.download_mb, status.done) == ([model.name], model.name, 0, len(names))


def test_the_old_model_answers_until_the_new_one_has_caught_up(shelf, downloads, space):
    turn_on_meaning(shelf.fill(FILES).library)
    embedding.run(space, lambda _: None)
    assert downloads == []
    assert "476 MB" in shelf.library.meaning.status().advice
    shelf.library.meaning.enable()
    assert shelf.library.meaning.status().next_model == models.MULTILINGUAL.name

    def search_and_stop(_progress):
        assert shelf.found("molar") == ["termin.txt"]
        raise CancelledError

    with pytest.raises(CancelledError):
        embedding.run(space, search_and_stop)
    assert shelf.found("molar") == ["termin.txt"]
    embedding.run(space, lambda _: None)
    assert shelf.found("molar") == ["termin.txt"]
    assert models.installed(space.home) == [models.MULTILINGUAL]
    assert Kept(space.home, models.READY_MADE.store).keys() == []


def test_without_a_network_the_installed_model_goes_on(shelf, monkeypatch):
    turn_on_meaning(shelf.fill({"garage.txt": ENGLISH * 3}).library)
    shelf.write("termin.txt", GERMAN * 3)
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    code, _, messages = shelf.run("index", "--meaning")
    assert code == 0
    assert "English only" in messages + "".join(shelf.library.take_notices())
    assert shelf.found("molar") == ["termin.txt"]


def test_a_requested_download_waits_for_the_files(shelf, downloads, space):
    shelf.library.meaning.enable_later()
    assert not embedding.is_due(space)
    shelf.fill(FILES)
    assert embedding.is_due(space)
    embedding.run(space, lambda _: None)
    assert (downloads, shelf.found("molar")) == ([models.MULTILINGUAL.name], ["termin.txt"])
    assert not embedding.is_due(space)


@pytest.mark.skipif(not models.is_available(), reason="needs ONNX Runtime")
def test_a_requested_download_that_fails_is_told_and_not_repeated(shelf, space, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    shelf.fill(FILES).library.meaning.enable_later()
    shelf.library.background.start()
    assert "could not be downloaded" in wait_until(shelf.library.take_notices)[0]
    assert not embedding.is_due(space)
    assert shelf.found("brake") == ["garage.txt"]


def test_short_recent_files_come_before_mail_and_books(shelf, space):
    shelf.write("book.txt", "chapter " * 3000, LONG_AGO + 30)
    shelf.write("mail.mbox", mailbox(["A parcel is on its way."]), LONG_AGO + 20)
    shelf.write("new.txt", "a recent letter", LONG_AGO + 10)
    shelf.fill({"old.txt": "an earlier letter"})
    waiting = embedding.waiting(space, models.ENGLISH).documents.tolist()
    with space.reading() as index:
        paths = [shelf.name(one.path) for one in index.catalog.documents(waiting)]
    assert paths == ["new.txt", "old.txt", "mail.mbox", "book.txt"]


def test_the_model_and_passage_vectors_of_version_one_keep_working(shelf, space):
    shelf.fill({"garage.txt": ENGLISH})
    shutil.copytree(write_model(shelf.base / "model"), shelf.home / "model")
    space.settings.update(lambda settings: replace(settings, meaning=True))
    encoder = Encoder(models.READY_MADE, shelf.home / "model")
    passages = np.rint(127 * np.array([encoder.encode("garage"), encoder.encode("choir")])).astype(np.int8)
    (text,) = embedding.waiting(space, models.READY_MADE).texts.tolist()
    Kept(Home(shelf.home), "meaning").put([(text, passages.tobytes())])
    assert shelf.found("mechanic") == shelf.found("singing") == ["garage.txt"]
    assert not embedding.is_due(space)


def test_altered_weights_in_a_folder_are_refused(shelf):
    folder = write_model(shelf.base / "model")
    (folder / "model.onnx").rename(folder / "model.safetensors")
    with pytest.raises(MinerError, match="does not hold the model"):
        shelf.library.meaning.enable(folder)


def test_turning_meaning_off_while_a_requested_model_is_prepared_keeps_it_off(shelf, downloads, space, monkeypatch):
    install = download.install
    monkeypatch.setattr(download, "install", lambda *given: (install(*given), shelf.library.meaning.disable()))
    shelf.fill(FILES).library.meaning.enable_later()
    with pytest.raises(CancelledError):
        embedding.run(space, lambda _: None)
    assert not shelf.library.meaning.status().enabled
