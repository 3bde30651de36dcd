"""The costly work of indexing, as functions that threads and cluster workers run alike."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from limner.arrays import Floats
from limner.errors import LimnerError, PictureError
from limner.files import reason
from limner.library.catalog import Row
from limner.parallel import in_threads
from limner.sources.listing import Listing, Skipped

Mapper = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]
Item = TypeVar("Item")


class Batch(NamedTuple):
    rows: list[Row]
    vectors: dict[int, Floats]
    skipped: list[Skipped]


def batches(items: Sequence[Item], size: int) -> Iterator[Sequence[Item]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def read_files(source: int, root: Path, listings: Sequence[Listing]) -> Batch:
    from limner.sources.reading import read

    batch = Batch([], {}, [])
    for listing in listings:
        try:
            batch.rows.append(Row(source, listing.key, listing.stamp, *read(root, listing)))
        except PictureError as problem:
            batch.skipped.append(Skipped(listing.key, reason(problem)))
    return batch


def encode_texts(model: str, job: tuple[Batch, dict[int, str]]) -> Batch:
    from limner.encoders.text import text_encoder

    batch, texts = job
    if texts:
        encode = text_encoder(model).encode_one
        batch.vectors.update((key, encode(text)) for key, text in texts.items())
    return batch


def encode_pixels(model: str, rows: Sequence[Row]) -> Batch:
    from limner.encoders.pixels import picture_encoder
    from limner.pictures.decoding import open_picture

    encoder, batch, pixels = picture_encoder(), Batch([], {}, []), []
    for row in rows:
        assert row.picture.path
        try:
            pixels.append(encoder.pixels(open_picture(row.picture.path, encoder.side)))
            batch.rows.append(row._replace(pixel_model=model))
        except PictureError as problem:
            batch.skipped.append(Skipped(row.key, reason(problem)))
    if pixels:
        keys = [row.pixel_key(model) for row in batch.rows]
        batch.vectors.update(zip(keys, encoder.encode(pixels), strict=True))
    return batch


@contextmanager
def workers(scheduler: str | None) -> Iterator[Mapper]:
    """A `map` over this machine's cores, or over a Dask cluster's."""
    if scheduler is None:
        yield in_threads
        return
    try:
        from limner.library.cluster import cluster_map
    except ImportError:
        raise LimnerError("--scheduler needs Dask. Install Limner's `cluster` extra.") from None
    with cluster_map(scheduler) as mapper:
        yield mapper
