"""The costly work of indexing, as functions that threads and cluster workers run alike."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from limner.arrays import Floats
from limner.encoders.protocols import PictureEncoder, TextEncoder
from limner.errors import PictureError
from limner.files import reason
from limner.library.rows import Row, model_key
from limner.sources.listing import Listing, Skipped

if TYPE_CHECKING:
    from PIL.Image import Image

Mapper = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]
type Images = Mapping[str, Image]  # By their rows' keys, decoded for the picture model.
NO_IMAGES: Images = {}


class Batch(NamedTuple):
    rows: list[Row]
    vectors: dict[int, Floats]
    skipped: list[Skipped]
    images: Images = NO_IMAGES


def batches[Item](items: Sequence[Item], size: int) -> Iterator[Sequence[Item]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def read_files(source: int, root: Path, listings: Sequence[Listing], side: int = 0) -> Batch:
    """With `side`, each picture that was decoded at least that large is kept."""
    from limner.sources.reading import read

    images: dict[str, Image] = {}
    batch = Batch([], {}, [], images)
    for listing in listings:
        try:
            picture, signature, decoded = read(root, listing)
            if side and (image := decoded.covering(side)):
                images[listing.key] = image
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


def encode_pixels(
    encoder: PictureEncoder, rows: Sequence[Row], images: Images = NO_IMAGES
) -> Batch:
    from limner.pictures.decoding import open_picture

    batch, opened, model = Batch([], {}, []), [], model_key(encoder)
    for row in rows:
        assert row.picture.path
        try:
            opened.append(images.get(row.key) or open_picture(row.picture.path, encoder.side))
            batch.rows.append(row._replace(pixel_model=model))
        except PictureError as problem:
            batch.skipped.append(Skipped(row.key, reason(problem)))
    if opened:
        keys = [row.pixel_key(model) for row in batch.rows]
        batch.vectors.update(zip(keys, encoder.encode_pictures(opened), strict=True))
    return batch
