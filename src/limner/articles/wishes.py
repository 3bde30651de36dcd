"""The pictures that the writer asked for in the text, by a phrase or by a file's name."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

import numpy as np

from limner.articles.article import Article
from limner.articles.cautions import Cautions
from limner.articles.model import Model
from limner.articles.placement import Placement
from limner.articles.proposals import placement_of
from limner.articles.ranking import Listed, Offer, Option
from limner.articles.selection import WEAK, InUse, Rules, select
from limner.documents.model import Document, Paragraph, Wish
from limner.documents.reading import PICTURE_SUFFIXES
from limner.language import wordnet
from limner.language.terms import stop_words, words
from limner.library.entry import Entry, copies_among
from limner.library.search import match_scores
from limner.library.supply import Supply
from limner.notices import Notice, Remedy

# A match is weak below either of these. From benchmarks/wishes.py.
SURE_SCORE, SURE_SUBJECT = 0.4, 0.15
_PICTURE_OF = re.compile(r"(?i)^.{0,30}?\b(photo\w*|picture|image|shot|view|close-?up) of\b")
_HITS = 12


def _open_wishes(document: Document, kept: Sequence[Placement]) -> list[Wish]:
    """Those that no kept placement fills."""
    wishes = list(document.wishes)
    for placement in kept:
        same = [wish for wish in wishes if wish.phrase == placement.wish]
        if same:
            wishes.remove(min(same, key=lambda wish: abs(wish.paragraph - placement.paragraph)))
    return wishes


def fill_wishes(
    document: Document,
    kept: Sequence[Placement],
    supply: Supply,
    in_use: InUse,
    rules: Rules,
    model: Model,
) -> tuple[list[Placement], list[Notice]]:
    """Up to `rules.k` of them, whose pictures join `in_use`; and a notice for each other."""
    outcomes: dict[Wish, Placement | Notice] = {}
    wishes, options = _open_wishes(document, kept), {}
    for wish in wishes[: rules.k]:
        if (named := _named(wish.phrase, document, supply)) is None:
            options[wish] = _found(wish.phrase, supply)
        else:
            outcomes[wish] = _fill_by_name(wish, named, supply, in_use)
    # The surest first, so that a vague wish does not take the picture that an exact one needs.
    for wish in sorted(options, key=lambda w: -max((o.confidence for o in options[w]), default=0)):
        outcomes[wish] = _fill(wish, options[wish], document, supply, in_use, rules.fill, model)
    for wish in wishes[rules.k :]:
        outcomes[wish] = _unfilled(wish, "there are enough pictures", Remedy.MORE_PICTURES)
    in_order = [outcomes[wish] for wish in wishes]
    placements = [each for each in in_order if isinstance(each, Placement)]
    return placements, [each for each in in_order if isinstance(each, Notice)]


def _named(phrase: str, document: Document, supply: Supply) -> list[Entry] | None:
    """The pictures that have it as their file's name. None if it is a phrase to search for.

    Only the library is looked in, so a text cannot have any other file published.
    """
    name = PurePosixPath(phrase.strip("\"'“”").replace("\\", "/"))
    has_suffix = name.suffix.lower() in PICTURE_SUFFIXES
    if not has_suffix and (" " in phrase or not any(map(str.isdigit, phrase))):
        return None
    ending = [part.casefold() for part in name.parts if part not in ("..", "~", "/")]
    named = []
    for entry in supply.collection.entries(supply.collection.with_file_name(name.name, 1000)):
        path = entry.picture.path or Path()
        if document.path and os.path.realpath(document.path.parent / name) == str(path):
            return [entry]
        parts = (path if has_suffix else path.with_suffix("")).parts[-len(ending) :]
        named += [entry] * ([part.casefold() for part in parts] == ending)
    return named if named or has_suffix else None


def _fill_by_name(
    wish: Wish, named: list[Entry], supply: Supply, in_use: InUse
) -> Placement | Notice:
    """The writer's own choice, so it may be a screenshot."""
    if len(named) != 1:
        cause = "several have that name. Give its folder too"
        return _unfilled(wish, cause if named else "none of those to choose from has that name")
    picture = named[0].picture
    is_copy = copies_among([*named, *in_use.entries])[0, 1:].any()
    if is_copy or any(entry.picture.id == picture.id for entry in in_use.entries):
        return _unfilled(wish, "it is in the document already")
    if not supply.with_files(lambda lost: [picture] * (not lost), list)[1]:
        return _unfilled(wish, "its file cannot be used")
    in_use.entries += named
    return Placement(wish.paragraph, picture, wish.line, wish=wish.phrase)


