"""Files that describe all the pictures of a folder: Picasa's, and those of an iCloud export."""

import re
from functools import lru_cache
from pathlib import Path

from limner.files import read_bytes
from limner.pictures import marks
from limner.pictures.fields import Fields
from limner.sources.columns import private_fields
from limner.tables import numbered_rows
from limner.text import decode

MAX_BYTES = 16 * 2**20

_NAME = re.compile(r"\.?picasa\.ini|photo details[-\d ()]*\.csv", re.IGNORECASE)
_SECTION = re.compile(r"\[(.*)\]")
_WHOLE_FOLDER = ""


def is_folder_notes(name: str) -> bool:
    return _NAME.fullmatch(name) is not None


def read_folder_notes(path: Path, picture: str) -> Fields:
    """What the file says of the picture of that name."""
    status = path.stat()
    notes = _notes(path, (status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    return notes.get(_WHOLE_FOLDER) or notes.get(picture.casefold(), {})


def ini_sections(text: str) -> dict[str, dict[str, str]]:
    """With names in lower case. configparser refuses the stray lines that these files gather."""
    sections: dict[str, dict[str, str]] = {}
    section: dict[str, str] = {}
    for line in map(str.strip, text.lstrip("\ufeff").splitlines()):
        if heading := _SECTION.fullmatch(line):
            section = sections.setdefault(heading[1].casefold(), {})
        else:
            name, _, value = line.partition("=")
            section[name.strip().casefold()] = value.strip()
    return sections


@lru_cache(maxsize=64)
def _notes(path: Path, stamp: object) -> dict[str, Fields]:
    if path.suffix.lower() == ".ini":
        return _picasa(ini_sections(decode(read_bytes(path, MAX_BYTES))[0]))
    header, *rows = [cells for _, cells in numbered_rows(path)] or [[]]
    records = ((row[0], dict(zip(header, row, strict=False))) for row in rows if row[0])
    return {name.casefold(): private_fields(record) for name, record in records}


def _picasa(sections: dict[str, dict[str, str]]) -> dict[str, Fields]:
    folder = sections.get("picasa", {})
    if "Hidden Folders" in (folder.get("category"), folder.get("p2category")):
        return {_WHOLE_FOLDER: {"unwanted": marks.HIDDEN}}
    contacts = sections.get("contacts2", {})
    notes = {}
    for name, said in sections.items():
        faces = (face.rpartition(",")[2] for face in said.get("faces", "").split(";"))
        notes[name] = {
            "caption": said.get("caption", ""),
            "tags": said.get("keywords", "").replace(",", "\n"),
            "people": "\n".join(contacts.get(face, "").partition(";")[0] for face in faces),
            "unwanted": marks.HIDDEN if said.get("hidden", "").lower() == "yes" else "",
        }
    return {name: fields for name, fields in notes.items() if name}
