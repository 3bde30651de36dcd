"""`illustrate`: from a document and a library to a Plan."""

from collections.abc import Sequence
from dataclasses import replace

from limner.articles.article import Article
from limner.articles.glossary import glossary_words
from limner.articles.methods import METHODS, rank
from limner.articles.model import Model
from limner.articles.placement import Alternative, Placement
from limner.articles.plan import Plan
from limner.articles.ranking import Offer, Request
from limner.articles.selection import InUse, select
from limner.blas import one_blas_thread
from limner.documents.model import Document
from limner.documents.reading import DocumentSource, open_document
from limner.errors import LimnerError
from limner.files import PathLike
from limner.library.entry import Entry
from limner.library.filters import NO_FILTERS, Filters
from limner.library.languages import text_notices
from limner.library.library import Library
from limner.library.supply import Supply
from limner.notices import Notice, Remedy
from limner.progress import count
from limner.sources.online.options import Online

MOST_PICTURES = 1000
WORDS_PER_PICTURE = 350
ALTERNATIVES = 5


@one_blas_thread()
def illustrate(
    path: DocumentSource | Plan,
    library: Library | None = None,
    k: int | None = None,
    method: str = "auto",
    fill: bool = False,
    *,
    filters: Filters = NO_FILTERS,
    model: Model | PathLike | None = None,
    mmr_lambda: float = 0.5,
    glossary: bool = False,
    keep: Sequence[Placement] = (),
    online: Online | Sequence[str] = (),
) -> Plan:
    """Choose up to `k` pictures for a document, and their places. Nothing is written.

    Weak matches are left out unless `fill` is set. The placements in `keep` stay as they are, and
    count towards `k`, as do the pictures that Limner put into the document before.
    Given a Plan, it proposes again: around what is pinned, and without what was vetoed.
    The services in `online` are sent short phrases from the text; `library` may then be None.
    """
    check_options(k, method, mmr_lambda)
    document = path.open() if isinstance(path, Plan) else open_document(path)
    plan, article = Plan.of(document), Article.of(document)
    if isinstance(path, Plan):
        plan.vetoed, keep = [*path.vetoed], [*keep, *(p for p in path.placements if p.pinned)]
        filters = replace(filters, exclude_pictures=(*filters.exclude_pictures, *plan.vetoed))
    if not isinstance(model, Model):
        model = Model() if model is None else Model.load(model)
    supply = Supply(library, filters, online, article.language)
    wanted, notes = _wanted(document, k, len(keep))
    if supply.online.services:
        from limner.articles.queries import search_for

        search_for(article, wanted, supply.collection.encoders.text, supply.ask, supply.may_send)
    if not plan.vetoed:
        supply.require_pictures()
    collection = supply.collection
    in_use = InUse.by(document, collection)
    for placement in keep:
        in_use.add(placement.paragraph, placement.picture, collection)
    placements, plan.appeal = [], [0.0] * len(article.paragraphs)
    if collection.size:
        ranking = rank(
            Request(article, collection, model, wanted, in_use.places, mmr_lambda), method
        )
        selection, usable = supply.with_files(
            lambda lost: select(ranking, wanted, fill, in_use, lost),
            lambda selection: (choice.picture for choice in selection.choices),
            in_use.entries,
        )
        placements = [
            _placement(choice, entry, document, selection.in_use)
            for choice in selection.choices
            if (entry := usable.get(choice.picture.id))
        ]
        plan.appeal, notes = [round(value, 3) for value in ranking.appeal], notes + selection.notes
    notes += supply.notes + text_notices(article.language, collection, by_meaning=method == "auto")
    notes += _shortfall_notes(
        [*keep, *placements], len(keep) + wanted, may_fill=bool(collection.size) and not fill
    )
    plan.glossary = glossary_words(document, collection) if glossary else []
    if glossary and not plan.glossary:
        fact = "No hard word of the text has a picture, so there is no glossary."
        notes.append(Notice("no-glossary", fact))
    plan.placements = sorted([*keep, *placements], key=lambda placement: placement.paragraph)
    plan.method, plan.notes, plan.phrases = method, [*notes], supply.phrases
    plan.notices = supply.notices(placement.picture for placement in plan.placements)
    return plan


def check_options(k: int | None, method: str, mmr_lambda: float) -> None:
    if k is not None and not (hasattr(k, "__index__") and 1 <= k <= MOST_PICTURES):
        raise LimnerError(f"The number of pictures must be from 1 to {MOST_PICTURES:,}, not {k!r}.")
    if not isinstance(method, str) or method not in METHODS:
        raise LimnerError(f"The method is one of {', '.join(METHODS)}, not {method!r}.")
    if not (isinstance(mmr_lambda, int | float) and 0 <= mmr_lambda <= 1):
        raise LimnerError(f"Lambda must be from 0 to 1, not {mmr_lambda}.")


def _wanted(document: Document, k: int | None, kept: int) -> tuple[int, list[Notice]]:
    if k is None:
        words = sum(max(len(p.text.split()), len(p.text) // 8) for p in document.paragraphs)
        k = min(round(words / WORDS_PER_PICTURE + 1.1), len(document.paragraphs), MOST_PICTURES)
        present = len(document.pictures)
        if not any(picture.limner_id for picture in document.pictures):
            present = min(present, k - 1)  # Whoever asks for pictures wants one at least.
        note = f"It has {count(present, 'picture')} already, enough for its length."
    else:
        present = sum(bool(picture.limner_id) for picture in document.pictures)
        note = f"It has {count(present, 'picture')} from Limner already."
    return max(0, k - present - kept), [
        Notice("enough", note, Remedy.MORE_PICTURES)
    ] if present >= k else []


def _placement(choice: Offer, entry: Entry, document: Document, in_use: InUse) -> Placement:
    chosen, *rivals = choice.options
    offered = in_use.free(rivals)[:ALTERNATIVES]
    return Placement(
        paragraph=choice.paragraph,
        picture=entry.picture,
        line=document.paragraphs[choice.paragraph - 1].line if choice.paragraph else 0,
        sentence=choice.sentence,
        confidence=round(float(chosen.confidence), 3),
        alternatives=[
            Alternative(rival.entry.picture, round(float(rival.confidence), 3))
            for rival in sorted(offered, key=lambda rival: -rival.confidence)
        ],
    )


def _shortfall_notes(placements: list[Placement], wanted: int, may_fill: bool) -> list[Notice]:
    notes = []
    if len(placements) < wanted:
        found = f"Found {len(placements)} of {count(wanted, 'picture')}"
        notes.append(
            Notice("weak", f"{found}: the other matches were too weak.", Remedy.FILL)
            if may_fill
            else Notice("too-few", f"{found}: nothing else matches.")
        )
    if wordless := sum(placement.alt_missing for placement in placements):
        fact = f"Alt text is missing for {count(wordless, 'picture')}: add it to the result."
        notes.append(Notice("alt-missing", fact))
    return notes
