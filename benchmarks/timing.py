"""Clocks, processes and peers, for all the speed benchmarks."""

import os
import subprocess
import sys
import time
from functools import cache
from pathlib import Path
from statistics import median
from typing import NamedTuple

LIMNER = Path(sys.executable).with_name("limner")
PEERS = Path(__file__).with_name("peers")


class Ran(NamedTuple):
    seconds: float
    megabytes: float  # The peak of resident memory.
    output: str


def run(*line):
    """A whole process. GNU time reports its memory, which a fork from here would inflate."""
    start = time.perf_counter()
    done = subprocess.run(["time", "-f", "%M", *map(str, line)], capture_output=True, text=True)
    seconds = time.perf_counter() - start
    if done.returncode:
        sys.exit(f"{line[:3]} failed: {done.stderr[-2000:]}")
    return Ran(seconds, int(done.stderr.split()[-1]) / 1024, done.stdout)


def peer(script, *arguments):
    return run(ready_peers(), PEERS / script, *arguments)


@cache
def ready_peers():
    """Their Python. They are timed offline, so their models are fetched first."""
    if not (python := os.environ.get("LIMNER_PEERS")):
        sys.exit("Set LIMNER_PEERS to a Python with sentence-transformers; see docs/benchmarks.md.")
    run(python, PEERS / "fetch.py")
    return python


def seconds(work, times=3):
    """The median of a few runs."""
    taken = []
    for _ in range(times):
        start = time.perf_counter()
        work()
        taken.append(time.perf_counter() - start)
    return median(taken)


def parts(available, default):
    """Run the parts named on the command line."""
    sys.stdout.reconfigure(line_buffering=True)
    for name in sys.argv[1:] or default:
        available[name]()
