"""What the writer asks for in the text: `<!-- picture: ... -->`, or `[picture: ...]` on a line."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from limner.documents.model import Document, Figure, Span

# Limner's own note in plain text ends in <file>, and so is no wish.
_BRACKETS = re.compile(r"(?i)\s*\[\s*picture\s*:([^\[\]<>\n]{1,500})\]\s*")
_COMMENT = re.compile(r"(?is)<!--+\s*picture\s*:(.{1,500}?)-*-->")


def bracketed(text: str) -> str:
    """The phrase, if the text is a wish and nothing else."""
    found = _BRACKETS.fullmatch(text)
    return found[1].strip() if found else ""


def in_comments(
    text: str, comments: Iterable[Span], hidden: Iterable[Span]
) -> Iterator[tuple[Span, str]]:
    """The comments that are wishes, with their phrases. One within hidden text is not."""
    covers, covered = sorted(hidden, reverse=True), 0
    for start, end in sorted(comments):
        while covers and covers[-1][0] <= start:
            covered = max(covered, covers.pop()[1])
        if start >= covered and (found := _COMMENT.fullmatch(text, start, end)):
            yield (start, end), found[1]


def with_wishes_filled(
    document: Document, figures: Sequence[Figure]
) -> tuple[Document, list[Figure]]:
    """Each figure that fills a wish gets a place of its own there, numbered after the others.

    One that has been moved since stays where it is, but the wish's line still goes.
    """
    waiting, placed = list(document.wishes), list(figures)
    places, removed = list(document.anchors.places), []
    for is_there in True, False:
        for index, figure in enumerate(placed):
            same = (wish for wish in waiting if figure.wish and wish.phrase == figure.wish)
            wish = next((w for w in same if not is_there or w.paragraph == figure.paragraph), None)
            if wish:
                waiting.remove(wish)
                removed += [wish.written] if wish.written else []
                place = len(places) if is_there else figure.paragraph
                places += [wish.anchor] * is_there
                placed[index] = replace(figure, paragraph=place, wish="")
    anchors = replace(document.anchors, places=tuple(places), removed=tuple(removed))
    return replace(document, anchors=anchors), placed
