"""From a ranking to the chosen pictures, by the rules that hold for every method."""

import posixpath
from collections.abc import Callable, Sequence
from collections.abc import Collection as Set
from dataclasses import dataclass, field, replace
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np

from limner.articles.ranking import Listed, Offer, Option, Ranking
from limner.documents.model import Document
from limner.documents.reading import existing_picture_bytes
from limner.errors import PictureError
from limner.library.collection import Collection
from limner.library.entry import Entry, copies_among, distinct
from limner.notices import Notice
from limner.pictures.record import Picture
from limner.pictures.screenshots import is_stray_screenshot
from limner.pictures.signature import signature_of_file

WEAK = 0.2  # A match of less confidence is left out, unless the user asks to fill.


@dataclass
class InUse:
    """The pictures and places that are taken, so that none is used twice."""

    places: list[int] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)
    file_names: set[str] = field(default_factory=set)  # Of pictures that could not be read.

    @classmethod
    def by(cls, document: Document, collection: Collection) -> InUse:
        in_use = cls()
        for existing in document.pictures:
            signature = _signature(existing_picture_bytes(document, existing))
            in_use.add(existing.paragraph, Picture(existing.limner_id), collection, signature)
            if not signature:
                in_use.file_names.add(posixpath.basename(unquote(existing.source)))
        return in_use

    def add(
        self, place: int, picture: Picture, collection: Collection, signature: bytes = b""
    ) -> None:
        """The library knows when a picture was taken, and so the rest of its burst."""
        self.places.append(place)
        self.entries += collection.entries([int(picture.id, 16)] if picture.id else [])
        self.entries.append(Entry(picture, signature, np.zeros(0), None))

    def free(self, options: Sequence[Option]) -> list[Option]:
        """Those that may be used and are not, with near-copies collapsed into the best of each."""
        ids = {entry.picture.id for entry in self.entries}
        options = [
            option
            for option in options
            if (picture := option.entry.picture).id not in ids
            and not (picture.path and picture.path.name in self.file_names)
            and not is_stray_screenshot(picture)
        ]
        if not options:
            return []
        entries = [option.entry for option in options]
        used = copies_among([*entries, *self.entries])[: len(entries), len(entries) :]
        options = [option for option, copy in zip(options, used, strict=True) if not copy.any()]
        kept = distinct([option.entry for option in options])
        return [options[rank]._replace(entry=entry) for rank, entry in kept]


class Selection(NamedTuple):
    choices: list[Offer]  # The first option of each is the chosen picture.
    in_use: InUse  # With those.
    notes: list[Notice]
    withheld: list[Offer]  # Sure enough, but they may mislead.


@dataclass(frozen=True)
class Rules:
    k: int
    fill: bool = False
    cautions: Callable[[Picture, int], list[str]] = lambda picture, place: []
    sections: Sequence[int] = ()  # Of each place, if each section is to have just one picture.


def select(
    ranking: Ranking, rules: Rules, in_use: InUse | None = None, lost: Set[str] = ()
) -> Selection:
    """Up to `k` offers, none of whose pictures is `lost`. Weak ones come only after all others."""
    in_use = replace(in_use, entries=[*in_use.entries]) if in_use else InUse()
    sections = {rules.sections[place] for place in in_use.places if rules.sections}
    choices: list[Offer] = []
    screenshots: dict[Notice, None] = {}
    sure, before = 0, len(in_use.entries)
    # The weak are arranged with the sure even if they are left out, so filling moves nothing.
    for least in (WEAK,) if isinstance(ranking, Listed) and not rules.fill else (WEAK, 0):
        for offer in ranking.offers(choices, least) if len(choices) < rules.k else ():
            options, rivals = (
                [option for option in some if option.entry.picture.id not in lost]
                for some in (offer.options, offer.rivals)
            )
            section = rules.sections[offer.paragraph] if rules.sections else None
            if section in sections or not any(option.confidence >= least for option in options):
                continue
            if is_stray_screenshot(options[0].entry.picture) and (rules.fill or least):
                screenshots[_screenshot_notice(options[0].entry.picture)] = None
            if (options := in_use.free(options)) and options[0].confidence >= least:
                # A larger copy among the rivals stands in for the option.
                chosen, *rivals = in_use.free([*options, *rivals])
                chosen = chosen._replace(
                    cautions=rules.cautions(chosen.entry.picture, offer.paragraph)
                )
                choices.append(offer._replace(options=[chosen], rivals=rivals))
                in_use.entries.append(chosen.entry)
                sections |= set() if section is None else {section}
                if len(choices) == rules.k:
                    break
        sure = len(choices) if least or rules.fill else sure
    choices = ranking.arranged(choices)[:sure]
    withheld = [each for each in choices if each.options[0].cautions and not rules.fill]
    choices = [each for each in choices if rules.fill or not each.options[0].cautions]
    in_use.entries[before:] = [each.options[0].entry for each in choices]
    return Selection(choices, in_use, list(screenshots), withheld)


def _screenshot_notice(picture: Picture) -> Notice:
    why = "a screenshot may show private things. Rename or caption it to use it"
    return Notice("screenshot", f"Skipped {picture.path}: {why}.", paths=[picture.path])


def _signature(data: bytes | None) -> bytes:
    try:
        return signature_of_file(data) if data else b""
    except PictureError:
        return b""
