"""Picture files from the web: bounded, decoded before they are believed, and cached."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import BoundedSemaphore

from limner.errors import PictureError
from limner.files import write_bytes
from limner.pictures.decoding import open_picture
from limner.pictures.signature import SIDE
from limner.sources.online import cache, wikimedia
from limner.sources.online.addresses import web_address
from limner.sources.online.deadline import Deadline, request_timeout
from limner.sources.online.failures import Cause, DownloadError, Failure
from limner.sources.online.pacing import Pace
from limner.sources.online.transport import Request, send, with_retries

LARGEST, LARGEST_THUMBNAIL = 30 * 2**20, 3 * 2**20
_SUFFIXES = {b"\x89PNG": ".png", b"GIF8": ".gif", b"RIFF": ".webp", b"\xff\xd8\xff": ".jpg"}
_AT_ONCE = 2  # From one host. Wikimedia's robot policy says so, and it is polite to the others.
_turns: dict[str, BoundedSemaphore] = {}


def download(
    url: str, service: str, largest: int = LARGEST, *, deadline: Deadline | None = None
) -> tuple[Path, bytes]:
    """The cached file and its bytes. Raises DownloadError."""
    stem = cache.path_for("pictures", url)
    for suffix in (*_SUFFIXES.values(), ""):
        if (data := cache.read(stem.with_suffix(suffix))) and _is_whole(data):
            return stem.with_suffix(suffix), data
    # A dead link is remembered for a while, so that a second run does not try it again.
    dead = stem.with_suffix(f".dead{largest}")
    if clause := cache.read(dead, cache.HOUR):
        raise DownloadError(Cause.REFUSED, clause.decode(errors="replace"))
    try:
        data = _fetch(url, service, largest, deadline or Deadline())
        open_picture(data, SIDE)
    except (Failure, PictureError) as problem:
        why = problem if isinstance(problem, Failure) else Failure(Cause.BAD_REPLY, str(problem))
        if why.cause in (Cause.REFUSED, Cause.BAD_REPLY):
            cache.remember(dead, str(why).encode(errors="replace"))
        raise DownloadError(why.cause, str(why), why.remedy) from None
    suffix = next((suffix for start, suffix in _SUFFIXES.items() if data.startswith(start)), "")
    write_bytes(stem.with_suffix(suffix), data, overwrite=True)
    return stem.with_suffix(suffix), data


def _is_whole(data: bytes) -> bool:
    try:
        open_picture(data, SIDE)
    except PictureError:
        return False
    return True


def _fetch(link: str, service: str, largest: int, deadline: Deadline) -> bytes:
    url, whole = web_address(link), largest == LARGEST
    host, headers, cool_off = url.netloc.decode(), {}, 0
    if service == "commons" or wikimedia.serves(url):
        headers, cool_off = {"User-Agent": wikimedia.agent()}, wikimedia.COOL_OFF
        host = "wikimedia.org" if url.host.endswith(".wikimedia.org") else host
    request = Request(link, largest, headers, seconds=request_timeout() * (2 if whole else 1))
    pace = Pace(url.host, f"files of {host}", cool_off=cool_off)

    def attempt() -> bytes:
        with pace.turn(deadline):
            reply = send(request, deadline)
            reply.require_success(url.host)
        return reply.body

    with _turn_at(host, deadline), deadline.fetching_from(host, "whole" if whole else "small"):
        return with_retries(attempt, 2, deadline)


@contextmanager
def _turn_at(host: str, deadline: Deadline) -> Iterator[None]:
    turns = _turns.setdefault(host, BoundedSemaphore(_AT_ONCE))
    had = False
    while not had:  # Until the deadline raises: answers to other threads put it off.
        with deadline.waiting() as left:
            had = turns.acquire(timeout=left)
    try:
        yield
    finally:
        turns.release()
