"""Drafted words for the chosen pictures that have none. People's words always win."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from limner.articles.article import Article
from limner.articles.placement import Placement
from limner.documents.model import Document
from limner.errors import PictureError
from limner.notices import Notice
from limner.pictures.relocating import relocated


def draft_words(
    placements: Sequence[Placement], document: Document, *, captions: bool
) -> list[Notice]:
    """Returns why any has none."""
    notes = []
    if wordless := [p for p in placements if p.alt is None and p.alt_missing and p.picture.path]:
        from limner.describing.drafting import AltRequest, draft_alt_texts

        language, requests = Article.of(document).language, {}
        for index, each in enumerate(wordless):
            if any(other.picture.id == each.picture.id for other in wordless[:index]):
                continue  # It is also the cover.
            with suppress(PictureError):  # Writing says that it is gone.
                paragraph = document.paragraphs[
                    min(max(each.paragraph, 1), len(document.paragraphs)) - 1
                ]
                requests[index] = AltRequest(relocated(each.picture), paragraph.text, language)
        drafts = draft_alt_texts(list(requests.values()))
        texts = dict(zip((wordless[n].picture.id for n in requests), drafts.texts, strict=True))
        for each in wordless:
            each.picture = replace(each.picture, drafted_alt=texts.get(each.picture.id, ""))
        notes = drafts.notes
    for each in placements if captions else ():
        if each.caption is None and not each.figure.caption and each.drafted_alt:
            each.caption = each.drafted_alt
    return notes
