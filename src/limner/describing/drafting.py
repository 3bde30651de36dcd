"""Alt text for pictures that have none: drafted once on a machine, and then remembered."""

import hashlib
import json
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, Protocol

from limner import settings
from limner.errors import LimnerError, ModelError, OutputError, PictureError
from limner.files import PathLike, write_bytes
from limner.notices import Notice, Remedy, Setting
from limner.pictures.record import Picture
from limner.progress import count, log, may_download, progress

if TYPE_CHECKING:
    from PIL.Image import Image

    from limner.encoders.protocols import PictureEncoder

Source = PathLike | bytes | BinaryIO | Picture
_SERVER = Setting("describe_url", "a server whose model writes that language")


@dataclass(frozen=True)
class AltRequest:
    picture: Source
    paragraph: str = ""  # These two go only to a server.
    language: str = "en"


@dataclass
class Drafts:
    texts: list[str]  # One for each request; empty where there is no draft.
    notes: list[Notice] = field(default_factory=list)  # Why not.
    errors: list[LimnerError] = field(default_factory=list)  # Of the notes, those that are faults.


class Drafter(Protocol):
    side: int  # It reads no more pixels than this each way.
    at_once: int
    only_english: bool

    def fingerprint(self, paragraph: str, language: str) -> str:
        """All that a draft depends on, but for the picture."""

    def load(self, require_consent: Callable[[dict[str, str]], None]) -> None:
        """`require_consent` is first told the name and size of anything to download."""

    def draft(self, image: Image, paragraph: str, language: str) -> str: ...


@dataclass(frozen=True)
class _Job:
    request: AltRequest
    name: str
    file: Path | bytes
    stored: Path  # Where its draft is cached.


def describe(picture: Source) -> str:
    """A draft of alt text in English; empty if nothing about the picture is sure enough."""
    drafts = draft_alt_texts([AltRequest(picture)], asked_for=True)
    if drafts.errors:
        raise drafts.errors[0]
    for note in drafts.notes:
        log.warning(note)
    return drafts.texts[0]


def draft_alt_texts(
    requests: Sequence[AltRequest],
    *,
    asked_for: bool = False,
    checker: PictureEncoder | None = None,
) -> Drafts:
    """No picture, model or server that fails stops the others, or the caller's job.

    `asked_for` says that drafts are the job itself, so that an earlier no to the download lapses.
    """
    drafts = Drafts([""] * len(requests))
    if not requests:
        return drafts
    drafter, jobs = _drafter(checker), dict[int, _Job]()
    foreign = {n for n, r in enumerate(requests) if drafter.only_english and _language(r) != "en"}
    for n in sorted(set(range(len(requests))) - foreign):
        try:
            jobs[n] = _job(requests[n], drafter)
        except PictureError as problem:
            drafts.errors.append(problem)
    known = {job.stored: _recall(job.stored) for job in jobs.values()}
    waiting = list({job.stored: job for job in jobs.values() if known[job.stored] is None}.values())
    try:
        for job, result in _drafted(waiting, drafter, asked_for):
            if isinstance(result, PictureError):
                drafts.errors.append(result)
            else:
                known[job.stored] = result
                _remember(job.stored, json.dumps(result))
    except ModelError as problem:
        drafts.errors.append(problem)

    drafts.notes += [problem.notice for problem in drafts.errors]
    for n, job in jobs.items():
        drafts.texts[n] = known[job.stored] or ""
        if known[job.stored] == "":
            fact = f"No alt text was drafted for {job.name}: nothing about it was sure enough."
            drafts.notes.append(Notice("alt-unsure", fact, paths=_paths(job.file)))
    if foreign:
        fact = (
            f"No alt text was drafted for {count(len(foreign), 'picture')}: the text is not in "
            "English, the only language that the model on this machine writes."
        )
        drafts.notes.append(Notice("alt-language", fact, _SERVER))
    return drafts


def _drafter(checker: PictureEncoder | None) -> Drafter:
    if address := settings.setting(_SERVER.name):
        from limner.describing.server import ServerDrafter

        return ServerDrafter(address)
    from limner.describing.local import LocalDrafter
    from limner.encoders.siglip import SigLIP

    return LocalDrafter(checker or SigLIP())


