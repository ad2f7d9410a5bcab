"""Gives the large layers of the recogniser 8-bit weights. A line then takes little over half the time."""

from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from onnx import NodeProto, TensorProto, helper, numpy_helper

from desktop_miner.engine.quantising import RUNTIME, quantised

_MANY_LETTERS = 1000
"""Only the last layer, with an output for each letter, is this wide."""
_WEIGHT_RANGE = 127
"""With 7 bits, twice as many lines are read differently."""


def sums_are_exact() -> bool:
    """On x86 processors without VNNI, sums of 8-bit products overflow. This tries the largest."""
    inputs, weights = np.full((16, 64), 255, np.uint8), np.full((64, 64), _WEIGHT_RANGE, np.int8)
    graph = helper.make_graph(
        [helper.make_node("MatMulInteger", ["inputs", "weights"], ["sums"])],
        "trial",
        [helper.make_tensor_value_info("inputs", TensorProto.UINT8, inputs.shape)],
        [helper.make_tensor_value_info("sums", TensorProto.INT32, inputs.shape)],
        [numpy_helper.from_array(weights, "weights")],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])
    return np.array_equal(session.run(None, {"inputs": inputs})[0], inputs.astype(np.int32) @ weights)


def with_8_bit_weights(path: Path) -> bytes:
    model = onnx.load(path)
    constants = {tensor.name: tensor for tensor in model.graph.initializer}
    nodes: list[NodeProto] = []
    for node in model.graph.node:
        # A layer is a product with constant weights, followed by the addition of a constant bias.
        adds_bias = node.op_type == "Add" and node.input[1] in constants and node.input[0] in nodes[-1].output
        if adds_bias and _is_large(nodes[-1], constants):
            product = nodes.pop()
            nodes += _layer(model.graph, product, constants[product.input[1]], constants[node.input[1]], node.output[0])
        else:
            nodes.append(node)
    model.graph.ClearField("node")
    model.graph.node.extend(nodes)
    model.opset_import.append(helper.make_opsetid(RUNTIME, 1))
    return bytes(model.SerializeToString())


def _is_large(product: NodeProto, constants: dict[str, TensorProto]) -> bool:
    """True for the last layer, and for 1x1 convolutions except the narrow ones, which run once a line."""
    if product.op_type not in ("Conv", "MatMul") or product.input[1] not in constants:
        return False
    first, second, *kernel = constants[product.input[1]].dims
    return bool(second > _MANY_LETTERS or (kernel == [1, 1] and max(first, second) <= 2 * min(first, second)))


def _layer(
    graph: onnx.GraphProto, product: NodeProto, weights: TensorProto, bias: TensorProto, output: str
) -> list[NodeProto]:
    """The nodes that replace the product and its bias. Changes the two constants to suit them."""
    is_convolution, matrix = product.op_type == "Conv", numpy_helper.to_array(weights).squeeze()
    values, scales = quantised(matrix if is_convolution else matrix.T, _WEIGHT_RANGE)
    weights.CopyFrom(numpy_helper.from_array(values.T, weights.name))
    bias.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(bias).ravel(), bias.name))
    graph.initializer.append(numpy_helper.from_array(scales, f"{output}.scales"))

    def multiply(source: str, target: str) -> NodeProto:
        inputs = [source, weights.name, f"{output}.scales", "", bias.name]
        return helper.make_node("DynamicQuantizeMatMul", inputs, [target], domain=RUNTIME)

    if not is_convolution:
        return [multiply(product.input[0], output)]
    # With the channels last, a 1x1 convolution is a matrix product. ONNX Runtime drops transposes that cancel.
    return [
        helper.make_node("Transpose", [product.input[0]], [f"{output}.in"], perm=[0, 2, 3, 1]),
        multiply(f"{output}.in", f"{output}.out"),
        helper.make_node("Transpose", [f"{output}.out"], [output], perm=[0, 3, 1, 2]),
    ]
