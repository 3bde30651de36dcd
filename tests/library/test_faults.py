"""Real processes, stopped and crowded."""

import random
import resource
import signal
import socket
import subprocess
import sys
import time

import pytest

from limner import Library

WORDS = [
    "red",
    "old",
    "tall",
    "quiet",
    "tram",
    "heron",
    "violin",
    "glacier",
    "teapot",
    "harbour",
    "lantern",
    "orchard",
]


@pytest.fixture
def folder(captioned):
    rng = random.Random(0)
    return captioned({f"{n}.jpg": " ".join(rng.choices(WORDS, k=25)) for n in range(300)})


def start(folder, directory, *more, **options):
    line = [sys.executable, "-m", "limner", "index", folder, "--library", directory, *more]
    return subprocess.Popen(
        line, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options
    )


def wait_until_begun(library, process):
    before = len(library)
    while len(library) == before and process.poll() is None:
        time.sleep(0.005)


def contents(library):
    searches = [library.search(word, 20) for word in WORDS[:4]]
    return sorted(library.browse(0, 999), key=lambda picture: picture.id), searches


def test_a_stopped_run_is_finished_by_the_next(folder, tmp_path):
    library = Library(tmp_path / "library")
    for stop in signal.SIGKILL, signal.SIGINT:
        process = start(folder, library.directory)
        wait_until_begun(library, process)
        process.send_signal(stop)
        assert "Traceback" not in process.communicate()[1]
        assert Library(library.directory).search("tram")
    library.add(folder)
    assert contents(library) == contents(Library.of(folder))


def test_a_full_disk_is_one_line_and_loses_nothing(folder, tmp_path):
    def small_files_only():
        resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000))

    process = start(folder, tmp_path / "library", preexec_fn=small_files_only)
    [message] = process.communicate()[1].splitlines()
    assert process.returncode == 1
    assert "library" in message
    library = Library(tmp_path / "library")
    assert library.add(folder).unchanged > 0
    assert len(library) == 300


def test_readers_go_on_and_a_second_writer_waits(folder, tmp_path):
    library = Library(tmp_path / "library")
    process = start(folder, library.directory)
    wait_until_begun(library, process)
    assert library.search("heron")
    assert library.add(folder).unchanged == 300
    process.communicate()
    assert process.returncode == 0


def test_a_cluster_survives_losing_a_worker(folder, tmp_path, tiny_pixel_model):
    from distributed import Client

    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = str(probe.getsockname()[1])
    address = f"tcp://127.0.0.1:{port}"
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = ["worker", address, "--no-nanny", "--nthreads", "1"]
    cluster = [
        subprocess.Popen([sys.executable, "-m", "dask", *line, *local], stderr=subprocess.DEVNULL)
        for line in (["scheduler", "--port", port], worker, worker)
    ]
    try:
        with Client(address, timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
        library = Library(tmp_path / "library")
        process = start(folder, library.directory, "--scheduler", address, "--pixels")
        wait_until_begun(library, process)
        cluster[1].kill()
        assert "300 pictures added, 300 looked at" in process.communicate(timeout=120)[0]
    finally:
        for each in cluster:
            each.kill()
            each.wait()
    assert contents(library) == contents(Library.of(folder, pixels=True))
