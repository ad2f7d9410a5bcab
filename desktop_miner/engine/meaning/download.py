"""Whether search by meaning can run, and installing its model. The download is the only use of the network here."""

import hashlib
import logging
import shutil
from collections.abc import Callable
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

from desktop_miner.engine.meaning.encoder import DIMENSIONS, MODEL_FILE, TOKENIZER_FILE, Encoder
from desktop_miner.engine.workspace import Workspace
from desktop_miner.errors import MinerError
from desktop_miner.model import Progress
from desktop_miner.system.files import remove_tree

_REPOSITORY = "Xenova/all-MiniLM-L6-v2"
_QUANTISED = "onnx/model_quantized.onnx"
_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_SHA256 = {
    TOKENIZER_FILE: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
    _QUANTISED: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
}
NOT_INSTALLED = (
    "Search by meaning needs an extra. In the project's folder, run 'python3 packaging/run.py meaning', "
    "or, if you installed with pip, 'pip install \".[meaning]\"'. Its ONNX Runtime does not exist for Intel Macs."
)


def is_available() -> bool:
    return all(map(find_spec, ("onnxruntime", "tokenizers", "huggingface_hub")))


def is_on(space: Workspace) -> bool:
    return space.settings.load().meaning and (space.home.model / MODEL_FILE).exists() and is_available()


def require(space: Workspace) -> None:
    if not is_on(space):
        off = (
            "Search by meaning is off. Turn it on in the window's Library page, or with: desktop-miner index --meaning"
        )
        raise MinerError(off if is_available() else NOT_INSTALLED)


def enable(space: Workspace, folder: Path | None, report: Callable[[Progress], None]) -> None:
    if not is_available():
        raise MinerError(NOT_INSTALLED)
    if folder or not (space.home.model / MODEL_FILE).exists():
        report(Progress("meaning"))
        _install(space, folder)
    space.settings.update(lambda settings: replace(settings, meaning=True))


def _install(space: Workspace, folder: Path | None) -> None:
    try:
        scratch = space.home.scratch_folder()
    except OSError as error:
        raise space.home.cannot_write(error) from error
    try:
        folder = folder or _download(scratch / "download")
        names = (_QUANTISED, Path(_QUANTISED).name, f"onnx/{MODEL_FILE}", MODEL_FILE)
        model = next((folder / name for name in names if (folder / name).is_file()), None)
        if model is None or not (folder / TOKENIZER_FILE).is_file():
            raise MinerError(
                f"{folder} does not hold the model. It needs {TOKENIZER_FILE} and {_QUANTISED} of {_REPOSITORY}."
            )
        shutil.copyfile(model, scratch / MODEL_FILE)
        shutil.copyfile(folder / TOKENIZER_FILE, scratch / TOKENIZER_FILE)
        if Encoder(scratch).encode("test").shape != (DIMENSIONS,):
            raise MinerError(f"{folder} holds another model than {_REPOSITORY}.")
        space.home.model.mkdir(exist_ok=True)
        for name in (TOKENIZER_FILE, MODEL_FILE):
            (scratch / name).replace(space.home.model / name)
    except OSError as error:
        raise MinerError(f"The model could not be stored: {error}") from error
    finally:
        remove_tree(scratch)


def _download(folder: Path) -> Path:
    import huggingface_hub
    from huggingface_hub.utils.tqdm import disable_progress_bars

    disable_progress_bars()
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    try:
        for name in _SHA256:
            huggingface_hub.hf_hub_download(_REPOSITORY, name, revision=_REVISION, local_dir=folder, token=False)
    except Exception as error:  # Its errors have no common base.
        raise MinerError(
            f"The model could not be downloaded from huggingface.co ({type(error).__name__}). Check the network, "
            f"or give a folder with {_REPOSITORY}. Search by words works as before."
        ) from error
    for name, expected in _SHA256.items():
        if hashlib.sha256((folder / name).read_bytes()).hexdigest() != expected:
            raise MinerError(
                f"The downloaded {name} is not the published file: its checksum differs. It was discarded. "
                "Try again, or on another network. Search by words works as before."
            )
    return folder
