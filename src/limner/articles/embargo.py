"""Whether a picture may not be published yet."""

import re
from datetime import date

from limner.language.dates import mentions
from limner.pictures.record import Picture

_EMBARGO = re.compile(r"(?i)(?<!\bno )embargo|sperrfrist|hold (for|until)|not (before|until)")


def is_embargoed(picture: Picture) -> bool:
    """An embargo with no clear date, such as "Friday", never ends by itself."""
    notes = (note for note in picture.restrictions.split("; ") if _EMBARGO.search(note))
    return any(
        max((each.last for each in mentions(note)), default=date.max) >= date.today()
        for note in notes
    )
