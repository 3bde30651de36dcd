"""BERT and SigLIP's two towers as ONNX graphs, built from the publishers' safetensors."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from onnx import TensorProto
from safetensors import safe_open

from limner.arrays import Floats
from limner.encoders import merging
from limner.encoders.graph import FUSED, Affine, Graph

# How many of the 196 patch tokens are merged away in each layer. The rankers are fitted to this.
MERGES = (0, 0, 0, 10, 15, 15, 20, 20, 20, 20, 20, 0)
BERT_EPSILON = 1e-12
SIGLIP_EPSILON = 1e-6


class Weights:
    """The tensors of a safetensors file under a prefix, read as they are needed."""

    def __init__(self, path: Path, prefix: str = "") -> None:
        self._path, self._prefix = path, prefix

    def under(self, prefix: str) -> Weights:
        return Weights(self._path, f"{self._prefix}{prefix}.")

    def tensor(self, name: str) -> Floats:
        with safe_open(self._path, "np") as file:
            return np.asarray(file.get_tensor(self._prefix + name), np.float32)

    def affine(self, name: str) -> Affine:
        return Affine(self.tensor(f"{name}.weight"), self.tensor(f"{name}.bias"))

    def layers(self, name: str) -> list[Weights]:
        start = f"{self._prefix}{name}."
        with safe_open(self._path, "np") as file:
            keys = [key.removeprefix(start) for key in list(file.keys()) if key.startswith(start)]
        return [self.under(f"{name}.{n}") for n in range(len({k.split(".")[0] for k in keys}))]


def bert(weights: Weights, heads: int, quantised: bool) -> bytes:
    """Embedded tokens to their mean-pooled vector."""
    graph = Graph(quantised)
    x = graph.input("tokens", [1, "length", "width"])
    x = graph.norm(x, weights.affine("embeddings.LayerNorm"), BERT_EPSILON)
    for layer in weights.layers("encoder.layer"):
        parts = [layer.affine(f"attention.self.{name}") for name in ("query", "key", "value")]
        attended = graph.attention(*_thirds(graph, graph.linear(x, _joined(parts))), heads)
        x = graph.node("Add", x, graph.linear(attended, layer.affine("attention.output.dense")))
        x = graph.norm(x, layer.affine("attention.output.LayerNorm"), BERT_EPSILON)
        wide = graph.node("Gelu", graph.linear(x, layer.affine("intermediate.dense")), domain=FUSED)
        x = graph.node("Add", x, graph.linear(wide, layer.affine("output.dense"), signed=False))
        x = graph.norm(x, layer.affine("output.LayerNorm"), BERT_EPSILON)
    return graph.finish(graph.node("ReduceMean", x, [1], keepdims=0))


def siglip_text(weights: Weights, heads: int, quantised: bool) -> bytes:
    """Embedded tokens to the vector of the last position."""
    graph = Graph(quantised)
    x = graph.input("tokens", [1, "length", "width"])
    layers = weights.layers("encoder.layers")
    for layer in layers:
        x, _, _ = _attend(graph, x, layer, heads)
        if layer is layers[-1]:  # Only the last position is read.
            x = graph.node("Gather", x, [-1], axis=1)
        x = _feed_forward(graph, x, layer, "layer_norm2")
    x = graph.norm(x, weights.affine("final_layer_norm"), SIGLIP_EPSILON)
    return graph.finish(graph.node("Flatten", graph.exact_linear(x, weights.affine("head"))))


def siglip_vision(
    weights: Weights, heads: int, quantised: bool, merges: Sequence[int] = ()
) -> bytes:
    """RGB bytes to a vector. With `merges`, the graph takes one picture at a time."""
    graph = Graph(quantised)
    x, sizes, _ = _vision_tower(graph, weights, heads, merges)
    return graph.finish(_pool(graph, x, weights.under("head"), heads, sizes))


def siglip_patches(graph: Graph, weights: Weights, heads: int, merges: Sequence[int]) -> str:
    """One picture's RGB bytes to a vector for each patch. Patches that were merged share one."""
    x, _, history = _vision_tower(graph, weights, heads, merges)
    for moves, remaining in reversed(history):
        x = graph.node("Gather", x, merging.destinations(graph, moves, remaining), axis=1)
    return x


