"""Feed Limner's readers damaged and overgrown files. Each must give a result or a LimnerError.

    python scripts/fuzz.py SECONDS_PER_READER SEED [--only html,docx]

Each case runs in a child process under caps on memory and CPU time, which needs Linux. Failing
inputs are saved in build/fuzz/, each with its traceback.
"""

import argparse
import faulthandler
import json
import logging
import os
import re
import resource
import signal
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from fuzz_mutations import mutated
from fuzz_samples import (
    HTML,
    MARKDOWN,
    PROSE,
    SLIDES,
    TABLE,
    TEXT,
    WORDPRESS,
    WORDS,
    deck,
    notebook,
    word_file,
    workbooks,
)
from PIL import Image

from limner.articles.glossary import GlossaryWord
from limner.articles.model import SHIPPED, Model
from limner.articles.plan import Alternative, Placement, Plan
from limner.documents.model import Figure, GlossaryEntry
from limner.documents.reading import read_document
from limner.documents.writing import render
from limner.errors import LimnerError
from limner.pictures.export import export
from limner.pictures.record import Picture
from limner.sources.columns import row_fields
from limner.sources.manifest import read_manifest
from limner.words.wordlist import read_words

MEMORY = 2**30  # Bytes, beyond what the process has before the case.
CPU_SECONDS = 10
ROOT = Path(__file__).resolve().parents[1]


def boat() -> Picture:
    return Picture("0" * 16, Path("boat.png"), caption="A boat", creator="Ann", tags=("sea",))


def use_document(path: Path) -> None:
    document = read_document(path)
    figures = [Figure(place, boat(), "A boat") for place in (0, len(document.paragraphs))]
    glossary = [GlossaryEntry("boat", ("boats",), "A vessel.", export(boat()))]
    figures += [Figure(w.paragraph, boat(), wish=w.phrase) for w in document.wishes[:3]]
    render(document, figures, path.name, glossary=glossary, cover=Figure(0, boat()))
    render(document, figures, "page.html", page=True, glossary=glossary)


def use_manifest(path: Path) -> None:
    for row in read_manifest(path):
        row_fields(row.columns, row.cells)


def use_plan(path: Path) -> None:
    plan = Plan.load(path)
    json.dumps(plan.to_dict(), allow_nan=False)
    pictures = [p.picture for p in plan.placements] + [p for w in plan.glossary for p in w.pictures]
    if not any(picture.service for picture in pictures):  # Those would be downloaded.
        plan.write("out.md", overwrite=True)


def use_model(path: Path) -> None:
    Model.load(path).save("out.json", overwrite=True)
    assert not re.search(r"[ \[]-?(NaN|Infinity)[,\]}]", Path("out.json").read_text("utf-8"))


def readers() -> dict[str, tuple[Callable[[Path], object], dict[str, bytes]]]:
    """What to do with a file, and a sound one for each suffix. Fills the current folder."""
    Image.new("RGB", (96, 72), "teal").save("boat.png")
    Path("tides.md").write_text(PROSE)
    plan = Plan.of(Path("tides.md"))
    plan.placements = [Placement(1, boat(), caption="A", alternatives=[Alternative(boat(), 0.5)])]
    plan.glossary = [GlossaryWord("boat", ("boats",), "A vessel.", (boat(),))]
    records = [dict(zip(TABLE[0], row, strict=True)) for row in TABLE[1:]]
    tables = {
        ".csv": "\n".join(",".join(f'"{cell}"' for cell in row) for row in TABLE).encode(),
        ".tsv": "\n".join(map("\t".join, TABLE)).encode(),
    }
    listings = {
        ".json": json.dumps({"pictures": records}).encode(),
        ".jsonl": "\n".join(map(json.dumps, records)).encode(),
    }
    markdown = {
        ".md": MARKDOWN,
        ".mdx": MARKDOWN,
        ".markdown": f'---\nmarp: true\ncover:\n  image: ""\n---\n{SLIDES}',
        ".qmd": f"---\nformat: revealjs\n---\n{SLIDES}",
    }
    return {
        "markdown": (use_document, {suffix: text.encode() for suffix, text in markdown.items()}),
        "html": (use_document, {".html": HTML.encode(), ".htm": WORDPRESS.encode()}),
        "text": (use_document, {".txt": TEXT.encode()}),
        "docx": (use_document, {".docx": word_file()}),
        "pptx": (use_document, {".pptx": deck()}),
        "notebook": (use_document, {".ipynb": notebook()}),
        "manifest": (use_manifest, tables | listings),
        "workbook": (use_manifest, workbooks()),
        "words": (read_words, tables | {".txt": WORDS.encode()}),
        "plan": (use_plan, {".json": json.dumps(plan.to_dict()).encode()}),
        "model": (use_model, {".json": SHIPPED.read_bytes()}),
    }


