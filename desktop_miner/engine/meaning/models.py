"""The sentence embedding models (Reimers and Gurevych 2019), which of them a home has, and which its library needs."""

from collections.abc import Mapping
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from desktop_miner.engine.home import Home
from desktop_miner.engine.store.matrix import Matrix
from desktop_miner.engine.text import languages

DIMENSIONS = 384
GRAPH_FILE, WEIGHTS_FILE = "model.onnx", "model.safetensors"
WORDPIECE_FILE, SENTENCEPIECE_FILE = "tokenizer.json", "sentencepiece.bpe.model"

# The multilingual model is wanted once this share of the documents, or this number, is not in English.
_FOREIGN_SHARE, _FOREIGN_COUNT = 0.02, 200
# The language of a shorter text is a guess.
_FEWEST_TERMS = 15


@dataclass(frozen=True)
class Model:
    repository: str
    """Its name on huggingface.co."""
    folder: str
    """Where it is installed, inside the home's model folder."""
    store: str
    """The name of the store that holds its vectors. Those of different models cannot be compared."""
    tokenizer: str
    most_tokens: int
    multilingual: bool = False
    revision: str = ""
    sha256: Mapping[str, str] | None = None
    """Of each file to download."""
    megabytes: int = 0
    """The size of the download."""

    @property
    def name(self) -> str:
        return self.repository.partition("/")[2]

    def path(self, home: Home) -> Path:
        return home.model / self.folder


READY_MADE = Model("Xenova/all-MiniLM-L6-v2", "", "meaning", WORDPIECE_FILE, 256)
"""The English model as a ready ONNX file. Version 0.1 installed it, and it can still be taken from a folder."""

ENGLISH = Model(
    "sentence-transformers/all-MiniLM-L6-v2",
    folder="all-MiniLM-L6-v2",
    store="all-MiniLM-L6-v2",
    tokenizer=WORDPIECE_FILE,
    most_tokens=256,
    revision="1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    sha256={
        WORDPIECE_FILE: "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
        WEIGHTS_FILE: "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
    },
    megabytes=91,
)
MULTILINGUAL = Model(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    folder="paraphrase-multilingual-MiniLM-L12-v2",
    store="paraphrase-multilingual-MiniLM-L12-v2",
    tokenizer=SENTENCEPIECE_FILE,
    most_tokens=128,
    multilingual=True,
    revision="e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    sha256={
        SENTENCEPIECE_FILE: "cfc8146abe2a0488e9e2a0c56de7952f7c11ab059eca145a0a727afce0db2865",
        WEIGHTS_FILE: "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
    },
    megabytes=476,
)
MODELS = (READY_MADE, ENGLISH, MULTILINGUAL)
"""A model only ever gives way to a later one in this list."""


def is_available() -> bool:
    """Whether the packages are there. Some have no wheel for every machine."""
    packages = ("onnxruntime", "onnx", "safetensors", "tokenizers", "sentencepiece", "huggingface_hub")
    return all(map(find_spec, packages))


def installed(home: Home) -> list[Model]:
    """During a change of model there are two: the first answers searches, until the last has embedded everything."""
    return [model for model in MODELS if installed_at(home, model)]


def installed_at(home: Home, model: Model) -> int:
    """In nanoseconds; 0 if it is not installed."""
    try:
        return (model.path(home) / GRAPH_FILE).stat().st_mtime_ns
    except OSError:
        return 0


def needed(home: Home, matrix: Matrix) -> Model | None:
    """The model that the library's languages call for, unless an installed one will do."""
    spoken = matrix["language"][matrix["length"] >= _FEWEST_TERMS]
    foreign = np.count_nonzero(spoken != languages.LANGUAGES.index(languages.ENGLISH))
    present = installed(home)
    if foreign and foreign >= min(_FOREIGN_SHARE * len(spoken), _FOREIGN_COUNT):
        return None if MULTILINGUAL in present else MULTILINGUAL
    return None if present else ENGLISH
