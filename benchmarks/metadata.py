"""Compare the text that Limner reads from picture files with ExifTool's reading.

    python benchmarks/metadata.py

It needs $LIMNER_DATA/metadata/pictures.jsonl (LIMNER_DATA defaults to ../shared/data), which
holds ExifTool's reading of each file. It exits with 1 if a difference has no explanation.
"""

import json
import os
import sys
from collections import Counter
from pathlib import Path

from limner.pictures.fields import merge
from limner.pictures.record import Picture
from limner.sources.listing import Listing
from limner.sources.reading import read
from limner.sources.sidecars import read_sidecar

# ExifTool's tags for each field, in the Metadata Working Group's order.
TAGS = {
    "caption": ["EXIF:ImageDescription", "XMP:Description", "IPTC:Caption-Abstract"],
    "title": ["XMP:Title", "IPTC:ObjectName"],
    "tags": ["XMP:Subject", "IPTC:Keywords"],
    "creator": ["EXIF:Artist", "XMP:Creator", "IPTC:By-line"],
    "credit": ["XMP:Credit", "IPTC:Credit"],
    "rights": ["EXIF:Copyright", "XMP:Rights", "IPTC:CopyrightNotice"],
}
HEADLINE = ["XMP:Headline", "IPTC:Headline"]


def text(value: object) -> str:
    items = value if isinstance(value, list | tuple) else [value]
    return ", ".join(" ".join(str(item).split()) for item in items)


def first(reading: dict[str, object], tags: list[str]) -> str:
    return next(filter(None, (text(reading.get(tag, "")) for tag in tags)), "")


def limner_reading(folder: Path, file: str) -> Picture:
    """The file alone, without any sidecar that lies beside it."""
    if file.lower().endswith(".xmp"):
        return merge([read_sidecar(folder / file)])
    return read(folder, Listing(file, ""))[0]


def explanation(file: str, field: str, ours: str, reading: dict[str, object]) -> str | None:
    theirs = first(reading, TAGS[field])
    if field in ("caption", "title") and not theirs and ours == first(reading, HEADLINE):
        return f"there is no {field}, so the headline stands in"
    if not ours and file.endswith("ExtendedXMP.jpg"):
        return "it is in XMP's schema for PDF documents, which Limner does not read"
    return None


def main() -> int:
    default = Path(__file__).resolve().parents[2] / "shared" / "data"
    folder = Path(os.environ.get("LIMNER_DATA", default)) / "metadata"
    records = [json.loads(line) for line in (folder / "pictures.jsonl").read_bytes().splitlines()]
    counts: Counter[str] = Counter()
    for record in records:
        picture, reading = limner_reading(folder, record["file"]), record["exiftool"]
        for field, tags in TAGS.items():
            ours, theirs = text(getattr(picture, field)), first(reading, tags)
            if ours == theirs:
                counts["agree" if ours else "empty in both"] += 1
                continue
            why = explanation(record["file"], field, ours, reading)
            counts["explained" if why else "unexplained"] += 1
            print(f"{record['file']} {field}: {ours!r}, ExifTool {theirs!r}: {why or '???'}")
    summary = ", ".join(f"{count} {outcome}" for outcome, count in counts.most_common())
    print(f"{len(records)} files, {counts.total()} fields: {summary}")
    return 1 if counts["unexplained"] else 0


if __name__ == "__main__":
    sys.exit(main())
