"""Files beside a picture that describe it: captions, XMP, and other programs' records."""

import json
import os
import re
from collections.abc import Container, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from limner.errors import LimnerError
from limner.files import read_bytes, reason
from limner.notices import Notice
from limner.pictures import marks
from limner.pictures.dates import from_timestamp
from limner.pictures.fields import Fields, keywords_only, without_boilerplate
from limner.pictures.positions import parse_position
from limner.pictures.xmp import read_xmp
from limner.progress import log
from limner.sources.columns import private_fields
from limner.sources.folder_notes import MAX_BYTES, ini_sections, is_folder_notes, read_folder_notes
from limner.text import decode

SIDECAR_SUFFIXES = ("txt", "xmp", "json", "pp3")
MAX_CAPTION = 2000  # IPTC's limit. A longer text is a document that shares the picture's name.

_TAKEOUT_LENGTH = 46
_EDITED = (
    *("-edited", "-effects", "-bearbeitet", "-modifié", "-modifie\u0301", "-editado", "-editada"),
    *("-ha editado", "-modificato", "-bewerkt", "-edytowane", "-redigerad", "-編集済み"),
)
_TAKEOUT_COPY = re.compile(rf"(.*?)(?:{'|'.join(_EDITED)})?(\(\d+\))?", re.DOTALL)


def sidecars_of(name: str, present: Container[str]) -> list[str]:
    """A picture's sidecars among the lower-case names `present`, the most trusted first."""
    name = name.lower()
    stem, _, suffix = name.rpartition(".")
    takeout = [f"{name}.supplemental-metadata"[:_TAKEOUT_LENGTH] + ".json"]
    if stem.endswith((")", *_EDITED)) and (copy := _TAKEOUT_COPY.fullmatch(stem)):
        # a(1).jpg goes with a.jpg.supplemental-metadata(1).json, and a-edited.jpg with a.jpg's.
        takeout[:0] = [
            f"{copy[1]}.{suffix}{infix}"[:_TAKEOUT_LENGTH] + f"{copy[2] or ''}.json"
            for infix in ("", ".supplemental-metadata")
        ]
    names = [base + kind for kind in (".txt", ".xmp", ".json") for base in (name, stem)]
    return [one for one in dict.fromkeys([*names, *takeout, f"{name}.pp3"]) if one in present]


def beside(picture: Path, sidecars: tuple[str, ...]) -> Iterator[Fields]:
    """The layers that stand outside a picture's own bytes."""
    kinds = set()
    for name in sidecars:
        fields, kind = read_sidecar(picture.parent / name, picture.name), name[-4:].lower()
        # A second of one kind belongs to a namesake: a.xmp is a.nef's when a.jpg.xmp is there.
        if kind not in kinds or is_folder_notes(name):
            yield fields
        else:
            yield keywords_only(fields) | ({} if kind == ".xmp" else _mark(fields))
        kinds.add(kind)
    with suppress(OSError, AttributeError, LimnerError):  # Linux's file managers keep tags here.
        yield {"other_tags": decode(os.getxattr(picture, "user.xdg.tags"))[0].replace(",", "\n")}


def read_sidecar(path: Path, picture: str = "") -> Fields:
    """A damaged sidecar is named in a notice, and its picture is read without it."""
    kind = path.suffix.lower()
    try:
        if is_folder_notes(path.name):
            return read_folder_notes(path, picture)
        data = read_bytes(path, MAX_BYTES)
        if not data.strip():
            return {}
        if kind == ".xmp":
            return without_boilerplate(read_xmp(data))
        text = decode(data)[0].lstrip("\ufeff")
        if kind == ".json":
            return without_boilerplate(_json(json.loads(text, strict=False)))
        if kind == ".pp3":
            return _rawtherapee(ini_sections(text))
        return {"caption": text} if len(text) <= MAX_CAPTION else {}
    except (LimnerError, OSError, ValueError, RecursionError) as problem:
        fact = f"Ignored the sidecar {path}: {reason(problem)}."
        log.warning(Notice("damaged-sidecar", fact, paths=[path]))
        return {}


def _mark(fields: Fields) -> Fields:
    return {"unwanted": fields.get("unwanted", "")}


def _rawtherapee(sections: dict[str, dict[str, str]]) -> Fields:
    trashed = sections.get("general", {}).get("intrash") == "true"
    tags = sections.get("iptc", {}).get("keywords", "").replace(";", "\n")
    return {"other_tags": tags, "unwanted": marks.TRASHED if trashed else ""}


def _json(record: Any) -> Fields:
    """Google Takeout's, whose `title` is only the file's name. Of any other, keywords and marks."""
    if isinstance(record, list) and len(record) == 1:  # As ExifTool writes it.
        (record,) = record
    if not isinstance(record, dict):
        return {}
    fields = private_fields(record)
    if record.get("archived") is True or record.get("inLockedFolder") is True:
        fields["unwanted"] = marks.HIDDEN
    if isinstance(description := record.get("description"), str):
        fields["caption"] = description
    with suppress(KeyError, TypeError, ValueError, OverflowError, OSError):
        fields["taken_utc"] = from_timestamp(int(record["photoTakenTime"]["timestamp"]))
    for name in ("geoDataExif", "geoData"):  # The second holds the owner's corrections.
        with suppress(KeyError, TypeError):
            place = {axis: str(record[name][axis]) for axis in ("latitude", "longitude")}
            fields |= place if parse_position(*place.values()) else {}
    return fields
