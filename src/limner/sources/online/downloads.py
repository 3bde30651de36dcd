"""Picture files from the web: bounded, decoded before they are believed, and cached."""

from collections import defaultdict
from pathlib import Path
from threading import BoundedSemaphore, Lock

from limner.errors import PictureError
from limner.files import write_bytes
from limner.pictures.decoding import open_picture
from limner.pictures.signature import SIDE
from limner.sources.online import cache
from limner.sources.online.commons import agent
from limner.sources.online.failures import Failure, Passing, TooSlow
from limner.sources.online.transport import Request, send, with_retries

LARGEST, LARGEST_THUMBNAIL = 30 * 2**20, 3 * 2**20
_SUFFIXES = {b"\x89PNG": ".png", b"GIF8": ".gif", b"RIFF": ".webp", b"\xff\xd8\xff": ".jpg"}

# Wikimedia's robot policy allows two downloads at once, which is polite to the others too.
_turns: dict[str, BoundedSemaphore] = defaultdict(lambda: BoundedSemaphore(2))
_turns_lock = Lock()


def download(url: str, service: str, largest: int = LARGEST) -> tuple[Path, bytes]:
    """The cached file and its bytes. Raises PictureError with a short reason."""
    stem = cache.path_for("pictures", url)
    for suffix in (*_SUFFIXES.values(), ""):
        if data := cache.read(stem.with_suffix(suffix)):
            return stem.with_suffix(suffix), data
    # A dead link is remembered for a while, so that a second run does not try it again.
    dead = stem.with_suffix(f".dead{largest}")
    if cause := cache.read(dead, cache.HOUR):
        raise PictureError(cause.decode(errors="replace"))
    try:
        data = with_retries(lambda: _get(url, service, largest), tries=2)
        open_picture(data, SIDE)
    except (Failure, PictureError) as problem:
        if not isinstance(problem, Passing | TooSlow):
            cache.remember(dead, str(problem).encode(errors="replace"))
        raise PictureError(str(problem)) from None
    suffix = next((suffix for start, suffix in _SUFFIXES.items() if data.startswith(start)), "")
    write_bytes(stem.with_suffix(suffix), data, overwrite=True)
    return stem.with_suffix(suffix), data


def _get(url: str, service: str, largest: int) -> bytes:
    headers = {"User-Agent": agent()} if service == "commons" else {}
    with _turns_lock:
        turn = _turns[service]
    with turn:
        reply = send(Request(url, largest, headers, patience=2 if largest == LARGEST else 1))
    reply.require_success()
    return reply.body
