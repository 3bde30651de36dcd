"""Kills runs at random moments, and checks that nothing is lost.

usage: kills.py [N]    half of the N (1,000) during indexing, and half during in-place writing

Each run is forked from a process that has its modules loaded, so that the kills fall in the work.
"""

import os
import random
import re
import shutil
import signal
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

from PIL import Image

import limner
from limner.progress import watcher

EXAMPLES = Path(__file__).parents[1] / "examples"
rng = random.Random(0)
# A fork must find no thread that holds a lock, such as a progress bar's or the tokenizer's.
watcher.set(lambda *_: None)
os.environ["TOKENIZERS_PARALLELISM"] = "false"


def killed(work, longest):
    """Whether it was still at work. The moment is counted in its CPU time, whatever else runs."""
    moment = rng.uniform(0.001, longest)
    if not (child := os.fork()):
        signal.setitimer(signal.ITIMER_PROF, moment)  # Its signal ends the process as SIGKILL does.
        signal.alarm(20)  # One that hangs fails the check below.
        work()
        os._exit(0)
    status = os.waitpid(child, 0)[1]
    assert status in (0, signal.SIGPROF), status
    return bool(status)


def cpu_seconds(work):
    start = time.process_time()
    work()
    return time.process_time() - start


def indexing(scratch, kills):
    """Each round renames some files and brings the library up to date, being killed on the way."""
    (folder := scratch / "photos").mkdir()
    for n in range(40):
        Image.frombytes("RGB", (8, 8), rng.randbytes(192)).save(folder / f"boat {n}.png")

    def index():
        with closing(limner.Library(scratch / "library")) as library:
            library.add(folder, pixels=False)
            found = {(p.id, p.caption) for p in library.browse(0, 99)}
            return found, len(library.search("boat", 99)), {p.path for p in library.browse(0, 99)}

    longest = cpu_seconds(index)
    with closing(limner.Library(scratch / "library")) as library:
        library.caption("boat 7", caption="The ferry")
    expected, outcomes = index()[:2], Counter()
    while outcomes["killed"] < kills:
        for path in rng.sample(sorted(folder.iterdir()), 12):
            if not (free := folder / f"boat {rng.randrange(60)}.png").exists():
                path.rename(free)
        if rng.random() < 0.2:  # From nothing, but for the user's own words.
            shutil.rmtree(scratch / "library/search")
            for path in scratch.glob("library/catalog.*"):
                path.unlink()
        outcomes["killed"] += sum(killed(index, longest / 2) for _ in range(3))
        *found, paths = index()
        outcomes["whole" if (*found, paths) == (*expected, set(folder.iterdir())) else "LOST"] += 1
    return outcomes


def writing(scratch, kills):
    """The document is afterwards the old one or the new one, and each linked picture is whole."""
    post, before = scratch / "post.md", (EXAMPLES / "article.md").read_bytes()
    post.write_bytes(before)
    with closing(limner.Library.of(EXAMPLES / "pictures", pixels=False)) as library:
        plan = limner.illustrate(post, library, 2)

    def write():
        plan.write(post, overwrite=True)

    def state():
        links = re.findall(r"\]\((post-pictures/.*?)\)", text := post.read_text("utf-8"))
        return text, [(scratch / link).read_bytes() for link in links]

    old, _, new, outcomes = state(), write(), state(), Counter()
    post.write_bytes(before)
    longest = cpu_seconds(write)
    while outcomes["killed"] < kills:
        post.write_bytes(before)
        if rng.random() < 0.5:
            shutil.rmtree(scratch / "post-pictures", ignore_errors=True)
        outcomes["killed"] += killed(write, 1.3 * longest)
        outcomes["old" if state() == old else "new" if state() == new else "LOST"] += 1
    return outcomes


if __name__ == "__main__":
    for job in indexing, writing:
        with tempfile.TemporaryDirectory() as folder:
            print(
                job.__name__,
                dict(job(Path(folder).resolve(), int([*sys.argv, 1000][1]) // 2)),
                flush=True,
            )
