"""Brings a catalog of format 1 up to date."""

import json
from contextlib import suppress
from pathlib import Path

import numpy as np

from limner import integrity
from limner.encoders.protocols import Encoders, TextEncoder
from limner.errors import ModelError, PictureError, SourceError
from limner.library import segments, vector_cache
from limner.library.catalog import Catalog
from limner.library.database import SCHEMA
from limner.library.entry import digest, field_texts
from limner.library.filters import tag_line
from limner.library.identity import mark_doubles
from limner.library.indexing import Indexer
from limner.library.report import Report
from limner.library.rows import Source, model_key
from limner.pictures.files import is_unchanged
from limner.pictures.marks import UNWANTED
from limner.sources.listing import Listing
from limner.sources.local import scan

_UNREAD = "read by format 1"  # The setting that lists such sources.
_TEXT_WIDTH = 384


def is_outdated(catalog: Catalog) -> bool:
    unread = json.loads(catalog.setting(_UNREAD, "[]"))
    return catalog.format < 2 or any(
        source.id in unread and _is_there(source.location) for source in catalog.sources()
    )


def upgrade(catalog: Catalog, encoders: Encoders) -> None:
    if catalog.format < 2:
        with catalog.transaction():
            _change_tables(catalog)
            _key_by_fingerprint(catalog, encoders)
            catalog.set(_UNREAD, json.dumps([each.id for each in catalog.sources() if each.root]))
        for span in catalog.spans():
            with suppress(OSError):
                integrity.record(segments.segment_folder(catalog, span.name))
    _read_again(catalog, encoders)


def _change_tables(catalog: Catalog) -> None:
    catalog.rows("ALTER TABLE pictures RENAME look TO signature")
    for name in "content", "taken":
        catalog.rows(f"ALTER TABLE pictures ADD {name} TEXT NOT NULL DEFAULT ''")
        catalog.rows(f"UPDATE pictures SET {name} = coalesce(json_extract(record, '$.{name}'), '')")
    for statement in SCHEMA.split(";\n"):
        catalog.rows(statement)
    # Ids stay, since drafts and written figures hold them.
    catalog.rows(
        "INSERT OR IGNORE INTO identities SELECT content, id FROM pictures WHERE content != ''"
    )
    catalog.set("text_width", str(_TEXT_WIDTH))


def _key_by_fingerprint(catalog: Catalog, encoders: Encoders) -> None:
    """Vectors were keyed by a name, whatever model stood behind it."""
    text = model_key(encoders.text) if _has_the_vectors_of(catalog, encoders.text) else ""
    pixel = model_key(encoders.pictures)
    for _, rows in catalog.between(0):
        seen = {e.signature: e.pixels for e in catalog.entries(rows) if e.pixels is not None}
        vector_cache.remember({digest(pixel, key): vector for key, vector in seen.items()})
        keys = [(row.pixel_key(pixel), row.pixel_key(row.pixel_model)) for row in rows]
        for row in rows if text else ():
            keys += zip(row._replace(text_model=text).text_keys, row.text_keys, strict=True)
        catalog.many("UPDATE OR IGNORE vectors SET key = ? WHERE key = ?", keys)
        lines = [(tag_line(row.picture.tags), row.id) for row in rows]
        catalog.many("UPDATE pictures SET tags = ? WHERE id = ?", lines)
    for kind, model in ("text", text), ("pixel", pixel):
        catalog.rows(f"UPDATE pictures SET {kind}_model = ? WHERE {kind}_model != ''", model)
        catalog.set(f"{kind}_encoder", model)
    if not text:
        catalog.rows("UPDATE segments SET name = 'stale-' || name")


def _has_the_vectors_of(catalog: Catalog, encoder: TextEncoder) -> bool:
    rows = catalog.get(
        catalog.column("SELECT id FROM pictures WHERE text_model != '' ORDER BY id LIMIT 20")
    )
    stored = {
        text: vector
        for entry in catalog.entries(rows)
        for text, vector in zip(field_texts(entry.picture), entry.fields, strict=True)
        if text
    }
    try:
        if not stored or encoder.width != _TEXT_WIDTH:
            return not stored
        return bool(
            (encoder.encode(list(stored)) * np.array(list(stored.values()))).sum(1).min() > 0.95
        )
    except ModelError:
        return True  # It cannot be told, and they are not used until it can be had.


def _read_again(catalog: Catalog, encoders: Encoders) -> None:
    """Format 1 missed private tags, bins and some rights. No picture is added, or looked at."""
    unread, indexer = json.loads(catalog.setting(_UNREAD, "[]")), Indexer(catalog, encoders)
    for source in catalog.sources():
        if source.id in unread and _is_there(source.location):
            with suppress(SourceError):
                found, known = scan(Path(source.location)), catalog.stamps(source)
                listings = [each for each in found.listings if _is_as_known(catalog, source, each)]
                binned = tuple(path for path, why in found.skipped if why in UNWANTED)
                gone = [key for key in known if key.startswith(binned)]
                indexer.read(source, found, listings, gone, Report(source.location))
            unread.remove(source.id)
            catalog.set_fingerprint(source.location, "")
            catalog.set(_UNREAD, json.dumps(unread))
        indexer.encode_missing_texts(source)
    mark_doubles(catalog)
    segments.seal(catalog, tidy=True)


def _is_as_known(catalog: Catalog, source: Source, listing: Listing) -> bool:
    """A file that has changed waits for the next refresh, as it always does."""
    with suppress(PictureError):
        row = catalog.at(source.id, listing.key)
        return row is not None and is_unchanged(row.picture)
    return False


def _is_there(location: str) -> bool:
    """An unmounted disk is read when it is back."""
    with suppress(OSError):
        return Path(location).is_file() or any(Path(location).iterdir())
    return False
