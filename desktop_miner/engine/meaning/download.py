"""Installing a model, by download or from a folder. The download is the only use of the network here."""

import hashlib
import logging
import os
import shutil
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from desktop_miner.engine.home import Home
from desktop_miner.engine.meaning import models
from desktop_miner.engine.meaning.encoder import Encoder
from desktop_miner.engine.meaning.models import GRAPH_FILE, READY_MADE, WEIGHTS_FILE, Model
from desktop_miner.engine.store.kept import Kept
from desktop_miner.errors import MinerError
from desktop_miner.model import Progress, Report
from desktop_miner.system.files import remove_tree

_READY_MADE_NAMES = ("onnx/model_quantized.onnx", "model_quantized.onnx", f"onnx/{GRAPH_FILE}", GRAPH_FILE)


class _StoppedError(Exception):
    """Carries what `report` raised through the download, so that it is not taken for a failure of the network."""


def install(home: Home, source: Model | Path, report: Report) -> None:
    """Download a model, or take the one in a folder. It counts as installed only once it is whole and runs."""
    report(Progress("meaning"))
    try:
        scratch = home.scratch_folder()
    except OSError as error:
        raise home.cannot_write(error) from error
    try:
        if isinstance(source, Model):
            model, folder = source, _download(source, scratch / "download", report)
        else:
            model, folder = _model_in(source), source
        present = models.installed(home)
        if not present or models.MODELS.index(model) > models.MODELS.index(present[-1]):
            _put_in_place(model, folder, scratch / "model", model.path(home))
    except OSError as error:
        raise MinerError(f"The model could not be stored: {error}") from error
    finally:
        remove_tree(scratch)


def drop_damaged(home: Home) -> None:
    """A model that does not load counts as not installed from now on. Its vectors stay."""
    for model in models.installed(home):
        try:
            Encoder(model, model.path(home))
        except MinerError:
            (model.path(home) / GRAPH_FILE).unlink()


def remove(home: Home, model: Model) -> None:
    """Delete a model and its vectors."""
    (model.path(home) / GRAPH_FILE).unlink(missing_ok=True)
    with suppress(OSError):
        (model.path(home) / model.tokenizer).unlink()
    if model.folder:
        remove_tree(model.path(home))
    with closing(Kept(home, model.store)) as kept:
        kept.drop(kept.keys())


def _put_in_place(model: Model, source: Path, staged: Path, target: Path) -> None:
    staged.mkdir()
    shutil.copyfile(source / model.tokenizer, staged / model.tokenizer)
    if model is READY_MADE:
        shutil.copyfile(_ready_made_graphs(source)[0], staged / GRAPH_FILE)
    else:
        from desktop_miner.engine.meaning.conversion import convert

        convert(source / WEIGHTS_FILE, staged / GRAPH_FILE)
    if Encoder(model, staged).encode("test").shape != (models.DIMENSIONS,):
        raise MinerError(f"{source} holds another model than {model.repository}.")
    target.mkdir(parents=True, exist_ok=True)
    # The graph goes last: it is what marks the model as installed.
    for path in sorted(staged.iterdir(), key=lambda path: path.name == GRAPH_FILE):
        path.replace(target / path.name)


def _model_in(folder: Path) -> Model:
    for model in (models.MULTILINGUAL, models.ENGLISH):
        if not _differing(model, folder):
            return model
    if _ready_made_graphs(folder) and (folder / READY_MADE.tokenizer).is_file():
        return READY_MADE
    wanted = (f"{' and '.join(one.sha256)} of {one.repository}" for one in models.MODELS if one.sha256)
    raise MinerError(f"{folder} does not hold the model. It needs, unchanged, {', or '.join(wanted)}.")


def _ready_made_graphs(folder: Path) -> list[Path]:
    return [folder / name for name in _READY_MADE_NAMES if (folder / name).is_file()]


def _differing(model: Model, folder: Path) -> str | None:
    """The first of the model's files that is missing, or is not the published one."""
    for name, expected in (model.sha256 or {}).items():
        if not (folder / name).is_file():
            return name
        with (folder / name).open("rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() != expected:
                return name
    return None


def _download(model: Model, folder: Path, report: Report) -> Path:
    # Plain HTTP: the Xet client keeps a cache and logs outside our folder, and calls back from other threads.
    os.environ.setdefault("HF_HUB_DISABLE_XET", "1")
    import huggingface_hub
    from huggingface_hub.utils import tqdm  # type: ignore[attr-defined]

    received = 0

    class Meter(tqdm):
        def __init__(self, **options: Any) -> None:
            super().__init__(**options | {"disable": True})  # type: ignore[no-untyped-call]

        def update(self, n: float | None = 1) -> None:
            nonlocal received
            received += int(n or 0)
            try:
                report(Progress("downloading", min(received // 10**6, model.megabytes), model.megabytes))
            except Exception as error:
                raise _StoppedError(error) from None

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    try:
        for name in model.sha256 or ():
            huggingface_hub.hf_hub_download(
                model.repository, name, revision=model.revision, local_dir=folder, token=False, tqdm_class=Meter
            )
    except _StoppedError as stopped:
        raise stopped.args[0] from None
    except Exception as error:  # Its errors have no common base.
        raise MinerError(
            f"The model could not be downloaded from huggingface.co ({type(error).__name__}). Check the network "
            f"and the free space, or give a folder with {model.repository}. Search by words works as before."
        ) from error
    if altered := _differing(model, folder):
        raise MinerError(
            f"The downloaded {altered} is not the published file: its checksum differs. It was discarded. "
            "Try again, or on another network. Search by words works as before."
        )
    return folder
