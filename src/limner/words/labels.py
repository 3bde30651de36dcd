"""The words that may be printed on a tile."""

from limner.language import wordnet
from limner.language.terms import words
from limner.pictures.record import Picture
from limner.pictures.wording import title_for


def is_printable(keyword: str, picture: Picture, language: str) -> bool:
    """Whether it is an ordinary word, or one that the picture's owner wrote for readers.

    A tag is written to be searched, and may be a person's name with nothing to mark it as one.
    """
    written = words(f"{title_for(picture)} {picture.caption} {picture.alt}")
    if f" {' '.join(words(keyword))} " in f" {' '.join(written)} ":
        return True
    if language != "en":
        return keyword.islower()
    noun = wordnet.lemma(keyword.lower())
    return any(noun in sense.words for sense in wordnet.senses(noun)[:1])
