"""The files of online pictures, fetched when they are needed."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from limner.encoders.protocols import PictureEncoder
from limner.encoders.shipped import shipped_encoders
from limner.errors import PictureError
from limner.library.looking import can_look, vector_of
from limner.library.online import suitability
from limner.notices import Notice
from limner.pictures.files import content_of, is_unchanged, read_file
from limner.pictures.record import Picture
from limner.pictures.relocating import relocated
from limner.pictures.signature import signature_of_file
from limner.sources.online.deadline import Deadline


class Unsuitable(PictureError):
    """The picture model finds that it may not suit a classroom."""


@dataclass(frozen=True)
class Fetcher:
    """For one job, on any thread. Raises PictureError if a picture cannot be had, or must not."""

    encoder: PictureEncoder = field(default_factory=lambda: shipped_encoders().pictures)
    deadline: Deadline = field(default_factory=Deadline)

    def fetched(self, picture: Picture) -> Picture:
        """The picture with its `path` set. One that has its file comes back as it is."""
        if not picture.service or _has_its_file(picture):
            return picture
        from limner.sources.online.downloads import download

        with _naming(picture):
            path, data = download(picture.url, picture.service, deadline=self.deadline)
            self._screen(picture, path)
        return replace(picture, path=path, content=content_of(data))

    def checked(self, picture: Picture) -> Picture:
        """With the file that is the picture which was chosen, wherever that has moved to."""
        return self.fetched(relocated(picture))

    def for_thumbnail(self, picture: Picture) -> Picture:
        """Like `checked`, but for an online picture a small copy will do."""
        if picture.service:
            return replace(picture, path=self.thumbnail(picture))
        return relocated(picture)

    def thumbnail(self, picture: Picture) -> Path:
        """A small copy of an online picture, screened like the picture itself."""
        from limner.sources.online.downloads import LARGEST_THUMBNAIL, download

        service, deadline = picture.service, self.deadline
        with _naming(picture):
            try:
                path, _ = download(
                    picture.thumbnail_url, service, LARGEST_THUMBNAIL, deadline=deadline
                )
            except PictureError:  # Openverse's thumbnails come from a proxy that often fails.
                path, _ = download(picture.url, service, deadline=deadline)
            self._screen(picture, path)
        return path

    def _screen(self, picture: Picture, path: Path) -> None:
        if not picture.unfiltered and can_look(self.encoder):
            vector = vector_of(path, signature_at(path), self.encoder)
            if suitability.is_unsafe(vector, self.encoder):
                raise Unsuitable("it may not suit a classroom")


def fetched(picture: Picture) -> Picture:
    return Fetcher().fetched(picture) if picture.service else picture


def signature_at(path: Path) -> bytes:
    return signature_of_file(read_file(path))


def _has_its_file(picture: Picture) -> bool:
    try:
        return picture.path is not None and is_unchanged(picture)
    except PictureError:
        return False


@contextmanager
def _naming(picture: Picture) -> Iterator[None]:
    try:
        yield
    except PictureError as problem:
        fact = f"Cannot use {picture.page_url or picture.url}: {problem.notice.fact}."
        kind = Unsuitable if isinstance(problem, Unsuitable) else PictureError
        raise kind(Notice("unusable-picture", fact, problem.notice.remedy)) from None
