"""Markdown as HTML, for the page and the desk."""

import html
import re
import textwrap
from collections.abc import Sequence
from pathlib import PurePath

from markdown_it.token import Token

from limner.documents import front_matter, splicing
from limner.documents.forms import FIGURE_TAG
from limner.documents.html.visibility import without_hidden
from limner.documents.markdown import syntax
from limner.documents.markdown.dialects import Dialect, dialect_of
from limner.documents.markdown.reading import CODE_TAG, foreign_pictures, plain_text
from limner.documents.markdown.scanning import scan
from limner.documents.markdown.visibility import visible
from limner.documents.model import Document
from limner.text import decode

_DEEPEST_NOTE = 5


def to_html(document: Document, markers: Sequence[str]) -> str:
    text, path = decode(document.data)[0], document.path or PurePath(document.name)
    marked = splicing.apply(text, splicing.block_edits(text, document, enumerate(markers)))
    lines, dialect = splicing.split_lines(marked)[0], dialect_of(path)
    shown = visible(lines, front_matter.read(lines), dialect, path)
    source = "\n".join(shown.lines)
    cited = set(re.findall(r"(?m)(?<!^)\[\^([^\[\]\s]+)\]", source))
    return without_hidden(_render(source, dialect, cited, depth=0), shown.sheets)


def _render(source: str, dialect: Dialect, cited: set[str], depth: int) -> str:
    parser = syntax.parser(dialect)
    tokens, _ = syntax.parse(source, dialect)
    for index, token in enumerate(tokens):
        if token.type == "heading_open":  # For a table of contents to link to.
            words = re.sub(r"[^\w -]", "", plain_text(tokens[index + 1]).strip().lower())
            token.attrSet("id", words.replace(" ", "-"))
        elif token.type == "definition":
            token.hidden = True
        elif token.type == "foreign":
            token.type = "html_block"
            token.content = _foreign_html(token.content, dialect, cited, depth)
        elif token.type == "footnote_reference_open":
            label = token.meta["label"]
            opening = f'<aside class="limner-footnote"{"" if label in cited else " hidden"}>'
            token.type, token.content = "html_block", f"{opening}<sup>{html.escape(label)}</sup>"
        elif token.type == "footnote_reference_close":
            token.type, token.content = "html_block", "</aside>"
        elif token.type == "inline":
            _show_inline(token)
            if len(spans := token.children or []) == 1 and "alt" in spans[0].meta:
                tokens[index - 1].hidden = tokens[index + 1].hidden = True
                label = parser.renderer.render(spans[0].children or [], parser.options, {})
                figure = _figure(str(spans[0].attrs["src"]), spans[0].meta["alt"], label)
                token.type, token.content = "html_block", figure
    return str(parser.renderer.render(tokens, parser.options, {}))


def _show_inline(inline: Token) -> None:
    for child in inline.children or ():
        if child.type == "footnote_ref":
            label = html.escape(child.meta["label"])
            child.type, child.content = "html_inline", f"<sup>{label}</sup>"
        elif child.type == "image":
            for part in child.children or ():  # The renderer drops escapes from alt text.
                part.type = part.type.replace("text_special", "text")


def _figure(source: str, alt: str, caption_html: str) -> str:
    image = f'<img src="{html.escape(source)}" alt="{html.escape(alt)}">'
    return f"<figure>{image}<figcaption>{caption_html}</figcaption></figure>"


def _foreign_html(source: str, dialect: Dialect, cited: set[str], depth: int) -> str:
    """Templates cannot be run here, so the page shows what they enclose."""

    def rendered(body: str) -> str:
        if depth > _DEEPEST_NOTE or CODE_TAG.match(source):
            return f"<pre><code>{html.escape(body.strip())}</code></pre>"
        return _render(textwrap.dedent(body), dialect, cited, depth + 1)

    source = source.strip()
    if source.startswith(("import ", "export ")):
        return ""
    if FIGURE_TAG.match(source):
        found = foreign_pictures(source)
        return "".join(_figure(p.source, p.alt, html.escape(p.caption)) for p in found)
    if source.startswith("$$"):
        return f"<pre>{html.escape(source.strip('$').strip())}</pre>"
    if note := syntax.INDENTED_NOTE.match(source):
        title = f"<p><b>{html.escape(note['title'] or '')}</b></p>" * bool(note["title"])
        return f"<aside>{title}{rendered(source[note.end() :])}</aside>"
    if re.match("<(table|figure|picture|nav)", source):
        return source
    found_tags = scan(source, dialect)
    opening = next((tag for tag in found_tags.tags if tag.start == 0), None)
    if opening is None:
        return source if source.startswith("<") else re.sub(r"(?s)\{[^{}]*\}+|^:::.*", "", source)
    closer = found_tags.closers.get(opening)
    inner = rendered(source[opening.end : closer.start]) if closer else ""
    rest = source[(closer or opening).end :]
    # A component's attributes may hold code, which HTML would show from its first ">" on.
    is_html = opening.kind == "html" and "{" not in source[: opening.end]
    if is_html:
        inner = (
            source[: opening.end] + inner + (source[closer.start : closer.end] if closer else "")
        )
    elif inner:
        inner = f"<aside>{inner}</aside>"
    return inner + (rendered(rest) if rest.strip() else "")
