"""Turns a BERT model's published weights into an ONNX graph with 8-bit weights: a quarter of the size, and faster."""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

from desktop_miner.engine.meaning.models import DIMENSIONS
from desktop_miner.engine.quantising import RUNTIME, quantised
from desktop_miner.engine.store.segment import Array

_HEADS, _EPSILON = 12, 1e-12
_ROWS_AT_ONCE = 16_384
# Weights of 7 bits: on processors without VNNI, sums of 8-bit products overflow.
_WEIGHT_RANGE = 63


def convert(weights: Path, target: Path) -> None:
    """Writes `target`, and its tensors to a file beside it. That file is mapped, so unused words take no memory."""
    with safe_open(weights, "np") as tensors:
        graph = _Graph(tensors)
        state = graph.embeddings()
        for number in range(sum(name.endswith("attention.self.query.weight") for name in list(tensors.keys()))):
            state = graph.layer(state, f"encoder.layer.{number}")
    ids = helper.make_tensor_value_info("input_ids", TensorProto.INT64, [1, "tokens"])
    output = helper.make_tensor_value_info(state, TensorProto.FLOAT, [1, "tokens", DIMENSIONS])
    model = helper.make_model(
        helper.make_graph(graph.nodes, "bert", [ids], [output], graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(RUNTIME, 1)],
        ir_version=8,
    )
    onnx.save_model(model, target, save_as_external_data=True, location=f"{target.name}.data")


class _Graph:
    """Each method adds nodes, and returns the name of their output."""

    def __init__(self, tensors: Any) -> None:
        self._tensors = tensors
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def embeddings(self) -> str:
        table = self._tensors.get_slice("embeddings.word_embeddings.weight")
        count = table.get_shape()[0]
        parts = [quantised(table[at : min(at + _ROWS_AT_ONCE, count)], 127) for at in range(0, count, _ROWS_AT_ONCE)]
        values, scales = map(np.concatenate, zip(*parts, strict=True))
        words = self._node("Cast", self._node("Gather", values, "input_ids"), to=TensorProto.FLOAT)
        words = self._node("Mul", words, self._node("Gather", scales[:, None], "input_ids"))
        positions = self._tensors.get_tensor("embeddings.position_embeddings.weight")
        positions = positions + self._tensors.get_tensor("embeddings.token_type_embeddings.weight")[0]
        length = self._node("Shape", "input_ids", start=1)
        used = self._node("Slice", positions[None], np.array([0], np.int64), length, np.array([1], np.int64))
        return self._normalised_sum(words, used, "embeddings")

    def layer(self, state: str, name: str) -> str:
        projections = (self._dense(state, f"{name}.attention.self.{part}") for part in ("query", "key", "value"))
        attended = self._node("MultiHeadAttention", *projections, domain=RUNTIME, num_heads=_HEADS)
        attended = self._dense(attended, f"{name}.attention.output.dense")
        state = self._normalised_sum(attended, state, f"{name}.attention.output")
        wide = self._node("Gelu", self._dense(state, f"{name}.intermediate.dense"), domain=RUNTIME)
        return self._normalised_sum(self._dense(wide, f"{name}.output.dense"), state, f"{name}.output")

    def _dense(self, source: str, name: str) -> str:
        values, scales = quantised(self._tensors.get_tensor(f"{name}.weight"), _WEIGHT_RANGE)
        bias = self._tensors.get_tensor(f"{name}.bias")
        return self._node("DynamicQuantizeMatMul", source, values.T, scales, "", bias, domain=RUNTIME)

    def _normalised_sum(self, first: str, second: str, name: str) -> str:
        weights = (self._tensors.get_tensor(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        return self._node("LayerNormalization", self._node("Add", first, second), *weights, epsilon=_EPSILON)

    def _node(self, operator: str, *inputs: str | Array, **attributes: Any) -> str:
        names = [one if isinstance(one, str) else self._constant(one) for one in inputs]
        output = f"value{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def _constant(self, values: Array) -> str:
        self.constants.append(numpy_helper.from_array(values, f"constant{len(self.constants)}"))
        return self.constants[-1].name
