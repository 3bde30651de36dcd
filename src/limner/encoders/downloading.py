"""A model's files into the hub's cache, with progress. A download that is cut short goes on later.

The hub's own client throws a partial file away. No token is sent, nor a report on this machine.
"""

import hashlib
import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from limner.errors import ModelError
from limner.progress import progress
from limner.version import __version__

DOWNLOADING = "Downloading"
TRIES = 4  # In a row that bring nothing.
_MB = 10**6
_SILENCE = 15  # Seconds.
_LONGEST_WAIT = 3600  # A setting that means "for ever" would overflow the system's timer.


def download(repository: str, revision: str, names: Sequence[str]) -> dict[str, Path]:
    from filelock import FileLock
    from huggingface_hub import constants, get_hf_file_metadata, hf_hub_url
    from huggingface_hub.file_download import repo_folder_name

    constants.HF_HUB_DISABLE_TELEMETRY = constants.HF_HUB_DISABLE_XET = True
    home = Path(constants.HF_HUB_CACHE, repo_folder_name(repo_id=repository, repo_type="model"))
    urls = {name: hf_hub_url(repository, name, revision=revision) for name in names}
    wait = min(constants.HF_HUB_ETAG_TIMEOUT, _LONGEST_WAIT)
    facts = {n: get_hf_file_metadata(url, token=False, timeout=wait) for n, url in urls.items()}
    total, done, shown = sum(each.size or 0 for each in facts.values()), 0, 0
    task = f"{DOWNLOADING} {repository.rpartition('/')[2]}"
    (home / "blobs").mkdir(parents=True, exist_ok=True)
    with FileLock(home / "limner.lock"), progress(task, total // _MB, "MB") as advance:

        def report(length: int) -> None:
            nonlocal shown
            now = max(shown, (done + length) // _MB)
            advance(now - shown)
            shown = now

        for name, fact in facts.items():
            if fact.size is None or not re.fullmatch("[0-9a-f]{1,64}", fact.etag or ""):
                raise ModelError(f"the hub gave no size or hash for {name}")
            blob = home / "blobs" / str(fact.etag)
            if not (blob.is_file() and has_hash(blob, blob.name)):
                partial = blob.with_suffix(".partial")
                _complete(partial, urls[name], fact.size, report)
                if not has_hash(partial, blob.name):
                    partial.unlink()
                    raise ModelError(f"{name} arrived damaged")
                partial.replace(blob)
            _link(home / "snapshots" / revision / name, blob)
            done += fact.size
            report(0)
    return {name: home / "snapshots" / revision / name for name in names}


def _complete(partial: Path, url: str, size: int, report: Callable[[int], None]) -> None:
    import httpx2
    from huggingface_hub import get_session

    tries = TRIES
    with partial.open("ab") as file:
        while (start := file.tell()) < size:
            report(start)
            headers = {"User-Agent": f"limner/{__version__}", "Accept-Encoding": "identity"}
            headers |= {"Range": f"bytes={start}-"} if start else {}
            try:
                with get_session().stream("GET", url, headers=headers, timeout=_SILENCE) as reply:
                    if reply.status_code == 200:
                        file.truncate(file.seek(0))  # Not every mirror can resume.
                    elif reply.status_code != 206:
                        raise httpx2.TransportError(f"the hub answered {reply.status_code}")
                    for part in reply.iter_bytes():
                        file.write(part)
                        report(file.tell())
                        if file.tell() > size:
                            return
                if file.tell() < size:
                    raise httpx2.TransportError("the download was cut short")
            except httpx2.TransportError:
                tries = TRIES if file.tell() > start else tries - 1
                if not tries:
                    raise


def _link(path: Path, blob: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    try:
        path.symlink_to(os.path.relpath(blob, path.parent))
    except OSError:  # Windows allows links only in developer mode.
        blob.replace(path)


def has_hash(path: Path, name: str) -> bool:
    """The hub names a file by its SHA-256, or by its git hash. Any other name says nothing."""
    if len(name) not in (40, 64):
        return True
    start = (
        hashlib.sha256() if len(name) == 64 else hashlib.sha1(b"blob %d\0" % path.stat().st_size)
    )
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: start).hexdigest() == name
