"""From what was selected to placements, and to notices of what was not."""

from collections.abc import Sequence

from limner.articles.embargo import is_embargoed
from limner.articles.placement import Alternative, Placement
from limner.articles.ranking import Offer, Option
from limner.articles.selection import InUse, Rules, Selection
from limner.documents.model import Document
from limner.library.entry import Entry
from limner.notices import Notice, Remedy
from limner.pictures.record import Picture
from limner.pictures.sequence import earlier
from limner.progress import count

ALTERNATIVES = 5


def placements_of(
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
        picture, rivals = usable[choice.picture.id].picture, [*withheld, *choice.rivals]
        placements.append(placement_of(choice, picture, rivals, selection.in_use, document, rules))
    return placements


def placement_of(
    choice: Offer,
    picture: Picture,
    rivals: Sequence[Option],
    in_use: InUse,
    document: Document,
    rules: Rules,
) -> Placement:
    """`picture` is the chosen one, with its file."""
    alternatives = [
        Alternative(
            rival.entry.picture,
            round(float(rival.confidence), 3),
            cautions=[*rival.cautions] or rules.cautions(rival.entry.picture, choice.paragraph),
        )
        for rival in in_use.free(rivals)[:ALTERNATIVES]
    ]
    return Placement(
        paragraph=choice.paragraph,
        picture=picture,
        line=document.line_at(choice.paragraph),
        sentence=choice.sentence,
        confidence=round(float(choice.options[0].confidence), 3),
        alternatives=sorted(alternatives, key=lambda each: (bool(each.cautions), -each.confidence)),
        cautions=[*choice.options[0].cautions],
    )


def withheld_notice(offer: Offer) -> Notice:
    picture = offer.picture
    name = picture.page_url if picture.service else picture.path
    if is_embargoed(picture):
        fact = f"Left out {name}, which may not be published yet ({picture.restrictions})."
        return Notice("embargo", fact, paths=[picture.path])
    fact = f"Left out {name}, which may mislead. {' '.join(offer.options[0].cautions)}"
    return Notice("may-mislead", fact, paths=[picture.path])


def shortfall_notice(found: int, wanted: int, may_fill: bool) -> Notice:
    lead = f"Found {found} of {count(wanted, 'picture')}"
    if may_fill:
        return Notice("weak", f"{lead}: the other matches were too weak.", Remedy.FILL)
    return Notice("too-few", f"{lead}: nothing else matches.")


def left_over_notes(left: int) -> list[Notice]:
    fact = f"Left out {count(left, 'picture')}: copies, shots of a burst, or those there already."
    return [Notice("left-over", fact)] * bool(left)
