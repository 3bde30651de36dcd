"""The usual names of a manifest's columns, and the usual forms of their values."""

import re
from functools import lru_cache

# For each field, in order of preference. Case, spaces and punctuation do not count.
_NAMES = {
    "file": "file path filepath relativepath sourcefile filename imagepath imagefile imagefilename "
    "photofile picturefile image picture photo img src imagename photoname datei dateiname "
    "fichier archivo name",
    "folder": "folder directory dir",
    "caption": "caption captions captionabstract imagecaption photocaption description "
    "imagedescription photodescription desc text beschreibung légende descripción",
    "alt": "alt alttext alternativetext alttextaccessibility",
    "title": "title imagetitle phototitle objectname titel titre título",
    "headline": "headline",
    "tags": "tags tag keywords keyword subject subjects labels label categories category",
    "creator": "creator author photographer artist byline illustrator owner",
    "credit": "credit credits creditline photocredit imagecredit attribution agency",
    "rights": "rights copyright copyrightnotice",
    "licence": "licence license licencename licensename licencetype licensetype usageterms",
    "licence_url": "licenceurl licenseurl licencelink licenselink webstatement",
    "page_url": "pageurl sourceurl foreignlandingurl landingurl page link url",
    "source": "source",
    "creator_url": "creatorurl authorurl photographerurl",
    "group": "group album collection",
    "taken": "taken datetaken datetimeoriginal datecreated date created",
}
_FIELDS = {
    name: (field, rank)
    for field, names in _NAMES.items()
    for rank, name in enumerate(names.split())
}
_LIST = re.compile(r"""\[\s*(?:['"].*['"]\s*)?\]""", re.DOTALL)
_QUOTED = re.compile(r"""'([^']*)'|"([^"]*)\"""")


@lru_cache(maxsize=1024)
def field_of(heading: str) -> tuple[str, int] | None:
    """The field that a column holds, and its rank among that field's names."""
    # "XMP:Title", "Tags (comma separated)" and "Keyword 2" are plain names with trimmings.
    name = re.sub(r"^[\w-]+:(?=\w)|\(.*\)|[\W\d_]+?", "", heading[:100].casefold())
    return _FIELDS.get(name)


def split_tags(cell: str) -> list[str]:
    """Commas separate tags only when nothing stronger does: "Curie, Marie; physics" is two."""
    if _LIST.fullmatch(cell):  # A list, as pandas writes it.
        return [single or double for single, double in _QUOTED.findall(cell)]
    if cell.startswith("#"):
        return [tag.strip(" ,;") for tag in cell.split("#")]
    return re.split(r"[;|\n]" if re.search(r"[;|]", cell) else r"[,\n]", cell)
