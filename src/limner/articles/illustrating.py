"""`illustrate`: from a document and a library to a Plan."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from limner.articles.article import Article
from limner.articles.cautions import Cautions
from limner.articles.glossary import glossary_words
from limner.articles.methods import METHODS, rank
from limner.articles.model import Model
from limner.articles.placement import Placement
from limner.articles.plan import Plan, check_place
from limner.articles.proposals import (
    left_over_notes,
    placements_of,
    shortfall_notice,
    withheld_notice,
)
from limner.articles.quota import MOST_PICTURES as MOST_PICTURES
from limner.articles.quota import quota, still_wanted
from limner.articles.ranking import Request
from limner.articles.selection import InUse, Rules, select
from limner.articles.wishes import fill_wishes
from limner.blas import one_blas_thread
from limner.documents.model import Document
from limner.documents.reading import DocumentSource, open_document
from limner.errors import LimnerError
from limner.files import PathLike
from limner.library.collection import Collection
from limner.library.filters import NO_FILTERS, Filters
from limner.library.languages import text_notices
from limner.library.lazy import LazyLibrary
from limner.library.library import Library
from limner.library.supply import Supply
from limner.notices import Notice
from limner.progress import count
from limner.sources.online.options import Online

if TYPE_CHECKING:
    from limner.words.wordlist import ListedWord


@one_blas_thread()
def illustrate(
    path: DocumentSource | Plan,
    library: Library | PathLike | None = None,
    k: int | None = None,
    method: str = "auto",
    fill: bool = False,
    *,
    filters: Filters = NO_FILTERS,
    model: Model | PathLike | None = None,
    mmr_lambda: float = 0.5,
    glossary: bool | Iterable[str | ListedWord] = False,
    cover: bool = False,
    all_pictures: bool = False,
    each_section: bool = False,
    draft_alt: bool = True,
    draft_captions: bool = False,
    keep: Sequence[Placement] = (),
    online: Online | Sequence[str] = (),
) -> Plan:
    """Choose up to `k` pictures for a document, and their places. Nothing is written.

    `library` may be a folder. Of a large one, only the photos that the text can use are looked at.
    Weak matches are left out unless `fill` is set. The placements in `keep` stay as they are, and
    count towards `k`, as do the pictures that Limner put into the document before.
    The wishes in the text are filled first. `cover` also chooses one picture for the whole piece.
    `all_pictures` places every picture that the filters allow, and `each_section` one in each
    section that has a fit. A chosen picture without words gets a drafted alt text.
    `glossary` explains the text's hard words, or those that it lists.
    Given a Plan, it proposes again: around what is pinned, and without what was vetoed.
    The services in `online` are sent short phrases from the text; `library` may then be None.
    """
    check_options(k, method, mmr_lambda)
    document = path.open() if isinstance(path, Plan) else open_document(path)
    plan, article = Plan.of(document), Article.of(document)
    if isinstance(path, Plan):
        plan.vetoed, keep = [*path.vetoed], [*keep, *(p for p in path.placements if p.pinned)]
        plan.cover = path.cover if path.cover and path.cover.pinned else None
        filters = replace(filters, exclude_pictures=(*filters.exclude_pictures, *plan.vetoed))
    if not isinstance(model, Model):
        model = Model() if model is None else Model.load(model)
    if all_pictures and (k or each_section or Online.of(online).services or method != "auto"):
        raise LimnerError("Placing all pictures goes with no number, section, method or service.")
    unseen: list[Notice] = []
    if isinstance(library, str | os.PathLike):
        library = LazyLibrary(library)
    if isinstance(library, LazyLibrary) and library.waiting:
        from limner.articles.exploring import Exploration

        photos = library.photos(filters)
        if all_pictures:
            _check_size(len(photos))
        if all_pictures or glossary or method != "auto":
            library.look_at(photos)
        else:
            wanted = quota(document, k, (), each_section=each_section).pictures + cover
            unseen = Exploration(library, filters, document, article, model, wanted).run(photos)
    supply = Supply(library, filters, online, article.language)
    if all_pictures:
        _check_size(supply.collection.size)
    for placement in keep:
        check_place(len(document.paragraphs), placement.paragraph)

    in_use = InUse.by(document, supply.collection)
    for placement in keep:
        in_use.add(placement.paragraph, placement.picture, supply.collection)
    most = MOST_PICTURES if k is None else still_wanted(document, k, len(keep))[0]
    wished, notes = fill_wishes(document, keep, supply, in_use, Rules(most, fill), model)
    keep = [*keep, *wished]
    wanted, reasons, in_use.places, sections = quota(document, k, keep, each_section=each_section)
    if all_pictures:
        wanted, reasons = supply.collection.size - len(wished), []
    notes += reasons
    if supply.online.services:
        from limner.articles.queries import search_for

        encoder = supply.collection.encoders.text
        search_for(article, wanted or int(cover), encoder, supply.ask, supply.may_send)
    if not plan.vetoed:
        supply.require_pictures()

    collection, ranking = supply.collection, None
    rules = Rules(wanted, fill or all_pictures, Cautions(article, model), sections)
    placements, plan.appeal = [], [0.0] * len(article.paragraphs)
    if collection.size:
        request = Request(
            article,
            collection,
            model,
            wanted or int(cover),
            in_use.places,
            mmr_lambda,
            all_pictures,
            bool(sections),
        )
        ranking = ranked = rank(request, method)
        selection, usable = supply.with_files(
            lambda lost: select(ranked, rules, in_use, lost),
            lambda selection: (choice.picture for choice in selection.choices),
            in_use.entries,
        )
        placements, in_use = placements_of(selection, usable, document, rules), selection.in_use
        plan.appeal = [round(value, 3) for value in ranking.appeal]
        notes += [*selection.notes, *map(withheld_notice, selection.withheld)]
        wanted -= len(selection.withheld)
    plan.placements = sorted(
        [*keep, *placements], key=lambda each: (each.paragraph, bool(each.wish))
    )

    if cover and not plan.cover:
        from limner.articles.cover import choose_cover

        rules = replace(rules, fill=fill)
        plan.cover, reasons = choose_cover(
            document, ranking, plan.placements, supply, in_use, rules
        )
        notes += reasons
    notes += [*supply.notes, *unseen]
    notes += text_notices(article.language, collection, by_meaning=method == "auto")
    if all_pictures:
        notes += left_over_notes(wanted - len(placements))
    elif len(placements) < wanted:
        may_fill = bool(collection.size) and not fill
        notes.append(shortfall_notice(len(keep) + len(placements), len(keep) + wanted, may_fill))
    if glossary:
        notes += _add_glossary(plan, document, collection, glossary)
    if draft_alt or draft_captions:
        notes += plan.draft_words(captions=draft_captions)
    if wordless := len({each.picture.id for each in plan.shown if each.alt_missing}):
        fact = f"Alt text is missing for {count(wordless, 'picture')}: add it to the result."
        notes.append(Notice("alt-missing", fact))
    plan.method, plan.notes, plan.phrases = method, [*notes], supply.phrases
    plan.notices = supply.notices(placement.picture for placement in plan.shown)
    return plan


def _check_size(pictures: int) -> None:
    if pictures > MOST_PICTURES:
        raise LimnerError(f"That is {pictures:,} pictures. Select at most {MOST_PICTURES:,}.")


def _add_glossary(
    plan: Plan,
    document: Document,
    collection: Collection,
    words: bool | Iterable[str | ListedWord],
) -> list[Notice]:
    own = None if isinstance(words, int) else words
    plan.glossary = glossary_words(document, collection, own=own)
    fact = "No hard word of the text has a picture, so there is no glossary."
    return [Notice("no-glossary", fact)] * (not plan.glossary)


def check_options(k: int | None, method: str, mmr_lambda: float) -> None:
    if k is not None and not (hasattr(k, "__index__") and 1 <= k <= MOST_PICTURES):
        raise LimnerError(f"The number of pictures must be from 1 to {MOST_PICTURES:,}, not {k!r}.")
    if not isinstance(method, str) or method not in METHODS:
        raise LimnerError(f"The method is one of {', '.join(METHODS)}, not {method!r}.")
    if not (isinstance(mmr_lambda, int | float) and 0 <= mmr_lambda <= 1):
        raise LimnerError(f"Lambda must be from 0 to 1, not {mmr_lambda}.")
