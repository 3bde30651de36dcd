"""Licences, and what they allow."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Licence:
    name: str = ""  # Such as "CC BY-SA 4.0"; empty if unknown.
    url: str = ""
    commercial: bool | None = None  # None: not known.
    modifiable: bool | None = None


UNKNOWN = Licence()
