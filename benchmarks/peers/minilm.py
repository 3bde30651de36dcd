"""What a user would script with sentence-transformers.

usage: minilm.py encode TEXTS.json VECTORS.npy | illustrate ARTICLE VECTORS.npy
"""

import json
import re
import sys
from pathlib import Path

import numpy as np
from sentence_transformers import SentenceTransformer

job, source, vectors = sys.argv[1:]
model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", local_files_only=True)
if job == "encode":
    np.save(vectors, model.encode(json.loads(Path(source).read_text()), normalize_embeddings=True))
else:
    sentences = re.split(r"(?<=[.!?])\s+", Path(source).read_text())
    scores = model.encode(sentences, normalize_embeddings=True) @ np.load(vectors).T
    print([(n, scores[n].argmax()) for n in np.argsort(-scores.max(axis=1))[:3]])
