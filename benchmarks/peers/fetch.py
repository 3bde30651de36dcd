"""Downloads the peers' models, which need more files than Limner does."""

from sentence_transformers import SentenceTransformer
from transformers import AutoModel, AutoTokenizer

SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2")
for part in AutoModel, AutoTokenizer:
    part.from_pretrained("google/siglip2-base-patch16-224")
