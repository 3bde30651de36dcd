"""A Markdown text without what its author's program would not show."""

import html
import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from pathlib import PurePath

from limner.documents import splicing, wishes
from limner.documents.front_matter import FrontMatter
from limner.documents.markdown.dialects import PANDOC, Dialect
from limner.documents.markdown.scanning import Scan, scan
from limner.documents.model import Span

_HIDING_TAG = re.compile(
    r"\{%-?\s*(capture|macro|set|doc|if\s+(false|nil)\s*-?%\}|unless\s+true\s*-?%\})"
    r"|\{\{[<%]\s*(comments?|hidden|hide|private|draft|todo)\b|\{\{#if false|\\begin\{comment\}"
    r"|\s*(:::+|///+)\s*(comment|hidden|notes|\{comment\})\s*$"
)
_HIDDEN_LINE = re.compile(r"(?m)^ {0,3}(\[[^\[\]\n]*\]: *(#|<>)(?!\S)|\*\[[^\[\]\n]+\]:).*|~~\}")
_MYST = re.compile(r"(?m)^(```|:::)\{[a-z-]+\}")
_PANDOC_METADATA = re.compile(r"(?m)(?<=\n\n)---\n[\w-]+:(?:.*\n){1,200}?(?:---|\.\.\.)$")
_NEVER_TRUE = re.compile(r"\{\s{0,9}(?:(?:false|null|undefined)\s*&&|//)")
_MAY_HIDE = re.compile(
    r"(?i)<(script|style|link|template|noscript|noembed|dialog|datalist|video|audio|canvas|object"
    r"|iframe|rp)\b|<[a-z][^<>]*\s(hidden|popover|style|class|classname|color)\b"
)
_ATTRIBUTES = re.compile(r"\{(?<![{$]\{):?\s*+((?:[.#]\w|hidden\b|[\w-]+=)[^{}\n]{0,500})\}")
_ATTRIBUTE = re.compile(r"""([.#]?)([\w:-]+)(?:=(?:"([^"]*)"|'([^']*)'|(\S*)))?""")
_CHUNK = re.compile(r"[ \t>]*`{3,} *\{(=?\w+)(.*)")
_CHUNK_OPTION = re.compile(r"(?m)^[ \t>]*(#|//|--|%%)\|.*")
_ECHO = re.compile(r"""\b(echo|include)\s*[=:]\s*["']?(\w+)""")
_DEFAULT_OPTIONS = re.compile(r"opts_chunk\$set\([^()]*")


@dataclass(frozen=True, slots=True)
class Visible:
    lines: list[str]
    origins: list[Span]  # For each line, the first and last lines of the source that it stands for.
    sheets: list[str]  # Its style sheets.
    wishes: list[tuple[Span, str]]  # Those in comments: their first and last lines, and phrases.


def visible(lines: list[str], matter: FrontMatter, dialect: Dialect, path: PurePath) -> Visible:
    """What is hidden is cut out with its line ends, so that no figure can come to stand in it."""
    text = "\n".join([""] * matter.lines + lines[matter.lines :]).replace("\0", "") + "\n"
    found = scan(text, dialect)
    spans, sheets = _hidden_html(found, path)
    spans += _hidden_by_syntax(found, text, dialect)
    spans += _hidden_by_attributes(found, text, dialect, sheets)
    if dialect in PANDOC:
        spans += _hidden_code(found, text, matter)
    asked, partings, line, done = [], set(), 0, 0
    for (start, end), phrase in wishes.in_comments(text, found.comments, spans):
        line, done = line + text.count("\n", done, start), start
        asked.append(((line, line + text.count("\n", start, end)), phrase))
        if text[start - 1] == "\n":
            partings.add(line)
    return Visible(*_without(spans + found.comments, text, partings), sheets, asked)


def _without(spans: list[Span], text: str, partings: set[int]) -> tuple[list[str], list[Span]]:
    """The `partings` are lines that stay, though empty, to end the paragraph above."""
    lines, origins = [""], [(0, 0)]
    cut: set[int] = set()
    done = number = 0
    for start, end in [*sorted(spans), (len(text), len(text))]:
        rest, *others = text[done:start].split("\n")
        lines[-1] += rest
        lines += others
        origins += [(n, n) for n in range(number + 1, number + 1 + len(others))]
        number += len(others) + text.count("\n", max(done, start), end)
        done = max(done, end)
        cut.add(len(lines) - 1)
        if end < len(text):  # Otherwise it is never closed, and figures must stay above it.
            origins[-1] = (origins[-1][0], number)
    source, kept, filled = text.split("\n"), [], None
    for at, line in enumerate(lines):
        first, last = origins[at]
        if line.strip() or at not in cut or first in partings:
            kept.append(at)
            filled = at if line.strip() else filled
        elif filled is not None and at < len(lines) - 1:
            # Parted from the block above, an indented comment would show as code.
            top, bottom = origins[filled]
            if source[first].startswith((" ", "\t")) or first == bottom + 1:
                origins[filled] = (top, last)
    return [lines[at] for at in kept], [origins[at] for at in kept]


