"""What indexing did, and what a library holds."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from limner.notices import Notice, Remedy
from limner.progress import count
from limner.sources.listing import Skipped

_MOST_LINES = 10


@dataclass
class Report:
    source: str
    added: int = 0
    updated: int = 0
    removed: int = 0
    unchanged: int = 0
    looked_at: int = 0  # Pictures whose pixels were encoded in this run.
    skipped: list[Skipped] = field(default_factory=list)

    def __str__(self) -> str:
        return "\n".join(self.lines)

    @property
    def lines(self) -> list[str]:
        parts = [f"{count(self.added, 'picture')} added"]
        for name in ("updated", "removed", "unchanged", "looked_at"):
            if number := getattr(self, name):
                parts.append(f"{number:,} {name.replace('_', ' ')}")
        summary = Notice("indexed", f"{self.source}: {', '.join(parts)}.", paths=[self.source])
        return [summary, *skipped_lines(self.skipped)]


@dataclass(frozen=True)
class SourceInfo:
    location: str
    pictures: int
    skipped: list[Skipped]
    unseen: int = 0  # Those that have no caption, and have not been looked at.


@dataclass(frozen=True)
class Info:
    directory: str
    format: int
    pictures: int
    captioned: int
    looked_at: int
    unknown_rights: int
    language: str
    text_model: str
    sources: list[SourceInfo]


def skipped_lines(skipped: Sequence[Skipped], named: int = 3) -> list[str]:
    """A line for each reason, naming the first few files."""
    by_reason = defaultdict(list)
    for path, reason in skipped:
        by_reason[reason].append(path)
    lines = [
        f"Skipped {', '.join(paths[:named])}"
        + (f" and {len(paths) - named:,} more" if len(paths) > named else "")
        + f": {reason}."
        for reason, paths in by_reason.items()
    ]
    if named < len(skipped) and len(lines) > _MOST_LINES:
        lines[_MOST_LINES - 1 :] = [Notice("skipped", "More files were skipped.", Remedy.SEE_INFO)]
    return lines
