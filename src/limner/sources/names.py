"""The telling words in a picture's file and folder names."""

# ruff: noqa: SIM905

import re
from urllib.parse import unquote

from limner.pictures.wording import tidy

_GENERIC = frozenset(
    """album albums all archive asset assets at attachments backup burst camera capture cimg
    copy cover crop cropped dcim desktop dji documents download downloads dsc dscf dscn edit
    edited edits export exported exports file files final folder from full gopr heic hdr hires
    image images img imgp imgs import imports jpeg jpg large library lowres media medium mg misc
    mvimg orig original originals output pano photo photos pic pics pict picture pictures png pxl
    raw resized sam scaled scan scans screenshot screenshots signal small static svg takeout temp
    thumb thumbnail thumbnails thumbs tif tiff tmp unnamed unsorted unsplash untitled upload
    uploads wa web webp whatsapp am pm""".split()
)
_TELLING_BESIDE_OTHERS = frozenset(
    "album all archive at camera cover crop from full large library media medium raw sam signal "
    "small web".split()
)
_GENERIC_PHRASES = re.compile(
    r"new folder|camera (roll|uploads)|google photos|screen shot|photos from|my (pictures|photos)"
    r"|\b[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|^\d{3}[a-z_]{5}$",  # A UUID; 100CANON.
    re.IGNORECASE,
)
_CHUNK = re.compile(r"[^\s_.,;:()\[\]{}+~=@#&!-]+")
_HASH = re.compile(r"(?=.*\d)[0-9a-f]{4,}|.*\d[a-z]+\d.*|[a-f]{8,}", re.IGNORECASE)
_BOUNDARY = re.compile(r"\d+|(?<=[a-z]{2})(?=[A-Z][a-z])")


def telling_words(key: str) -> str:
    """From a path within its source. Serial numbers, hashes and generic folders say nothing."""
    *folders, file = key.split("/")
    if key.startswith(("/", "../")) or ":" in key[:2]:
        folders = []  # Outside the source, folders are about the computer.
    words = [word for name in (file.rpartition(".")[0], *folders[::-1]) for word in _words(name)]
    return " ".join(dict.fromkeys(words))


def _words(name: str) -> list[str]:
    words = []
    for chunk in _CHUNK.findall(_GENERIC_PHRASES.sub(" ", tidy(unquote(name)))):
        if not _HASH.fullmatch(chunk):
            words += [word for word in _BOUNDARY.split(chunk) if len(word) > 1 or word > "\u2e80"]
    if all(word.lower() in _GENERIC for word in words):
        return []
    # "web" alone is a folder of small copies, but "spider web" is a subject.
    return [w for w in words if w.lower() not in _GENERIC or w.lower() in _TELLING_BESIDE_OTHERS]
