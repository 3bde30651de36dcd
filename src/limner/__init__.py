"""Limner puts the right pictures into a text, and explains a word with pictures."""

from importlib import import_module

from limner.errors import LimnerError
from limner.version import __version__

TYPE_CHECKING = False  # Importing `typing` would slow every start of the command.
if TYPE_CHECKING:
    from limner.articles.illustrating import illustrate
    from limner.articles.learning.evaluation import evaluate
    from limner.articles.learning.training import train
    from limner.articles.model import Model
    from limner.articles.plan import Placement, Plan
    from limner.library.filters import Filters
    from limner.library.library import Library
    from limner.pictures.record import Picture
    from limner.sources.online.options import Online
    from limner.words.collage import Collage
    from limner.words.dictionary import Dictionary, explain_all
    from limner.words.explaining import explain

__all__ = [
    "Collage",
    "Dictionary",
    "Filters",
    "Library",
    "LimnerError",
    "Model",
    "Online",
    "Picture",
    "Placement",
    "Plan",
    "__version__",
    "evaluate",
    "explain",
    "explain_all",
    "illustrate",
    "train",
]

# Loaded when first used.
_HOMES = {
    "Collage": "words.collage",
    "Dictionary": "words.dictionary",
    "Filters": "library.filters",
    "Library": "library.library",
    "Model": "articles.model",
    "Online": "sources.online.options",
    "Picture": "pictures.record",
    "Placement": "articles.plan",
    "Plan": "articles.plan",
    "evaluate": "articles.learning.evaluation",
    "explain": "words.explaining",
    "explain_all": "words.dictionary",
    "illustrate": "articles.illustrating",
    "train": "articles.learning.training",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'limner' has no attribute {name!r}")
    return getattr(import_module(f"limner.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
