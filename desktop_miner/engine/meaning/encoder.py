"""Sentence embeddings by all-MiniLM-L6-v2 (Reimers and Gurevych 2019), on ONNX Runtime."""

from pathlib import Path

import numpy as np

from desktop_miner.engine.store.segment import Array
from desktop_miner.errors import MinerError

DIMENSIONS = 384
STORE = "meaning"
MODEL_FILE, TOKENIZER_FILE = "model.onnx", "tokenizer.json"

_MOST_TOKENS = 256


class Encoder:
    def __init__(self, folder: Path, threads: int = 1) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        # For a program that imported ONNX Runtime before this package could turn its telemetry off.
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = threads, 4
        try:
            self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))
            self._session = onnxruntime.InferenceSession(folder / MODEL_FILE, options, ["CPUExecutionProvider"])
        except Exception as error:  # Both libraries raise plain Exception.
            raise MinerError(f"The model for search by meaning cannot be loaded: {str(error)[:200]}") from error
        self._tokenizer.enable_truncation(_MOST_TOKENS)
        self._tokenizer.no_padding()
        self._inputs = [one.name for one in self._session.get_inputs()]

    def encode(self, text: str) -> Array:
        """A unit vector. No batches: padding wastes work, and quantising would let their texts affect each other."""
        ids = np.array([self._tokenizer.encode(text).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean: Array = self._session.run(None, {name: inputs[name] for name in self._inputs})[0][0].mean(axis=0)
        return mean / max(float(np.linalg.norm(mean)), 1e-12)
