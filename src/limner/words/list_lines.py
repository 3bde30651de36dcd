"""The lines of a word list, each without its number or bullet, and cut into cells."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from limner.language.terms import words

LONGEST_LINE = 10_000

Rows = list[tuple[int, list[str]]]  # Each with the number of its line.

_OUTSIDE_BRACKETS = r"(?![^()]{0,200}+\))"
_MARKER = re.compile(
    r"[-–•*·▪◦☐]\s*(?:\[[ x]\]\s*)?|[>+]\s+|[a-z]\)\s+"
    r"|\(?\d{1,4}(?:[.):．、](?!\d)|\s+[-–—=](?=\s))\s*"
)
_NUMBER = re.compile(r"(\d{1,4})\s+(?=\S)")
_LETTER = re.compile(r"\(?(?:[A-Za-z]|[IVX]{2,5}|[ivx]{2,5})[.)]\s+")
_NUMBERED = re.compile(r"(?<!\S)(\d{1,3})[.)]\s*+(?=[^\W\d])")
_DEFINED = re.compile(
    rf"(?<![\s.…])(?:\s++[-–]\s|\s*+(?:[-=]+>|[=＝—→：]|:(?!\d)|[.…]{{3,}}+(?=\s*+\w)))"
    rf"{_OUTSIDE_BRACKETS}|(?<=\.)\s*+(?:[-–]\s|[=—:]){_OUTSIDE_BRACKETS}"
)
_SEPARATOR = re.compile(rf"(?:[,;|，；、]| / ){_OUTSIDE_BRACKETS}")
_COLUMN_GAP = re.compile(r"(?<=\S) {3,}+(?=\S)")
_EMPHASIS = re.compile(r"(\*\*|__)(?=[^\W_])(.{1,200}?)\1")
_BLANK = re.compile(r"_{3,}+")
_UNDERLINE = re.compile(r"\s*+(?:-{3,}+|={3,}+)\s*+")
# As dictionaries write: "owl /aʊl/ (n.) a night bird".
_AS_IN_A_DICTIONARY = re.compile(
    r"(?P<word>[^\W\d][\w '’-]{0,60}?)"
    r"(?: (?P<sound>/[^/ ][^/]{0,40}/|\[[^\]]{0,40}[ɐ-˿æðŋθ][^\]]{0,40}\]))?"
    r"(?: (?:\((?P<part>n|v|adj|adv|noun|verb|adjective|adverb)\.?\)|(?P<short>n|v|adj|adv)\.))?"
    r"(?(sound)|(?(part)|(?(short)|(?!))))(?:[ :=–—-]++(?P<rest>.*))?"
)


class Line(NamedTuple):
    number: int
    cells: list[str]
    is_marked: bool = False  # By a number or a bullet.
    is_defined: bool = False  # Its cells stand apart by a dash, a colon or the like.
    is_heading: bool = False


def rows_of(text: str) -> Rows:
    """Of text that was typed or pasted."""
    rows: Rows = []
    for number, line in enumerate(text.lstrip("\ufeff").splitlines(), 1):
        line = _BLANK.sub("", _EMPHASIS.sub(r"\2", line))
        if _UNDERLINE.fullmatch(line):
            if _is_alone_above(rows, number):
                rows[-1] = number - 1, [f"# {rows[-1][1][0]}"]
        elif line.lstrip().startswith("|"):  # A Markdown table.
            rows.append((number, line.strip().strip("|").split("|")))
        elif line.strip():
            rows.append((number, line.split("\t") if "\t" in line.strip() else [line]))
    return rows


def _is_alone_above(rows: Rows, number: int) -> bool:
    """A rule under one line makes it a heading, and under several it only ends them."""
    above = [each for each, _ in rows[-2:] if each >= number - 2]
    return above == [number - 1] and len(rows[-1][1]) == 1 and not _has_cells(rows[-1][1][0])


def _has_cells(text: str) -> bool:
    return any(each.search(text.rstrip(": ")) for each in (_DEFINED, _SEPARATOR, _COLUMN_GAP))


def lines_of(rows: Rows) -> list[Line]:
    rows = _in_numbered_order([(number, row) for number, row in rows if any(map(words, row))])
    numbers = [int(m[1]) for _, row in rows if (m := re.match(r"\s*(\d{1,4})\W", row[0]))]
    markers = [_MARKER]
    if numbers == [1] or any(n + 1 in numbers for n in numbers[:20]):  # Not "3 bears".
        markers.append(_NUMBER)
    if len({m[0] for _, row in rows if (m := _LETTER.match(row[0].lstrip()))}) > 2:  # "E. coli".
        markers.append(_LETTER)
    return [line for number, row in rows for line in _lines(number, row, markers)]


def _in_numbered_order(rows: Rows) -> Rows:
    """Numbered words that stand side by side get a row each, if no number is skipped."""
    others: Rows = []
    items = []
    for number, row in rows:
        before, *parts = _NUMBERED.split("\t".join(row).strip())
        if before:
            others.append((number, row))
        else:
            pairs = zip(parts[::2], parts[1::2], strict=True)
            items += [(int(count), number, text.strip(" \t,;")) for count, text in pairs]
    counts = sorted(count for count, *_ in items)
    is_whole = all(later == count + 1 for count, later in pairwise(counts))
    if len(items) + len(others) == len(rows) or not is_whole:
        return rows
    first = items[0][1]
    return [
        *(row for row in others if row[0] < first),
        *((number, f"{count}. {text}".split("\t")) for count, number, text in sorted(items)),
        *(row for row in others if row[0] > first),
    ]


def _lines(number: int, row: list[str], markers: list[re.Pattern[str]]) -> Iterator[Line]:
    spaced, *rest = row
    spaced = re.sub(r"\s", " ", spaced).strip()
    marker = next(filter(None, (each.match(spaced) for each in markers)), None)
    spaced = spaced[marker.end() :] if marker else spaced
    first, rest = " ".join(spaced.split()), [" ".join(cell.split()) for cell in rest]
    is_heading = not marker and not any(rest) and (first.startswith("#") or first.endswith(":"))
    if rest or is_heading or len(first) > LONGEST_LINE:
        yield Line(number, _trimmed([first, *rest]), bool(marker), False, is_heading)
    elif (cells := _defined(first)) is None:
        cells = _COLUMN_GAP.split(spaced) if _COLUMN_GAP.search(spaced) else _SEPARATOR.split(first)
        yield Line(number, _trimmed(cells), bool(marker))
    else:  # It may hold several pairs: "owl = Eule, duck = Ente".
        pairs = [_defined(each.strip()) or [] for each in _SEPARATOR.split(first)]
        for pair in pairs if all(pairs) else [cells]:
            yield Line(number, _trimmed(pair), bool(marker), is_defined=True)


def _defined(text: str) -> list[str] | None:
    """A word and what explains it."""
    if entry := _AS_IN_A_DICTIONARY.fullmatch(text):
        part = entry["part"] or entry["short"]
        word = f"{entry['word']} ({part})" if part else entry["word"]
        if entry["sound"] or entry["rest"]:
            return [word, " ".join(filter(None, (entry["sound"], entry["rest"])))]
    cells = _DEFINED.split(text, 1)
    return cells if len(cells) > 1 else None


def _trimmed(cells: list[str]) -> list[str]:
    return [" ".join(cell.split()).strip('"') for cell in cells]