def _found(phrase: str, supply: Supply) -> list[Option]:
    scale = (0, SURE_SCORE, 0.75, 1), (0, WEAK, 0.85, 0.99)
    options = [
        Option(entry, float(np.interp(score, *scale)) * (1 if subject >= SURE_SUBJECT else WEAK))
        for entry, score, subject in matches(phrase, supply)
    ]
    return sorted(options, key=lambda option: -option.confidence)


def matches(phrase: str, supply: Supply) -> list[tuple[Entry, float, float]]:
    """Each with its score for the phrase, and for its subject: a lake alone is no cat in a lake."""
    scores = {int(hit.picture.id, 16): hit.score for hit in supply.search(phrase, _HITS)}
    among, subject = supply.collection.only(scores), _subject(phrase)
    alone = match_scores(among, subject, _HITS) if subject and scores else {}
    of_subject = {entry.picture.id: score for entry, score in alone.items()}
    return [
        (entry, scores[int(entry.picture.id, 16)], of_subject.get(entry.picture.id, not subject))
        for entry in among.entries(scores)
    ]


def _subject(phrase: str) -> str:
    """Its first noun phrase, or "" if that is all of it."""
    found: list[str] = []
    has_noun = False
    for word in words(_PICTURE_OF.sub("", phrase)):
        is_content = word not in stop_words("en")
        is_noun = is_content and wordnet.usual_part(word) == wordnet.NOUN
        if has_noun and word != "of" and (not is_noun or word.endswith("ing")):
            return " ".join(found)
        found += [word] * is_content
        has_noun = word != "of" and (has_noun or is_noun)
    return ""


def _fill(
    wish: Wish,
    options: list[Option],
    document: Document,
    supply: Supply,
    in_use: InUse,
    fill: bool,
    model: Model,
) -> Placement | Notice:
    language = supply.collection.language
    cautions = Cautions(Article("", (Paragraph(1, None, wish.phrase),), language), model)
    rules = Rules(1, fill, lambda picture, _: cautions(picture, 1))
    offer = Offer(wish.paragraph, wish.phrase, options)
    selection, usable = supply.with_files(
        lambda lost: select(Listed(iter([offer] * bool(options)), []), rules, in_use, lost),
        lambda selection: (choice.picture for choice in selection.choices),
        in_use.entries,
    )
    for choice in (each for each in selection.choices if each.picture.id in usable):
        entry = usable[choice.picture.id]
        in_use.entries.append(entry)
        placement = placement_of(choice, entry.picture, options, selection.in_use, document, rules)
        return replace(placement, wish=wish.phrase, line=wish.line)
    if selection.withheld:
        reasons = " ".join(selection.withheld[0].options[0].cautions).removesuffix(".")
        return _unfilled(wish, f"the best match may mislead. {reasons}", Remedy.FILL)
    sure = [option for option in options if fill or option.confidence >= WEAK]
    if sure:
        return _unfilled(wish, "what matches is in the document already, or cannot be used")
    if options:
        return _unfilled(wish, "the matches are too weak", Remedy.FILL)
    return _unfilled(wish, "nothing matches")


def _unfilled(wish: Wish, cause: str, remedy: Remedy | None = None) -> Notice:
    return Notice("wish-unfilled", f"No picture for “{wish.phrase}”: {cause}.", remedy)
