"""The methods by name. Each is imported when it is first used."""

from importlib import import_module

from limner.articles.ranking import Ranking, Request

METHODS = {"auto": "auto.method", "paper": "paper.method", "keywords": "paper.baseline"}


def rank(request: Request, method: str) -> Ranking:
    ranking: Ranking = import_module(f"limner.articles.{METHODS[method]}").rank(request)
    return ranking
