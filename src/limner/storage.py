"""Plans and models as JSON files that carry a format version."""

import json
import math
from pathlib import Path
from typing import Any

from limner.errors import LimnerError
from limner.files import read_bytes, reason, write_bytes

LARGEST = 64 * 2**20


def plain(value: object) -> Any:
    """Dataclasses and paths as what JSON can hold, without what is private to a picture."""
    import msgspec

    return _public(msgspec.to_builtins(value, enc_hook=str))


def _public(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _public(item) for key, item in value.items() if key != "private"}
    return list(map(_public, value)) if isinstance(value, list | tuple) else value


def to_json(value: object, indent: int | None = 2) -> str:
    text = json.dumps(plain(value), ensure_ascii=False, indent=indent)
    # A file name that is not valid Unicode survives as JSON escapes.
    return text.encode(errors="backslashreplace").decode()


def save_versioned(path: Path, value: object, *, overwrite: bool, indent: int | None = 2) -> None:
    write_bytes(path, f"{to_json(value, indent)}\n".encode(), overwrite=overwrite)


def read_json(path: Path, what: str, error: type[LimnerError]) -> Any:
    from limner.text import decode

    data = read_bytes(path, LARGEST, error)
    try:
        return json.loads(data if data.isascii() else decode(data)[0].lstrip("\ufeff"))
    except json.JSONDecodeError as problem:
        raise error(f"{path} is not a {what}: {problem.msg}, line {problem.lineno}.") from None
    except (LimnerError, ValueError, RecursionError) as problem:
        raise error(f"{path} is not a {what}: {reason(problem)}.") from None


def from_plain[Stored](
    data: Any, kind: type[Stored], newest: int, what: str, error: type[LimnerError]
) -> Stored:
    import msgspec

    version = data.get("format") if isinstance(data, dict) else None
    if not isinstance(version, int):
        raise error(f"This is not a Limner {what}: it has no format number.")
    if version > newest:
        raise error(f"This {what} is in format {version}. Upgrade Limner to open it.")
    try:
        stored = msgspec.convert(data, kind, dec_hook=lambda _, text: Path(text))
        _refuse_non_finite(plain(stored), "$")
    except (msgspec.ValidationError, ValueError, RecursionError) as problem:
        raise error(f"This {what} is not valid: {reason(problem)}.") from None
    return stored


def _refuse_non_finite(value: object, place: str) -> None:
    """Python's JSON reader takes NaN and Infinity, which no score can be ranked against."""
    if isinstance(value, float) and not math.isfinite(value):
        raise ValueError(f"Expected a finite number, got {value} - at `{place}`")
    if isinstance(value, dict):
        for key, item in value.items():
            _refuse_non_finite(item, f"{place}.{key[:40]}")
    elif isinstance(value, list | tuple):
        for index, item in enumerate(value):
            _refuse_non_finite(item, f"{place}[{index}]")


def load_versioned[Stored](
    path: Path, kind: type[Stored], newest: int, what: str, error: type[LimnerError]
) -> Stored:
    return from_plain(read_json(path, what, error), kind, newest, what, error)
