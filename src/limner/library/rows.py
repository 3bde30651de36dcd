"""A picture as the catalog stores it."""

import json
import os
from dataclasses import astuple, fields
from enum import IntEnum
from pathlib import Path
from typing import Any, NamedTuple

from limner.encoders.protocols import Encoder
from limner.language import wordnet
from limner.language.terms import analyser
from limner.library.entry import digest, field_texts
from limner.library.filters import tag_line
from limner.pictures.licences import Licence
from limner.pictures.record import Picture, Private

_TELLING_WORDS = 5
_PLAIN = [f.name for f in fields(Picture) if f.name not in ("id", "path", "licence", "private")]


class Caption(IntEnum):
    NONE = 0
    TERSE = 1  # Such as "Day 3": it does not say what the picture shows.
    TELLING = 2


class Source(NamedTuple):
    id: int
    location: str  # What the user named.
    root: str  # The folder that its keys are relative to; empty for an online source.


class Row(NamedTuple):
    source: int
    key: str
    stamp: str
    picture: Picture
    signature: bytes
    text_model: str = ""  # The `model_key` of each encoder whose vectors for it are stored.
    pixel_model: str = ""

    @property
    def id(self) -> int:
        """A picture that has no file of its own is known by its key, such as its address."""
        return int(self.picture.id, 16) if self.picture.id else picture_id(self.source, self.key)

    @property
    def text_keys(self) -> list[int]:
        """Keyed by the text, so that a moved file or a shared caption is encoded once."""
        return [digest(self.text_model, text) if text else 0 for text in field_texts(self.picture)]

    def pixel_key(self, model: str) -> int:
        """Keyed by the signature rather than the bytes, which change when a caption is edited."""
        return digest(model, self.signature)


def picture_id(source: int, key: str) -> int:
    return digest(str(source), key)


def caption_of(picture: Picture) -> Caption:
    if not picture.has_caption:
        return Caption.NONE
    words = analyser("en").content_words(f"{picture.caption[:200]} {picture.alt[:200]}")
    senses = (sense for word in words for sense in wordnet.senses(word)[:1])
    telling = len(set(words)) >= _TELLING_WORDS or any(map(wordnet.is_thing, senses))
    return Caption.TELLING if telling else Caption.TERSE


def model_key(encoder: Encoder) -> str:
    """Its fingerprint, short enough to stand in every row."""
    return f"{digest(encoder.fingerprint):016x}"


def to_columns(row: Row) -> tuple[object, ...]:
    picture, licence = row.picture, row.picture.licence
    record: dict[str, Any] = {name: value for name in _PLAIN if (value := getattr(picture, name))}
    record["licence"] = licence.name, licence.url, licence.commercial, licence.modifiable
    if picture.private != Private():
        record["private"] = astuple(picture.private)
    return (
        row.id,
        row.source,
        row.key.encode(errors="surrogateescape"),
        row.stamp,
        row.text_model,
        row.pixel_model,
        caption_of(picture),
        licence.commercial,
        licence.modifiable,
        min(picture.width, picture.height),
        tag_line(picture.tags + picture.private.tags),
        row.signature,
        json.dumps(record, separators=(",", ":")),
        picture.content,
        picture.taken,
    )


def from_columns(
    id: int, root: bytes, record: str, source: int, key: bytes, stamp: str, *rest: Any
) -> Row:
    values, name = json.loads(record), key.decode(errors="surrogateescape")
    values["licence"], values["tags"] = Licence(*values["licence"]), tuple(values.get("tags", ()))
    if "private" in values:
        parts: list[Any] = [tuple(p) if isinstance(p, list) else p for p in values["private"]]
        values["private"] = Private(*parts)
    path = Path(os.fsdecode(root), name) if root else None
    return Row(source, name, stamp, Picture(id=f"{id:016x}", path=path, **values), *rest)
