"""Wikimedia's rules for its API and its files, through whichever service they are found."""

import re
from urllib.parse import quote

from httpx2 import URL

from limner import settings
from limner.sources.online.addresses import configured_url
from limner.sources.online.transport import AGENT

COOL_OFF = 5  # Seconds to wait after a 429 that names none.
THUMBNAIL = 330
_WIDTHS = (1280, 1920, 3840)  # It makes copies only in certain widths.
_ORIGINAL = re.compile(
    r"(?P<wiki>https?://[^/]+/wikipedia/[\w-]+)/(?P<shard>[0-9a-f]/[0-9a-f]{2})"
    r"/(?P<name>[^/?#]+\.(?P<type>jpe?g|png|gif|webp|svg|tiff?))(\?.*)?",
    re.IGNORECASE,
)


def agent() -> str:
    """Wikimedia counts requests by the contact, so it must be the operator's own."""
    contact = " ".join((settings.setting("contact") or "").split())
    return f"{AGENT} ({quote(contact, safe=' @:/;,+=?&%', errors='replace')})" if contact else AGENT


def serves(url: URL) -> bool:
    """Whether a file is Wikimedia's, or that of the server which is set to stand for it."""
    mirror = configured_url("commons")
    if mirror and mirror.host == url.host and url.path.startswith("/wikipedia/"):
        return True
    return url.host.endswith(".wikimedia.org")


def width_for(min_size: int) -> int:
    """A panorama's short side is a small share of its width."""
    return next((width for width in _WIDTHS if width >= 2 * min_size), _WIDTHS[-1])


def scaled(url: str, size: tuple[int, int], width: int) -> tuple[str, tuple[int, int]]:
    """A copy of this width in place of an original, which may be a TIFF of 150 MB."""
    if not (file := _ORIGINAL.fullmatch(url)):
        return url, size
    kind, copy = file["type"].lower(), f"{width}px-{file['name']}"
    if size[0] <= width and kind != "svg":  # It enlarges only drawings.
        return url, size
    if kind.startswith("tif"):
        copy = f"lossy-page1-{copy}.jpg"
    elif kind in ("svg", "webp"):
        copy += ".png"
    size = (width, round(size[1] * width / size[0])) if size[0] else size
    return f"{file['wiki']}/thumb/{file['shard']}/{file['name']}/{copy}", size
