"""A picture together with all that ranking needs to know about it."""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import blake2b

import numpy as np

from limner.arrays import Flags, Floats, unit
from limner.pictures.record import Picture
from limner.pictures.signature import Shots, near_copies


@dataclass(frozen=True, slots=True, eq=False)
class Entry:
    picture: Picture
    signature: bytes
    fields: Floats  # A vector for each of `field_texts`; zeros where there is none.
    pixels: Floats | None
    same_scene: float = 1  # The cosine of `pixels` from which their model sees one scene.

    @property
    def text(self) -> str:
        return "\n".join(filter(None, field_texts(self.picture)))

    @property
    def meaning(self) -> Floats:
        return unit(self.fields.sum(axis=0))


def field_texts(picture: Picture) -> tuple[str, str, str]:
    """What the picture is about, what it shows, and its keywords."""
    title = "" if picture.title in picture.caption else picture.title
    about = ". ".join(filter(None, (title, picture.caption)))
    private = picture.private
    keywords = ", ".join(filter(None, (*picture.tags, *private.tags, picture.names, private.place)))
    return about, "" if picture.alt in about else picture.alt, keywords


def digest(*parts: str | bytes) -> int:
    """A 63-bit key."""
    data = (
        part.encode(errors="surrogatepass") if isinstance(part, str) else part for part in parts
    )
    return int.from_bytes(blake2b(b"\0".join(data), digest_size=8).digest()) >> 1


def pixel_matrix(entries: Sequence[Entry]) -> Floats:
    """A row of zeros for each picture that was not looked at."""
    width = max((len(e.pixels) for e in entries if e.pixels is not None), default=1)
    matrix = np.zeros((len(entries), width), np.float32)
    for row, entry in enumerate(entries):
        if entry.pixels is not None:
            matrix[row] = entry.pixels
    return matrix


def shots_of(entries: Sequence[Entry]) -> Shots:
    return Shots.of([e.signature for e in entries], [e.picture.taken for e in entries])


def copies_among(entries: Sequence[Entry]) -> Flags:
    """Which pairs are the same picture, or nearly; each is a copy of itself."""
    shots, pixels = shots_of(entries), pixel_matrix(entries)
    same_scene = pixels @ pixels.T >= min((entry.same_scene for entry in entries), default=1)
    return np.asarray(near_copies(shots, shots, same_scene) | np.eye(len(entries), dtype=bool))


def distinct(ranked: Sequence[Entry]) -> list[tuple[int, Entry]]:
    """One picture for each set of near-copies, with the rank of the set's first."""
    if not ranked:
        return []
    copies, free = copies_among(ranked), np.ones(len(ranked), bool)
    kept = []
    for rank in range(len(ranked)):
        if free[rank]:
            kept.append(
                (rank, best_copy([ranked[n] for n in np.flatnonzero(copies[rank] & free).tolist()]))
            )
            free &= ~copies[rank]
    return kept


def best_copy(ranked: Sequence[Entry]) -> Entry:
    """The largest of the copies that carry the first one's words and rights."""

    def facts(picture: Picture) -> tuple[object, ...]:
        return picture.caption, picture.alt, picture.creator, picture.credit, picture.licence

    first = facts(ranked[0].picture)
    equals = [
        entry
        for entry in ranked
        if all(a == b for a, b in zip(facts(entry.picture), first, strict=True) if b)
    ]
    return max(equals, key=lambda entry: entry.picture.width * entry.picture.height)
