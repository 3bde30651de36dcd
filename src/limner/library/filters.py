"""Which pictures may be used."""

import os
import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from limner.errors import LimnerError


@dataclass(frozen=True)
class Filters:
    """Applied before any ranking. A right that is unknown counts as not given."""

    commercial: bool = False
    modifiable: bool = False
    min_size: int = 0  # Pixels on the shorter side.
    exclude_tags: tuple[str, ...] = ()
    exclude_folders: tuple[str, ...] = ()  # A folder's name at any depth, or its path.
    exclude_pictures: tuple[str, ...] = ()  # An id, a file's name, or its path.

    def __post_init__(self) -> None:
        if not 0 <= self.min_size < 2**31:
            raise LimnerError(f"The minimum size must be a number of pixels, not {self.min_size}.")
        for name in ("exclude_tags", "exclude_folders", "exclude_pictures"):
            value = getattr(self, name)
            values = [value] if isinstance(value, str | os.PathLike) else value
            object.__setattr__(self, name, tuple(map(os.fspath, values)))

    def barred(self) -> tuple[str, list[object]]:
        """An SQL condition that holds for the pictures ruled out, and its values."""
        tests: list[tuple[str, object]] = []
        if self.commercial:
            tests.append(("commercial IS NOT ?", 1))
        if self.modifiable:
            tests.append(("modifiable IS NOT ?", 1))
        if self.min_size:
            tests.append(("short_side < ?", self.min_size))
        tests += [("instr(tags, ?)", tag_line([tag])) for tag in self.exclude_tags]
        tests += [("under(root, key, ?)", os.fsencode(path)) for path in self.exclude_folders]
        for name in self.exclude_pictures:
            if is_library_id(name):
                tests.append(("pictures.id = ?", int(name, 16)))
            else:
                tests.append(("under(root, key, ?)", os.fsencode(name)))
        return " OR ".join(test for test, _ in tests), [value for _, value in tests]


NO_FILTERS = Filters()


def is_library_id(text: str) -> bool:
    return bool(re.fullmatch("[0-7][0-9a-f]{15}", text))


def tag_line(tags: list[str] | tuple[str, ...]) -> str:
    line = "".join(f"\n{tag.strip().casefold()}" for tag in tags) + "\n"
    return line.encode(errors="replace").decode()


def under(root: bytes, key: bytes, name: bytes) -> bool:
    """Whether `name` is this file or a folder above it: in full, or a part within the source.

    A file's name may lack its ending.
    """
    part, full = _spellings(name)
    within = f"/{os.fsdecode(key)}/".casefold()
    bare = f"{within.rpartition('.')[0]}/"
    whole = _slashed(os.fsdecode(root))[:-1] + within
    return part in within or whole.startswith(full) or bare.endswith(part)


@lru_cache(1024)
def _spellings(name: bytes) -> tuple[str, str]:
    text = os.fsdecode(name)
    return _slashed(text), _slashed(str(Path(text).expanduser().resolve()))


def _slashed(path: str) -> str:
    return "/" + path.replace("\\", "/").strip("/").casefold() + "/"
