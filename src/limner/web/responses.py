"""What answers have in common: a picture as a client may know it, and a file to save."""

from functools import lru_cache
from typing import Any, Literal
from urllib.parse import quote

from fastapi import Response
from pydantic import BaseModel, Field

from limner.pictures.credit import Span, credit, web_link
from limner.pictures.licences import Licence
from limner.pictures.record import Picture
from limner.pictures.wording import alt_for, caption_for, shorten
from limner.web.problems import printable

FILE: dict[int | str, dict[str, Any]] = {
    200: {"description": "A file to save.", "content": {"application/octet-stream": {}}}
}
Trouble = Literal["", "gone", "barred"]


class ShownPicture(BaseModel):
    id: str
    name: str = Field(description="Of its file, without the folder; empty if it is online.")
    width: int
    height: int
    caption: str
    alt: str
    full_caption: str = Field(default="", description="If `caption` had to be shortened.")
    full_alt: str = Field(default="", description="If `alt` had to be shortened.")
    tags: list[str]
    credit: list[Span]
    licence: Licence
    service: str
    page_url: str
    taken: str = ""
    restrictions: str = Field(default="", description="Such as an embargo. Never published.")
    trouble: Trouble = Field(default="", description="It has left the library, or is ruled out.")


@lru_cache(2048)  # Wording a credit costs about as much as finding the picture.
def shown(picture: Picture) -> ShownPicture:
    caption, alt = caption_for(picture), alt_for(picture)
    return ShownPicture(
        id=picture.id,
        name=printable(picture.path.name) if picture.path and not picture.service else "",
        width=picture.width,
        height=picture.height,
        caption=printable(caption),
        alt=printable(alt),
        full_caption=printable(picture.caption) if len(picture.caption) > len(caption) else "",
        full_alt=printable(picture.alt) if len(picture.alt) > len(alt) else "",
        tags=[printable(tag) for tag in picture.tags[:40]],
        credit=credit(picture),
        licence=picture.licence,
        service=picture.service,
        page_url=web_link(picture.page_url),
        taken=picture.taken,
        restrictions=printable(picture.restrictions),
    )


def named(picture: Picture) -> str:
    """To begin a sentence with."""
    name = shown(picture).name or shorten(shown(picture).caption, 60)
    return f"“{name}”" if name else f"The picture {picture.id}"


def attachment(name: str, data: bytes) -> Response:
    """Never of its own media type, so that a browser cannot show it as one of our pages."""
    disposition = f"attachment; filename*=UTF-8''{quote(printable(name), safe='')}"
    return Response(data, 200, {"Content-Disposition": disposition}, "application/octet-stream")
