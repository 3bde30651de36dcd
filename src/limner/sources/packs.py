"""Sets of symbols that are fetched once from their makers, and then indexed like any folder.

To add one, describe its archive in PACKS.
"""

import csv
import io
import re
import tempfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from zipfile import BadZipFile, ZipFile

from limner import settings
from limner.errors import SourceError
from limner.files import reason
from limner.progress import log

LARGEST, LARGEST_UNPACKED = 80 * 2**20, 400 * 2**20
PATIENCE = 600  # Seconds.

# Mulberry files the kinds of some things together: "soup carrot" is no carrot.
_HEAD_FIRST = re.compile(
    r"^(ball|bee|biscuit|chair|drink|line|milkshake|pie|sandwich|sauce|soup|triangle)"
    r" (?!chart$|pool$)([\w -]+)$"
)


class Symbol(NamedTuple):
    file: str  # Its name in the archive, without the folder.
    title: str  # A verb's starts with "to".
    tags: tuple[str, ...]


@dataclass(frozen=True)
class Pack:
    url: str  # Of a zip archive. The setting NAME_url takes its place.
    creator: str
    licence: str
    home: str
    table: str  # The name of the CSV file in the archive that lists the symbols.
    symbol: Callable[[Mapping[str, str]], Symbol | None]  # For each row; None leaves it out.


def _mulberry_symbol(row: Mapping[str, str]) -> Symbol | None:
    """Its names run "apple_2", "run_,_to" and "glass_,_drinking"."""
    if row["rated"] != "0":
        return None
    name = re.sub(r"_\d[a-z]?(?=$|_,_to)", "", row["symbol-en"]).replace("_", " ")
    name = _HEAD_FIRST.sub(r"\2 \1", name)
    head, *rest = re.split(" [,-] ", name, maxsplit=1)
    is_verb = row["grammar"].startswith("Verb")
    title = " ".join([*(["to"] if is_verb and not rest else rest), head])
    tags = "verb" if is_verb else "", *row["tags"].split(), row["category-en"].lower()
    return Symbol(f"{row['symbol-en']}.svg", title, tuple(dict.fromkeys(filter(None, tags))))


PACKS = {
    "mulberry": Pack(
        url="https://github.com/mulberrysymbols/mulberry-symbols/archive/"
        "9cbab9f400c5de44e2bc58839cca07294aadb086.zip",
        creator="Steve Lee (Mulberry Symbols)",
        licence="CC BY-SA 4.0",
        home="https://mulberrysymbols.org",
        table="symbol-info.csv",
        symbol=_mulberry_symbol,
    ),
}


def fetch_pack(name: str, library_folder: Path) -> Path:
    """The pack's folder, with its manifest. It is fetched only if it is not there yet."""
    if name not in PACKS:
        raise SourceError(f"There is no pack named {name}. The packs are: {', '.join(PACKS)}.")
    folder = library_folder / "packs" / name
    if (folder / "pictures.csv").is_file():
        return folder
    archive = _download(name)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        # The manifest comes last and whole, so a pack that was cut short is fetched again.
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            manifest = Path(scratch, "pictures.csv")
            with manifest.open("w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows(_unpacked(PACKS[name], archive, folder))
            manifest.replace(folder / manifest.name)
    except (BadZipFile, KeyError, ValueError, EOFError, csv.Error, zlib.error) as problem:
        raise SourceError(f"The download is not the pack {name}: {reason(problem)}.") from None
    except OSError as problem:
        raise SourceError(f"Cannot write {folder}: {reason(problem)}.", paths=[folder]) from None
    return folder


def _download(name: str) -> bytes:
    from limner.sources.online.failures import Failure
    from limner.sources.online.transport import Request, send

    own = settings.setting(f"{name}_url")
    log.info("Downloading the pack %s, once.", name)
    try:
        reply = send(
            Request(own or PACKS[name].url, LARGEST, seconds=PATIENCE, own_server=bool(own))
        )
        reply.require_success()
    except Failure as problem:
        raise SourceError(problem.explaining(f"Cannot fetch the pack {name}")) from None
    return reply.body


def _unpacked(pack: Pack, data: bytes, folder: Path) -> Iterator[list[str]]:
    """Writes the symbols, and yields the manifest's rows."""
    yield ["file", "title", "tags", "creator", "licence", "source"]
    with ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > LARGEST_UNPACKED:
            raise ValueError("it unpacks to too much")
        members = {PurePosixPath(member).name: member for member in archive.namelist()}
        rows = csv.DictReader(io.StringIO(archive.read(members[pack.table]).decode()), restval="")
        taken: set[str] = set()
        for symbol in filter(None, map(pack.symbol, rows)):
            if symbol.file not in members:
                continue
            file = re.sub(r"[^\w-]+", "-", symbol.title) + PurePosixPath(symbol.file).suffix
            while file.casefold() in taken:  # Many disks take "A" and "a" for the same name.
                file = file.replace(".", "_.")
            taken.add(file.casefold())
            (folder / file).write_bytes(archive.read(members[symbol.file]))
            yield [
                file,
                symbol.title,
                "; ".join(symbol.tags),
                pack.creator,
                pack.licence,
                pack.home,
            ]
