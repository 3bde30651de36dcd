"""Photos that were dropped onto documents: a folder for each, in a library of their own."""

import os
import shutil
from collections.abc import Collection
from functools import cached_property
from itertools import count
from pathlib import Path

from limner.encoders.shipped import shipped_encoders
from limner.errors import PictureError
from limner.files import write_bytes
from limner.library.library import CATALOG, Library
from limner.pictures.decoding import open_picture
from limner.pictures.record import Picture


class Photos:
    def __init__(self, folder: Path) -> None:
        self._folder, self.directory = folder / "photos", folder / "photo-library"

    @cached_property
    def _library(self) -> Library:
        return Library(self.directory)

    def find(self, id: str) -> Picture | None:
        exists = (self.directory / CATALOG).exists()
        return self._library.picture(id) if exists else None

    def folder(self, work: str) -> Path:
        return self._folder / work

    def add(self, work: str, name: str, data: bytes) -> str:
        """Its name in the folder, which is never that of another photo."""
        try:
            open_picture(data, 16)
        except PictureError as problem:
            raise PictureError(f"Cannot read {name}: {problem.notice.fact.rstrip('.')}.") from None
        wanted = self.folder(work) / (name.lstrip("._") or "photo.jpg")
        names = (wanted.with_stem(f"{wanted.stem} ({n})") if n > 1 else wanted for n in count(1))
        path = next(
            each for each in names if not os.path.lexists(each) or each.read_bytes() == data
        )
        write_bytes(path, data, overwrite=True)
        return path.name

    def library(self, work: str, pixels: bool | None, text_model: str | None) -> Library:
        """Up to date with a document's photos. It never downloads the picture model."""
        pixels = False if shipped_encoders().pictures.download else pixels
        self._library.add(self.folder(work), pixels=pixels, text_model=text_model)
        return self._library

    def has_unseen(self, work: str) -> bool:
        folder = self.folder(work)
        sources = self._library.info().sources if folder.exists() else ()
        return any(each.unseen for each in sources if each.location == os.path.realpath(folder))

    def tidy(self, works: Collection[str]) -> None:
        """Delete the photos of documents that are no more."""
        for folder in (each for each in self._folder.glob("*") if each.name not in works):
            if os.path.realpath(folder) in (each.location for each in self._library.info().sources):
                self._library.remove(folder)
            shutil.rmtree(folder, ignore_errors=True)
