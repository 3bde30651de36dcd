"""The picture model against transformers on PyTorch: recall, indexing rate and a cold search.

usage: pixels.py [recall] [rate] [search]
"""

import csv
import json
import shutil
import tempfile
import time
from pathlib import Path

import numpy as np
from article_data import DATA
from PIL import Image
from timing import LIMNER, parts, peer, run, seconds

import limner
from limner.encoders import architectures
from limner.encoders.runtime import Session
from limner.parallel import in_threads
from limner.settings import cache_folder

DESCRIBED = DATA / "described"
PHOTOS = sorted((DESCRIBED / "library/pictures").iterdir())


def peer_vectors(job, items):
    """Cached, since they take minutes and never change."""
    path = cache_folder() / f"benchmarks/peer-{job}-{len(items)}.npy"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.with_suffix(".json").write_text(json.dumps(items))
        peer("siglip.py", job, path.with_suffix(".json"), path)
    return path


def recall():
    """Each photo's first description is its query."""
    with (DESCRIBED / "answers.csv").open(encoding="utf-8") as file:
        first = {
            Path(row["file"]).name: row["description"] for row in reversed([*csv.DictReader(file)])
        }
    queries, library = (
        [first[photo.name] for photo in PHOTOS],
        limner.Library.of(DESCRIBED / "library"),
    )
    found = [[hit.picture.path.name for hit in library.search(query, 1)] for query in queries]
    ours = np.mean([names == [photo.name] for names, photo in zip(found, PHOTOS, strict=True)])
    scores = (
        np.load(peer_vectors("texts", queries))
        @ np.load(peer_vectors("pictures", [*map(str, PHOTOS)])).T
    )
    theirs = np.mean(scores.argmax(axis=1) == np.arange(len(PHOTOS)))
    print(f"recall@1: Limner {ours:.3f}, transformers {theirs:.3f}: {ours / theirs:.1%}")


def rate():
    with tempfile.TemporaryDirectory() as scratch:
        small, large = Path(scratch, "small"), Path(scratch, "12 megapixels")
        small.mkdir(), large.mkdir()
        for photo in PHOTOS[:120]:
            shutil.copyfile(photo, small / photo.name)
        grain = np.random.default_rng(0).integers(0, 14, (3000, 4000, 1), np.uint8)
        for photo in PHOTOS[:48]:  # Enlarged, with grain so that they weigh what a camera's do.
            enlarged = np.minimum(Image.open(photo).convert("RGB").resize((4000, 3000)), 241)
            Image.fromarray(enlarged + grain).save(large / photo.name, quality=90)
        limner.Library(Path(scratch, "warm")).add(
            Path(__file__).parents[1] / "examples/pictures/photos"
        )
        for folder in small, large:
            paths, start = [*map(str, folder.iterdir())], time.perf_counter()
            limner.Library(Path(scratch, f"{folder.name} library")).add(folder)
            ours = len(paths) / (time.perf_counter() - start)
            (listing := Path(scratch, "paths.json")).write_text(json.dumps(paths))
            theirs = float(peer("siglip.py", "pictures", listing, Path(scratch, "v.npy")).output)
            print(f"{folder.name}: {ours:.1f}/s, transformers {theirs:.1f}/s: {ours / theirs:.2f}x")
        whole = run(LIMNER, "index", large, "--library", Path(scratch, "command"))
        print(f"peak memory of `limner index` on 12 megapixels: {whole.megabytes:.0f} MB")
        print(f"a float ViT-B/32-256 graph alone: {patch_32_rate(Path(scratch)):.1f}/s")


def patch_32_rate(scratch):
    """SigLIP's own layers on 64 patches of 32 pixels. Only its speed means anything."""
    from huggingface_hub import hf_hub_download

    class Coarse(architectures.Weights):
        def tensor(self, name):
            found = super().tensor(name)
            if name.endswith("patch_embedding.weight"):
                return np.tile(found, (1, 1, 2, 2)) / 4
            return found[:64] if "position_embedding" in name else found

    weights = Coarse(
        hf_hub_download("google/siglip2-base-patch16-224", "model.safetensors"), "vision_model."
    )
    (scratch / "b32.onnx").write_bytes(architectures.siglip_vision(weights, 12, False))
    session, batch = Session(scratch / "b32.onnx"), np.zeros((8, 256, 256, 3), np.uint8)
    return 64 / seconds(lambda: list(in_threads(lambda x: session.run(pixels=x), [batch] * 8)), 1)


def search():
    library, query = limner.Library.of(DESCRIBED / "library"), "two dogs in snow"
    vectors = peer_vectors("pictures", [*map(str, PHOTOS)])
    ours = seconds(lambda: run(LIMNER, "search", query, "--library", library.directory))
    theirs = seconds(lambda: peer("siglip.py", "search", query, vectors))
    print(f"cold search: Limner {ours:.2f} s, transformers {theirs:.2f} s: {theirs / ours:.1f}x")


if __name__ == "__main__":
    parts(globals(), ["recall", "rate", "search"])
