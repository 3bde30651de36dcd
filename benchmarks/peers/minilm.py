"""What a user would script with sentence-transformers.

usage: minilm.py encode TEXTS.json VECTORS.npy | illustrate ARTICLE VECTORS.npy

`encode` prints the seconds that it took at its fastest setting, once the model is loaded.
"""

import json
import re
import sys
import time
from pathlib import Path

import numpy as np
from sentence_transformers import SentenceTransformer
from settings import fastest, number_types

job, source, vectors = sys.argv[1:]
model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", local_files_only=True)


def encode(texts, size=32):
    return model.encode(texts, batch_size=size, normalize_embeddings=True)


if job == "encode":
    texts = json.loads(Path(source).read_text())
    size, start = fastest(model, encode, texts[::16], (16, 32, 64)), time.perf_counter()
    np.save(vectors, encode(texts, size))
    print(time.perf_counter() - start)
else:
    model.to(number_types()[-1])
    scores = encode(re.split(r"(?<=[.!?])\s+", Path(source).read_text())) @ np.load(vectors).T
    print([(n, scores[n].argmax()) for n in np.argsort(-scores.max(axis=1))[:3]])
