"""A tool's answer: JSON, and thumbnails to go with it."""

import json
from base64 import b64encode
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import wraps
from inspect import signature
from threading import Lock
from typing import Any

from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, ContentBlock, ImageContent, TextContent

from limner.articles.plan import Plan
from limner.articles.plan_files import to_short_json
from limner.errors import LimnerError, PictureError
from limner.library.online.fetching import Fetcher
from limner.log_capture import warnings_into
from limner.mcp.wording import worded
from limner.parallel import in_threads
from limner.pictures.credit import credit_text
from limner.pictures.export import export
from limner.pictures.record import Picture
from limner.progress import no_downloads
from limner.storage import plain

Json = dict[str, Any]

THUMBNAIL = 320  # Pixels on the longer side.
MOST_THUMBNAILS = 12

_one_at_a_time = Lock()  # A plan is edited in place, and the log is shared.


@dataclass
class Answer:
    data: Json
    extras: list[ContentBlock] = field(default_factory=list)


def as_tool(method: Callable[..., Answer]) -> Callable[..., CallToolResult]:
    """Its errors and notices reach the assistant, in the assistant's terms."""

    @wraps(method)
    def tool(**arguments: object) -> CallToolResult:
        logged: list[str] = []
        with _one_at_a_time, no_downloads(), warnings_into(logged, from_all_threads=True):
            try:
                answer = method(**arguments)
            except LimnerError as problem:
                raise ToolError(_encodable(worded(problem))) from None
        notes = dict.fromkeys(map(worded, [*answer.data.get("notes", ()), *logged]))
        text = _encodable(json.dumps(answer.data | {"notes": list(notes)}, ensure_ascii=False))
        content = [TextContent(type="text", text=text), *answer.extras]
        return CallToolResult(content=content, structured_content=json.loads(text))

    described = signature(method).replace(return_annotation=CallToolResult)
    tool.__signature__ = described  # type: ignore[attr-defined]
    return tool


def _encodable(text: str) -> str:
    """A file's name need not be Unicode."""
    return text.encode(errors="replace").decode()


def record(picture: Picture) -> Json:
    """As in a short plan, with the credit that would be printed."""
    known = {key: value for key, value in plain(picture).items() if value}
    return known | {"credit": credit_text(picture) or "rights unknown"}


def short_plan(plan: Plan) -> Json:
    """The form that `limner illustrate --json --short` prints, without a copy of the text."""
    shown = plan.to_dict() | {"data": None, "notes": list(map(worded, plan.notes))}
    return dict(json.loads(to_short_json(shown)))


def image(data: bytes, media_type: str) -> ImageContent:
    return ImageContent(type="image", data=b64encode(data).decode(), mime_type=media_type)


def thumbnails(pictures: Iterable[Picture], longest: int = THUMBNAIL) -> list[ContentBlock]:
    """Each after a line that names it. They are fresh copies, without place or camera."""
    fetcher = Fetcher()

    def labelled(picture: Picture) -> list[ContentBlock]:
        try:
            copy = export(fetcher.for_thumbnail(picture), longest=longest)
        except PictureError as problem:
            return [TextContent(type="text", text=_encodable(worded(problem)))]
        label = TextContent(type="text", text=f"Picture {picture.id}:")
        return [label, image(copy.data, copy.media_type)]

    some = list(pictures)[:MOST_THUMBNAILS]
    return [block for blocks in in_threads(labelled, some) for block in blocks]
