"""Files beside a picture that describe it: .txt captions, XMP, and Google Takeout's JSON."""

import json
import re
from collections.abc import Container
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from limner.errors import LimnerError
from limner.files import read_bytes, reason
from limner.pictures.fields import Fields, without_boilerplate
from limner.pictures.xmp import read_xmp
from limner.progress import log
from limner.text import decode

SIDECAR_SUFFIXES = ("txt", "xmp", "json")
MAX_BYTES = 16 * 2**20
MAX_CAPTION = 2000  # IPTC's limit. A longer text is a document that shares the picture's name.

_TAKEOUT_LENGTH = 46
_TAKEOUT_COPY = re.compile(r"(.*?)(?:-edited)?(\(\d+\))?", re.DOTALL)


def sidecars_of(name: str, present: Container[str]) -> list[str]:
    """A picture's sidecars among the lower-case names `present`, the most trusted first."""
    name = name.lower()
    stem, _, suffix = name.rpartition(".")
    takeout = [f"{name}.supplemental-metadata"[:_TAKEOUT_LENGTH] + ".json"]
    if stem.endswith((")", "-edited")) and (copy := _TAKEOUT_COPY.fullmatch(stem)):
        # a(1).jpg goes with a.jpg.supplemental-metadata(1).json, and a-edited.jpg with a.jpg's.
        takeout[:0] = [
            f"{copy[1]}.{suffix}{infix}"[:_TAKEOUT_LENGTH] + f"{copy[2] or ''}.json"
            for infix in ("", ".supplemental-metadata")
        ]
    names = [base + kind for kind in (".txt", ".xmp", ".json") for base in (name, stem)] + takeout
    found = [one for one in dict.fromkeys(names) if one in present]
    # A second of one kind belongs to a namesake: a.xmp is a.nef's when a.jpg.xmp is there.
    return list({one[-4:]: one for one in reversed(found)}.values())[::-1]


def read_sidecar(path: Path) -> Fields:
    """A damaged sidecar is named in a notice, and its picture is read without it."""
    kind = path.suffix.lower()
    try:
        data = read_bytes(path, MAX_BYTES)
        if not data.strip():
            return {}
        if kind == ".xmp":
            return without_boilerplate(read_xmp(data))
        text = decode(data)[0].lstrip("\ufeff")
        if kind == ".json":
            return without_boilerplate(_takeout(json.loads(text)))
        return {"caption": text} if len(text) <= MAX_CAPTION else {}
    except (LimnerError, ValueError, RecursionError) as problem:
        log.warning("Ignored the sidecar %s: %s.", path, reason(problem))
        return {}


def _takeout(record: object) -> Fields:
    """Its `title` is only the file's name, and its places and people stay private."""
    fields: Fields = {}
    if isinstance(record, dict):
        if isinstance(description := record.get("description"), str):
            fields["caption"] = description
        with suppress(KeyError, TypeError, ValueError, OverflowError, OSError):
            seconds = int(record["photoTakenTime"]["timestamp"])
            fields["taken"] = datetime.fromtimestamp(seconds, UTC).isoformat()
    return fields
