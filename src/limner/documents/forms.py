"""The form of a document's own figures, which new ones take."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from limner.documents import names

FIGURE_TAG = re.compile(
    r"\{\{[<%]\s*(?:figure|img|image)\s|\{%-?\s*include\s+(?:[\w/-]*/)?(?:figure|image|img)[\w.-]*\s"
)
SOURCE_KEYS = ("src", "image_path", "url", "path", "file", "img", "image")
CAPTION_KEYS = ("caption", "title", "description")

_ATTRIBUTE = re.compile(r"""\b(\w{1,20})=(?:"((?:\\"|[^"])*)"|'([^']*)'|`([^`]*)`|([^\s"'`]+))""")
_TAG_END = re.compile(r"/?[>%]\}\}$|-?%\}$")
_LOOK_ALIKES = str.maketrans('"<>{}`\\', "”‹›()’/")
_LAYOUT_KEYS = ("class", "align", "position", "loading", "zoomable")


class Template(NamedTuple):
    """A shortcode of Hugo's, or an include of Liquid's."""

    opening: str
    closing: str
    source_key: str
    caption_key: str  # Empty if no example shows that it takes one.
    layout: tuple[tuple[str, str], ...]

    @property
    def is_hugos_own(self) -> bool:
        return self.opening.startswith("{{") and self.opening.endswith("figure")


def usual[T](items: Iterable[T]) -> T | None:
    return next((item for item, _ in Counter(items).most_common(1)), None)


def attributes_of(tag: str) -> dict[str, str]:
    return {key: "".join(value).replace('\\"', '"') for key, *value in _ATTRIBUTE.findall(tag)}


def source_in(attributes: dict[str, str]) -> str:
    return next((attributes[key] for key in SOURCE_KEYS if attributes.get(key)), "")


def template_of(tags: list[str]) -> Template | None:
    """The commonest among a document's figure tags."""
    openings = [found[0].rstrip() if (found := FIGURE_TAG.match(tag)) else "" for tag in tags]
    opening = usual(filter(None, openings))
    alike = [tag for tag, own in zip(tags, openings, strict=True) if own == opening]
    if not (opening and (closing := _TAG_END.search(alike[0]))):
        return None
    examples = list(map(attributes_of, alike))
    layout = tuple((key, value) for key, value in examples[0].items() if key in _LAYOUT_KEYS)
    source = next((key for key in SOURCE_KEYS if key in examples[0]), "")
    caption = next((key for key in CAPTION_KEYS if any(key in each for each in examples)), "")
    template = Template(opening, closing[0], source, caption, layout)
    return template._replace(caption_key="caption") if template.is_hugos_own else template


def for_any_template(text: str) -> str:
    """A site's own template may or may not escape it, so look-alikes stand in for markup."""
    return re.sub(r'(?<!\S)"', "“", text).translate(_LOOK_ALIKES)


def link_like(link: str, example: str) -> str | None:
    """`link` as a site's template expects it, which may add a folder or the site's address.

    None if the example does not show how.
    """
    link = link.rpartition("}}")[2]  # A template's arguments are not themselves templates.
    first = example.lstrip("/").partition("/")[0]
    if link.startswith("/") and "/" in example and (at := link.find(f"/{first}/")) >= 0:
        return link[at + (not example.startswith("/")) :]
    is_whole = example.startswith(("/", "http:", "https:", "./", "../")) or names.limner_id(example)
    return link if is_whole else None
