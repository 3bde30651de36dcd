"""One picture of a plan: where it stands, its words, and what could take its place."""

from dataclasses import dataclass, field

from limner.documents.model import Figure
from limner.documents.names import is_id
from limner.pictures.credit import credit_text
from limner.pictures.record import Picture
from limner.pictures.wording import alt_for, caption_for


@dataclass(frozen=True)
class Alternative:
    picture: Picture
    confidence: float
    caption: str | None = None  # What was written for it before it was swapped out.
    alt: str | None = None
    cautions: list[str] = field(default_factory=list)


@dataclass
class Placement:
    paragraph: int  # The one that the picture follows, from 1; 0 for a lead picture.
    picture: Picture
    line: int | None = None  # That paragraph's first source line. For reading only.
    sentence: str = ""  # What the picture answers.
    confidence: float = 1.0  # The chance that it fits its place.
    caption: str | None = None  # None: the picture's own, so a swapped picture brings its words.
    alt: str | None = None
    alternatives: list[Alternative] = field(default_factory=list, repr=False)
    cautions: list[str] = field(default_factory=list)  # Why it may mislead.
    pinned: bool = False  # A new proposal keeps it.
    wish: str = ""  # The phrase in the text that asked for it.

    def __post_init__(self) -> None:
        if not is_id(self.picture.id):
            raise ValueError("a picture's id must be the 16 hex digits that its library gave it")

    @property
    def figure(self) -> Figure:
        caption = caption_for(self.picture) if self.caption is None else self.caption
        alt = alt_for(self.picture) or self.drafted_alt if self.alt is None else self.alt
        return Figure(self.paragraph, self.picture, caption, alt, self.wish)

    @property
    def credit(self) -> str:
        """As plain text, for a program that lays out its own page. Empty if nothing is known."""
        return credit_text(self.picture, addresses=True)

    @property
    def drafted_alt(self) -> str:
        return self.picture.drafted_alt

    @property
    def alt_is_draft(self) -> bool:
        return bool(self.drafted_alt) and self.figure.alt == self.drafted_alt

    @property
    def caption_is_draft(self) -> bool:
        return bool(self.drafted_alt) and self.figure.caption == self.drafted_alt

    @property
    def alt_missing(self) -> bool:
        return not self.figure.alt
