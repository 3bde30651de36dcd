"""The paper's section 2: candidates from many owners, related tags and the correlation filter."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from limner.arrays import Floats, Ints, top
from limner.library.collection import Collection
from limner.library.entry import Entry
from limner.pictures.record import Picture
from limner.words import parameters
from limner.words.keywords import Keywords, is_noise
from limner.words.query import Query

MOST_READ = 5_000  # Matches beyond the strongest so many are not looked at.
FEW_CREATORS = 5


def matching(query: Query, collection: Collection, n: int = MOST_READ) -> list[Ints]:
    """The ids of the pictures whose text has any spelling of the word."""
    stems = dict.fromkeys(tuple(query.analyser.stems(text)) for text in query.spellings)
    return collection.by_terms([dict.fromkeys(each, 1.0) for each in stems if each], n)


def owners(pictures: Sequence[Picture]) -> Ints:
    """A number for each picture's owner.

    In one photographer's archive the owner tells nothing, so there each day's folder is one.
    """
    many = len({picture.creator for picture in pictures}) >= FEW_CREATORS

    def owner(picture: Picture) -> object:
        if many and picture.creator:
            return picture.creator
        return (picture.creator, picture.group, picture.taken[:10]) if picture.taken else picture.id

    numbers: dict[object, int] = {}
    return np.array([numbers.setdefault(owner(p), len(numbers)) for p in pictures], np.int64)


def sample_evenly(entries: Sequence[Entry], n: int) -> list[Entry]:
    """Each owner's first picture, then each one's second; within a turn, likewise by group."""
    if len(entries) <= n:
        return list(entries)
    pictures = [entry.picture for entry in entries]
    by_owner = _turns(owners(pictures).tolist())
    by_group = _turns([(p.group, turn) for p, turn in zip(pictures, by_owner, strict=True)])
    by_day = _turns([picture.taken[:10] for picture in pictures])
    return [entries[row] for row in np.sort(np.lexsort((by_day, by_group, by_owner))[:n]).tolist()]


def _turns(keys: Sequence[object]) -> list[int]:
    seen: Counter[object] = Counter()
    turns = []
    for key in keys:
        turns.append(seen[key])
        seen[key] += 1
    return turns


def association(keywords: Keywords, owner: Ints, in_collection: Floats, size: int) -> Floats:
    """How many owners use each keyword with the word, times how much likelier it is there."""
    width = max(len(keywords.stems), 1)
    pairs = np.unique(owner[keywords.rows] * width + keywords.columns)
    users = np.bincount(pairs % width, minlength=len(keywords.stems))
    # An online pool holds little but the word's own pictures, so it is taken as part of more.
    size = max(size, parameters.LEAST_BACKGROUND * keywords.pictures)
    lift = (keywords.counts / max(keywords.pictures, 1)) / (in_collection / max(size, 1))
    return np.asarray(users * np.log(np.maximum(lift, 1)) * (users > 1))


def related_tags(
    keywords: Keywords, pictures: Sequence[Picture], collection: Collection
) -> tuple[str, ...]:
    """In place of Flickr's service, which leaves out camera and award tags too."""
    counts = keywords.in_collection(collection)
    strength = association(keywords, owners(pictures), counts, collection.size)
    best = top(strength, 4 * parameters.RELATED_TAGS)
    found = keywords.named(best[strength[best] > 0])
    return tuple(tag for tag in found if not is_noise(tag.lower()))[: parameters.RELATED_TAGS]


def correlation_score(keywords: Keywords, related: Sequence[str]) -> Floats:
    """Eq. 1: how many related tags each picture has."""
    return keywords.score(keywords.among(related))
