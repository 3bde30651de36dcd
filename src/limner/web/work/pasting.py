"""The format of a pasted text, which has no name to tell it by."""

import re

from limner.documents.html.tree import Text, parse
from limner.documents.model import Document
from limner.documents.reading import parse_document
from limner.documents.splicing import split_lines
from limner.errors import LimnerError

_PAGE = re.compile(r"(?i)\s*<(\?xml|!doctype|html|body|head|!-- wp:)")
_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*\r?\n(?s:.{0,10000}?)\n\1[ \t]*(\r?\n|$)")
_ITEM = re.compile(r" {0,3}([-*+]|\d{1,3}[.)]) |>")
_MARKUP = re.compile(
    r"\]\([^()\s]{1,500}[) ]|\*\*\w|^(```|~~~|#{2,6} |\|.*\|)|</[a-z]+>|<(!--|img )|\{[{%]",
    re.MULTILINE,
)


def suffix_of(text: str) -> str:
    text = text.lstrip("\ufeff")
    if _FRONT_MATTER.match(text.lstrip()):
        return ".md"
    if _PAGE.match(text) or _is_all_elements(text):
        return ".html"
    if _MARKUP.search(text):
        return ".md"
    # Markdown joins lines into one paragraph, and takes indented ones for code.
    lines, plain, marked = split_lines(text)[0], _read(text, ".txt"), _read(text, ".md")
    if plain and marked and plain.title and not marked.title and not any(map(_ITEM.match, lines)):
        return ".txt"  # A headline with no mark would be a paragraph.
    missed = _first_lines(plain) - _first_lines(marked)
    return ".md" if all(_ITEM.match(lines[number - 1]) for number in missed) else ".txt"


def _is_all_elements(text: str) -> bool:
    """Markdown may open with a tag too, but has words of its own between them."""
    if not text.lstrip().startswith("<"):
        return False
    between = "".join(node.text for node in parse(text).children if isinstance(node, Text))
    return not between.strip() and not re.search(r"\n\s*\n#{1,6} ", text[:100_000])


def _read(text: str, suffix: str) -> Document | None:
    try:
        return parse_document(text.encode(errors="replace"), f"text{suffix}")
    except LimnerError:
        return None


def _first_lines(document: Document | None) -> set[int]:
    """Of its paragraphs."""
    return {each.line for each in document.paragraphs if each.line} if document else set()
