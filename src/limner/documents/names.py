"""The names of the pictures that Limner writes, by which it knows them again."""

import re
import unicodedata

_OWN = re.compile(r"(--glossary)?-limner-([0-9a-f]{16})\.\w+(?:[?#].*)?$")
_SLUG_WORDS = 6


def figure_name(description: str, picture_id: str, suffix: str) -> str:
    return f"{_slug(description)}-limner-{picture_id}.{suffix.lstrip('.')}"


def glossary_name(word: str, digest: str, suffix: str) -> str:
    # No slug has two hyphens in a row, so no figure's name looks like this.
    return f"{_slug(word)}--glossary-limner-{digest}.{suffix.lstrip('.')}"


def limner_id(source: str) -> str:
    found = _OWN.search(source[-300:])
    return found[2] if found else ""


def is_glossary_picture(source: str) -> bool:
    found = _OWN.search(source[-300:])
    return bool(found and found[1])


def _slug(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower()
    words = re.findall(r"[a-z0-9]+", letters.replace("'", ""))
    return "-".join(words[:_SLUG_WORDS])[:48].rstrip("-") or "picture"