def _vision_tower(
    graph: Graph, weights: Weights, heads: int, merges: Sequence[int]
) -> tuple[str, Any, list[tuple[merging.Moves, int]]]:
    """The tokens, their sizes, and each merge with the number of tokens that it left."""
    positions = weights.tensor("embeddings.position_embedding.weight")
    tokens = len(positions)
    x = _patches(graph, weights.affine("embeddings.patch_embedding"), round(tokens**0.5))
    x = graph.node("Add", x, positions)
    sizes: Any = np.ones((1, tokens, 1))
    bias, history = "", []
    for number, layer in enumerate(weights.layers("encoder.layers")):
        x, query, key = _attend(graph, x, layer, heads, bias)
        if number < len(merges) and merges[number]:
            normed = graph.norm(x, layer.affine("layer_norm2"), SIGLIP_EPSILON)
            traits = merging.traits(graph, key, normed, heads)
            drawn = merging.attention_drawn(graph, query, key, sizes, heads)
            x, sizes, moves = merging.merge(graph, x, sizes, traits, drawn, tokens, merges[number])
            tokens -= merges[number]
            history.append((moves, tokens))
            bias = merging.attention_bias(graph, sizes, tokens)
        x = _feed_forward(graph, x, layer, "layer_norm2")
    return graph.norm(x, weights.affine("post_layernorm"), SIGLIP_EPSILON), sizes, history


def _patches(graph: Graph, layer: Affine, across: int) -> str:
    width, _, side, _ = layer.weight.shape
    x = graph.input("pixels", ["batch", across * side, across * side, 3], TensorProto.UINT8)
    x = graph.node("Reshape", x, [-1, across, side, across, side * 3])
    x = graph.node("Transpose", x, perm=[0, 1, 3, 2, 4])
    x = graph.node("Reshape", x, [-1, across * across, side * side * 3])
    weight = layer.weight.transpose(0, 2, 3, 1).reshape(width, -1)
    from_bytes = Affine(weight / 127.5, layer.bias - weight.sum(axis=1))
    return graph.exact_linear(graph.node("Cast", x, to=TensorProto.FLOAT), from_bytes)


def _joined(parts: Sequence[Affine]) -> Affine:
    return Affine(np.vstack([p.weight for p in parts]), np.hstack([p.bias for p in parts]))


def _thirds(graph: Graph, x: str) -> tuple[str, str, str]:
    query, key, value = graph.node("Split", x, axis=-1, num_outputs=3, outputs=3)
    return query, key, value


def _attend(
    graph: Graph, x: str, layer: Weights, heads: int, bias: str = ""
) -> tuple[str, str, str]:
    projection = _joined([layer.affine(f"self_attn.{name}_proj") for name in "qkv"])
    projected = graph.normed_linear(x, layer.affine("layer_norm1"), projection, SIGLIP_EPSILON)
    query, key, value = _thirds(graph, projected)
    attended = graph.attention(query, key, value, heads, bias)
    attended = graph.linear(attended, layer.affine("self_attn.out_proj"))
    return graph.node("Add", x, attended), query, key


def _feed_forward(graph: Graph, x: str, layer: Weights, norm: str) -> str:
    wide = graph.normed_linear(x, layer.affine(norm), layer.affine("mlp.fc1"), SIGLIP_EPSILON)
    wide = graph.node("FastGelu", wide, domain=FUSED)
    return str(graph.node("Add", x, graph.linear(wide, layer.affine("mlp.fc2"), signed=False)))


def _pool(graph: Graph, x: str, head: Weights, heads: int, sizes: Any) -> str:
    """Attention pooling. Its one query is constant, so no token needs projecting."""
    projections = np.split(head.tensor("attention.in_proj_weight"), 3)
    biases = np.split(head.tensor("attention.in_proj_bias"), 3)
    width = len(biases[0])
    query = (projections[0] @ head.tensor("probe").ravel() + biases[0]).reshape(heads, -1)
    keys, values = (each.reshape(heads, -1, width) for each in projections[1:])
    probes = np.einsum("hd,hdw->wh", query, keys) / np.sqrt(width // heads)
    logits = graph.node("Add", graph.node("MatMul", x, probes), graph.node("Log", sizes))
    shares = graph.node("Transpose", graph.node("Softmax", logits, axis=1), perm=[0, 2, 1])
    pooled = graph.node("Unsqueeze", graph.node("MatMul", shares, x), [2])
    pooled = graph.node("MatMul", pooled, values.transpose(0, 2, 1))
    pooled = graph.node("Add", graph.node("Reshape", pooled, [-1, width]), biases[2])
    pooled = graph.exact_linear(pooled, head.affine("attention.out_proj"))
    return _feed_forward(graph, pooled, head, "layernorm")