def _hidden_by_syntax(found: Scan, text: str, dialect: Dialect) -> Iterator[Span]:
    markup = found.markup
    branches = [tag.start for tag in found.tags if tag.name in ("else", "elsif", "elif")]
    for tag, closer in found.closers.items():  # Inner ones come first, and take their branches.
        end = closer.end
        if tag.kind == "liquid" and tag.name in ("if", "unless", "case", "for"):
            own = slice(bisect_right(branches, tag.start), bisect_right(branches, closer.start))
            end = next(iter(branches[own]), end)
            del branches[own]
        if _HIDING_TAG.match(markup, tag.start, tag.end):
            yield tag.start, end
    yield from (line.span() for line in _HIDDEN_LINE.finditer(markup))
    if dialect in PANDOC:
        yield from (block.span() for block in _PANDOC_METADATA.finditer(markup))
        yield from (code.span() for code in re.finditer(r"(?<!`)`(r|\{\w+\}) [^`\n]+`", text))
    elif _MYST.search(text):
        yield from (line.span() for line in re.finditer(r"(?m)^%.*", markup))
    elif dialect == "mdx" and _NEVER_TRUE.search(markup):
        opened = []
        for brace in re.finditer("[{}]", markup):
            if brace[0] == "{":
                opened.append(brace.start())
            elif opened and _NEVER_TRUE.match(markup, start := opened.pop()):
                yield start, brace.end()


def _hidden_code(found: Scan, text: str, matter: FrontMatter) -> Iterator[Span]:
    """The chunks that knitr and Quarto run but do not print, and every chunk's options."""
    defaults = dict(_ECHO.findall(" ".join([matter.text, *_DEFAULT_OPTIONS.findall(text)])))
    for start, end in found.fences:
        if chunk := _CHUNK.match(text, start):
            lines = list(_CHUNK_OPTION.finditer(text, start, end))
            options = defaults | dict(_ECHO.findall(" ".join([chunk[2], *(n[0] for n in lines)])))
            is_off = any(value.lower() in ("false", "f", "no") for value in options.values())
            if is_off or chunk[1] == "comment" or chunk[1].startswith("="):
                yield start, end
            else:
                yield from (line.span() for line in lines)


def _hidden_html(found: Scan, path: PurePath) -> tuple[list[Span], list[str]]:
    if not _MAY_HIDE.search(found.markup):
        return [], []
    from limner.documents.html.style_sheets import style_sheets
    from limner.documents.html.tree import BLOCKS, VOID, parse
    from limner.documents.html.visibility import remove_hidden

    # Only real tags are left for the parser. An inline one that is never closed gets an end tag
    # with its paragraph, so offsets after it are moved back.
    markup, edits, added = found.markup.replace("<", " "), [], []
    gaps = [gap.start() for gap in re.finditer(r"\n[ \t]*\n|\n\Z", markup)]
    for tag in found.tags:
        source, closer = found.markup[tag.start : tag.end], found.closers.get(tag)
        if tag.kind != "html" or not tag.name or not source.endswith(">"):
            continue
        if closer or (_MAY_HIDE.match(source) and " " in source):
            edits.append((tag.start, tag.end, _as_html(source)))
            if closer:
                edits.append((closer.start, closer.start + 1, "<"))
            elif tag.name not in BLOCKS - {"p"} | VOID and not source.endswith("/>"):
                gap = gaps[min(bisect_right(gaps, tag.end - 1), len(gaps) - 1)]
                added.append((gap, gap, f"</{tag.name}>"))
    added.sort()
    shifts = [0, *accumulate(len(end_tag) for _, _, end_tag in added)]
    moved = [at + shift for (at, _, _), shift in zip(added, shifts[1:], strict=True)]

    def in_source(offset: int) -> int:
        return offset - shifts[bisect_right(moved, offset)]

    root = parse(splicing.apply(markup, edits + added))
    sheets = style_sheets(root, path)
    return [(in_source(n.start), in_source(n.end)) for n in remove_hidden(root, sheets)], sheets


