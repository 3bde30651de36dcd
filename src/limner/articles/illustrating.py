"""`illustrate`: from a document and a library to a Plan."""

from collections.abc import Sequence
from dataclasses import replace

from limner.articles.article import Article
from limner.articles.cautions import Cautions
from limner.articles.glossary import glossary_words
from limner.articles.methods import METHODS, rank
from limner.articles.model import Model
from limner.articles.placement import Alternative, Placement
from limner.articles.plan import Plan
from limner.articles.ranking import Offer, Request
from limner.articles.selection import InUse, Rules, Selection, select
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
from limner.pictures.sequence import earlier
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
    all_pictures: bool = False,
    each_section: bool = False,
    draft_alt: bool = True,
    draft_captions: bool = False,
    keep: Sequence[Placement] = (),
    online: Online | Sequence[str] = (),
) -> Plan:
    """Choose up to `k` pictures for a document, and their places. Nothing is written.

    Weak matches are left out unless `fill` is set. The placements in `keep` stay as they are, and
    count towards `k`, as do the pictures that Limner put into the document before.
    `all_pictures` places every picture that the filters allow, and `each_section` one in each
    section that has a fit. A chosen picture without words gets a drafted alt text.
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
    if all_pictures and (k or each_section or supply.online.services or method != "auto"):
        raise LimnerError("Placing all pictures goes with no number, section, method or service.")
    wanted, notes = _wanted(document, k, len(keep))
    if all_pictures:
        wanted, notes = supply.collection.size, []
        if wanted > MOST_PICTURES:
            raise LimnerError(f"That is {wanted:,} pictures. Select at most {MOST_PICTURES:,}.")
    sections = [each.section for each in (*article.paragraphs[:1], *article.paragraphs)]
    if each_section and k is None:
        pictured = [each.paragraph for each in document.pictures] + [p.paragraph for p in keep]
        wanted, notes = len({*sections} - {sections[place] for place in pictured}), []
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
        request = Request(
            article,
            collection,
            model,
            wanted,
            in_use.places,
            mmr_lambda,
            all_pictures,
            each_section,
        )
        ranking = rank(request, method)
        rules = Rules(
            wanted, fill or all_pictures, Cautions(article, model), sections * each_section
        )
        selection, usable = supply.with_files(
            lambda lost: select(ranking, rules, in_use, lost),
            lambda selection: (choice.picture for choice in selection.choices),
            in_use.entries,
        )
        placements = _placements(selection, usable, document, rules)
        plan.appeal = [round(value, 3) for value in ranking.appeal]
        notes += [*selection.notes, *map(_withheld_notice, selection.withheld)]
        wanted -= len(selection.withheld)
    notes += supply.notes
    notes += text_notices(article.language, collection, by_meaning=method == "auto")
    if all_pictures:
        notes += _left_over_notes(wanted - len(placements))
    elif len(placements) < wanted:
        may_fill = bool(collection.size) and not fill
        notes.append(_shortfall_notice(len(keep) + len(placements), len(keep) + wanted, may_fill))
    plan.glossary = glossary_words(document, collection) if glossary else []
    if glossary and not plan.glossary:
        fact = "No hard word of the text has a picture, so there is no glossary."
        notes.append(Notice("no-glossary", fact))
    plan.placements = sorted([*keep, *placements], key=lambda placement: placement.paragraph)
    if draft_alt or draft_captions:
        notes += plan.draft_words(captions=draft_captions)
    if wordless := sum(placement.alt_missing for placement in plan.placements):
        fact = f"Alt text is missing for {count(wordless, 'picture')}: add it to the result."
        notes.append(Notice("alt-missing", fact))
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


def _placements(
    selection: Selection, usable: dict[str, Entry], document: Document, rules: Rules
) -> list[Placement]:
    """Those at one place stand in the order that they were taken."""
    choices = [choice for choice in selection.choices if choice.picture.id in usable]
    lateness = earlier([choice.picture for choice in choices]).sum(axis=0)
    placements = []
    for choice in (choices[n] for n in lateness.argsort(kind="stable")):
        # A picture that was withheld is offered at the nearest one that was not.
        withheld = [
            each.options[0]
            for each in selection.withheld
            if choice is min(choices, key=lambda other: abs(other.paragraph - each.paragraph))
        ]
        offered = selection.in_use.free([*withheld, *choice.rivals])[:ALTERNATIVES]
        alternatives = [
            Alternative(
                rival.entry.picture,
                round(float(rival.confidence), 3),
                cautions=[*rival.cautions] or rules.cautions(rival.entry.picture, choice.paragraph),
            )
            for rival in offered
        ]
        placement = Placement(
            paragraph=choice.paragraph,
            picture=usable[choice.picture.id].picture,
            line=document.paragraphs[choice.paragraph - 1].line if choice.paragraph else 0,
            sentence=choice.sentence,
            confidence=round(float(choice.options[0].confidence), 3),
            alternatives=sorted(
                alternatives, key=lambda each: (bool(each.cautions), -each.confidence)
            ),
            cautions=[*choice.options[0].cautions],
        )
        placements.append(placement)
    return placements


def _withheld_notice(offer: Offer) -> Notice:
    picture = offer.picture
    name = picture.page_url if picture.service else picture.path
    fact = f"Left out {name}, which may mislead. {' '.join(offer.options[0].cautions)}"
    return Notice("may-mislead", fact, paths=[picture.path])


def _shortfall_notice(found: int, wanted: int, may_fill: bool) -> Notice:
    lead = f"Found {found} of {count(wanted, 'picture')}"
    if may_fill:
        return Notice("weak", f"{lead}: the other matches were too weak.", Remedy.FILL)
    return Notice("too-few", f"{lead}: nothing else matches.")


def _left_over_notes(left: int) -> list[Notice]:
    fact = f"Left out {count(left, 'picture')}: copies, shots of a burst, or those there already."
    return [Notice("left-over", fact)] * bool(left)
