"""How many more pictures a document takes, and which of its places are spoken for."""

from collections.abc import Sequence
from typing import NamedTuple

from limner.articles.placement import Placement
from limner.documents.model import Document
from limner.notices import Notice, Remedy
from limner.progress import count

MOST_PICTURES = 1000
WORDS_PER_PICTURE = 350


class Quota(NamedTuple):
    pictures: int
    notes: list[Notice]
    occupied: list[int]
    sections: list[int]  # Of each place, if each section is to have just one picture.


def quota(
    document: Document, k: int | None, kept: Sequence[Placement], *, each_section: bool = False
) -> Quota:
    """The place of a wish is kept for it, even while no picture fills it."""
    sections = [each.section for each in (*document.paragraphs[:1], *document.paragraphs)]
    occupied = [each.paragraph for each in kept if not each.wish]
    pictures, notes = still_wanted(document, k, len(kept))
    if (free := document.free_slides) is not None:
        free -= {*(sections[place] for place in occupied), *(w.section for w in document.wishes)}
        closed = {slide: place for place, slide in enumerate(sections) if slide not in free}
        if k is None or pictures:
            fact = "No other slide has both a subject and room for a picture."
            notes = [Notice("no-room", fact)] * (len(free) < (pictures if k else 1))
        pictures = min(len(free), MOST_PICTURES if k is None else pictures)
        return Quota(pictures, notes, [*closed.values()], sections)
    occupied += [each.paragraph for each in document.pictures]
    for wish in document.wishes:  # One below a heading belongs with what follows.
        at = wish.paragraph
        occupied.append(at + (sections[at] != wish.section and at < len(document.paragraphs)))
    if each_section and k is None:
        pictures, notes = len({*sections} - {sections[place] for place in occupied}), []
    return Quota(pictures, notes, occupied, sections * each_section)


def still_wanted(document: Document, k: int | None, kept: int) -> tuple[int, list[Notice]]:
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
