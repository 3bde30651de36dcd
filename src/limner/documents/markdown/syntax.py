"""What site generators add to Markdown: front matter, shortcodes, Liquid, JSX and fenced notes.

CommonMark would read all of it as prose, and a figure could land in the middle of it.
"""

import re
from collections import defaultdict
from itertools import accumulate

from markdown_it import MarkdownIt
from markdown_it.common.utils import escapeHtml
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.footnote import footnote_plugin

from limner.documents import limits
from limner.errors import DocumentError

_FRONT_MATTER_ENDS = {"---": ("---", "..."), "+++": ("+++",), "{": ("}",)}
_FIELD = re.compile(r"""\s*(["']?[\w .-]+["']?\s*[:=]|\[|#\s*[a-z])""")
_TITLE = re.compile(
    r"""^(?:title|[ \t]*"title")[ \t]*[:=][ \t]*(?:[>|][+-]?)?(.*(?:\n[ \t]+[^"\s].*)*)""", re.M
)

# Tags that may enclose blocks, each pattern giving (mark of a closing tag, name).
_TAG = re.compile(
    r"\{\{[<%]\s*+(/?)\s*([\w./-]+)"
    r"|\{%-?\s*(end)?(\w+)"
    r"|<(/?)([A-Z][\w.]*|details|figure|table|aside|nav|picture|blockquote)(?=[\s>]|$)"
)
_OPENERS = {"{{<": ">}}", "{{%": "%}}", "{%": "%}", "{{": "}}", "{/*": "*/}", "%%": "%%"}
_JSX = re.compile(r"</?(?:[A-Z][\w.]*(?=[\s/>]|$)|>)")
_ESM = re.compile(r"(import|export)\s")
_INLINE = re.compile(
    r"\{\{[^{}]{0,500}\}\}|\{%[^{}]{0,500}%\}|\{[:#.][^{}\n]{0,200}\}|\{/\*[^{}]{0,500}\*/\}"
    r"|%%[^%]{1,500}%%|(!?)\[\[([^\[\]\n]{1,300})\]\]|\[![A-Za-z]+\][+-]?"
)
_TEMPLATED_LINK = re.compile(r"\]\(\{[{%][^{}\n]{0,300}[%}]\}")
_LONGEST_TAG = 60  # Lines.


class _Parser(MarkdownIt):
    def normalizeLink(self, url: str) -> str:
        return url  # As written; the page's sanitiser judges links.


def parser(mdx: bool) -> MarkdownIt:
    options = {"maxNesting": limits.MARKDOWN_NESTING + 2, "inline_definitions": True}
    markdown = _Parser("commonmark", options)
    markdown.enable(["table", "strikethrough"])
    markdown.use(footnote_plugin, inline=False, move_to_end=False)
    if mdx:
        markdown.disable("code")  # MDX lets authors indent freely.
    markdown.block.ruler.before("table", "limits", _check_progress, {"alt": ["blockquote"]})
    markdown.block.ruler.after("fence", "foreign", _foreign_block, {"alt": ["paragraph"]})
    markdown.core.ruler.before("inline", "templated_links", _close_up_templated_links)
    markdown.inline.ruler.before("link", "foreign_inline", _foreign_inline)
    return markdown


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


def front_matter(lines: list[str]) -> tuple[int, str]:
    """How many lines it takes, and the title in it."""
    first = next((n for n, line in enumerate(lines) if line.strip()), 0)
    closers = _FRONT_MATTER_ENDS.get(lines[first].rstrip(), ())
    for last in range(first + 1, len(lines) if closers else 0):
        if lines[last].rstrip() in closers:
            fields = [line for line in lines[first + 1 : last] if line.strip()]
            if fields and not any(_FIELD.match(line[:100]) for line in fields[:5]):
                break  # Only a rule above some prose.
            found = _TITLE.search("\n".join(fields))
            return last + 1, _unquoted(found[1].strip().removesuffix(",")) if found else ""
    return 0, ""


def _unquoted(value: str) -> str:
    if len(value) > 1 and value[0] == value[-1] and value[0] in "\"'":
        return value[1:-1].replace('\\"', '"').replace("''", "'")
    return value


def enclosures(lines: list[str]) -> dict[int, int]:
    """The last line of each shortcode, component, note or formula, by its first line."""
    open_at: dict[str, list[int]] = defaultdict(list)
    pairs: dict[int, int] = {}
    fence = ""
    for number, line in enumerate(lines):
        bare = line.strip()
        if fence or (bare.startswith(("```", "~~~")) and "`" not in bare.lstrip("`")):
            if not fence:
                fence = bare[0] * (len(bare) - len(bare.lstrip(bare[0])))
            elif bare.startswith(fence) and not bare.strip(fence[0]):
                fence = ""
            continue
        if bare.startswith(":::"):
            tags = [(not bare.strip(":"), ":::")]
        elif bare in ("$$", "%%"):
            tags = [(bool(open_at[bare]), bare)]
        else:
            found = _TAG.findall(line)
            tags = [(any(tag[::2]), "|".join(tag[1::2])) for tag in found]
        for closes, name in tags:
            if not closes:
                open_at[name].append(number)
            elif open_at[name]:
                pairs[open_at[name].pop()] = number
    # A tag around most of the text is its layout, and what it encloses is the article.
    size = [0, *accumulate(map(len, lines))]
    return {
        first: last
        for first, last in pairs.items()
        if size[last] - size[first + 1] <= 0.8 * size[-1]
    }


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
    if opening[:1] not in "{<:$%ie":
        return None
    last = state.env["enclosures"].get(first, first)
    if first < last < end and opening[0] not in "ie":
        return int(last)
    if opening.startswith(":::") or opening == "$$":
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
    elif not silent and found[2]:
        target, _, label = found[2].partition("|")
        if not found[1]:
            state.pending += label or target
        elif re.search(r"\.(png|jpe?g|gif|webp|avif|svg|bmp)$", target, re.IGNORECASE):
            token = state.push("image", "img", 0)
            token.attrs = {"src": target, "alt": ""}
            token.children = []
            if not re.fullmatch(r"[\dx]*", label):  # Otherwise it is a size.
                state.md.inline.parse(label, state.md, state.env, token.children)
    state.pos = found.end()
    return True
