"""The usual names of a manifest's columns, and the usual forms of their values."""

import re
from collections.abc import Sequence
from functools import lru_cache

from limner.pictures.fields import Fields

# For each field, in order of preference. Case, spaces and punctuation do not count.
_NAMES = {
    "file": "file path filepath relativepath sourcefile filename imagepath imagefile imagefilename "
    "photofile picturefile image picture photo img src imagename photoname datei dateiname "
    "fichier archivo name",
    "folder": "folder directory dir",
    "caption": "caption captions captiontext captionabstract imagecaption photocaption description "
    "imagedescription photodescription desc text beschreibung légende descripción",
    "alt": "alt alttext alternativetext alttextaccessibility",
    "title": "title imagetitle phototitle objectname titel titre título",
    "headline": "headline",
    "tags": "tags tag keywords keyword subject subjects labels label categories category",
    "creator": "creator author photographer artist byline illustrator owner takenby photoby",
    "credit": "credit credits creditline photocredit imagecredit attribution agency",
    "rights": "rights copyright copyrightnotice",
    "licence": "licence license licencename licensename licencetype licensetype usageterms",
    "licence_url": "licenceurl licenseurl licencelink licenselink webstatement",
    "page_url": "pageurl sourceurl foreignlandingurl landingurl page link url",
    "source": "source",
    "creator_url": "creatorurl authorurl photographerurl",
    "group": "group album collection",
    "taken": "taken datetaken datetimeoriginal",
}
_FIELDS = {
    name: (field, rank)
    for field, names in _NAMES.items()
    for rank, name in enumerate(names.split())
}
_BLANKS = frozenset(
    [
        "",
        "-",
        "–",
        "—",
        "?",
        "??",
        "???",
        "n/a",
        "#n/a",
        "na",
        "nan",
        "null",
        "none",
        "unknown",
        "\\n",
    ]
)
_LIST = re.compile(r"""\[\s*(?:['"].*['"]\s*)?\]""", re.DOTALL)
_QUOTED = re.compile(r"""'([^']*)'|"([^"]*)\"""")


@lru_cache(maxsize=1024)
def field_of(heading: str) -> tuple[str, int] | None:
    """The field that a column holds, and its rank among that field's names."""
    # "XMP:Title", "Tags (comma separated)" and "Keyword 2" are plain names with trimmings.
    name = re.sub(r"^[\w-]+:(?=\w)|\(.*\)|[\W\d_]", "", heading[:100].casefold())
    return _FIELDS.get(name)


def row_fields(columns: Sequence[str], cells: Sequence[str]) -> Fields:
    """Each field from its first column that is filled in, and tags from all of theirs."""
    fields: Fields = {}
    tags: list[str] = []
    for field, cell in zip(columns, cells, strict=True):
        if cell.lower() in _BLANKS:
            continue
        if field == "tags":
            tags += _split_tags(cell)
        else:
            fields.setdefault(field, cell)
    if tags:
        fields["tags"] = "\n".join(tags)
    if source := fields.pop("source", ""):
        fields.setdefault("page_url" if source.startswith("http") else "credit", source)
    return fields


def _split_tags(cell: str) -> list[str]:
    """Commas separate tags only when nothing stronger does: "Curie, Marie; physics" is two."""
    if _LIST.fullmatch(cell):  # A list, as pandas writes it.
        return [single or double for single, double in _QUOTED.findall(cell)]
    if cell.startswith("#"):
        return [tag.strip(" ,;") for tag in cell.split("#")]
    return re.split(r"[;|\n]" if re.search(r"[;|]", cell) else r"[,\n]", cell)
