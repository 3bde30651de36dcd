"""Nearest vectors: exactly while that is quick, and beyond that through FAISS if it is there."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from limner.arrays import Flags, Floats, Ints, top

EXACT_UP_TO = 30_000


def probed_share(pictures: int) -> float:
    """Of the inverted lists. The more pictures, the nearer a query's neighbours lie."""
    return float(0.04 * (100_000 / max(pictures, 100_000)) ** 0.4)


class Neighbours:
    """The vectors of some of a segment's pictures, which `members` numbers."""

    def __init__(self, members: Ints, index: Any) -> None:
        self.members, self._index = members, index

    @classmethod
    def build(cls, members: Ints, vectors: Floats) -> Neighbours:
        if len(members) <= EXACT_UP_TO or not find_spec("faiss"):
            return cls(members, vectors.astype(np.float32))
        import faiss

        lists = int(3 * len(vectors) ** 0.5)
        index = faiss.index_factory(vectors.shape[1], f"IVF{lists},SQ8", faiss.METRIC_INNER_PRODUCT)
        index.cp.spherical, index.cp.min_points_per_centroid = True, 1
        index.train(vectors[:: max(1, len(vectors) // (40 * lists))].astype(np.float32))
        for start in range(0, len(vectors), 20_000):
            index.add(vectors[start : start + 20_000].astype(np.float32))
        return cls(members, index)

    def save(self, stem: Path) -> None:
        np.save(stem.with_suffix(".members.npy"), self.members)
        if isinstance(self._index, np.ndarray):
            np.save(stem.with_suffix(".npy"), self._index)
        else:
            import faiss

            # Through Python's file, so that a full disk is an OSError like any other.
            with stem.with_suffix(".faiss").open("wb") as file:
                file.write(faiss.serialize_index(self._index))

    @classmethod
    def load(cls, stem: Path) -> Neighbours:
        members = mapped(stem.with_suffix(".members.npy"))
        if stem.with_suffix(".npy").exists():
            return cls(members, mapped(stem.with_suffix(".npy")))
        import faiss

        # NumPy maps the file: FAISS cannot on older macOS, nor open a Windows path with an accent.
        data = np.memmap(stem.with_suffix(".faiss"), np.uint8, "r")
        index = faiss.read_index(faiss.ZeroCopyIOReader(faiss.swig_ptr(data), len(data)))
        index.referenced_objects = [data]
        return cls(members, index)

    def search(
        self, queries: Floats, n: int, allowed: Flags | None, share: float
    ) -> list[tuple[Ints, Floats]]:
        usable = None if allowed is None else allowed[self.members]
        if not len(self.members) or (usable is not None and not usable.any()):
            return [(self.members[:0], np.zeros(0))] * len(queries)
        if not isinstance(self._index, np.ndarray):
            return self._approximate(queries, n, usable, share)
        scores = queries @ self._index.T
        members = self.members
        if usable is not None:
            scores, members = scores[:, usable], members[usable]
        return [(members[best := top(row, n)], row[best]) for row in scores]

    def _approximate(
        self, queries: Floats, n: int, usable: Flags | None, share: float
    ) -> list[tuple[Ints, Floats]]:
        import faiss

        options = faiss.SearchParametersIVF()
        if usable is not None:
            bits = np.packbits(usable, bitorder="little")
            selector = faiss.IDSelectorBitmap(bits)  # Named, because `options` does not own it.
            options.sel = selector
            share /= usable.mean()  # A narrow filter would leave the nearest lists empty.
        options.nprobe = int(np.ceil(min(share, 1) * self._index.nlist))
        scores, found = self._index.search(queries, n, params=options)
        return [(self.members[i[i >= 0]], s[i >= 0]) for s, i in zip(scores, found, strict=True)]


def mapped(path: Path) -> Any:
    return np.asarray(np.load(path, mmap_mode="r"))