def _as_html(tag: str) -> str:
    """JSX's attributes as HTML of the same length."""

    def style(jsx: re.Match[str]) -> str:
        css = re.sub("(?=[A-Z])", "-", re.sub(r"[\"'\s]", "", jsx[1])).replace(",", ";")
        return f'style="{css[: len(jsx[0]) - 8]}"'.ljust(len(jsx[0]))

    tag = re.sub(r"style=\{\{([^{}]*)\}\}", style, tag).replace("className=", "    class=")
    return tag.replace("hidden={false}", " " * 14)


def _hidden_by_attributes(
    found: Scan, text: str, dialect: Dialect, sheets: list[str]
) -> Iterator[Span]:
    """Pandoc's, kramdown's and Python-Markdown's {.class key=value}, on whatever they follow."""
    markup = found.markup
    lists = list(_ATTRIBUTES.finditer(markup))
    fenced = [(s, e, _ATTRIBUTES.search(text, s, text.find("\n", s))) for s, e in found.fences]
    hiding = _hiding({each[1] for each in (*lists, *(f[2] for f in fenced)) if each}, sheets)
    yield from ((start, end) for start, end, own in fenced if own and own[1] in hiding)
    notes = {text.rfind("\n", 0, t.end): t for t in found.tags if t.kind == "note" and hiding}
    gaps = [0, *(gap.end() for gap in re.finditer(r"\n[ \t]*\n|\Z", markup) if hiding)]
    for each in (each for each in lists if each[1] in hiding):
        start, end = each.span()
        line = text.rfind("\n", 0, start)
        block = bisect_right(gaps, start)
        if note := notes.get(line):
            yield note.start, found.closers[note].end if note in found.closers else len(text)
        elif heading := re.match(r"#+(?= )", markup[line + 1 : line + 9]):
            section = re.compile(rf"\n#{{1,{len(heading[0])}}} |\Z").search(markup, end)
            yield line + 1, section.start() if section and dialect in PANDOC else end
        elif text[start - 1] in "])*_`":
            yield _opening(text, start, max(gaps[block - 1], start - 5000)), end
        else:
            yield gaps[block - 1], gaps[block] - 1 - (gaps[block] < len(text))


def _opening(text: str, end: int, floor: int) -> int:
    """Of the link, span, emphasis or code that ends at `end`."""
    if (mark := text[end - 1]) in "*_`":
        run = end - floor - len(text[floor:end].rstrip(mark))
        return max(floor, text.rfind(mark * run, floor, end - run))
    depth = 0
    for at in range(end - 1, floor - 1, -1):
        depth += (text[at] in "])") - (text[at] in "[(")
        if depth == 0 and text[at] == "[":
            return at - (text[at - 1] == "!")
    return floor


def _hiding(lists: set[str], sheets: list[str]) -> set[str]:
    """Those attribute lists that hide their element in a web page."""
    hiding, elements = set(), {}
    for source in lists:
        found = _ATTRIBUTE.findall(source)
        attrs = {name: "".join(value) for mark, name, *value in found if not mark}
        attrs.update(("id", name) for mark, name, *_ in found if mark == "#")
        classes = [name for mark, name, *_ in found if mark == "."] + attrs.pop("class", "").split()
        if _quarto_hides(classes, attrs):
            hiding.add(source)
        elif classes or sheets or not {"style", "hidden"}.isdisjoint(attrs):
            attrs["class"] = " ".join(classes)
            elements[source] = " ".join(f'{k}="{html.escape(v)}"' for k, v in attrs.items())
    if elements:
        from limner.documents.html.tree import parse
        from limner.documents.html.visibility import remove_hidden

        root = parse("".join(f"<div {attrs}>Text</div>" for attrs in elements.values()))
        probes = dict(zip(elements, root.find("div"), strict=True))
        gone = set(remove_hidden(root, sheets))
        hiding |= {source for source, div in probes.items() if div in gone or not div.children}
    return hiding


def _quarto_hides(classes: list[str], attrs: dict[str, str]) -> bool:
    """For the format html. What depends on a profile or a setting is taken to be private."""
    conditions = {k: v for k, v in attrs.items() if k.startswith(("when-", "unless-"))}
    formats = [
        value.startswith("html") == key.startswith("when")
        for key, value in conditions.items()
        if key.endswith("-format")
    ]
    if "content-hidden" in classes:
        return all(formats)
    if "content-visible" in classes:
        return not all(formats) or not {"when-profile", "when-meta"}.isdisjoint(conditions)
    return "notes" in classes or attrs.get("visibility") == "hidden"
