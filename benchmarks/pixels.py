"""The picture model against transformers on PyTorch: recall, indexing rate and a cold search.

usage: pixels.py [recall] [rate] [profile] [search]
"""

import csv
import json
import shutil
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
from article_data import DATA
from onnx import TensorProto
from PIL import Image
from timing import LIMNER, parts, peer, run, seconds

import limner
from limner.encoders import architectures
from limner.encoders.graph import Graph
from limner.encoders.models import Model
from limner.encoders.siglip import SIGLIP
from limner.settings import cache_folder, models_folder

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
        for photo in PHOTOS[:400]:
            shutil.copyfile(photo, small / photo.name)
        grain = np.random.default_rng(0).integers(0, 14, (3000, 4000, 1), np.uint8)
        for photo in PHOTOS[:200]:  # Enlarged, with grain so that they weigh what a camera's do.
            enlarged = np.minimum(Image.open(photo).convert("RGB").resize((4000, 3000)), 241)
            Image.fromarray(enlarged + grain).save(large / photo.name, quality=90)
        models, listing = f"LIMNER_MODELS={models_folder()}", Path(scratch, "paths.json")
        for folder in small, large:
            paths = [*map(str, folder.iterdir())]
            line = LIMNER, "index", folder, "--library", f"{folder} library"
            whole = run("env", models, f"LIMNER_CACHE={folder} cache", *line)
            ours = len(paths) / whole.seconds
            listing.write_text(json.dumps(paths[:64]))
            theirs = float(peer("siglip.py", "rate", listing, Path(scratch, "v.npy")).output)
            print(f"{folder.name}: {ours:.1f}/s, transformers {theirs:.1f}/s: {ours / theirs:.2f}x")
            print(f"  the command's peak memory: {whole.megabytes:.0f} MB")


def profile():
    """Where one picture's time goes, and how near its products come to the best that ONNX Runtime
    gets from this CPU in int8, on matrices that stay in its cache."""
    import onnxruntime

    def milliseconds(model, **inputs):
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.enable_profiling = 1, True
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        session = onnxruntime.InferenceSession(model, options)
        for _ in range(10):
            session.run(None, inputs)
        events = json.loads((log := Path(session.end_profiling())).read_bytes())
        log.unlink()
        least, totals = {}, Counter()
        for event in (each for each in events if each["cat"] == "Node"):
            key = event["args"]["op_name"], event["name"]
            least[key] = min(least.get(key, np.inf), event["dur"] / 1000)
        for (operator, _), taken in least.items():
            totals[operator] += taken
        return totals

    vision = Model(SIGLIP).prepare() / "vision.onnx"
    taken = milliseconds(vision, pixels=np.asarray(Image.open(PHOTOS[0]).resize((224, 224)))[None])
    print(
        f"{taken.total():.0f} ms:",
        *(f"{k} {v / taken.total():.0%}" for k, v in taken.most_common(7)),
    )
    after = 196 - np.cumsum(architectures.MERGES)
    operations = 2 * 768**2 * (4 * (after + architectures.MERGES) + 8 * after).sum()
    graph = Graph(quantised=True)
    x = graph.input("x", [256, 768], TensorProto.UINT8)
    x = graph.node("MatMulInteger", x, np.ones((768, 512), np.int8))
    model = graph.finish(graph.node("Cast", x, to=TensorProto.FLOAT))
    best = (
        2 * 256 * 768 * 512 / milliseconds(model, x=np.ones((256, 768), np.uint8))["MatMulInteger"]
    )
    in_products, overall = operations / taken["DynamicQuantizeMatMul"], operations / taken.total()
    rates = {"best": best, "in the products": in_products, "overall": overall}
    print("GOP/s on one core:", *(f"{name} {rate / 1e6:.0f}" for name, rate in rates.items()))


def search():
    library, query = limner.Library.of(DESCRIBED / "library"), "two dogs in snow"
    vectors = peer_vectors("pictures", [*map(str, PHOTOS)])
    ours = seconds(lambda: run(LIMNER, "search", query, "--library", library.directory))
    theirs = seconds(lambda: peer("siglip.py", "search", query, vectors))
    print(f"cold search: Limner {ours:.2f} s, transformers {theirs:.2f} s: {theirs / ours:.1f}x")


if __name__ == "__main__":
    parts(globals(), ["recall", "rate", "profile", "search"])
