"""SVG drawings, rendered from their own bytes alone."""

import io
import re
import shutil
import subprocess
from functools import cache
from xml.etree.ElementTree import Element, tostring

from PIL import Image

from limner.errors import PictureError
from limner.pictures.markup import local_name, parse_xml

MAX_BYTES = 20 * 2**20
MAX_DEPTH = 200
NOMINAL_SIZE = 1200  # A drawing has no size in pixels, so its longer side counts as this.

_START = re.compile(rb"(\xef\xbb\xbf)?\s*<|\xff\xfe<|\xfe\xff\0<")
_SAFE_LINK = re.compile(r"#[^/\\]*\Z|data:image/(png|jpe?g|gif|webp);base64,")


def is_markup(data: bytes) -> bool:
    return _START.match(data) is not None


def parse_svg(data: bytes) -> Element:
    """The drawing, without any link to something outside it."""
    if len(data) > MAX_BYTES:
        raise PictureError(f"an SVG larger than the limit of {MAX_BYTES // 2**20} MB")
    root = parse_xml(data.lstrip())
    if local_name(root.tag) != "svg":
        raise PictureError("not a picture")
    level = [root]
    for _ in range(MAX_DEPTH):
        for element in level:
            for name, value in element.items():
                if local_name(name) == "href" and not _SAFE_LINK.match(value):
                    del element.attrib[name]
        level = [child for element in level for child in element]
        if not level:
            return root
    raise PictureError(f"an SVG nested deeper than the limit of {MAX_DEPTH}")


def render(drawing: Element, longest: int) -> Image.Image:
    from resvg_py import svg_to_bytes

    has_text = any(local_name(element.tag) == "text" for element in drawing.iter())
    sans, serif, mono = _fonts() if has_text else (None, None, None)
    png = svg_to_bytes(
        tostring(drawing, encoding="unicode"),
        width=longest,
        height=longest,
        dpi=96,  # The default of 0 collapses sizes given in mm or pt.
        skip_system_fonts=not has_text,
        font_family=sans,
        sans_serif_family=sans,
        serif_family=serif,
        monospace_family=mono,
    )
    return Image.open(io.BytesIO(png), formats=["PNG"]).convert("RGBA")


@cache
def _fonts() -> list[str]:
    """resvg drops text whose font is missing, and its defaults exist only on Windows and macOS."""
    if not (matcher := shutil.which("fc-match")):
        return ["Arial", "Times New Roman", "Courier New"]
    return [
        subprocess.run(
            [matcher, "--format=%{family[0]}", generic], capture_output=True, text=True
        ).stdout
        for generic in ("sans-serif", "serif", "monospace")
    ]
