"""One post from a new folder of photos: what looking at only some costs, and what it saves.

usage: first_post.py [agreement] [tuning] [speed]
"""

import csv
import json
import os
import random
import shutil
import tempfile
from datetime import datetime, timedelta
from functools import cache
from itertools import product
from pathlib import Path
from statistics import fmean

import everyday_data as everyday
import numpy as np
from article_data import ARTICLES, DATA, ENCODERS
from timing import LIMNER, parts, peer, run

import limner
from limner.articles.auto import method
from limner.library import cached
from limner.library.lazy import LazyLibrary
from limner.settings import cache_folder, models_folder

# Days from an outing to its post. A late post's date points away from its photos.
DELAYS = {"dated": (0, 6), "late": (30, 120), "undated": None}


def shots(sites):
    return {
        everyday.EVERYDAY / site / "archive/pictures" / name: taken
        for site in sites
        for name, taken in everyday.times(site).items()
    }


def manifest(name, times):
    (path := cache_folder() / f"benchmarks/{name}/roll.csv").parent.mkdir(
        parents=True, exist_ok=True
    )
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("file", "taken"), *times.items()])
    return path


@cache
def roll(name):
    """The picture books' 1,303 photos, or all seven sites' 2,128; and the sites."""
    sites = ["storybooks"] if name == "books" else everyday.SITES
    return manifest(name, shots(sites)), sites


@cache
def whole(name):
    library = limner.Library(roll(name)[0].with_name("library"), **ENCODERS)
    library.add(roll(name)[0])
    return library


def posts(name, split, condition, most):
    """Each post's text, and the names of its editor's pictures."""
    rng = random.Random(f"{name} {split}")
    pairs = [(site, e) for site in roll(name)[1] for e in everyday.examples(site, split)]
    if name != "books":  # They would outnumber the rest.
        pairs = [pair for pair in pairs if pair[0] != "storybooks"]
    for site, example in rng.sample(pairs, min(most, len(pairs))):
        own = {placed.picture.path.name for placed in example.placements}
        text = example.document.path.read_text(encoding="utf-8")
        if delay := DELAYS[condition]:
            outing = datetime.fromisoformat(max(everyday.times(site)[each] for each in own))
            text = f"---\ndate: {outing + timedelta(rng.randint(*delay)):%Y-%m-%d}\n---\n\n{text}"
        yield text, own


def chosen(text, library, **options):
    plan = limner.illustrate(limner.Text(text, "md"), library, draft_alt=False, **options)
    return {placement.picture.path.name for placement in plan.placements}


def new_library(name):
    """Nothing has been looked at. The vectors come from the cache, which spares only time."""
    directory = cached.directory_for(roll(name)[0].resolve())
    for path in directory.glob("catalog*"):
        path.unlink()
    shutil.rmtree(directory / "search", ignore_errors=True)
    return LazyLibrary(roll(name)[0], **ENCODERS)


def compare(name, split, condition, most):
    """A dated post at default settings; an undated one with as many pictures as its editor's."""
    looked, same, kept, recalls = [], [], [], []
    for text, own in posts(name, split, condition, most):
        options = {"k": len(own), "fill": True} if condition == "undated" else {}
        library = new_library(name)
        some, every = chosen(text, library, **options), chosen(text, whole(name), **options)
        looked.append(library.info().looked_at)
        library.close()
        same.append(some == every)
        kept.append(len(some & every) / max(len(some), len(every)) if some | every else 1)
        recalls.append([len(each & own) / len(own) for each in (some, every)])
    ours, theirs = map(fmean, zip(*recalls, strict=True))
    print(
        f"{name}, {len(same)} {condition}: looked at {fmean(looked):.0f} of {len(whole(name))} "
        f"(median {sorted(looked)[len(looked) // 2]}); the same pictures in {fmean(same):.0%} of "
        f"posts, {fmean(kept):.0%} of pictures; picture {ours:.3f} against {theirs:.3f}"
    )


def agreement():
    for name in "books", "sites":
        for condition in DELAYS:
            compare(name, "test", condition, 40 if condition == "dated" else 20)


def tuning():
    """The editor's pictures among those chosen, by how sure a text's own days must be to win."""
    sureness = method.sureness

    def outcome(text, own, name):
        """Its own days' sureness; then the right and all choices from those days, and from any."""
        row = [-1]

        def noted(*arguments):
            row[0] = sureness(*arguments)
            return row[0]

        method.sureness = noted
        for method.CONVINCING in 0, 2:
            row += [len((some := chosen(text, whole(name))) & own), len(some)]
        return row

    for name, condition in product(("books", "sites"), ("dated", "late")):
        rows = np.array([outcome(*post, name) for post in posts(name, "train", condition, 40)])
        print(f"{name}, {condition}:", end="")
        for least in 0, 0.2, 0.3, 0.4, 0.5, 0.6, 1:
            wins = rows[:, :1] >= least
            right, made = np.where(wins, rows[:, 1:3], rows[:, 3:]).sum(axis=0)
            print(f"  {least}: {right:.0f}/{made:.0f} (wins {wins.mean():.0%})", end="")
        print()


def five_thousand():
    """The sites' photos, among others that make outings of twenty on the days between."""
    times, rng = shots(everyday.SITES), random.Random(0)
    others = [*DATA.glob("*/library/pictures/*"), *(ARTICLES / "archive/pictures").iterdir()]
    first, last = (datetime.fromisoformat(f(times.values())) for f in (min, max))
    for n, path in enumerate(others[: 5000 - len(times)]):
        if n % 20 == 0:
            start = first + timedelta(rng.randrange((last - first).days))
        times[path] = (start + timedelta(minutes=7 * (n % 20))).isoformat()
    return manifest("5000", times)


def speed():
    """The whole command, from an empty cache, against the peer's rate on a sample of the photos."""
    os.environ["LIMNER_MODELS"] = str(models_folder())
    with tempfile.TemporaryDirectory() as scratch:
        listing, post = Path(scratch, "paths.json"), Path(scratch, "post.md")
        listing.write_text(json.dumps([*map(str, shots(["storybooks"]))][:64]))
        rate = float(peer("siglip.py", "rate", listing, Path(scratch, "v.npy")).output)
        for source, size in (roll("books")[0], 1303), (five_thousand(), 5000):
            for condition, most in ("dated", 5 if size < 5000 else 1), ("undated", 1):
                taken = []
                for text, _ in posts("books", "test", condition, most):
                    post.write_text(text, encoding="utf-8")
                    empty = f"LIMNER_CACHE={tempfile.mkdtemp(dir=scratch)}"
                    line = "illustrate", post, "--pictures", source, "--no-drafts", "--overwrite"
                    taken.append(run("env", empty, LIMNER, *line).seconds)
                each = ", ".join(f"{seconds:.1f}" for seconds in taken)
                ratio = size / rate / fmean(taken)
                print(f"{size}, {condition}: {each} s; the peer {size / rate:.0f} s: {ratio:.1f}x")


if __name__ == "__main__":
    parts(globals(), ["agreement", "speed"])
