"""What a user would script with transformers.

usage: siglip.py pictures|texts ITEMS.json VECTORS.npy | search TEXT VECTORS.npy

`pictures` prints how many it encoded a second, once the model is loaded.
"""

import json
import sys
import time
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from transformers import AutoModel, AutoTokenizer

NAME = "google/siglip2-base-patch16-224"
job, source, vectors = sys.argv[1:]
model = AutoModel.from_pretrained(NAME, local_files_only=True).eval()
torch.set_grad_enabled(False)


def pictures(paths):
    # The model's own preprocessing, written out because its processor needs torchvision.
    images = [Image.open(p).convert("RGB").resize((224, 224), Image.BILINEAR) for p in paths]
    values = torch.tensor(np.stack(images)).permute(0, 3, 1, 2) / 127.5 - 1
    return model.get_image_features(pixel_values=values).pooler_output


def texts(some):
    options = {"padding": "max_length", "max_length": 64, "truncation": True}
    ids = tokenizer([text.lower() for text in some], return_tensors="pt", **options).input_ids
    return model.get_text_features(input_ids=ids).pooler_output


if job != "pictures":
    tokenizer = AutoTokenizer.from_pretrained(NAME, local_files_only=True)
if job == "search":
    print(np.argsort(-np.load(vectors) @ texts([source])[0].numpy())[:10])
else:
    items, encode, start = json.loads(Path(source).read_text()), globals()[job], time.perf_counter()
    found = torch.cat([encode(items[n : n + 8]) for n in range(0, len(items), 8)])
    print(len(items) / (time.perf_counter() - start))
    np.save(vectors, torch.nn.functional.normalize(found).numpy())
