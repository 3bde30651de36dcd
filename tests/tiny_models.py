"""Tiny generated checkpoints, laid out like the publishers', and plain NumPy readings of them."""

import io
import json

import numpy as np
import sentencepiece
from safetensors.numpy import save_file
from scipy.special import erf, softmax

HEADS = 2


class Maker(dict):
    def __init__(self):
        self.rng = np.random.default_rng(0)

    def tensor(self, name, *shape, scale=1.0):
        self[name] = (self.rng.normal(size=shape) * scale).astype(np.float32)

    def linear(self, name, outputs, *inputs):
        self.tensor(f"{name}.weight", outputs, *inputs, scale=np.prod(inputs) ** -0.5)
        self.tensor(f"{name}.bias", outputs, scale=0.1)

    def norm(self, name, width):
        self[f"{name}.weight"] = self.rng.uniform(0.5, 1.5, width).astype(np.float32)
        self.tensor(f"{name}.bias", width, scale=0.1)

    def mlp(self, name, width):
        self.linear(f"{name}.mlp.fc1", 2 * width, width)
        self.linear(f"{name}.mlp.fc2", width, 2 * width)


def siglip_weights(width=32, layers=5):
    w = Maker()
    for tower in "vision_model", "text_model":
        for name in (f"{tower}.encoder.layers.{n}" for n in range(layers)):
            w.norm(f"{name}.layer_norm1", width)
            w.norm(f"{name}.layer_norm2", width)
            w.mlp(name, width)
            for part in "q", "k", "v", "out":
                w.linear(f"{name}.self_attn.{part}_proj", width, width)
    w.linear("vision_model.embeddings.patch_embedding", width, 3, 4, 4)
    w.tensor("vision_model.embeddings.position_embedding.weight", 196, width, scale=0.05)
    w.norm("vision_model.post_layernorm", width)
    w.tensor("vision_model.head.probe", 1, 1, width)
    w.tensor("vision_model.head.attention.in_proj_weight", 3 * width, width, scale=0.2)
    w.tensor("vision_model.head.attention.in_proj_bias", 3 * width, scale=0.1)
    w.linear("vision_model.head.attention.out_proj", width, width)
    w.norm("vision_model.head.layernorm", width)
    w.mlp("vision_model.head", width)
    w.tensor("text_model.embeddings.token_embedding.weight", 64, width)
    w.tensor("text_model.embeddings.position_embedding.weight", 64, width)
    w.norm("text_model.final_layer_norm", width)
    w.linear("text_model.head", width, width)
    return w


def bert_weights(width=384):
    w = Maker()
    for name, rows in ("word", 64), ("position", 128), ("token_type", 2):
        w.tensor(f"embeddings.{name}_embeddings.weight", rows, width)
    w.norm("embeddings.LayerNorm", width)
    for name in "encoder.layer.0", "encoder.layer.1":
        for part in "self.query", "self.key", "self.value", "output.dense":
            w.linear(f"{name}.attention.{part}", width, width)
        w.norm(f"{name}.attention.output.LayerNorm", width)
        w.linear(f"{name}.intermediate.dense", 64, width)
        w.linear(f"{name}.output.dense", width, 64)
        w.norm(f"{name}.output.LayerNorm", width)
    return w


def save_checkpoint(folder, weights, tokenizer):
    folder.mkdir(exist_ok=True)
    save_file(dict(weights), folder / "model.safetensors")
    heads = {"num_attention_heads": HEADS}
    (folder / "config.json").write_text(json.dumps(heads | {"vision_config": heads}))
    pieces = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(["the quick brown fox jumps over a lazy dog"] * 5),
        model_writer=pieces,
        model_type="char",
        minloglevel=2,
    )
    (folder / tokenizer).write_bytes(pieces.getvalue())
    return folder


def _linear(w, name, x):
    return x @ w[f"{name}.weight"].reshape(len(w[f"{name}.bias"]), -1).T + w[f"{name}.bias"]


def _norm(w, name, x):
    x = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-6)
    return x * w[f"{name}.weight"] + w[f"{name}.bias"]


def _attention(*parts):
    q, k, v = (x.reshape(len(x), HEADS, -1).swapaxes(0, 1) for x in parts)
    mixed = softmax(q @ k.swapaxes(1, 2) / np.sqrt(q.shape[-1]), axis=-1) @ v
    return mixed.swapaxes(0, 1).reshape(len(parts[0]), -1)


def _mlp(w, name, x):
    x = _linear(w, f"{name}.mlp.fc1", x)
    x = x / 2 * (1 + np.tanh(np.sqrt(2 / np.pi) * (x + 0.044715 * x**3)))
    return _linear(w, f"{name}.mlp.fc2", x)


def _tower(w, tower, x):
    for name in (f"{tower}.encoder.layers.{n}" for n in range(5)):
        h = _norm(w, f"{name}.layer_norm1", x)
        mixed = _attention(*(_linear(w, f"{name}.self_attn.{part}_proj", h) for part in "qkv"))
        x = x + _linear(w, f"{name}.self_attn.out_proj", mixed)
        x = x + _mlp(w, name, _norm(w, f"{name}.layer_norm2", x))
    return x


def reference_picture(w, pixels):
    x = pixels / 127.5 - 1
    corners = [(row, column) for row in range(0, 56, 4) for column in range(0, 56, 4)]
    x = np.array([x[r : r + 4, c : c + 4].transpose(2, 0, 1).ravel() for r, c in corners])
    x = _linear(w, "vision_model.embeddings.patch_embedding", x)
    x = _tower(w, "vision_model", x + w["vision_model.embeddings.position_embedding.weight"])
    x, head = _norm(w, "vision_model.post_layernorm", x), "vision_model.head"
    weights, biases = (np.split(w[f"{head}.attention.in_proj_{n}"], 3) for n in ("weight", "bias"))
    inputs = w[f"{head}.probe"][0], x, x
    mixed = _attention(*(i @ a.T + b for i, a, b in zip(inputs, weights, biases, strict=True)))
    x = _linear(w, f"{head}.attention.out_proj", mixed)
    return (x + _mlp(w, head, _norm(w, f"{head}.layernorm", x)))[0]


def reference_query(w, ids):
    x = w["text_model.embeddings.token_embedding.weight"][ids + [0] * (64 - len(ids))]
    x = _tower(w, "text_model", x + w["text_model.embeddings.position_embedding.weight"])
    return _linear(w, "text_model.head", _norm(w, "text_model.final_layer_norm", x)[-1])


def reference_sentence(w, ids):
    x = (
        w["embeddings.word_embeddings.weight"][ids]
        + w["embeddings.token_type_embeddings.weight"][0]
    )
    x = _norm(w, "embeddings.LayerNorm", x + w["embeddings.position_embeddings.weight"][: len(ids)])
    for name in "encoder.layer.0", "encoder.layer.1":
        parts = (_linear(w, f"{name}.attention.self.{n}", x) for n in ("query", "key", "value"))
        x = x + _linear(w, f"{name}.attention.output.dense", _attention(*parts))
        x = _norm(w, f"{name}.attention.output.LayerNorm", x)
        h = _linear(w, f"{name}.intermediate.dense", x)
        x = x + _linear(w, f"{name}.output.dense", h / 2 * (1 + erf(h / np.sqrt(2))))
        x = _norm(w, f"{name}.output.LayerNorm", x)
    return x.mean(axis=0)