def run_capped(use: Callable[[Path], object], path: Path) -> int:
    """The child's exit status: 0 for a result, 2 for a refusal, and 1 for a failure."""
    mapped = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (mapped + MEMORY, mapped + MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS + 1))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    signal.alarm(6 * CPU_SECONDS)  # For a case that waits, and so uses no CPU.
    for stop in signal.SIGXCPU, signal.SIGALRM:
        faulthandler.register(stop, chain=True)
    try:
        use(path)
    except BaseException as problem:  # A panic in Rust is not an Exception.
        trace = traceback.format_exc()
        if isinstance(problem, LimnerError) and "MemoryError" not in trace:
            return 2
        print(trace, file=sys.stderr, flush=True)
        return 1
    return 0


def run_case(use: Callable[[Path], object], path: Path) -> tuple[int, float]:
    """The exit status, which is negative for a signal, and the CPU time."""
    with Path("trace").open("w") as trace:
        if not (child := os.fork()):
            os.dup2(trace.fileno(), 2)
            os._exit(run_capped(use, path))
    _, status, usage = os.wait4(child, 0)
    return os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime


def fuzz(options: argparse.Namespace) -> int:
    failures = 0
    for name, (use, seeds) in readers().items():
        if options.only and name not in options.only.split(","):
            continue
        for suffix, data in seeds.items():  # Also loads the modules, once for all children.
            Path(f"case{suffix}").write_bytes(data)
            use(Path(f"case{suffix}"))
        cases, refused, spent = 0, 0, 0.0
        while spent < options.seconds and cases < options.cases:
            random = Random(f"{name} {options.seed} {cases}")
            path = Path(f"case{random.choice(list(seeds))}")
            path.write_bytes(mutated(random, seeds[path.suffix]))
            status, seconds = run_case(use, path)
            if status not in (0, 2):
                saved = options.out / f"{name}-{options.seed}-{cases}{path.suffix}"
                saved.parent.mkdir(parents=True, exist_ok=True)
                saved.write_bytes(path.read_bytes())
                Path(f"{saved}.trace").write_bytes(Path("trace").read_bytes())
                print(saved, signal.strsignal(-status) if status < 0 else "Exception", flush=True)
                failures += 1
            cases, refused, spent = cases + 1, refused + (status == 2), spent + seconds
        print(f"{name}: {cases} cases, {refused} refused", flush=True)
    return failures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("seconds", type=float, help="CPU time for each reader")
    parser.add_argument("seed", type=int)
    parser.add_argument("--cases", type=int, default=sys.maxsize, help="the most for each reader")
    parser.add_argument("--only", help="readers, with commas between")
    parser.add_argument(
        "--out", type=lambda text: Path(text).resolve(), default=ROOT / "build/fuzz"
    )
    options = parser.parse_args()
    logging.disable()
    with TemporaryDirectory() as folder:
        os.chdir(folder)
        sys.exit(1 if fuzz(options) else 0)


if __name__ == "__main__":
    main()
