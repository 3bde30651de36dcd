"""A draft as the page shows it."""

from dataclasses import replace

from pydantic import Field

from limner.articles.placement import Placement
from limner.documents.formats import FORMATS
from limner.documents.model import Document
from limner.language.terms import words
from limner.web.documents_api import ShownPlacement, ShownPlan
from limner.web.schema import Answer
from limner.web.work.context import Context
from limner.web.work.downloadable import WantedModel, wanted_models
from limner.web.work.drafts import EDITABLE, Draft, Options, pictures_of
from limner.web.work.store import Item


class OpenWish(Answer):
    phrase: str
    paragraph: int


class ShownDraft(Item, Answer):
    format: str
    is_text: bool
    embeds_pictures: bool
    paragraphs: int
    version: str = Field(description="Of the text.")
    linked: int = Field(description="How many files came with it.")
    has_own_figures: bool = Field(description="Whether Limner put pictures into it before.")
    is_planned: bool
    options: Options
    photos: int
    wanted_models: list[WantedModel]
    to_describe: int = Field(description="How many pictures wait for a drafted alt text.")
    wishes: list[OpenWish]
    plan: ShownPlan
    removed: list[ShownPlacement]


def shown_draft(context: Context) -> ShownDraft:
    item, draft = context.desk.work.read(context.id, Draft)
    document, plan = draft.document(context), draft.plan
    rivals = [each.picture for placement in plan.shown for each in placement.alternatives]
    show = context.showing([*pictures_of(plan), *rivals, *(p.picture for p in draft.removed)])
    taken = {each.picture.id for each in plan.placements}

    def as_it_stands(placement: Placement) -> Placement:
        """What was found for a sentence says nothing of a place far from it."""
        is_cover = placement is plan.cover
        if not (is_cover or placement.wish or _stands_by_its_sentence(placement, document)):
            return replace(placement, sentence="", confidence=1.0, alternatives=[])
        offered = [
            each
            for each in placement.alternatives
            if (is_cover or each.picture.id not in taken) and not show(each.picture).trouble
        ]
        return replace(placement, alternatives=offered)

    plan.placements = list(map(as_it_stands, plan.placements))
    plan.cover = plan.cover and as_it_stands(plan.cover)
    granted = {each.wish for each in plan.placements}
    plan.notes = plan.notes if draft.notes_hold_for == draft.notes_fingerprint(context) else []
    to_look = bool(draft.photos) and context.desk.photos.has_unseen(context.id)
    wanted = wanted_models(
        to_look=to_look and context.desk.pixels is not False,
        to_describe=bool(draft.to_describe()) and draft.language == "en",  # The model's only one.
    )
    view = dict(item) | {
        "format": document.format,
        "is_text": document.format in EDITABLE,
        "embeds_pictures": FORMATS[document.format].embeds_pictures,
        "paragraphs": len(document.paragraphs),
        "version": draft.text,
        "linked": len(draft.linked),
        "has_own_figures": any(each.limner_id for each in document.pictures),
        "is_planned": draft.is_planned,
        "options": draft.options,
        "photos": len(draft.photos),
        "wanted_models": wanted[:1],
        "to_describe": len(draft.to_describe()) * all(each.name != "alt-text" for each in wanted),
        "wishes": [each for each in document.wishes if each.phrase not in granted],
        "plan": plan,
        "removed": draft.removed,
    }
    return ShownDraft.model_validate(view, context=show)


def _stands_by_its_sentence(placement: Placement, document: Document) -> bool:
    near = document.paragraphs[max(placement.paragraph - 2, 0) : placement.paragraph + 1]
    said = set(words(" ".join([document.title, *(f"{p.heading} {p.text}" for p in near)])))
    own = set(words(placement.sentence))
    return len(own & said) >= 0.8 * len(own)
