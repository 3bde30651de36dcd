"""Drafted alt text: contact sheets to grade, a caption score, and the speed beside transformers.

usage: alt_text.py [speed] [development] [test] [labels] [score]

`development` and `test` print drafts and lay them out under their pictures. `labels` counts the
grades in alt_text_labels.csv, which are model-labelled. `speed` takes about a minute and a half.
It and `score` need LIMNER_PEERS, a Python with transformers; `score` also needs pycocoevalcap.
"""

import csv
import json
import os
import random
import re
import shutil
import tempfile
import textwrap
import time
from collections import Counter
from pathlib import Path
from statistics import mean

from article_data import DATA
from PIL import Image, ImageDraw, ImageFont, ImageOps
from timing import LIMNER, PEERS, parts, run

from limner import settings
from limner.describing.drafting import AltRequest, draft_alt_texts
from limner.describing.smolvlm import QUESTION, SMOLVLM
from limner.pictures.decoding import open_picture

RESULTS = settings.cache_folder() / "benchmarks"
LABELS = Path(__file__).with_name("alt_text_labels.csv")


def shuffled(folder):
    suffixes = ".jpg", ".jpeg", ".png", ".webp"
    paths = sorted(path for path in folder.rglob("*") if path.suffix.lower() in suffixes)
    random.Random(0).shuffle(paths)
    return paths


PHOTOS = shuffled(DATA / "described/library")
SITES = [shuffled(site / "archive/pictures") for site in sorted((DATA / "everyday").iterdir())]
EVERYDAY = [path for row in zip(*SITES, strict=False) for path in row]
DEVELOPMENT, TEST = PHOTOS[:66] + EVERYDAY[:78], PHOTOS[100:150] + EVERYDAY[100:150]


def drafts(paths):
    found = draft_alt_texts([AltRequest(path) for path in paths], asked_for=True)
    if found.errors:
        raise found.errors[0]
    return found.texts


def peer(paths, dtype="float32"):
    model = {"repository": SMOLVLM.repository, "revision": SMOLVLM.revision}
    job = model | {"question": QUESTION, "dtype": dtype, "pictures": list(map(str, paths))}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "job.json").write_text(json.dumps(job))
        ran = run(os.environ["LIMNER_PEERS"], PEERS / "smolvlm.py", Path(folder, "job.json"))
    return json.loads(ran.output), ran.megabytes


def sheets(name, paths):
    RESULTS.mkdir(parents=True, exist_ok=True)
    font, rows = ImageFont.load_default(17), list(enumerate(zip(paths, drafts(paths), strict=True)))
    for start in range(0, len(rows), 12):
        sheet = Image.new("RGB", (4 * 380, 3 * 350), "white")
        for n, (path, text) in rows[start : start + 12]:
            print(n, path.name, text)
            x, y = n % 4 * 380, n % 12 // 4 * 350
            sheet.paste(ImageOps.contain(open_picture(path, 400), (374, 290)), (x, y))
            words = textwrap.fill(f"{n} {text}", 44)
            ImageDraw.Draw(sheet).text((x, y + 290), words, "black", font)
        sheet.save(RESULTS / f"alt-{name}-{start // 12}.jpg", quality=90)
    print("The sheets are in", RESULTS)


def labels():
    """A grade counts only while the draft is the one that was graded."""
    with LABELS.open(encoding="utf-8", newline="") as file:
        graded = {(int(row["number"]), row["draft"]): row["grade"] for row in csv.DictReader(file)}
    grades = [graded.get(pair, "not graded") for pair in enumerate(drafts(TEST))]
    for name, some in ("described", grades[:50]), ("everyday", grades[50:]), ("all", grades):
        print(name, dict(Counter(some)))


def score():
    from pycocoevalcap.bleu.bleu import Bleu
    from pycocoevalcap.cider.cider import Cider

    def tokens(text):
        return " ".join(re.findall(r"[a-z0-9]+", text.lower()))

    paths = TEST[:50]
    people = {path.name: [] for path in paths}
    with (DATA / "described/answers.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            people.get(Path(row["file"]).name, []).append(tokens(row["description"]))
    if not (kept := RESULTS / f"alt-peer-{paths[0].stem}.json").exists():
        RESULTS.mkdir(parents=True, exist_ok=True)
        kept.write_text(json.dumps(peer(paths)[0]))
    theirs = [each["alt"] for each in json.loads(kept.read_text())]
    for name, texts in ("Limner", drafts(paths)), ("transformers", theirs):
        ours = {path.name: [tokens(text)] for path, text in zip(paths, texts, strict=True)}
        bleu = Bleu().compute_score(people, ours, verbose=0)[0][3]
        print(f"{name}: CIDEr {Cider().compute_score(people, ours)[0]:.2f}, BLEU-4 {bleu:.2f}")


def speed():
    """CPU seconds a draft, once the models are loaded; and the memory of a whole command."""
    first, *paths = PHOTOS[46:50] + EVERYDAY[:5]
    os.environ["LIMNER_MODELS"] = str(settings.models_folder())
    os.environ["LIMNER_CACHE"] = cache = tempfile.mkdtemp()
    drafts([first])
    start, clock = time.process_time(), time.perf_counter()
    drafts(paths)
    ours, waited = time.process_time() - start, time.perf_counter() - clock
    shutil.rmtree(cache)
    megabytes = run(LIMNER, "describe", *paths[:4]).megabytes
    shutil.rmtree(cache)
    print(
        f"Limner: {ours / len(paths):.2f} s ({waited / len(paths):.2f} s by the clock, "
        f"on {settings.cores()} cores), {megabytes:.0f} MB"
    )
    # Without instructions of its own, bfloat16 is several times slower than float32.
    info = Path("/proc/cpuinfo")
    has_bfloat = info.exists() and "bf16" in info.read_text()
    for dtype in ["float32", "bfloat16"][: 1 + has_bfloat]:
        found, megabytes = peer([first, *paths], dtype)
        theirs = mean(each["seconds"] for each in found[1:])
        ratio = theirs * len(paths) / ours
        print(f"transformers, {dtype}: {theirs:.2f} s, {megabytes:.0f} MB; {ratio:.1f} times ours")


if __name__ == "__main__":
    available = {"speed": speed, "labels": labels, "score": score}
    available["development"] = lambda: sheets("development", DEVELOPMENT)
    available["test"] = lambda: sheets("test", TEST)
    parts(available, ["speed"])
