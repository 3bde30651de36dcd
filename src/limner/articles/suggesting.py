"""Pictures for one paragraph that the user has chosen."""

from typing import NamedTuple

from limner.articles.article import Article
from limner.articles.plan import check_place
from limner.documents.model import Document
from limner.language.sentences import sentences
from limner.library.collection import Collection
from limner.library.search import LONGEST_QUERY, Hit, search

SENTENCES = 12  # Each costs a search.


class Suggestion(NamedTuple):
    hit: Hit
    sentence: str


def suggest(document: Document, paragraph: int, collection: Collection, n: int) -> list[Suggestion]:
    """Best first, each with the sentence that it answers. The opening speaks for place 0."""
    check_place(len(document.paragraphs), paragraph)
    text = document.paragraphs[max(paragraph, 1) - 1].text
    asked = [document.title] * (paragraph == 0) + sentences(text, Article.of(document).language)
    found = [
        Suggestion(hit, sentence)
        for sentence in asked[:SENTENCES]
        if sentence[:LONGEST_QUERY].strip()
        for hit in search(collection, sentence[:LONGEST_QUERY], n)
    ]
    best: dict[str, Suggestion] = {}
    for suggestion in sorted(found, key=lambda each: -each.hit.score):
        best.setdefault(suggestion.hit.picture.id, suggestion)
    return list(best.values())[:n]
