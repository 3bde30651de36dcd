"""Which of a picture's keywords may be printed, and which are only searched and filtered by."""

# ruff: noqa: SIM905

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain

from limner.pictures.wording import tidy

# The fields that hold keywords, one a line. In `tags`, "|" parts the levels of a hierarchy.
# `other_tags` are outranked wherever they stand; `private` are withheld wherever they stand.
FIELDS = ("tags", "other_tags", "people", "private")

# Photo managers and their users file names, and what is nobody's business, under these.
_PEOPLE = frozenset(
    """people person persons persona personas persone personen personne personnes pessoas personer
    osoby mensen leute люди 人物 faces face who names name family familie famille familia
    famiglia friends freunde amis amigos relatives kids colleagues clients patients pupils
    students""".split()
)
_PRIVATE = frozenset(
    """private privat privé prive privado privato prywatne личное personal persönlich confidential
    secret sensitive internal hidden home address addresses medical workflow""".split()
)
_NEVER_ALONE = frozenset("private privat privé privado privato personal confidential".split())
_LEVEL = re.compile(r"\s*[|/\\>:]\s*")
_LIST = re.compile(r"\s*[,;]\s*")
_WORD = re.compile(r"[^\W\d_]{2,}|[\u2e80-\ud7af]")
# Marked by convention as not for export, or a machine tag such as geo:lat=59.9.
_NOT_FOR_READERS = re.compile(r"[_~\[{]|\w+:\w+=|geotagged$")
_BOOKKEEPING = ("darktable|", "_digikam_internal_tags_")


def split_keywords(layers: Sequence[Mapping[str, str]]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The printable tags of the first layer that has any, and every other keyword of them all."""
    tags, other_tags, people, private = (
        [_lines(layer[field]) for layer in layers if field in layer] for field in FIELDS
    )
    names, withheld = list(chain(*people)), list(chain(*private))
    others: list[str] = []
    for lines in (*tags, *other_tags):
        for tag in lines:
            branch = _private_branch(tag)
            withheld += branch  # Managers also flatten each level into the plain keywords.
            if any(_kind(level) in _PEOPLE for level in branch[:-1]):
                names.append(branch[-1])
            others += [*tag.split("|"), tag]
        if len(lines) == 1:  # Some programs put the whole list into one keyword.
            others += _LIST.split(lines[0])

    barred = {tag.casefold() for tag in (*names, *withheld)} | _NEVER_ALONE
    name_words = {word for name in names for word in _name_words(name)}

    def is_printable(tag: str) -> bool:
        return not (
            barred.intersection([tag.casefold(), *_LIST.split(tag.casefold())])
            or name_words.intersection(_WORD.findall(tag.casefold()))
            or _private_branch(tag)
            or _NOT_FOR_READERS.match(tag)
        )

    printable = _distinct(filter(is_printable, map(_leaf, next(filter(None, tags), []))))
    rest = _distinct([*names, *withheld, *others])
    return tuple(printable.values()), tuple(rest[key] for key in rest if key not in printable)


def has_first_name(tag: str) -> bool:
    """As "Ida", "Aunt Ida" and "Anna Berg" have, but not "rose" or the city of "San Francisco"."""
    if not (capitalised := [word.lower() for word in _WORD.findall(tag) if word.istitle()]):
        return False
    from limner.pictures.gazetteer import first_names
    from limner.pictures.places import is_well_known

    return not (first_names().isdisjoint(capitalised) or is_well_known(tag))


def is_private_branch(level: str) -> bool:
    return (kind := _kind(level)) in _PEOPLE or kind in _PRIVATE


def _private_branch(tag: str) -> list[str]:
    """The levels of a tag from the first that marks those below it as private."""
    levels = list(filter(None, _LEVEL.split(tag)))
    return next((levels[n:] for n, one in enumerate(levels[:-1]) if is_private_branch(one)), [])


def _kind(level: str) -> str:
    """Headings are often decorated, as in "[People]" or "2 WHO"."""
    return " ".join(_WORD.findall(level.casefold()))


def _name_words(name: str) -> list[str]:
    """Each betrays its bearer, as "Ann's party" does. "Old man" describes, and names nobody."""
    words = _WORD.findall(name)
    if name.islower():
        return words
    is_name = words and not words[-1].islower()
    return [word.casefold() for word in words if is_name and not word.islower()]


def _lines(text: str) -> list[str]:
    lines = map(tidy, text.split("\n")) if text else ()
    return [line for line in lines if line and not line.casefold().startswith(_BOOKKEEPING)]


def _leaf(tag: str) -> str:
    return tag.rstrip("| ").rpartition("|")[2].strip()


def _distinct(tags: Iterable[str]) -> dict[str, str]:
    """The first spelling of each."""
    spellings: dict[str, str] = {}
    for tag in filter(None, map(str.strip, tags)):
        spellings.setdefault(tag.casefold(), tag)
    return spellings
