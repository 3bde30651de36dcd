"""The edits of a draft that Limner makes itself: a proposal, and drafted alt text."""

from copy import deepcopy
from dataclasses import asdict, replace
from typing import Literal

from pydantic import Field, PrivateAttr

from limner.articles.drafts import draft_words
from limner.articles.illustrating import MOST_PICTURES, illustrate
from limner.articles.placement import Alternative, Placement
from limner.articles.plan import Plan
from limner.library.collection import Collection
from limner.library.online.fetching import Fetcher
from limner.library.search import LONGEST_QUERY, search
from limner.progress import no_downloads
from limner.web.requests import Words
from limner.web.wording import for_client
from limner.web.work.context import Context
from limner.web.work.drafts import Draft
from limner.web.work.edits import Edit
from limner.web.work.models import trained_model
from limner.words.wordlist import parse_words

FAINT, SURE = 0.05, 0.6  # Confidences. From the second on, the page calls a match good.
CLOSE = 0.25  # A search's score, a little above its noise.


class Describe(Edit):
    """Draft the alt text of the next picture that has none. It takes seconds, so one at a time."""

    do: Literal["describe"]
    is_derived = True

    def apply(self, state: Draft, context: Context) -> None:
        for placement in state.to_describe()[:1]:
            placement.picture = Fetcher().fetched(placement.picture)
            with no_downloads():
                captions = state.options.draft_captions
                notes = draft_words([placement], state.document(context), captions=captions)
            if not placement.drafted_alt:
                state.undescribed.append(placement.picture.id)
                state.plan.notes += for_client(notes)


class Propose(Edit):
    """Around the pins. An option that is not given stays as it was."""

    do: Literal["propose"]
    k: int | None = Field(default=None, ge=1, le=MOST_PICTURES)
    method: Literal["auto", "paper", "keywords"] = "auto"
    fill: bool = False
    all_pictures: bool = False
    each_section: bool = False
    cover: bool = False
    draft_captions: bool = False
    glossary: bool = False
    glossary_words: Words = ""

    # Typing goes on while a proposal is made, and must not have it made again.
    _made: dict[str, Plan] = PrivateAttr(default_factory=dict)

    def apply(self, state: Draft, context: Context) -> None:
        asked = self.model_fields_set & asdict(state.options).keys()
        state.options = state.options.updated(**{name: getattr(self, name) for name in asked})
        plan = state.open_plan(state.with_linked(context))
        if "cover" in asked and not self.cover:
            plan.cover = None
        cover = plan.cover if plan.cover and plan.cover.pinned else None
        pinned = {each.picture.id: each for each in plan.placements if each.pinned}
        places = [(id, each.paragraph) for id, each in pinned.items()]
        key = repr((places, bool(cover), plan.vetoed, state.text, state.options, state.photos))
        if key not in self._made:
            self._made[key] = _proposal(plan, state, context)
        made = deepcopy(self._made[key])
        made.placements = [pinned.get(each.picture.id, each) for each in made.placements]
        made.cover = cover or made.cover
        made.glossary = [each for each in made.glossary if each.word not in state.dropped_words]
        # The page marks each picture that lacks its alt text.
        made.notes = for_client(n for n in made.notes if getattr(n, "code", "") != "alt-missing")
        for each in made.shown if state.options.draft_captions else ():
            if each.caption is None and not each.figure.caption:
                each.caption = each.drafted_alt or None
        state.keep_plan(made)
        state.undescribed = []
        state.is_planned, state.notes_hold_for = True, state.notes_fingerprint(context)


def _proposal(plan: Plan, draft: Draft, context: Context) -> Plan:
    library, filters = draft.supply(context)
    is_own = draft.photos or draft.options.all_pictures
    online = replace(context.desk.online, services=() if is_own else context.online)
    options = {name: value for name, value in asdict(draft.options).items() if value}
    options |= {"draft_alt": False, "draft_captions": False}  # `Describe` holds nothing up.
    if (own := options.pop("glossary_words", "").strip()) and draft.options.glossary:
        options["glossary"] = parse_words(own)
    model = trained_model(context)
    made = illustrate(plan, library, filters=filters, model=model, online=online, **options)
    for placement in made.placements:
        if library and not placement.pinned:
            placement.alternatives = _related(placement, library.collection(filters))
    return replace(made, data=None)


def _related(placement: Placement, collection: Collection) -> list[Alternative]:
    """The next best of a small library may have nothing to do with the sentence."""
    sentence = placement.sentence[:LONGEST_QUERY].strip()
    hits = search(collection, sentence, 40) if placement.alternatives and sentence else []
    found = {hit.picture.id: hit.score for hit in hits}

    def is_related(each: Alternative) -> bool:
        # One with a caution fits all too well, and is for the user to judge.
        if each.cautions or found.get(each.picture.id, 0) >= CLOSE:
            return True
        if each.picture.service or each.picture.id in found or not sentence:
            return each.confidence >= min(FAINT, placement.confidence / 2)
        return each.confidence >= SURE and not each.picture.has_caption  # By its time or place.

    return list(filter(is_related, placement.alternatives))
