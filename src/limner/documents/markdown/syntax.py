"""What site generators add to Markdown: shortcodes, Liquid, JSX and notes.

CommonMark would read all of it as prose, and a figure could land in the middle of it.
"""

import html
import re

from markdown_it import MarkdownIt
from markdown_it.common.utils import escapeHtml
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.footnote import footnote_plugin

from limner.documents import limits
from limner.documents.markdown.dialects import Dialect
from limner.documents.markdown.enclosures import Enclosures, enclosures
from limner.errors import DocumentError

# MkDocs' notes, details and tabs, whose body is indented.
INDENTED_NOTE = re.compile(
    r"""(?:!!!|\?\?\?\+?|===[+!]*(?= +"))(?= *["\w])[^"\n]*(?:"(?P<title>.*)")?.*"""
)

_OPENERS = {"{{<": ">}}", "{{%": "%}}", "{%": "%}", "{{": "}}"}
_JSX = re.compile(r"</?(?:[A-Z][\w.]*(?=[\s/>]|$)|>)")
_ESM = re.compile(r"(import|export)\s")
_INLINE = re.compile(
    r"\{\{[^{}]{0,500}\}\}|\{%[^{}]{0,500}%\}|\{ ?(?:[:#.]|[\w-]{1,30}=)[^{}\n]{0,2000}\}"
    r"|(!?)\[\[([^\[\]\n]{1,300})\]\]|\[![A-Za-z]+\][+-]?"
)
_ALT = re.compile(r"""[{ ](?:fig-)?alt=(?:"([^"]*)"|'([^']*)')""")
# Typed by a slip on a Mac, or pasted from the web, where a heading or an item was meant.
_HARD_SPACE = re.compile(r"^(#{1,6}|[-*+]|\d{1,3}\.)\xa0", re.MULTILINE)
_MARK = re.compile(r"[^\w\s.,;?'\"()/’“”]|_")
_TEMPLATED_LINK = re.compile(r"\]\(\{[{%][^{}\n]{0,300}[%}]\}")
_LONGEST_TAG = 60  # Lines.


class _Parser(MarkdownIt):
    def normalizeLink(self, url: str) -> str:
        return url  # As written; the page's sanitiser judges links.


def parser(dialect: Dialect) -> MarkdownIt:
    options = {"maxNesting": limits.MARKDOWN_NESTING + 2, "inline_definitions": True}
    markdown = _Parser("commonmark", options)
    markdown.enable(["table", "strikethrough"])
    markdown.use(footnote_plugin, inline=False, move_to_end=False)
    markdown.use(deflist_plugin)
    if dialect == "mdx":
        markdown.disable("code")  # MDX lets authors indent freely.
    markdown.block.ruler.before("table", "limits", _check_progress, {"alt": ["blockquote"]})
    markdown.block.ruler.after("fence", "foreign", _foreign_block, {"alt": ["paragraph"]})
    markdown.core.ruler.before("inline", "templated_links", _close_up_templated_links)
    markdown.core.ruler.before("inline", "limits", lambda state: _check_limits(state.tokens))
    markdown.inline.ruler.before("link", "foreign_inline", _foreign_inline)
    return markdown


def parse(source: str, dialect: Dialect) -> tuple[list[Token], Enclosures]:
    limits.check_references(source)
    source = _HARD_SPACE.sub(r"\1 ", source)
    enclosed = enclosures(source, dialect)
    tokens = parser(dialect).parse(source, {"mdx": dialect == "mdx", "asides": enclosed.asides})
    spans = (span for token in tokens for span in token.children or ())
    linked = sum(len(str(value)) for span in spans for value in span.attrs.values())
    allowed = limits.MARKDOWN_LINK_EXPANSION * max(len(source), 10_000)
    limits.check(linked, allowed, "characters in links, for a text of its size")
    return tokens, enclosed


def _check_limits(tokens: list[Token]) -> None:
    for token in tokens:
        limits.check(token.level, limits.MARKDOWN_NESTING, "levels of nesting")
        if token.type == "inline" and len(token.content) > limits.MARKDOWN_PARAGRAPH_MARKS:
            marks = _MARK.subn("", re.sub(r"base64,[\w+/]+", "", token.content))[1]
            limits.check(marks, limits.MARKDOWN_PARAGRAPH_MARKS, "markup signs in a paragraph")


