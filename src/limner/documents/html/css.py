"""The cascade: which declarations of a page's style sheets reach each of its elements."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from typing import Any
from xml.etree import ElementTree

import cssselect2
import tinycss2

from limner.documents import limits
from limner.documents.html.tree import Element

Declaration = tuple[str, str, bool]  # The property, its value, and whether it is !important.

_SCREEN_PIXELS = {"width": 1280, "height": 800}
_SIZE_QUERY = re.compile(r"(min-|max-)?(?:device-)?(width|height)\s*(:|[<>])=?\s*(\d{1,6})(r?em)?")
_OTHER_MEDIA = re.compile(r"\b(print|speech|dark|portrait|reduce|coarse|active|none)\b")


def is_for_a_screen(media: str) -> bool:
    """Whether a list of media queries holds on a desktop."""

    def holds(query: str) -> bool:
        for bound, side, sign, number, em in _SIZE_QUERY.findall(query):
            is_floor = bound == "min-" or sign == ">"
            if (_SCREEN_PIXELS[side] >= int(number) * (16 if em else 1)) != is_floor:
                return False
        return not _OTHER_MEDIA.search(query)

    return any(holds(q) != q.strip().startswith("not ") for q in media.lower().split(","))


def declarations(block: Any) -> list[Declaration]:
    """From a style attribute, or the content of a rule."""
    found = []
    for item in tinycss2.parse_blocks_contents(block, skip_comments=True):
        if item.type == "declaration":
            parts = (part for part in item.value if part.type != "comment")
            found.append((item.lower_name, tinycss2.serialize(parts).strip(), item.important))
    return found


def _rules(items: Iterable[Any], outer: str = "") -> Iterator[tuple[str, list[Declaration]]]:
    """Each selector list with its declarations. `outer` is that of the rule around them."""
    for item in items:
        if item.type not in ("at-rule", "qualified-rule") or item.content is None:
            continue
        selector = tinycss2.serialize(item.prelude)
        if item.type == "at-rule":
            keyword = item.lower_at_keyword
            if keyword not in ("layer", "supports", "media") or not (
                keyword != "media" or is_for_a_screen(selector)
            ):
                continue
            selector = outer
        elif outer:
            nested = (part if "&" in part else f"& {part}" for part in selector.split(","))
            limits.check(len(outer) * (1 + selector.count(",")), limits.MB, "bytes in a selector")
            selector = ",".join(nested).replace("&", f":is({outer})", 100)
        if selector:
            yield selector, declarations(item.content)
        yield from _rules(tinycss2.parse_blocks_contents(item.content), selector)


def cascade(
    root: Element, sheets: Iterable[str], properties: Collection[str]
) -> dict[Element, list[Declaration]]:
    """For each element, the declarations of those properties that match it, the weakest first."""
    steps = 0

    def counted(test: Callable[[Any], Any]) -> Callable[[Any], Any]:
        def run(element: Any) -> Any:
            nonlocal steps
            steps += 1
            limits.check(steps, limits.CSS_STEPS, "steps in matching its style sheets")
            return test(element)

        return run

    def chain(link: str) -> property:
        """cssselect2's own are neither bounded in time nor linear in memory."""
        step = counted(lambda element: getattr(element, link))

        def follow(element: Any) -> Iterator[Any]:
            while (element := step(element)) is not None:
                yield element

        return property(follow)

    class Wrapper(cssselect2.ElementWrapper):  # type: ignore[misc]
        ancestors, previous_siblings = chain("parent"), chain("previous")

    matcher = cssselect2.Matcher()
    rules = [
        (selectors, tuple(d for d in declared if d[0] in properties or d[0].startswith("--")))
        for sheet in _last_of_each(sheets)
        for selectors, declared in _rules(tinycss2.parse_stylesheet(sheet))
    ]
    for selectors, wanted in _last_of_each(rule for rule in rules if rule[1]):
        # Browsers, too, ignore a rule whose selector they cannot read.
        with suppress(cssselect2.SelectorError, SyntaxError, MemoryError):
            for selector in cssselect2.compile_selector_list(selectors):
                selector.test = counted(selector.test)
                matcher.add_selector(selector, wanted)
    originals: dict[ElementTree.Element, Element] = {}
    matched: dict[Element, list[Declaration]] = defaultdict(list)
    for wrapper in Wrapper.from_html_root(_as_etree(root, originals)).iter_subtree():
        for _, _, pseudo_element, declared in matcher.match(wrapper):
            matched[originals[wrapper.etree_element]] += [] if pseudo_element else declared
    return matched


def _last_of_each[T](items: Iterable[T]) -> Iterator[T]:
    """Editors repeat their styles, and only the last copy counts."""
    return reversed(dict.fromkeys(reversed(list(items))))


def _as_etree(root: Element, originals: dict[ElementTree.Element, Element]) -> ElementTree.Element:
    def copy(element: Element) -> ElementTree.Element:
        twin = ElementTree.Element(element.tag or "body", element.attrs)
        twin.extend([copy(child) for child in element.children if isinstance(child, Element)])
        twin.text = "text" if element.size or element.children else None  # For :empty.
        originals[twin] = element
        return twin

    if page := next(root.find("html"), None):
        return copy(page)
    top = ElementTree.Element("html")
    originals[top] = root
    top.extend([copy(next(root.find("body"), root))])
    return top
