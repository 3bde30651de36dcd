"""The layers of a transformer, written as ONNX nodes from plain weight arrays."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from onnx import TensorProto, external_data_helper, helper, numpy_helper

from limner.arrays import Floats

FUSED = "com.microsoft"  # ONNX Runtime's own operators.
SMOOTHING = 0.75
# Without VNNI, x86 adds pairs of int8 products in 16 bits; the full 127 levels overflow there.
WEIGHT_LEVELS = 96
PAGE = 2**16  # Bytes. Every system can map a file from a multiple of this.


class Affine(NamedTuple):
    """A linear layer (weight is outputs x inputs) or a layer norm's gain and shift."""

    weight: Floats
    bias: Floats


class Graph:
    def __init__(self, quantised: bool, weights_file: Path | None = None) -> None:
        """With `weights_file`, beside the graph, building and loading never hold weights twice."""
        self.quantised, self._weights_file = quantised, weights_file
        self._nodes: list[Any] = []
        self._constants: list[Any] = []
        self._inputs: list[Any] = []

    def input(self, name: str, shape: list[int | str], kind: int = TensorProto.FLOAT) -> str:
        self._inputs.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def node(self, operator: str, *inputs: Any, outputs: int = 1, **attributes: Any) -> Any:
        """Add a node. An input is a value's name, or a constant."""
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        results = [f"v{len(self._nodes)}_{n}" for n in range(outputs)]
        self._nodes.append(helper.make_node(operator, names, results, **attributes))
        return results[0] if outputs == 1 else results

    def _constant(self, value: Any) -> str:
        array = np.asarray(value)
        if array.dtype.kind == "f":
            array = array.astype(np.float32)
        tensor = numpy_helper.from_array(array, f"c{len(self._constants)}")
        if self._weights_file and array.nbytes > PAGE:
            tensor = _moved_out(tensor, self._weights_file)
        self._constants.append(tensor)
        return str(tensor.name)

    def finish(self, *outputs: str) -> bytes:
        results = [helper.make_tensor_value_info(each, TensorProto.FLOAT, None) for each in outputs]
        graph = helper.make_graph(self._nodes, "limner", self._inputs, results, self._constants)
        operator_sets = [helper.make_opsetid("", 18), helper.make_opsetid(FUSED, 1)]
        model = helper.make_model(graph, opset_imports=operator_sets, ir_version=9)
        return bytes(model.SerializeToString())

    def exact_linear(self, x: str, layer: Affine) -> str:
        return str(self.node("Add", self.node("MatMul", x, layer.weight.T), layer.bias))

    def linear(self, x: str, layer: Affine, *, signed: bool = True) -> str:
        return str(self.node("Add", self.product(x, layer.weight, signed=signed), layer.bias))

    def product(self, x: str, weight: Floats, *, signed: bool = True) -> str:
        """In int8, with a scale for each output channel and for each token.

        A few tokens carry activations a thousand times the rest, which one scale would flatten.
        """
        if not self.quantised:
            return str(self.node("MatMul", x, weight.T))
        scales = np.maximum(np.abs(weight).max(axis=1), 1e-12) / WEIGHT_LEVELS
        levels = np.round(weight.T / scales).astype(np.int8)
        peaks = self.node("ReduceMax", self.node("Abs", x) if signed else x, [-1])
        peaks = self.node("Max", peaks, 1e-6 if signed else 1.0)
        levelled = self.node("Mul", x, self.node("Reciprocal", peaks))
        product = self.node("DynamicQuantizeMatMul", levelled, levels, scales, domain=FUSED)
        return str(self.node("Mul", product, peaks))

    def normed_linear(self, x: str, norm: Affine, layer: Affine, epsilon: float) -> str:
        """A layer norm and then `linear`, with each channel scaled by how much the layer reads it.

        So the int8 range is not spent on large channels that matter little.
        """
        weight = layer.weight * norm.weight
        reach = np.linalg.norm(weight, axis=0)
        gain = (reach / np.median(reach)) ** SMOOTHING + 1e-6
        x = self.norm(x, Affine(gain, np.zeros_like(gain)), epsilon)
        return self.linear(x, Affine(weight / gain, layer.bias + layer.weight @ norm.bias))

    def norm(self, x: str, layer: Affine, epsilon: float) -> str:
        return str(self.node("LayerNormalization", x, *layer, epsilon=epsilon))

    def attention(self, query: str, key: str, value: str, heads: int, bias: str = "") -> str:
        inputs = (query, key, value, "", "", bias)
        return str(self.node("MultiHeadAttention", *inputs, num_heads=heads, domain=FUSED))


def _moved_out(tensor: TensorProto, path: Path) -> TensorProto:
    with path.open("ab") as file:
        file.write(bytes(-file.tell() % PAGE))
        start, length = file.tell(), file.write(tensor.raw_data)
    # A new one, because protobuf keeps the memory of a field that is cleared.
    stub = TensorProto(name=tensor.name, dims=tensor.dims, data_type=tensor.data_type, raw_data=b"")
    external_data_helper.set_external_data(stub, path.name, start, length)
    stub.ClearField("raw_data")
    return stub
