"""Which services to ask, and on what terms."""

import os
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from limner.errors import LimnerError
from limner.services import SERVICES

_MOST_WORDS, _LONGEST = 12, 200  # Of a phrase. Openverse reads no further.


@dataclass(frozen=True)
class Online:
    services: Sequence[str] = ()  # Names from the table of services, such as "openverse".
    noncommercial: bool = False  # Also take open licences that do not allow commercial use.
    unfiltered: bool = False  # Without Limner's own filter. The services' safe search stays on.
    text_model: str = "english"  # Where there is no library to say.

    def __post_init__(self) -> None:
        given = [self.services] if isinstance(self.services, str) else self.services
        if not isinstance(given, Iterable):
            raise LimnerError(f"Name the online sources, such as ['openverse'], not {given!r}.")
        names = [name.strip().lower() for each in given for name in str(each).split(",")]
        for name in names:
            if name not in SERVICES:
                raise LimnerError(
                    f"An online source is one of {', '.join(SERVICES)}, not {name!r}."
                )
        if self.text_model not in ("english", "multilingual"):
            raise LimnerError(
                f"The text model is english or multilingual, not {self.text_model!r}."
            )
        object.__setattr__(self, "services", tuple(dict.fromkeys(names)))

    @classmethod
    def of(cls, online: Online | Sequence[str] | None) -> Online:
        return online if isinstance(online, Online) else cls(online or ())


def notices_for(services: Iterable[str]) -> list[str]:
    """What the services' terms require a user to be told."""
    known = [name for name in dict.fromkeys(services) if name in SERVICES]
    return [notice for name in known if (notice := SERVICES[name].notice)]


def plain_phrase(text: str) -> str:
    """A few words with none of the services' operators: quotes, signs, colons, AND, OR, NOT."""
    letters = (c if c == "'" or unicodedata.category(c)[0] in "LMN" else " " for c in text[:2000])
    words = [word for each in "".join(letters).split() if (word := each.strip("'"))]
    words = [word.lower() if word in ("AND", "OR", "NOT") else word for word in words]
    return " ".join(words[:_MOST_WORDS])[:_LONGEST]


def kept_query(source: str | os.PathLike[str]) -> tuple[str, str] | None:
    """The service and phrase of a source such as "openverse:snow leopard", unless it is a file."""
    service, colon, phrase = os.fspath(source).partition(":")
    if not colon or service not in SERVICES or os.path.lexists(source):
        return None
    return service, plain_phrase(phrase)
