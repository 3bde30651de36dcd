"""Results go to standard output; notices and errors to standard error."""

import logging
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO

from limner.cli.wording import worded
from limner.pictures.record import Picture
from limner.progress import asker, log

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def say(text: object = "", stream: TextIO | None = None) -> None:
    """A caption or a file name may hold escape codes, or what the terminal cannot encode."""
    stream = stream or sys.stdout
    safe = _CONTROL.sub("?", str(text)).encode(stream.encoding or "utf-8", "backslashreplace")
    print(safe.decode(stream.encoding or "utf-8"), file=stream)


def say_json(value: object) -> None:
    from limner.storage import to_json

    say_bytes(f"{to_json(value)}\n".encode())


def say_bytes(data: bytes) -> None:
    sys.stdout.flush()
    sys.stdout.buffer.write(data)


def complain(problem: object) -> None:
    say(f"limner: {worded(problem)}", sys.stderr)


def where(picture: Picture) -> str:
    from pathlib import Path

    if picture.service or picture.path is None:
        return picture.page_url or picture.url
    here = Path.cwd()
    return str(
        picture.path.relative_to(here) if picture.path.is_relative_to(here) else picture.path
    )


class _Notices(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self._said: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        message = worded(record.getMessage() if record.args else record.msg)
        if message not in self._said:
            self._said.add(message)
            say(message, sys.stderr)


def _ask(question: str) -> bool | None:
    if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
        return None
    print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


@contextmanager
def notices() -> Iterator[None]:
    handler, level = _Notices(), log.level
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    asking = asker.set(_ask)
    try:
        yield
    finally:
        asker.reset(asking)
        log.removeHandler(handler)
        log.setLevel(level)