def _language(request: AltRequest) -> str:
    return request.language.lower().replace("_", "-").partition("-")[0] or "en"


def _job(request: AltRequest, drafter: Drafter) -> _Job:
    from limner.pictures.files import content_of, read_file

    file = _file(request.picture)
    name = str(file) if isinstance(file, Path) else "the picture"
    try:
        content = content_of(read_file(file) if isinstance(file, Path) else file)
    except PictureError as problem:
        raise _unreadable(name, file, problem) from None
    key = f"{content} {drafter.fingerprint(request.paragraph, _language(request))}"
    digest = hashlib.sha256(key.encode(errors="replace")).hexdigest()[:32]
    return _Job(request, name, file, _folder() / digest)


def _file(source: Source) -> Path | bytes:
    from limner.pictures.files import MAX_BYTES
    from limner.pictures.relocating import relocated

    if isinstance(source, Picture):
        if path := relocated(source).path:
            return path
        raise PictureError("A picture that has not been fetched cannot be described.")
    if isinstance(source, str | os.PathLike):
        return Path(source)
    try:
        data = source.read(MAX_BYTES + 1) if hasattr(source, "read") else source
    except OSError, ValueError:
        data = b""
    if not isinstance(data, bytes | bytearray | memoryview) or not len(data):
        raise PictureError("A picture is a path, bytes, a file open to read bytes, or a Picture.")
    if len(data) > MAX_BYTES:
        raise PictureError(f"The picture is larger than the limit of {MAX_BYTES // 2**20} MB.")
    return bytes(data)


def _drafted(
    jobs: list[_Job], drafter: Drafter, asked_for: bool
) -> Iterator[tuple[_Job, str | PictureError]]:
    from limner.pictures.decoding import open_picture

    def draft(job: _Job, *, only_open: bool = False) -> str | PictureError:
        try:
            image = open_picture(job.file, drafter.side)
        except PictureError as problem:
            return _unreadable(job.name, job.file, problem)
        request = job.request
        return "" if only_open else drafter.draft(image, request.paragraph, _language(request))

    # No model is fetched or loaded for files that are not pictures.
    while jobs and isinstance(result := draft(jobs[0], only_open=True), PictureError):
        yield jobs.pop(0), result
    if not jobs:
        return
    drafter.load(lambda sizes: _require_consent(sizes, len(jobs), asked_for))
    pool = ThreadPoolExecutor(drafter.at_once)
    try:
        # One at a time means that none follows a failure.
        results = pool.map(draft, jobs) if drafter.at_once > 1 else map(draft, jobs)
        with progress("Drafting alt text", len(jobs)) as advance:
            for job, result in zip(jobs, results, strict=True):
                advance(1)
                yield job, result
    finally:
        pool.shutdown(cancel_futures=True)


def _require_consent(downloads: dict[str, str], pictures: int, asked_for: bool) -> None:
    """With nobody to ask, it follows the picture model, which a library of bare photos fetches."""
    declined, answer = _folder() / "declined", None
    needed = " and ".join(f"{name} ({size})" for name, size in downloads.items())
    if asked_for or not declined.exists():
        question = f"Alt text can be drafted for {count(pictures, 'picture')}. Download {needed}?"
        answer = may_download(question, lambda: _remember(declined, ""))
        if answer is None:
            answer = asked_for or "the picture model" not in downloads
    if not answer:
        fact = f"No alt text was drafted for {count(pictures, 'picture')}. That needs {needed}."
        raise ModelError(Notice("alt-not-downloaded", fact, Remedy.DESCRIBE))


def _unreadable(name: str, file: Path | bytes, problem: PictureError) -> PictureError:
    return PictureError(f"Cannot describe {name}: {problem}.", paths=_paths(file))


def _paths(file: Path | bytes) -> list[Path]:
    return [file] if isinstance(file, Path) else []


def _folder() -> Path:
    return settings.cache_folder() / "alt-text"


def _recall(path: Path) -> str | None:
    with suppress(OSError, ValueError):
        if isinstance(text := json.loads(path.read_bytes()), str):
            return text
    return None


def _remember(path: Path, text: str) -> None:
    with suppress(OutputError):  # A full or read-only cache costs only time.
        write_bytes(path, text.encode(), overwrite=True)
