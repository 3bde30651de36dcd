"""The style sheets that apply to a page: those in it, and the local files that it links."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePath
from urllib.parse import unquote

from limner.documents import limits, splicing
from limner.documents.html.tree import Element, Text
from limner.errors import LimnerError
from limner.files import read_bytes
from limner.text import decode

_IMPORT = re.compile(r"""@import\s*(?:url\(\s*)?["']?([^"'()\s;]{1,500})["']?\)?([^;]{0,200});""")


def style_sheets(root: Element, path: PurePath | None) -> list[str]:
    """The page's own, and the files that it links if `path` is a `Path`. Any other is ""."""
    folder = path.parent if isinstance(path, Path) else None
    seen: set[Path] = set()

    def with_imports(sheet: str, base: Path | None) -> Iterator[str]:
        for link, media in _IMPORT.findall(sheet):
            yield from linked(link, base) if is_for_a_screen(media) else ()
        yield sheet

    def linked(link: str, base: Path | None) -> Iterator[str]:
        link = unquote(re.split("[?#]", link)[0])
        homes = [base, *base.parents] if base and link.startswith("/") else [base] if base else []
        for home in homes if link.endswith(".css") and not re.search("//|:", link) else ():
            with suppress(LimnerError, OSError, ValueError):
                path = (home / link.lstrip("/")).resolve()
                if path not in seen and len(seen) < 100:
                    sheet = decode(read_bytes(path, limits.TEXT_BYTES))[0].lstrip(splicing.BOM)
                    seen.add(path)
                    yield from with_imports(sheet, path.parent)
                return
        yield ""

    sheets: list[str] = []
    for element in root.walk(lambda element: element.tag in ("template", "noscript")):
        if isinstance(element, Text) or element.tag not in ("style", "link"):
            continue
        from limner.documents.html.css import is_for_a_screen

        if not is_for_a_screen(element.attrs.get("media", "")) or "data-limner" in element.attrs:
            continue
        if element.tag == "style":
            sheet = "".join(child.text for child in element.children if isinstance(child, Text))
            sheets += with_imports(sheet, folder)
        elif element.attrs.get("rel", "").lower() == "stylesheet":
            sheets += linked(element.attrs.get("href", ""), folder)
    limits.check(sum(map(len, sheets)) // limits.MB, limits.CSS_BYTES // limits.MB, "MB of CSS")
    return sheets
