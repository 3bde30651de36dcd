"""Pictures that are in no library, made searchable for the length of a job."""

from collections.abc import Iterable, Sequence

from limner.encoders.protocols import Encoders
from limner.library.catalog import Catalog
from limner.library.collection import Collection, Shard
from limner.library.filters import Filters
from limner.library.indexing import Indexer
from limner.library.rows import Row
from limner.library.segments import Segment, settle_language
from limner.pictures.record import Picture


def passing(pictures: Sequence[Picture], filters: Filters) -> list[Picture]:
    """Those that the filters allow, by the same test as a library's. Each must have its id."""
    catalog = Catalog(None)
    source = catalog.source("memory", "")
    catalog.put([Row(source.id, str(p.path or p.id), "", p, b"") for p in pictures], {})
    hidden = set(catalog.hidden(filters))
    rows = (pair for batch in catalog.between(0) for pair in zip(*batch, strict=True))
    allowed = {row.picture.id for revision, row in rows if revision not in hidden}
    return [picture for picture in pictures if picture.id in allowed]


def collection_of(pictures: Iterable[Picture], encoders: Encoders) -> Collection:
    """Each must have its id. They are known by their words alone."""
    catalog = Catalog(None)
    source = catalog.source("memory", "")
    Indexer(catalog, encoders).add_rows([Row(source.id, p.id, "", p, b"") for p in pictures])
    settle_language(catalog)
    return Collection((Shard(catalog, Segment.build(catalog)),), catalog.language, encoders)
