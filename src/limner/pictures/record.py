"""What Limner knows about one picture."""

from dataclasses import dataclass, field
from pathlib import Path

from limner.pictures.licences import UNKNOWN, Licence


@dataclass(frozen=True, slots=True)
class Private:
    """What is searched and filtered by, but never published, nor written into a plan."""

    tags: tuple[str, ...] = ()  # People, private keywords, and tags that another source outranks.
    place: str = ""  # The town, region and country of `position`.
    position: tuple[float, float] | None = None  # Latitude and longitude.
    camera: str = ""  # Make and model: two cameras number their photos apart.
    as_read: str = ""  # The words that its user has replaced, to go back to.


@dataclass(frozen=True, slots=True)
class Picture:
    id: str = ""  # 16 hex digits, given by the library. It follows the picture through a rename.
    path: Path | None = None  # None for an online picture that has not been fetched.
    content: str = ""  # A digest of the file's bytes, in hex.
    file_size: int = 0  # Spares reading most files in a search for that content. 0 if unknown.
    width: int = 0  # Once upright; 0 if unknown.
    height: int = 0

    caption: str = ""
    alt: str = ""
    drafted_alt: str = ""  # A model's, for a picture that has no words of people's.
    title: str = ""
    tags: tuple[str, ...] = ()
    names: str = ""  # Telling words of the file and folder names: searched, never published.

    creator: str = ""
    credit: str = ""  # A ready-made credit line, or the agency.
    rights: str = ""  # The copyright notice.
    licence: Licence = UNKNOWN
    page_url: str = ""  # Where the picture was published.
    creator_url: str = ""

    group: str = ""  # Its folder within the source, or its group at an online service.
    taken: str = ""  # ISO 8601, as precise as is known.

    service: str = ""  # These four are for online pictures.
    url: str = ""
    thumbnail_url: str = ""
    unfiltered: bool = False  # Found with Limner's own filter off, so it is fetched unscreened.

    private: Private = field(default=Private(), compare=False, repr=False)
    restrictions: str = ""  # Such as an embargo: shown to whoever chooses it, never published.

    @property
    def has_caption(self) -> bool:
        """Whether someone described it; tags and file names do not count."""
        return bool(self.caption or self.alt)

    @property
    def has_words(self) -> bool:
        """Whether it has any of its own, and not just those of its folder or its position."""
        in_name = self.path and any(word in self.path.name for word in self.names.split()[:1])
        return bool(self.has_caption or self.title or self.tags or self.private.tags or in_name)
