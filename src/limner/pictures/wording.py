"""The words that are published with a picture. They are always its owner's."""

import re
import unicodedata

from limner.pictures.record import Picture

CAPTION_LENGTH = 220
ALT_LENGTH = 250
MAX_LENGTH = 10_000  # Of any one field.

_UNPRINTABLE = re.compile(
    r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]"
)
_FILE_NAME = re.compile(
    r"(\S+ ){0,3}\S+\.(jpe?g|png|gif|tiff?|webp|hei[cf]|avif|svg|psd|dng|cr[23]|nef|arw)"
    r"|_?(img|dsc[a-z]?|pict|pxl|dji|gopr|mg)[ _-]?\d{3,}\S*|p\d{7}|untitled[ -]?\d*",
    re.IGNORECASE,
)
_ACCENT = re.compile("[\u0300-\u036f]")
_SLUG = re.compile(r"(?=.*(\d{5}|_))[\w.-]+", re.ASCII)


def caption_for(picture: Picture) -> str:
    return shorten(picture.caption or title_for(picture) or picture.alt, CAPTION_LENGTH)


def alt_for(picture: Picture) -> str:
    return shorten(picture.alt or picture.caption or title_for(picture), ALT_LENGTH)


def title_for(picture: Picture) -> str:
    """Agencies put a reference such as 030904-A-2140D-006 there: fit to search, not to print."""
    return "" if is_file_name(picture.title) or _SLUG.fullmatch(picture.title) else picture.title


def is_file_name(text: str) -> bool:
    """Software often fills an empty title with the file's name or a serial number."""
    return len(text) < 256 and _FILE_NAME.fullmatch(text) is not None


def tidy(text: str, limit: int | None = MAX_LENGTH) -> str:
    """One line of printable text, from its first `limit` characters."""
    return " ".join(_UNPRINTABLE.sub("", unicodedata.normalize("NFC", text[:limit])).split())


def shorten(text: str, limit: int) -> str:
    """Whole sentences up to about `limit` characters, or else whole words and an ellipsis."""
    text = " ".join(text.split())
    if len(text) <= limit:
        return text
    from sentencex import segment

    # One long sentence reads better whole than cut, so it may run a quarter over.
    slack = limit + limit // 4
    kept = ""
    for sentence in segment("en", text[: 2 * limit]):
        enough = len(kept) >= limit // 8  # "Fig. 3." alone is no caption.
        if len((kept + sentence).rstrip()) > (limit if enough else slack):
            if enough:
                return kept.rstrip()
            break
        kept += sentence
    else:
        return kept.rstrip()
    words = text[:limit].rpartition(" ")[0]
    return (words if len(words) > limit // 2 else text[: limit - 1]).rstrip(" ,;:–—-") + "…"


def without_accents(text: str) -> str:
    return _ACCENT.sub("", unicodedata.normalize("NFD", text))
