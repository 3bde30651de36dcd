"""Which part of a web page is the article, and the text and pictures in it."""

import re
from dataclasses import replace

from limner.documents import names
from limner.documents.html.tree import BLOCKS, Element, Text, set_of
from limner.documents.model import ExistingPicture
from limner.documents.outline import ICON_PIXELS, linked_picture, tidy, tidy_lines

_NOT_TEXT = set_of("button dialog head math rt script select style svg template textarea title")
_FURNITURE_ROLES = set_of("banner complementary contentinfo dialog navigation search")
_FURNITURE_WORDS = set_of(
    "ad ads advert advertisement breadcrumb breadcrumbs byline comments consent cookie cookies"
    " footer masthead menu meta nav navbar navigation newsletter pager pagination related share"
    " sharing sidebar social subscribe toc"
)
_BODY_CLASS = re.compile(r"\b(entry|post|article|story|markdown)[-_]*(content|body)\b", re.I)
_ICON_CLASS = re.compile(r"emoji|\b(icon|avatar|badge|logo|smiley)\b")


def is_unseen(element: Element) -> bool:
    """Whether it adds nothing to the text that a reader follows."""
    attrs = element.attrs
    return (
        element.tag in _NOT_TEXT
        or attrs.get("aria-hidden") == "true"
        or not {"limner-gloss", "headerlink", "mw-editsection"}.isdisjoint(element.classes)
    )


def is_furniture(element: Element, total: int) -> bool:
    """Navigation, comments and the like, on a page with `total` characters of text."""
    if element.tag in ("nav", "footer") or element.attrs.get("role") in _FURNITURE_ROLES:
        return True
    if element.tag not in ("div", "section", "aside", "ul", "ol", "form", "table", "p"):
        return False
    # A section's id is made from its heading, which may well be "Social media".
    name = element.attrs.get("id", "")
    name = name if element.tag != "section" or name == "comments" else ""
    labels = set(re.findall("[a-z]+", f"{element.attrs.get('class', '')} {name}".lower()))
    if element.tag != "form" and labels.isdisjoint(_FURNITURE_WORDS):
        return False
    # A wrapper such as class="has-sidebar" holds the article itself.
    if element.has_main:
        return False
    return "comments" in labels or element.size * 2 < total


def article_of(root: Element) -> Element:
    """The innermost landmark that holds most of the page's prose."""

    def skip(element: Element) -> bool:
        return is_unseen(element) or is_furniture(element, root.size)

    landmarks: list[tuple[Element, int]] = []

    def weigh(element: Element) -> int:
        weight = 0
        for child in element.children:
            if isinstance(child, Text):
                weight += len(child.text.strip())
            elif child.tag not in ("a", "aside") and not skip(child):
                weight += weigh(child)
        if _is_landmark(element):
            landmarks.append((element, weight))
        return weight

    total = weigh(root)
    for element, weight in landmarks:  # Inner ones come first.
        if weight >= total * (0.2 if _is_main(element) else 0.7):
            return element
    return root


def _is_main(element: Element) -> bool:
    return element.tag == "main" or element.attrs.get("role") == "main"


def _is_landmark(element: Element) -> bool:
    named = f"{element.attrs.get('class', '')} {element.attrs.get('itemprop', '')}"
    return (
        element.tag in ("article", "body")
        or _is_main(element)
        or (element.has_blocks and bool(_BODY_CLASS.search(named)))
    )


def is_aside_from_prose(element: Element) -> bool:
    is_note_mark = element.tag == "sup" and element.has_link
    return is_note_mark or element.tag in ("pre", "table", "figure") or is_unseen(element)


def text_of(element: Element) -> str:
    """Its prose, with a line for each block within it."""
    pieces: list[str] = []

    def collect(parent: Element) -> None:
        for child in parent.children:
            if isinstance(child, Text):
                pieces.append(child.text.replace("\n", " "))
            elif not is_aside_from_prose(child):
                gap = "\n" if child.tag in BLOCKS else " " if child.tag == "br" else ""
                pieces.append(gap)
                collect(child)
                pieces.append(gap)

    collect(element)
    return tidy_lines("".join(pieces).split("\n"))


def is_italic(element: Element) -> bool:
    def slanted(inner: Element) -> bool:
        return inner.tag in ("em", "i", "small") or is_unseen(inner)

    return not any(isinstance(n, Text) and n.text.strip(" .\r\n\t") for n in element.walk(slanted))


def source_of(image: Element) -> str:
    """Pages that load pictures lazily keep a placeholder in src."""
    attrs = image.attrs
    candidates = attrs.get("srcset", "").split() or [""]
    return (attrs.get("data-src") or attrs.get("src") or candidates[0].rstrip(",")).strip()


def pictures_in(element: Element, caption: str = "") -> list[ExistingPicture]:
    if element.tag in ("img", "image"):
        if _is_icon(element):
            return []
        found = linked_picture(source_of(element), element.attrs.get("alt", ""))
        found = [replace(p, caption=caption, decorative=_is_decorative(element)) for p in found]
        own = element.attrs.get("data-limner", "")
        return [replace(p, limner_id=own) for p in found] if names.is_id(own) else found
    children = [child for child in element.children if isinstance(child, Element)]
    for child in children:
        if child.tag == "figcaption":
            caption = tidy(text_of(child))
    return [p for child in children if not is_unseen(child) for p in pictures_in(child, caption)]


def _is_decorative(image: Element) -> bool:
    """An empty alt says so, except from WordPress and Limner, which write it for any picture."""
    attrs = image.attrs
    is_own = "data-limner" in attrs or names.limner_id(source_of(image))
    by_program = is_own or re.search(
        "wp-(image|content)", f"{attrs.get('class')}{attrs.get('src')}"
    )
    return attrs.get("role") in ("presentation", "none") or (
        attrs.get("alt") == "" and not by_program
    )


def _is_icon(image: Element) -> bool:
    if "data-limner" in image.attrs:
        return False
    sides = [image.attrs.get(side, "").removesuffix("px") for side in ("width", "height")]
    small = any(re.fullmatch("[0-9]{1,2}", side) and int(side) <= ICON_PIXELS for side in sides)
    return small or bool(_ICON_CLASS.search(image.attrs.get("class", "")))
