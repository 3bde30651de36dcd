"""Notices when a text or a query is in a language that the library's words cannot answer."""

from limner.language import wordnet
from limner.language.detection import likeliest_language
from limner.language.rarity import rarity
from limner.language.terms import analyser, words
from limner.library.collection import Collection
from limner.notices import Notice, Remedy

_POOR = "the text model knows only English, so matches by captions will be poor."


def text_notices(language: str, collection: Collection, *, by_meaning: bool = True) -> list[Notice]:
    if language == collection.language == "en" or not collection.has_words:
        return []
    both = f"The text is in '{language}' and the captions are in '{collection.language}'"
    if not by_meaning:
        differ = language != collection.language
        return [Notice("language", f"{both}, and this method compares only words.")] * differ
    if collection.encoders.text.multilingual:
        return []
    return [Notice("language", f"{both}, but {_POOR}", Remedy.MULTILINGUAL)]


def query_notices(text: str, collection: Collection) -> list[Notice]:
    if collection.encoders.text.multilingual or not collection.has_words:
        return []
    if collection.language != "en":
        fact = f"The captions are in '{collection.language}', but {_POOR}"
    elif strange := _strange_words(text, collection):
        fact = f"“{strange[0][:40]}” is in no caption, and may not be English. If not, {_POOR}"
    else:
        return []
    return [Notice("language", fact, Remedy.MULTILINGUAL)]


def is_foreign(text: str, collection: Collection) -> bool:
    """Whether the text model would misread it. One odd word may as well be a brand or a typo."""
    if collection.encoders.text.multilingual or not collection.has_words:
        return False
    telling = len(words(text)) > 1 or not text.isascii()
    return bool(telling and _strange_words(text, collection)) and likeliest_language(text) != "en"


def _strange_words(text: str, collection: Collection) -> list[str]:
    """Those in neither the library nor English, if they make up half of the text."""
    english = analyser("en")
    asked = [word for word in english.content_words(text[:300]) if word.isalpha()]
    known = collection.frequency(list(map(collection.analyser.stem, asked))) > 0
    if known.all():
        return []
    known |= rarity(list(map(english.stem, asked))) < 1
    strange = [w for w, found in zip(asked, known, strict=True) if not (found or wordnet.lemmas(w))]
    return strange if 2 * len(strange) >= len(asked) else []
