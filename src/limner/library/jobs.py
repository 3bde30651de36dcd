"""The costly work of indexing, as functions that threads and cluster workers run alike."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from limner.arrays import Floats
from limner.encoders.protocols import PictureEncoder, TextEncoder
from limner.errors import PictureError
from limner.files import reason
from limner.library.rows import Row, model_key
from limner.sources.listing import Listing, Skipped

Mapper = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]


class Batch(NamedTuple):
    rows: list[Row]
    vectors: dict[int, Floats]
    skipped: list[Skipped]


def batches[Item](items: Sequence[Item], size: int) -> Iterator[Sequence[Item]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def read_files(source: int, root: Path, listings: Sequence[Listing]) -> Batch:
    from limner.sources.reading import read

    batch = Batch([], {}, [])
    for listing in listings:
        try:
            picture, signature = read(root, listing)
            picture = replace(picture, file_size=(root / listing.key).stat().st_size)
            batch.rows.append(Row(source, listing.key, listing.stamp, picture, signature))
        except (PictureError, OSError) as problem:
            batch.skipped.append(Skipped(listing.key, reason(problem)))
    return batch


def encode_texts(encoder: TextEncoder, job: tuple[Batch, dict[int, str]]) -> Batch:
    batch, texts = job
    if texts:
        batch.vectors.update(zip(texts, encoder.encode(list(texts.values())), strict=True))
    return batch


def encode_pixels(encoder: PictureEncoder, rows: Sequence[Row]) -> Batch:
    from limner.pictures.decoding import open_picture

    batch, images, model = Batch([], {}, []), [], model_key(encoder)
    for row in rows:
        assert row.picture.path
        try:
            images.append(open_picture(row.picture.path, encoder.side))
            batch.rows.append(row._replace(pixel_model=model))
        except PictureError as problem:
            batch.skipped.append(Skipped(row.key, reason(problem)))
    if images:
        keys = [row.pixel_key(model) for row in batch.rows]
        batch.vectors.update(zip(keys, encoder.encode_pictures(images), strict=True))
    return batch