def _check_progress(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Runs at each block and, silently, at each table row and each line that may end a quote."""
    limits.check(len(state.tokens) // 3, limits.MARKDOWN_BLOCKS, "blocks and table cells")
    bars = state.src.count("|", state.bMarks[line], state.eMarks[line])
    limits.check(bars, limits.MARKDOWN_PARAGRAPH_MARKS, "markup signs in a paragraph")
    # Each quotation looks ahead as far as the next blank line.
    state.env["looked_ahead"] = state.env.get("looked_ahead", 0) + silent
    if state.env["looked_ahead"] > 2 * limits.LINES:
        raise DocumentError("Too many quotations run together. Put a blank line after each.")
    return False


def _foreign_block(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    if state.level or state.is_code_block(first):
        return False
    last = _last_foreign_line(state, first, end, interrupting=silent)
    if last is None:
        return False
    if not silent:
        token = state.push("foreign", "", 0)
        token.map = [first, last + 1]
        token.content = state.getLines(first, last + 1, 0, False)
        state.line = last + 1
    return True


def _last_foreign_line(state: StateBlock, first: int, end: int, interrupting: bool) -> int | None:
    def line(number: int) -> str:
        return state.src[state.bMarks[number] : state.eMarks[number]].strip()

    opening = line(first)
    if INDENTED_NOTE.match(opening):
        last = first
        for number in range(first + 1, first + 1 if interrupting else end):
            if not state.isEmpty(number):
                if state.sCount[number] < 4:
                    break
                last = number
        return last
    if opening[:1] not in "{<:$/\\ie":
        return None
    last = state.env["asides"].get(first, first)
    if first < last < end and opening[0] not in "ie":
        return int(last)
    if opening.startswith((":::", "/// ")) or opening in ("$$", "///"):
        return first
    if interrupting:
        return None
    if state.env["mdx"] and _ESM.match(opening):
        depth = 0  # Blank lines may stand within braces.
        for last in range(first, end):
            depth += sum(map(line(last).count, "{([")) - sum(map(line(last).count, "})]"))
            if depth <= 0 and (last + 1 == end or state.isEmpty(last + 1)):
                return last
        return end - 1
    closer = next((end for start, end in _OPENERS.items() if opening.startswith(start)), "")
    if opening.startswith("$$"):
        closer = "$$"
    elif _JSX.match(opening):
        closer = ">"
    elif not closer and state.env["mdx"] and opening.startswith("{"):
        closer = "}"
    for last in range(first, min(end, first + _LONGEST_TAG) if closer else 0):
        rest = line(last)[1:] if last == first else line(last)
        if rest.endswith(closer) and not rest.endswith("=>"):
            return last
        if closer in rest and (last == first or closer not in (">", "}")):
            break  # Prose goes on after the tag.
    return None


def _close_up_templated_links(state: StateCore) -> None:
    """A template tag in a link's address has spaces, with which CommonMark sees no link."""
    for token in state.tokens:
        if token.type == "inline":
            token.content = _TEMPLATED_LINK.sub(lambda tag: "".join(tag[0].split()), token.content)


def _foreign_inline(state: StateInline, silent: bool) -> bool:
    """Drops template tags and attribute lists, and reads Obsidian's links and embeds."""
    found = _INLINE.match(state.src, state.pos, state.posMax)
    if not found or (found[0][0] == "[" and state.src[found.end() : found.end() + 1] == "("):
        return False
    if silent and found[0][0] == "[":
        return False  # Link labels count their own brackets.
    if not silent and re.match(r"\{\{[^<%]", found[0]):  # Not prose, but a page should show it.
        state.push("html_inline", "", 0).content = escapeHtml(found[0])
    elif not silent and (alt := _ALT.search(found[0])) and state.tokens and not state.pending:
        state.tokens[-1].meta["alt"] = html.unescape(alt[1] or alt[2] or "")
    elif not silent and found[2]:
        target, _, label = found[2].partition("|")
        if not found[1]:
            state.pending += label or target
        elif re.search(r"\.(png|jpe?g|gif|webp|avif|svg|bmp)$", target, re.IGNORECASE):
            token = state.push("image", "img", 0)
            token.attrs = {"src": target, "alt": ""}
            token.children = []
            if label := re.sub(r"(^|\|)\d+(x\d+)?$", "", label):  # Without its size.
                state.md.inline.parse(label, state.md, state.env, token.children)
    state.pos = found.end()
    return True
