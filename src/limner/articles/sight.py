"""The evidence that a picture's pixels fit each paragraph."""

from limner.articles.article import Article
from limner.articles.signals import Evidence
from limner.library.collection import Collection


def pixel_evidence(article: Article, collection: Collection, n: int) -> Evidence | None:
    raise NotImplementedError
