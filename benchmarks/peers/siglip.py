"""What a user would script with transformers.

usage: siglip.py pictures|texts|rate ITEMS.json VECTORS.npy | search TEXT VECTORS.npy

`rate` prints the pictures encoded in a second at its fastest setting, once the model is loaded.
"""

import json
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import batched
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from settings import fastest
from transformers import AutoModel, AutoTokenizer

NAME = "google/siglip2-base-patch16-224"
job, source, vectors = sys.argv[1:]
model = AutoModel.from_pretrained(NAME, local_files_only=True).eval()
torch.set_grad_enabled(False)


def opened(path):
    """The model's own preprocessing, but a large JPEG is decoded at a fraction of its size."""
    (image := Image.open(path)).draft("RGB", (224, 224))
    return image.convert("RGB").resize((224, 224), Image.BILINEAR)


def pictures(paths):
    with ThreadPoolExecutor() as pool:
        values = torch.tensor(np.stack([*pool.map(opened, paths)])).permute(0, 3, 1, 2) / 127.5 - 1
    return model.get_image_features(pixel_values=values.to(model.dtype)).pooler_output


def texts(some):
    options = {"padding": "max_length", "max_length": 64, "truncation": True}
    ids = tokenizer([text.lower() for text in some], return_tensors="pt", **options).input_ids
    return model.get_text_features(input_ids=ids).pooler_output


def encode(items, size):
    work = texts if job == "texts" else pictures
    return torch.cat([work(some) for some in batched(items, size, strict=False)]).float()


if job in ("search", "texts"):
    tokenizer = AutoTokenizer.from_pretrained(NAME, local_files_only=True)
if job == "search":
    print(np.argsort(-np.load(vectors) @ texts([source])[0].numpy())[:10])
elif job == "rate":
    items = json.loads(Path(source).read_text())
    size, start = fastest(model, encode, items[:16], (4, 16)), time.perf_counter()
    encode(items, size)
    print(len(items) / (time.perf_counter() - start))
else:
    found = encode(json.loads(Path(source).read_text()), 8)
    np.save(vectors, torch.nn.functional.normalize(found).numpy())
