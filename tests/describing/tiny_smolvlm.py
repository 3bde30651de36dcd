"""A tiny generated SmolVLM, laid out like the publisher's, and a plain NumPy reading of it."""

import json

import numpy as np
from safetensors.numpy import save_file
from scipy.special import expit, log_softmax, softmax
from tiny_models import HEADS, Maker, _linear, _norm, _tower, siglip_weights

WIDTH, QUERIES, KEYS, SIZE, THETA, LAYERS = 48, 6, 2, 8, 1000, 2
WORDS = [" A", " Two", " dog", " cat", " on", " a", " rug", " red", " is", " Paris", "?"]


def smolvlm_weights():
    w = Maker()
    w.update({f"model.{k}": v for k, v in siglip_weights().items() if k.startswith("vision")})

    def matrix(name, outputs, inputs):
        w.tensor(f"{name}.weight", outputs, inputs, scale=inputs**-0.5)

    matrix("model.connector.modality_projection.proj", WIDTH, 4 * 32)
    matrix("lm_head", len(WORDS), WIDTH)
    w.tensor("model.text_model.embed_tokens.weight", len(WORDS), WIDTH)
    w.norm("model.text_model.norm", WIDTH)
    for name in (f"model.text_model.layers.{n}" for n in range(LAYERS)):
        w.norm(f"{name}.input_layernorm", WIDTH)
        w.norm(f"{name}.post_attention_layernorm", WIDTH)
        for part, rows in zip("qkvo", (WIDTH, KEYS * SIZE, KEYS * SIZE, WIDTH), strict=True):
            matrix(f"{name}.self_attn.{part}_proj", rows, WIDTH)
        for part, shape in ("gate", (64, WIDTH)), ("up", (64, WIDTH)), ("down", (WIDTH, 64)):
            matrix(f"{name}.mlp.{part}_proj", *shape)
    return w


def save_smolvlm(folder):
    save_file(dict(smolvlm_weights()), folder / "model.safetensors")
    text = {"hidden_size": WIDTH, "num_attention_heads": QUERIES, "num_key_value_heads": KEYS}
    text |= {"rope_theta": THETA, "rms_norm_eps": 1e-5}
    vision = {"num_attention_heads": HEADS}
    config = {"scale_factor": 2, "text_config": text, "vision_config": vision}
    (folder / "config.json").write_text(json.dumps(config))
    model = {"type": "WordLevel", "vocab": {w: n for n, w in enumerate(WORDS)}, "unk_token": "?"}
    tokenizer = {"version": "1.0", "pre_tokenizer": {"type": "Whitespace"}, "model": model}
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    return folder


def reference_picture_tokens(w, pixels):
    x = pixels / 127.5 - 1
    corners = [(row, column) for row in range(0, 56, 4) for column in range(0, 56, 4)]
    x = np.array([x[r : r + 4, c : c + 4].transpose(2, 0, 1).ravel() for r, c in corners])
    tower = "model.vision_model"
    x = _linear(w, f"{tower}.embeddings.patch_embedding", x)
    x = _tower(w, tower, x + w[f"{tower}.embeddings.position_embedding.weight"])
    x = _norm(w, f"{tower}.post_layernorm", x).reshape(14, 14, -1)
    blocks = [x[r : r + 2, c : c + 2].ravel() for r in range(0, 14, 2) for c in range(0, 14, 2)]
    return np.array(blocks) @ w["model.connector.modality_projection.proj.weight"].T


def reference_log_chances(w, x):
    """After each of the tokens, with no cache."""

    def norm(name, x):
        return x / np.sqrt((x**2).mean(-1, keepdims=True) + 1e-5) * w[f"{name}.weight"]

    def turned(x):
        angles = np.outer(np.arange(x.shape[1]), THETA ** -(np.arange(0, SIZE, 2) / SIZE))
        pairs = (x[..., : SIZE // 2] + 1j * x[..., SIZE // 2 :]) * np.exp(1j * angles)
        return np.concatenate([pairs.real, pairs.imag], -1)

    for name in (f"model.text_model.layers.{n}" for n in range(LAYERS)):
        h = norm(f"{name}.input_layernorm", x)
        q, k, v = (
            (h @ w[f"{name}.self_attn.{p}_proj.weight"].T).reshape(len(x), -1, SIZE).swapaxes(0, 1)
            for p in "qkv"
        )
        k, v = (np.repeat(each, QUERIES // KEYS, 0) for each in (k, v))
        logits = turned(q) @ turned(k).swapaxes(1, 2) / np.sqrt(SIZE)
        mixed = softmax(np.where(np.tri(len(x)), logits, -np.inf), -1) @ v
        x = x + mixed.swapaxes(0, 1).reshape(x.shape) @ w[f"{name}.self_attn.o_proj.weight"].T
        h = norm(f"{name}.post_attention_layernorm", x)
        gate, up = (h @ w[f"{name}.mlp.{part}_proj.weight"].T for part in ("gate", "up"))
        x = x + (gate * expit(gate) * up) @ w[f"{name}.mlp.down_proj.weight"].T
    return log_softmax(norm("model.text_model.norm", x) @ w["lm_head.weight"].T, -1)
