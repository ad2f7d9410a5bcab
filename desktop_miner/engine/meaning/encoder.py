"""Runs a model on ONNX Runtime: text in, unit vector out."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from desktop_miner.engine.meaning.models import GRAPH_FILE, WORDPIECE_FILE, Model
from desktop_miner.engine.store.segment import Array
from desktop_miner.engine.vectors import points
from desktop_miner.errors import MinerError

# XLM-R's ids for the start, the end and an unknown piece. Its other ids are SentencePiece's plus one.
_START, _END, _UNKNOWN = 0, 2, 3
_MOST_CHARACTERS = 4000


class Encoder:
    """Several threads may use one. Each call runs on one core."""

    def __init__(self, model: Model, folder: Path) -> None:
        import onnxruntime

        # For a program that imported ONNX Runtime before this package could turn its telemetry off.
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 4
        load = _wordpiece if model.tokenizer == WORDPIECE_FILE else _sentencepiece
        try:
            self._tokenize = load((folder / model.tokenizer).read_bytes(), model.most_tokens)
            self._session = onnxruntime.InferenceSession(folder / GRAPH_FILE, options, ["CPUExecutionProvider"])
        except Exception as error:  # These libraries raise plain Exception.
            raise MinerError(f"The model for search by meaning cannot be loaded: {str(error)[:200]}") from error
        self._inputs = [one.name for one in self._session.get_inputs()]

    def encode(self, text: str) -> Array:
        """A unit vector. No batches: padding wastes work, and quantising would let their texts affect each other."""
        # A file's name may hold bytes that are not UTF-8, which the tokenizers refuse.
        ids = np.array([self._tokenize(text[:_MOST_CHARACTERS].encode(errors="replace").decode())], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return points.unit(self._session.run(None, {name: inputs[name] for name in self._inputs})[0][0].mean(axis=0))


def _wordpiece(definition: bytes, most: int) -> Callable[[str], list[int]]:
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_buffer(definition)
    tokenizer.enable_truncation(most)
    tokenizer.no_padding()
    return lambda text: tokenizer.encode(text).ids


def _sentencepiece(definition: bytes, most: int) -> Callable[[str], list[int]]:
    """The `tokenizers` library gives the same ids, but takes 270 MB for this vocabulary, against 55 MB."""
    from sentencepiece import SentencePieceProcessor

    pieces = SentencePieceProcessor(model_proto=definition)
    return lambda text: [_START, *(one + 1 if one else _UNKNOWN for one in pieces.encode(text)[: most - 2]), _END]
