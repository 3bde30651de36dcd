"""Limner puts the right pictures into a text, and explains a word with pictures."""

from importlib import import_module

from limner.errors import LimnerError
from limner.notices import Notice, Remedy
from limner.version import __version__

TYPE_CHECKING = False  # Importing `typing` would slow every start of the command.
if TYPE_CHECKING:
    from limner.articles.illustrating import illustrate
    from limner.articles.learning.evaluation import evaluate
    from limner.articles.learning.training import train
    from limner.articles.model import Model
    from limner.articles.placement import Placement
    from limner.articles.plan import Plan
    from limner.articles.site import SitePlan, illustrate_site
    from limner.describing.drafting import describe
    from limner.documents.reading import Text
    from limner.encoders.protocols import Calibration, PictureEncoder, TextEncoder
    from limner.library.filters import Filters
    from limner.library.library import Library
    from limner.library.supply import search
    from limner.pictures.record import Picture
    from limner.sources.online.options import Online
    from limner.words.collage import Collage
    from limner.words.dictionary import Dictionary, explain_all
    from limner.words.explaining import explain

__all__ = [
    "Calibration",
    "Collage",
    "Dictionary",
    "Filters",
    "Library",
    "LimnerError",
    "Model",
    "Notice",
    "Online",
    "Picture",
    "PictureEncoder",
    "Placement",
    "Plan",
    "Remedy",
    "SitePlan",
    "Text",
    "TextEncoder",
    "__version__",
    "describe",
    "evaluate",
    "explain",
    "explain_all",
    "illustrate",
    "illustrate_site",
    "search",
    "train",
]

# Loaded when first used.
_HOMES = {
    "Calibration": "encoders.protocols",
    "Collage": "words.collage",
    "Dictionary": "words.dictionary",
    "Filters": "library.filters",
    "Library": "library.library",
    "Model": "articles.model",
    "Online": "sources.online.options",
    "Picture": "pictures.record",
    "PictureEncoder": "encoders.protocols",
    "Placement": "articles.placement",
    "Plan": "articles.plan",
    "SitePlan": "articles.site",
    "Text": "documents.reading",
    "TextEncoder": "encoders.protocols",
    "describe": "describing.drafting",
    "evaluate": "articles.learning.evaluation",
    "explain": "words.explaining",
    "explain_all": "words.dictionary",
    "illustrate": "articles.illustrating",
    "illustrate_site": "articles.site",
    "search": "library.supply",
    "train": "articles.learning.training",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'limner' has no attribute {name!r}")
    return getattr(import_module(f"limner.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
