"""Which pictures may be used, and how a name or tag that the user typed is matched."""

import os
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date
from functools import lru_cache
from pathlib import Path

from limner.errors import LimnerError
from limner.language.dates import period
from limner.pictures.marks import NAME_INFIX

_LISTS = "exclude_tags", "exclude_folders", "exclude_pictures", "only_pictures"
_LEVELS = re.compile(r"[|/\\>:,;]+")


@dataclass(frozen=True)
class Filters:
    """Applied before any ranking. A right or a date that is unknown counts as not given."""

    commercial: bool = False
    modifiable: bool = False
    min_size: int = 0  # Pixels on the shorter side.
    exclude_tags: tuple[str, ...] = ()
    exclude_folders: tuple[str, ...] = ()  # A folder's name at any depth, or its path.
    exclude_pictures: tuple[str, ...] = ()  # An id, a file's name, or its path.
    since: str | date | None = None  # A day, a month or a year. Both ends count.
    until: str | date | None = None
    only_pictures: tuple[str, ...] = ()  # Named like those to exclude, or by their folder.

    def __post_init__(self) -> None:
        if not (isinstance(self.min_size, int) and 0 <= self.min_size < 2**31):
            raise LimnerError(f"The minimum size must be a number of pixels, not {self.min_size}.")
        for name in _LISTS:
            value = getattr(self, name) or ()
            try:
                values = [value] if isinstance(value, str | os.PathLike) else value
                object.__setattr__(self, name, tuple(map(os.fspath, values)))
            except TypeError:
                raise LimnerError(f"Give {name} as a list of names.") from None
        for name, end in ("since", 0), ("until", 1):
            value = getattr(self, name)
            object.__setattr__(self, name, period(str(value))[end].isoformat() if value else None)
        if self.since and self.until and str(self.since) > str(self.until):
            raise LimnerError(f"No day is both since {self.since} and until {self.until}.")

    def within(self, since: str | None, until: str | None) -> Filters:
        """With the dates narrowed further. They are never widened."""
        asked = Filters(since=since, until=until)
        return replace(
            self,
            since=max(filter(None, (self.since, asked.since)), key=str, default=None),
            until=min(filter(None, (self.until, asked.until)), key=str, default=None),
        )

    @property
    def exclusions(self) -> Filters:
        """Those that say "not this one", and so hold for its copies too."""
        return Filters(
            False, False, 0, self.exclude_tags, self.exclude_folders, self.exclude_pictures
        )


NO_FILTERS = Filters()


def id_in(name: str) -> int | None:
    """The id that a name is, or that the name of one of Limner's own copies holds."""
    found = re.fullmatch(
        rf"([0-7][\da-f]{{15}})|.*{NAME_INFIX}([0-7][\da-f]{{15}})\.\w+", name, re.I
    )
    return int(found[1] or found[2], 16) if found else None


def tag_line(tags: Iterable[str]) -> str:
    """A line for each level of each tag, so that one tag's line is found within another's."""
    paths = ("".join(f"\n{_loosely(level)}" for level in _LEVELS.split(tag)) + "\n" for tag in tags)
    return "|".join(re.sub("\n+", "\n", path) for path in paths).encode(errors="replace").decode()


def _loosely(tag: str) -> str:
    """Without case, accents, spaces or a hash: excluding too much is the lesser harm."""
    letters = unicodedata.normalize("NFKD", tag).casefold()
    return re.sub(r"[\s_#\-\u0300-\u036f\u200b-\u200f\ufe0f]", "", letters) or tag.strip()


def under(root: bytes, key: bytes, name: bytes) -> bool:
    """Whether `name` is this file or a folder above it: in full, or a part within the source.

    A file's name may lack its ending.
    """
    part, full = _spellings(name)
    within, above = _slashed(os.fsdecode(key)), _slashed(os.fsdecode(root))[:-1]
    bare = f"{within.rpartition('.')[0]}/"
    # The source's own name counts, but not those above it, which its pictures all share.
    inside = above[above.rfind("/") :] + within
    return part in inside or (above + within).startswith(full) or bare.endswith(part)


@lru_cache(1024)
def _spellings(name: bytes) -> tuple[str, str]:
    text = os.fsdecode(name).strip()
    return _slashed(text.removeprefix("./")), _slashed(os.path.realpath(Path(text).expanduser()))


def _slashed(path: str) -> str:
    """macOS stores an accent apart from its letter, and a keyboard types them as one."""
    return "/" + unicodedata.normalize("NFC", path.replace("\\", "/").strip("/").casefold()) + "/"
