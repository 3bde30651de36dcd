"""The encoders that Limner brings along, by the names that users give."""

from limner.encoders.minilm import ENGLISH, MULTILINGUAL, MiniLM
from limner.encoders.protocols import Encoders
from limner.encoders.siglip import SigLIP
from limner.errors import LimnerError

TEXT_MODELS = {"english": lambda: MiniLM(ENGLISH), "multilingual": lambda: MiniLM(MULTILINGUAL)}


def shipped_encoders(text_model: str = "english") -> Encoders:
    """Nothing is loaded until it is used."""
    if not isinstance(text_model, str) or text_model not in TEXT_MODELS:
        raise LimnerError(f"The text model is {' or '.join(TEXT_MODELS)}, not {text_model!r}.")
    return Encoders(TEXT_MODELS[text_model](), SigLIP())
