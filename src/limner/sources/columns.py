"""The usual names of a manifest's columns, and the usual forms of their values."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from limner.language.dates import iso_period
from limner.pictures import keywords, marks
from limner.pictures.dates import iso_date
from limner.pictures.fields import Fields, keywords_only
from limner.pictures.licences import licence_in
from limner.workbooks import cell_text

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
    "trees": "hierarchicalsubject hierarchicalkeywords tagslist lastkeywordxmp catalogsets",
    "other_tags": "othertags xpkeywords supplementalcategories location city country",
    "people": "people person persons personinimage peopleshown faces regionname "
    "regionpersondisplayname personen personnes",
    "private": "privatetags privatekeywords",
    "creator": "creator author photographer artist byline illustrator owner takenby photoby",
    "credit": "credit credits creditline photocredit imagecredit attribution agency supplier",
    "rights": "rights copyright copyrightnotice",
    "licence": "licence license licencename licensename licencetype licensetype usageterms",
    "usage": "usagerights rightsusage usage",  # A licence, or else a restriction.
    "restrictions": "restrictions restriction usagerestrictions specialinstructions instructions",
    "embargo": "embargo embargoed embargodate embargountil embargoeduntil",
    "licence_url": "licenceurl licenseurl licencelink licenselink webstatement",
    "page_url": "pageurl sourceurl foreignlandingurl landingurl page link url",
    "source": "source",
    "creator_url": "creatorurl authorurl photographerurl",
    "group": "group album collection",
    "taken": "taken datetaken datetimeoriginal capturedate capturetime datecaptured "
    "dateshot shotdate shootdate photodate aufnahmedatum",
    # It may be the day of a scan or an upload, so any time that a camera recorded outranks it.
    "digitized": "date datecreated creationdate created datum fecha",
    "latitude": "latitude lat gpslatitude gpslat breitengrad latitud",
    "longitude": "longitude lon lng long gpslongitude gpslon gpslng längengrad longitud",
    "position": "gpsposition gps coordinates latlon latlng latlong",
    "make": "make cameramake",
    "model": "camera cameramodel cameramodelname model",
    "rating": "rating",
    "trashed": "trashed intrash deleted",
    "rejected": "rejected reject donotuse",
    "hidden": "hidden",
}
LISTS = ("trees", *keywords.FIELDS)  # Fields that gather all their columns.
_UNWANTED = {"trashed": marks.TRASHED, "rejected": marks.REJECTED, "hidden": marks.HIDDEN}
_RESTRICTIONS = ("usage", "restrictions", "embargo")
KEPT_WHEN_OUTRANKED = {field: field for field in (*LISTS, *_UNWANTED, *_RESTRICTIONS, "rating")} | {
    "tags": "other_tags",
    "trees": "other_tags",
}
DATES = ("taken", "digitized")
_EITHER = re.compile(r"[/&]| (?:or|and) ")
_NO = re.compile(r"no?|false|0", re.IGNORECASE)
# "Do not use for advertising" is only a restriction.
_BAN = re.compile(
    r"(?i)(do not (use|publish)|not for (use|publication)|(picture )?kill(ed)?)\s*($|[-–—:.!(])"
)
_YES = re.compile(r"y|yes|true|x|1|ja|wahr|oui|vrai|s[ií]|[✓✔]", re.IGNORECASE)
_FIELDS = {
    name: (field, rank)
    for field, names in _NAMES.items()
    for rank, name in enumerate(names.split())
}
_BLANKS = frozenset(["", *r"- – — ? ?? ??? n/a #n/a na nan null none unknown \n".split()])  # noqa: SIM905
_LIST = re.compile(r"""\[\s*(?:['"].*['"]\s*)?\]""", re.DOTALL)
_QUOTED = re.compile(r"""'([^']*)'|"([^"]*)\"""")


@lru_cache(maxsize=1024)
def field_of(heading: str) -> tuple[str, int] | None:
    """The field that a column holds, and its rank among that field's names."""
    # "XMP:Title", "Tags (comma separated)" and "Keyword 2" are plain names with trimmings.
    plain = re.sub(r"^[\w-]+:(?=\w)|\(.*\)", "", heading[:100].casefold())
    whole, *parts = (re.sub(r"[\W\d_]", "", name) for name in (plain, *_EITHER.split(plain)))
    if whole in _FIELDS or not _FIELDS.keys() >= set(parts):
        return _FIELDS.get(whole)
    # "Photographer / Agency" holds a credit line, and "Caption or description" a caption.
    named = [_FIELDS[part] for part in parts]
    return next((each for each in named if each[0] == "credit"), named[0])


def row_fields(columns: Sequence[str], cells: Sequence[str]) -> Fields:
    """Each field from its first column that is filled in, and keywords from all of theirs."""
    fields: Fields = {}
    lists: dict[str, list[str]] = {}
    for field, cell in zip(columns, cells, strict=True):
        if cell.lower() in _BLANKS:
            continue
        if field in LISTS:
            lines = re.split("[;,\n]", cell.replace("/", "|")) if field == "trees" else _split(cell)
            lists.setdefault("tags" if field == "trees" else field, []).extend(lines)
        elif field in _UNWANTED and _YES.fullmatch(cell):
            fields["unwanted"] = _UNWANTED[field]
        elif field == "rating" and re.fullmatch(r"[-−–]1([.,]0*)?|\(1\)|1-", cell):
            fields["unwanted"] = marks.REJECTED
        elif field in DATES:
            fields.setdefault(field, iso_date(cell) or iso_period(cell) or cell)
        elif field == "usage" and licence_in(cell).name:
            fields.setdefault("licence", cell)
        elif field == "embargo":
            lists.setdefault("restrictions", []).extend(
                [f"Embargo: {cell}"] * (not _NO.fullmatch(cell))
            )
        elif field in ("restrictions", "usage"):
            lists.setdefault("restrictions", []).append(cell)
            fields |= {"unwanted": marks.REJECTED} if _BAN.match(cell) else {}
        else:
            # The apostrophe that keeps a spreadsheet from running a cell as a formula.
            fields.setdefault(field, re.sub(r"^'(?=[-=+@])", "", cell))
    fields |= {field: "\n".join(lines) for field, lines in lists.items()}
    if pair := fields.pop("position", "").strip("()[]"):
        halves = pair.split(next((mark for mark in (";", ", ", ",") if mark in pair), None))
        if len(halves) == 2:
            fields = {"latitude": halves[0], "longitude": halves[1]} | fields
    if source := fields.pop("source", ""):
        fields.setdefault("page_url" if source.startswith("http") else "credit", source)
    return fields


def private_fields(record: Mapping[str, object]) -> Fields:
    """The keywords and marks in another program's record. Its other words are not trusted."""
    known = [
        (found[0], json_cell(n, value)) for n, value in record.items() if (found := field_of(n))
    ]
    fields = row_fields([field for field, _ in known], [cell for _, cell in known])
    return keywords_only(fields) | {"unwanted": fields.get("unwanted", "")}


def json_cell(heading: str, value: object) -> str:
    """A JSON value as a spreadsheet would hold it. An object stands for its name."""
    if isinstance(value, str):
        return value.strip()
    items = value if isinstance(value, list) else [value]
    items = [
        item.get("name") or item.get("tag") if isinstance(item, dict) else item for item in items
    ]
    texts = [cell_text(item).strip() for item in items if isinstance(item, str | int | float)]
    field, _ = field_of(heading) or ("", 0)
    if field in LISTS:
        return "".join(f"{text};" for text in texts)
    return "" if value is False else (" " if field == "caption" else ", ").join(texts)


def _split(cell: str) -> list[str]:
    """Commas separate tags only when nothing stronger does: "Curie, Marie; physics" is two."""
    if _LIST.fullmatch(cell):  # A list, as pandas writes it.
        return [single or double for single, double in _QUOTED.findall(cell)]
    if cell.startswith("#"):
        return [tag.strip(" ,;") for tag in cell.split("#")]
    parts = re.split(r"[;\n]" if ";" in cell else "\n" if "|" in cell else r"[,\n]", cell)
    return [tag for part in parts for tag in _split_bars(part)]


def _split_bars(text: str) -> list[str]:
    """A bar separates tags, as in "boat|sea", but "People|Ann" is a branch of a hierarchy."""
    tags = text.split("|")
    is_branch = any(keywords.is_private_branch(tag.rpartition(",")[2]) for tag in tags[:-1])
    return text.split(",") if is_branch else tags
