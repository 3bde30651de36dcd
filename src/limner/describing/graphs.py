"""SmolVLM as two ONNX graphs: a SigLIP tower that turns a picture into tokens, and a Llama.

The Llama's vectors are all rotated, as in QuaRot (Ashkboos et al., 2024). That changes no result,
but spreads its few huge channels over all the others, so that int8 can hold them.
"""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from onnx import TensorProto
from scipy.fft import dct

from limner.arrays import Floats
from limner.encoders.architectures import Weights, siglip_patches
from limner.encoders.graph import FUSED, Graph
from limner.encoders.models import Files

# The share of the patches that is merged away in each layer. More makes drafts less true.
MERGES = (0, 1 / 8, 1 / 8, 1 / 8, 1 / 8, 1 / 16, 1 / 16)
LONGEST = 256  # Tokens, of the prompt and one draft.


def build(files: Files, folder: Path, quantised: bool) -> None:
    config = json.loads(files["config.json"].read_bytes())
    weights = Weights(files["model.safetensors"])
    for name, architecture in ("vision", _vision), ("text", _llama):
        graph = Graph(quantised, folder / f"{name}.weights")
        outputs = architecture(graph, weights, config)
        (folder / f"{name}.onnx").write_bytes(graph.finish(*outputs))
    table = rotated(weights.tensor("model.text_model.embed_tokens.weight"))
    np.save(folder / "tokens.npy", table.astype(np.float16))
    shutil.copyfile(files["tokenizer.json"], folder / "tokenizer.json")


def rotated(array: Floats, axis: int = -1) -> Floats:
    """Random signs and a cosine transform: orthogonal, quick, and with no large entry."""
    array = np.moveaxis(array, axis, -1)
    signs = np.random.default_rng(0).choice(np.array([-1, 1], np.float32), array.shape[-1])
    return np.asarray(np.moveaxis(dct(array * signs, norm="ortho", overwrite_x=True), -1, axis))


def _vision(graph: Graph, weights: Weights, config: dict[str, Any]) -> list[str]:
    """RGB bytes to the Llama's tokens, one for each square block of patches."""
    tower = weights.under("model.vision_model")
    patches, width = tower.tensor("embeddings.position_embedding.weight").shape
    merges = [round(share * patches) for share in MERGES] if graph.quantised else []
    x = siglip_patches(graph, tower, config["vision_config"]["num_attention_heads"], merges)
    block = config["scale_factor"]
    across = round(patches**0.5) // block
    x = graph.node("Reshape", x, [across, block, across, block * width])
    x = graph.node("Reshape", graph.node("Transpose", x, perm=[0, 2, 1, 3]), [across**2, -1])
    projection = weights.tensor("model.connector.modality_projection.proj.weight")
    return [graph.product(x, rotated(projection, 0))]


def _llama(graph: Graph, weights: Weights, config: dict[str, Any]) -> list[str]:
    """New tokens and the cache, to the log-probabilities after those in `read`, and a new cache.

    `sees` says for each new token which of all the tokens it follows. So several drafts share one
    prompt and one cache, and a single pass over the weights advances them all.
    """
    text, config = weights.under("model.text_model"), config["text_config"]
    width, heads = config["hidden_size"], config["num_attention_heads"]
    x = graph.input("tokens", [1, "new", width])
    sees = graph.input("sees", ["new", "all"], TensorProto.BOOL)
    read = graph.input("read", ["read"], TensorProto.INT64)
    attention = _Attention(graph, sees, width, heads, config)
    for layer in text.layers("layers"):
        x = graph.node("Add", x, attention(_normed(graph, x, config), layer))
        x = graph.node("Add", x, _feed_forward(graph, _normed(graph, x, config), layer, config))
    x = _normed(graph, graph.node("Gather", x, read, axis=1), config)
    head = rotated(weights.tensor("lm_head.weight") * text.tensor("norm.weight"))
    return [graph.node("LogSoftmax", graph.product(x, head)), *attention.cache]


