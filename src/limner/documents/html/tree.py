"""HTML as a tree that remembers where in the source each part lies, which lxml's does not."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from html.parser import HTMLParser

from limner.documents import limits


def set_of(text: str) -> frozenset[str]:
    return frozenset(text.split())


HEADINGS = set_of("h1 h2 h3 h4 h5 h6")
BLOCKS = HEADINGS | set_of(
    "address article aside blockquote body center dd details dialog div dl dt fieldset figcaption"
    " figure footer form head header hgroup hr html li main menu nav ol p pre section summary"
    " table tbody td tfoot th thead tr ul"
)
VOID = set_of("area base br col embed hr img input link meta param source track wbr")
_IN_HEAD = set_of("base link meta noscript script style template title")
# A start tag: the open elements that it ends, and those beyond which it does not look.
_IMPLIED_ENDS = {
    "li": (set_of("li"), set_of("ul ol menu")),
    "dt": (set_of("dt dd"), set_of("dl")),
    "dd": (set_of("dt dd"), set_of("dl")),
    "td": (set_of("td th"), set_of("table")),
    "th": (set_of("td th"), set_of("table")),
    "tr": (set_of("tr"), set_of("table")),
    "option": (set_of("option"), set_of("select")),
    "a": (set_of("a"), BLOCKS),
}


@dataclass(slots=True, eq=False)
class Text:
    text: str
    start: int
    end: int


@dataclass(slots=True, eq=False)
class Element:
    tag: str
    attrs: dict[str, str]
    start: int
    content_start: int
    content_end: int = 0
    end: int = 0
    children: list[Element | Text] = field(default_factory=list)
    size: int = 0  # Characters of text within it, links and scripts apart.
    has_blocks: bool = False
    has_link: bool = False
    has_main: bool = False  # Or an <h1>.

    @property
    def classes(self) -> list[str]:
        return self.attrs.get("class", "").split()

    def walk(self, skip: Callable[[Element], bool] = lambda _: False) -> Iterator[Element | Text]:
        """Itself and all within it, in order, without the elements that `skip` picks."""
        stack: list[Element | Text] = [self]
        while stack:
            node = stack.pop()
            if isinstance(node, Element):
                if node is not self and skip(node):
                    continue
                stack += reversed(node.children)
            yield node

    def find(self, *tags: str) -> Iterator[Element]:
        return (node for node in self.walk() if isinstance(node, Element) and node.tag in tags)


@dataclass(slots=True, eq=False)
class Root(Element):
    comments: list[tuple[int, int]] = field(default_factory=list)  # Their starts and ends.


def parse(source: str) -> Root:
    limits.check(source.count("<"), limits.HTML_TAGS, "tags")
    limits.check_references(source)
    builder = _Builder(source)
    # The space flushes the last text. close() would take quadratic time over an unfinished tag.
    builder.feed(source + " ")
    builder.close_to(0, min(builder.here(), len(source)))
    return builder.root


class _Builder(HTMLParser):
    def __init__(self, source: str) -> None:
        super().__init__()
        self.source = source
        self.line_starts = [0, *(found.end() for found in re.finditer("\n", source))]
        self.root = Root("", {}, 0, 0)
        self.open: list[Element] = [self.root]
        self.open_tags = Counter[str]()
        self.last_text: Text | None = None

    def here(self) -> int:
        line, column = self.getpos()
        offset = self.line_starts[line - 1] + column
        if self.last_text:  # Text ends where the next thing starts.
            self.last_text.end, self.last_text = min(offset, len(self.source)), None
        return offset

    def close_to(self, depth: int, at: int) -> None:
        while len(self.open) > depth:
            element = self.open.pop()
            self.open_tags[element.tag] -= 1
            element.content_end = element.end = at
            if self.open:
                parent = self.open[-1]
                parent.has_blocks |= element.has_blocks or element.tag in BLOCKS
                parent.has_link |= element.has_link or element.tag == "a"
                parent.has_main |= element.has_main or element.tag in ("main", "h1")
                if element.tag not in ("a", "script", "style", "svg") or element.has_blocks:
                    parent.size += element.size

    def close_nearest(self, tags: frozenset[str], stops: frozenset[str], at: int) -> Element | None:
        if any(self.open_tags[tag] for tag in tags):
            for depth in range(len(self.open) - 1, 0, -1):
                element = self.open[depth]
                if element.tag in tags:
                    self.close_to(depth, at)
                    return element
                if element.tag in stops:
                    break
        return None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        limits.check(len(attrs), limits.HTML_ATTRIBUTES, "attributes in a tag")
        at = self.here()
        if self.open[-1].tag == "head" and tag not in _IN_HEAD:
            self.close_to(len(self.open) - 1, at)
        if tag in BLOCKS:
            self.close_nearest(frozenset("p"), BLOCKS, at)
        if tag in _IMPLIED_ENDS:
            self.close_nearest(*_IMPLIED_ENDS[tag], at)
        after = at + len(self.get_starttag_text() or "")
        element = Element(tag, {key: value or "" for key, value in attrs}, at, after)
        self.open[-1].children.append(element)
        self.open.append(element)
        self.open_tags[tag] += 1
        limits.check(len(self.open), limits.HTML_NESTING, "levels of nesting")
        if tag in VOID:
            self.close_to(len(self.open) - 1, after)

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.handle_starttag(tag, attrs)
        if tag not in VOID:
            self.close_to(len(self.open) - 1, self.open[-1].content_start)

    def handle_endtag(self, tag: str) -> None:
        at = self.here()
        tags = HEADINGS if tag in HEADINGS else frozenset([tag])
        if element := self.close_nearest(tags, frozenset() if tag in BLOCKS else BLOCKS, at):
            element.end = self.source.find(">", at) + 1

    def handle_data(self, data: str) -> None:
        at = self.here()
        self.last_text = Text(data, at, at)
        self.open[-1].children.append(self.last_text)
        self.open[-1].size += len(data.strip())

    def handle_comment(self, data: str) -> None:
        at = self.here()
        self.root.comments.append((at, self.source.find(">", at + len(data) + 2) + 1))

    def handle_decl(self, decl: str) -> None:
        self.here()

    def handle_pi(self, data: str) -> None:
        self.here()
