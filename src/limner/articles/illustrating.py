"""`illustrate`: from a document and a library to a Plan."""

from collections.abc import Sequence
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from limner.articles.article import Article
from limner.articles.glossary import glossary_words
from limner.articles.model import Model
from limner.articles.plan import Alternative, Placement, Plan, digest_of
from limner.articles.proposal import Choice, Proposal, Request, Taken
from limner.blas import one_blas_thread
from limner.documents.model import Document
from limner.documents.reading import read_document
from limner.errors import LimnerError
from limner.files import PathLike
from limner.library.collection import Collection
from limner.library.filters import NO_FILTERS, Filters
from limner.library.library import Library, local_pictures
from limner.library.online.choosing import with_files
from limner.progress import count
from limner.sources.online.options import Online, notices_for

METHODS = {"auto": "auto.method", "paper": "paper.method", "keywords": "paper.baseline"}
MOST_PICTURES = 1000
WORDS_PER_PICTURE = 350
ALTERNATIVES = 5


@one_blas_thread()
def illustrate(
    path: PathLike | Document,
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
    The services in `online` are sent short phrases from the text; `library` may then be None.
    """
    check_options(k, method, mmr_lambda)
    document = path if isinstance(path, Document) else read_document(Path(path))
    if not isinstance(model, Model):
        model = Model() if model is None else Model.load(model)
    article, online = Article.of(document), Online.of(online)
    collection = local_pictures(library, filters, online, article.language)
    wanted, notes = _wanted(document, k, len(keep))
    phrases: list[str] = []
    if online.services:
        from limner.articles.queries import search_for
        from limner.library.online.pool import Pool

        pool = Pool(online, collection, filters)
        search_for(article, wanted, collection.text_model, pool.add, pool.may_send)
        collection, phrases = pool.extend(), pool.phrases
        notes += pool.notes
    taken = Taken.by(document, collection)
    for placement in keep:
        taken.add_picture(placement.paragraph, placement.picture, collection)
    request = Request(article, collection, model, wanted, fill, taken, mmr_lambda, notes)
    proposal = Proposal([], [0.0] * len(article.paragraphs))
    if collection.size:
        proposal = _propose_with_files(request, method, online.unfiltered)
    placements = [_placement(choice, document, request.taken) for choice in proposal.choices]
    notes += _language_notes(article, collection, method) + _shortfall_notes(request, placements)
    explained = glossary_words(document, collection) if glossary else []
    if glossary and not explained:
        notes.append("No hard word of the text has a picture, so there is no glossary.")
    return Plan(
        document=document.path or Path(document.name),
        digest=digest_of(document),
        method=method,
        placements=sorted([*keep, *placements], key=lambda placement: placement.paragraph),
        notes=notes,
        appeal=[round(value, 3) for value in proposal.appeal],
        glossary=explained,
        phrases=phrases,
        notices=notices_for([*online.services, *(p.picture.service for p in (*keep, *placements))]),
        unfiltered=online.unfiltered,
    )


def propose(request: Request, method: str) -> Proposal:
    proposal: Proposal = import_module(f"limner.articles.{METHODS[method]}").propose(request)
    return proposal


def _propose_with_files(request: Request, method: str, unfiltered: bool) -> Proposal:
    """The chosen pictures are fetched and taken. Their rivals are not fetched."""
    proposal, usable, notes = with_files(
        lambda some: propose(replace(request, collection=some, taken=request.taken.copy()), method),
        lambda proposal: (choice.picture for choice in proposal.choices),
        request.collection,
        unfiltered=unfiltered,
        in_use=request.taken.entries,
    )
    request.notes += notes
    choices = []
    for choice in proposal.choices:
        if entry := usable.get(choice.picture.id):
            request.taken.add(choice.paragraph, entry)
            chosen, *rivals = choice.options
            choices.append(choice._replace(options=[chosen._replace(entry=entry), *rivals]))
    return proposal._replace(choices=choices)


def check_options(k: int | None, method: str, mmr_lambda: float) -> None:
    if k is not None and not (hasattr(k, "__index__") and 1 <= k <= MOST_PICTURES):
        raise LimnerError(f"-k must be a whole number from 1 to {MOST_PICTURES:,}, not {k!r}.")
    if not isinstance(method, str) or method not in METHODS:
        raise LimnerError(f"The method is one of {', '.join(METHODS)}, not {method!r}.")
    if not 0 <= mmr_lambda <= 1:
        raise LimnerError(f"Lambda must be from 0 to 1, not {mmr_lambda}.")


def _wanted(document: Document, k: int | None, kept: int) -> tuple[int, list[str]]:
    if k is None:
        words = sum(max(len(p.text.split()), len(p.text) // 8) for p in document.paragraphs)
        k = min(round(words / WORDS_PER_PICTURE + 1.1), len(document.paragraphs), MOST_PICTURES)
        present = len(document.pictures)
        if not any(picture.limner_id for picture in document.pictures):
            present = min(present, k - 1)  # Whoever asks for pictures wants one at least.
        note = f"It has {count(present, 'picture')} already, enough for its length. -k adds more."
    else:
        present = sum(bool(picture.limner_id) for picture in document.pictures)
        note = f"It has {count(present, 'picture')} from Limner already. A larger -k adds more."
    return max(0, k - present - kept), [note] if present >= k else []


def _placement(choice: Choice, document: Document, taken: Taken) -> Placement:
    chosen, *rivals = choice.options
    offered = taken.free(rivals)[:ALTERNATIVES]
    return Placement(
        paragraph=choice.paragraph,
        picture=chosen.entry.picture,
        line=document.paragraphs[choice.paragraph - 1].line if choice.paragraph else 0,
        sentence=choice.sentence,
        confidence=round(float(chosen.confidence), 3),
        alternatives=[
            Alternative(rival.entry.picture, round(float(rival.confidence), 3))
            for rival in sorted(offered, key=lambda rival: -rival.confidence)
        ],
    )


def _language_notes(article: Article, collection: Collection, method: str) -> list[str]:
    language = article.language
    if language == collection.language == "en" or not collection.has_words:
        return []
    if method == "auto" and collection.text_model == "multilingual":
        return []
    languages = f"The text is in '{language}' and the captions are in '{collection.language}'"
    if method != "auto":
        differ = language != collection.language
        return [f"{languages}, and this method compares only words."] if differ else []
    return [
        f"{languages}, but the text model knows only English, so matches will be poor. "
        "Use --text-model multilingual."
    ]


def _shortfall_notes(request: Request, placements: list[Placement]) -> list[str]:
    notes = []
    if len(placements) < request.k:
        found = f"Found {len(placements)} of {count(request.k, 'picture')}"
        weak = "the other matches were too weak. --fill adds them all the same"
        offered = request.collection.size and not request.fill
        notes.append(f"{found}: {weak if offered else 'nothing else matches'}.")
    if wordless := sum(placement.alt_missing for placement in placements):
        notes.append(f"Alt text is missing for {count(wordless, 'picture')}: add it to the result.")
    return notes