def _normed(graph: Graph, x: str, config: dict[str, Any]) -> str:
    """An RMS norm without its gain, which the next weights take up. Rotation leaves it alone."""
    ones, epsilon = np.ones(config["hidden_size"]), config["rms_norm_eps"]
    return str(graph.node("SimplifiedLayerNormalization", x, ones, epsilon=epsilon, axis=-1))


class _Attention:
    """Grouped-query attention. The heads that share a key are run as so many tokens of one head."""

    def __init__(
        self, graph: Graph, sees: str, width: int, heads: int, config: dict[str, Any]
    ) -> None:
        self.cache: list[str] = []
        self._graph, node = graph, graph.node
        self._keys, self._size = config["num_key_value_heads"], width // heads
        counts = node("ReduceSum", node("Cast", sees, to=TensorProto.INT64), [1], keepdims=0)
        speeds = config["rope_theta"] ** -(np.arange(0, self._size, 2) / self._size)
        angles = np.outer(np.arange(LONGEST), speeds)
        self._rotary = (
            node("Unsqueeze", node("Sub", counts, 1), [0]),
            *(node("Identity", wave(angles)) for wave in (np.cos, np.sin)),
        )
        bias = node("Tile", node("Where", sees, 0.0, -1e9), [1, heads // self._keys])
        shape = node("Concat", [1, 1, -1], node("Shape", sees, start=1), axis=0)
        self._bias = node("Reshape", bias, shape)

    def __call__(self, x: str, layer: Weights) -> str:
        graph, node, keys, size = self._graph, self._graph.node, self._keys, self._size
        query, key, value, out = (layer.tensor(f"self_attn.{part}_proj.weight") for part in "qkvo")
        width, narrow = len(query), keys * size
        query = query.reshape(keys, -1, size, width).swapaxes(0, 1).reshape(width, width)
        value = rotated(value.reshape(keys, size, width), 1).reshape(narrow, width)
        out = rotated(out.reshape(width, keys, -1, size).swapaxes(1, 2)).reshape(width, width)
        joined = np.vstack([query, key, value]) * layer.tensor("input_layernorm.weight")

        x = graph.product(x, rotated(joined))
        x, values = node("Split", x, [width + narrow, narrow], axis=-1, outputs=2)
        x = node("RotaryEmbedding", x, *self._rotary, domain=FUSED)
        queries, new_keys = node("Split", x, [width, narrow], axis=-1, outputs=2)
        past = (
            graph.input(f"cache{len(self.cache) + n}", [1, keys, "past", size]) for n in range(2)
        )
        x, *present = node(
            "MultiHeadAttention",
            *(node("Reshape", queries, [1, -1, narrow]), new_keys, values, "", "", self._bias),
            *past,
            num_heads=keys,
            domain=FUSED,
            outputs=3,
        )
        self.cache += present
        return graph.product(node("Reshape", x, [1, -1, width]), rotated(out, 0))


def _feed_forward(graph: Graph, x: str, layer: Weights, config: dict[str, Any]) -> str:
    """SwiGLU. No weight can rotate its product, so the graph does, in blocks of a head's size."""
    node = graph.node
    gate, up, down = (layer.tensor(f"mlp.{part}_proj.weight") for part in ("gate", "up", "down"))
    joined = np.vstack([gate, up]) * layer.tensor("post_attention_layernorm.weight")
    gates, x = node("Split", graph.product(x, rotated(joined)), axis=-1, num_outputs=2, outputs=2)
    x = node("Mul", node("QuickGelu", gates, alpha=1.0, domain=FUSED), x)  # That is SiLU.
    block = config["hidden_size"] // config["num_attention_heads"]
    x = node("MatMul", node("Reshape", x, [-1, block]), rotated(np.eye(block)))
    down = rotated(down.reshape(len(down), -1, block)).reshape(down.shape)
    return graph.product(node("Reshape", x, [1, -1, len(up)]), rotated(down, 0))
