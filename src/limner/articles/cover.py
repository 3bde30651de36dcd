"""One picture for the piece as a whole, to stand above it and in links to it."""

import re
from collections.abc import Sequence
from itertools import islice

from limner.articles.placement import Placement
from limner.articles.proposals import placement_of
from limner.articles.ranking import Listed, Offer, Option, Ranking
from limner.articles.selection import WEAK, InUse, Rules, select
from limner.documents.cover import has_cover
from limner.documents.model import Document
from limner.documents.prepared import COVER_SIZE
from limner.library.search import search
from limner.library.supply import Supply
from limner.notices import Notice, Remedy
from limner.pictures.cropping import may_crop
from limner.pictures.record import Picture

_CANDIDATES = 24
_SCREENSHOT = re.compile(r"(?i)screen[ _-]?(shot|cap|grab)")


def choose_cover(
    document: Document,
    ranking: Ranking | None,
    placements: Sequence[Placement],
    supply: Supply,
    in_use: InUse,
    rules: Rules,
) -> tuple[Placement | None, list[Notice]]:
    """Among the pictures that fit the text. `in_use` holds those of its body."""
    if has_cover(document):
        return None, [Notice("has-cover", "It has a cover already, which stays.")]
    least = 0 if rules.fill else WEAK
    offers = list(islice(ranking.offers([], least), _CANDIDATES)) if ranking else []
    options = {
        option.entry.picture.id: (option, offer.paragraph)
        for offer in reversed(offers)
        for option in offer.options[:1]
        if option.confidence >= least
    }
    for each in placements:
        for entry in supply.collection.entries([int(each.picture.id, 16)]):
            options.setdefault(each.picture.id, (Option(entry, each.confidence), each.paragraph))
    subject = " ".join([document.title, *document.tags])[:300].strip()
    among = supply.collection.only(int(id, 16) for id in options)
    hits = search(among, subject, len(options)) if subject and options else []
    of_title = {hit.picture.id: hit.score for hit in hits}
    leads = {each.picture.id for each in placements if each.paragraph <= 1}

    def worth(option: Option, paragraph: int) -> float:
        picture = option.entry.picture
        opens = 1 - 0.3 * paragraph / len(document.paragraphs)
        # Many themes print the cover above the text, so it had better be one of its own.
        repeats = 0.4 if picture.id in leads else 1 if in_use.free([option]) else 0.6
        evidence = option.confidence * (0.3 + of_title.get(picture.id, 0)) * opens
        return evidence * _suitability(picture) * repeats

    ranked = [option for option, _ in sorted(options.values(), key=lambda each: -worth(*each))]
    ranked = [option for option in ranked if _suitability(option.entry.picture)]
    offered = [Offer(0, document.title, [option]) for option in ranked]
    offered = [each for each in offered if rules.fill or not rules.cautions(each.picture, 0)]
    rules = Rules(1, rules.fill, rules.cautions)
    selection, usable = supply.with_files(
        lambda lost: select(Listed(iter(offered), []), rules, None, lost),
        lambda selection: (choice.picture for choice in selection.choices),
    )
    for choice in (each for each in selection.choices if each.picture.id in usable):
        picture = usable[choice.picture.id].picture
        return placement_of(choice, picture, ranked, selection.in_use, document, rules), []
    remedy = None if rules.fill or not ranking else Remedy.FILL
    return None, [Notice("no-cover", "No picture fits well enough to be its cover.", remedy)]


def _suitability(picture: Picture) -> float:
    """From 0 to 1: a large landscape photo is best, and a screenshot will not do."""
    name = picture.path.name if picture.path else picture.url
    words = [name, picture.caption[:80], picture.alt[:80], picture.title, *picture.tags]
    if _SCREENSHOT.search(" ".join(words)):
        return 0
    width, height = (picture.width or 900) / COVER_SIZE[0], (picture.height or 600) / COVER_SIZE[1]
    filled = min(width / height, height / width)  # The share that a crop keeps, or that it covers.
    sharp = min(1, width, height)
    is_photo = not name.lower().endswith((".png", ".svg", ".gif"))
    return float(filled ** (1 if may_crop(picture) else 2) * sharp**0.5 * (1 if is_photo else 0.4))
