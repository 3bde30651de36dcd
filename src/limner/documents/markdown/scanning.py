"""Code, comments and pairs of tags: what may open anywhere in a text, and span its blocks."""

import re
from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from limner.documents import limits
from limner.documents.markdown.dialects import Dialect
from limner.documents.model import Span

# A pattern for the opening of each kind of comment, and one for its end.
_COMMENTS = {
    r"<!--": r"-->",
    r"<\?": r"\?>",
    r"<%": r"%>",
    r"%%": r"%%",  # Obsidian.
    r"\{%-?\s*comment\b": r"\{%-?\s*endcomment\s*-?%\}",  # Liquid.
    r"\{%-?\s*#": r"%\}",
    r"\{#(?![\w:.-]+(?:\s[^#{}\n]*)?\})": r"#\}",  # Jinja and Nunjucks; not {#an-id}.
    r"\{\{(?:- )?/\*": r"\*/(?: -)?\}\}",  # Go.
    r"\{\{!--": r"--\}\}",  # Handlebars.
    r"\{\{!": r"\}\}",
    r"\{\s{0,9}/\*": r"\*/\s{0,9}\}",  # MDX.
    r"\{::comment\}": r"\{:/(?:comment)?\}",  # kramdown.
    r"\{>>": r"<<\}",  # CriticMarkup's comments and deletions.
    r"\{--": r"--\}",
    r"\{~~": r"~>",
}
_CLOSERS = list(_COMMENTS.values())
_OPENING = re.compile(
    r"(?:^|(?=[`\\<%{]))(?:"  # This quick test passes over most of a text.
    r"^(?P<margin>[ \t>]*+(?:(?:[-*+:]|\d{1,9}[.)])[ \t]++)?)(?P<fence>`{3,}+(?!.*`)|~{3,}+).*"
    r"|(?<=\n\n)(?P<indented> {4}|\t)"
    r"|(?P<listing>\{(?:%-?|\{[<%])\s*+highlight\b[^{}]*+\}+)"
    r"|(?P<ticks>`++)|\\[`<{%]|(?=[<%{])(?:"
    + "|".join(f"(?P<c{number}>{opening})" for number, opening in enumerate(_COMMENTS))
    + "))",
    re.MULTILINE,
)
# What is indented below one of these is its body, and not code.
_CONTAINER = re.compile(r"\s*([-*+:~]\s|\d+[.)]\s|!!!|\?\?\?|===|\[\^|<|\{|:::|///)")

_BRACES = r"\{(?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\}){0,99}+\}){0,99}+\}"
_TAG = re.compile(
    r"(?:^|(?=[{<\\$+=]))(?:"
    r"\{\{[<%]\s*+(?P<shortcode>/?\s*+[\w./-]+)(?:[^{}]++|\{(?!\{)|\}(?!\})){0,99}+(?:\}\})?"
    r"|\{%-?\s*+(?P<liquid>/?\w+)(?:[^%{]++|\{(?!%)|%(?!\})){0,99}+(?:%\})?"
    r"|\{\{(?P<handlebars>[#/]\w+)[^{}]*+\}\}"
    r"|<(?P<html>/?(?:[A-Za-z][\w.:-]*+(?=[\s/>]|$)|(?=>)))"
    rf"""(?:(?:[^<>"'{{]++|"[^"]*+"|'[^']*+'|{_BRACES}){{0,99}}+>)?"""
    r"|\\(?P<latex>(?:begin|end)\{\w+\*?\})"
    r"|^[ \t>]*+(?P<note>:{3,}+|/{3,}+)(?P<label>.*)"
    r"|(?P<toggle>\$\$|^>>>$|^-+8<-+$)"
    r"|(?P<bracket>\{::\w+[^{}/]*+\}|\{:/\w*\}|\{\+\+|\+\+\}|\{==|==\}|^\\\[|\\\]$))",
    re.MULTILINE,
)


class Tag(NamedTuple):
    kind: str  # A group of `_TAG`.
    name: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Scan:
    markup: str  # The text, with its code and comments blanked out.
    comments: list[Span]
    fences: list[Span]
    tags: list[Tag]  # Those that open something, or stand alone.
    closers: dict[Tag, Tag]


@lru_cache(maxsize=1)  # A text with nothing to hide is scanned twice running.
def scan(text: str, dialect: Dialect) -> Scan:
    code, fences, comments = _code_and_comments(text, dialect)
    pieces, done = [], 0
    for start, end in sorted(code + fences + comments):
        pieces += [text[done:start], "\n".join("_" * len(n) for n in text[start:end].split("\n"))]
        done = end
    markup = "".join([*pieces, text[done:]])
    return Scan(markup, comments, fences, *_tags(markup))


def _code_and_comments(text: str, dialect: Dialect) -> tuple[list[Span], list[Span], list[Span]]:
    """In one pass, since whichever opens first makes plain text of the other."""
    code: list[Span] = []
    fences: list[Span] = []
    comments: list[Span] = []
    gaps = [gap.start() for gap in re.finditer(r"\n[ \t]*\n|\n *(?=```|#+ )|\Z", text)]
    unindented = [0, *(line.end() for line in re.finditer(r"\n(?= {0,3}\S)", text))]
    absent_until: dict[str, int] = {}

    def end_of(closer: str, start: int, stop: int = len(text)) -> int | None:
        if absent_until.get(closer, -1) < stop:
            if found := re.compile(closer, re.MULTILINE).search(text, start, stop):
                return found.end()
            absent_until[closer] = stop
            limits.check(len(absent_until), 1000, "kinds of code marks that are never closed")
        return None

    at = 0
    while found := _OPENING.search(text, at):
        start, at, kind = found.start(), found.end(), found.lastgroup
        end: int | None = None
        if kind == "fence":
            mark, margin = found["fence"], len(found["margin"].expandtabs(4))
            closer = rf"^[ \t>]{{0,{min(margin, 99) + 3}}}{mark[0]}{{{len(mark)},}}[ \t]*$"
            end = end_of(closer, at) or (None if margin else len(text))
            fences += [(start, end)] if end else []
        elif kind == "indented":
            above = unindented[bisect_right(unindented, start) - 1]
            if dialect != "mdx" and not _CONTAINER.match(text, above, min(start, above + 20)):
                end = end_of(r"(?=\n {0,3}\S|\Z)", at) or len(text)
                code.append((start, end))
        elif kind == "listing":
            if end := end_of(r"(?=\{(%-?\s*end|\{[<%]\s*/\s*)highlight)", at):
                code.append((at, end))
        elif kind == "ticks":
            gap = gaps[bisect_right(gaps, start)]
            if end := end_of(rf"(?<!`)`{{{len(found[0])}}}(?!`)", at, gap):
                code.append((start, end))
        elif kind:
            end = end_of(_CLOSERS[int(kind[1:])], at)
            opens_line = text[start - 1 : start] in ("", "\n")
            if not end and opens_line and text.startswith(("<!--", "%%\n", "%% "), start):
                end = len(text)
            comments += [(start, end)] if end else []
        else:
            code.append((start, at))
        at = end or at
    return code, fences, comments


def _tags(markup: str) -> tuple[list[Tag], dict[Tag, Tag]]:
    tags: list[Tag] = []
    closers: dict[Tag, Tag] = {}
    waiting: dict[tuple[str, str], list[Tag]] = defaultdict(list)
    for count, found in enumerate(_TAG.finditer(markup)):
        limits.check(count, limits.HTML_TAGS, "tags")
        kind = "note" if found["note"] else found.lastgroup or ""
        name = found[kind]
        if kind == "note":
            name, closes = name[0], not found["label"].strip()
        elif kind == "toggle":
            closes = bool(waiting[kind, name])
        elif kind == "bracket":
            closes = name.startswith(("{:/", "++", "==", "\\]"))
            name = name[1].replace("]", "[")
        else:
            closes = name.startswith("/") or (kind in ("liquid", "latex") and name[:3] == "end")
            name = re.sub(r"^[/#]\s*|^(end|begin)" if closes or kind == "latex" else "^#", "", name)
            name = name.lower() if kind == "html" and name.isupper() and name[1:] else name
        tag = Tag(kind, name, *found.span())
        if not closes:
            tags.append(tag)
            if not re.search(r"/(>|[>%]\}\}?)$", found[0][-4:]) or kind == "note":
                waiting[kind, name].append(tag)
        elif waiting[kind, name]:
            closers[waiting[kind, name].pop()] = tag
    return tags, closers
