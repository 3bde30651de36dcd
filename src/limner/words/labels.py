"""The words on a tile: what it shows, from that picture's own words."""

from collections.abc import Iterator

from limner.language import wordnet
from limner.language.terms import ENGLISH_STOP_WORDS, words
from limner.pictures.record import Picture
from limner.pictures.wording import title_for
from limner.words.everyday import LONGEST_TITLE, everyday_senses, subject_of
from limner.words.keywords import is_noise, opening
from limner.words.parameters import SHOWN_KEYWORDS
from limner.words.query import Query, one_line


def keywords_for(picture: Picture, query: Query, sense: wordnet.Synset | None) -> tuple[str, ...]:
    """The label first, and then some tags. None for a picture without words of its own."""
    tags = [
        tag.lower() if query.language == "en" else tag
        for tag in picture.tags
        if not is_noise(tag.lower())
        and tag not in wordnet.PARTS_OF_SPEECH
        and is_printable(tag, picture, query.language)
    ]
    label = next(_labels(picture, tags, query, sense), "")
    if query.language == "en":  # Other things in the picture, before what is true of every tile.
        above = wordnet.ancestors(sense.id) | {sense.id} if sense else set()
        tags = [tag for tag in tags if not any(s.id in above for s in wordnet.senses(tag))]
    found = {word.casefold(): one_line(word) for word in reversed([label, *tags]) if word}
    ordered = dict.fromkeys(found[word.casefold()] for word in (label, *tags) if word)
    return tuple(ordered)[:SHOWN_KEYWORDS] if label else ()


def _labels(
    picture: Picture, tags: list[str], query: Query, sense: wordnet.Synset | None
) -> Iterator[str]:
    """The best first: a title that names it, its kind, and how the caption calls it."""
    title, caption = title_for(picture), opening(picture.caption or picture.alt)
    said = words(title)
    is_short = 0 < len(said) <= LONGEST_TITLE
    if query.language != "en":
        yield from [title] * is_short + [query.word] * bool(tags or caption or title)
        return
    is_plain = is_short and all(
        w.isalpha() and (wordnet.is_known(w) or w in ENGLISH_STOP_WORDS) for w in said
    )
    part = sense.part_of_speech if sense else wordnet.NOUN
    own = wordnet.lemma(query.headword, part)
    kinds = [name for name in (*_runs(title), *tags, *_runs(caption)) if _is_kind(name, sense)]
    names_it = own in {wordnet.lemma(run, part) for run in _runs(title)}
    if is_plain and (
        names_it
        or any(kind in _runs(title) for kind in kinds)
        or is_titled_drawing(picture)
        or subject_of(title)
    ):
        yield title.lower() if title.istitle() or title == title.capitalize() else title
    yield from kinds
    for text in title, caption:
        said = words(text)
        for place, word in enumerate(said):
            if (
                place
                and part == wordnet.NOUN
                and wordnet.lemma(word) == own
                and _describes(said[place - 1])
            ):
                yield f"{said[place - 1]} {word}"
    if tags or title or caption:
        yield query.word


def is_titled_drawing(picture: Picture) -> bool:
    return bool(picture.title and picture.path and picture.path.suffix.lower() == ".svg")


def _runs(text: str) -> list[str]:
    """Its words, alone and in twos and threes, the longest first."""
    said = words(text)
    return [" ".join(said[at : at + n]) for n in (3, 2, 1) for at in range(len(said) - n + 1)]


def _is_kind(name: str, sense: wordnet.Synset | None) -> bool:
    if not sense or name in ENGLISH_STOP_WORDS or wordnet.usual_part(name) != wordnet.NOUN:
        return False
    usual = everyday_senses(name) or wordnet.senses(name)[:4]
    return any(sense.id in wordnet.ancestors(each.id) and not each.is_name for each in usual)


def _describes(word: str) -> bool:
    is_content = word.isalpha() and word not in ENGLISH_STOP_WORDS
    return is_content and wordnet.usual_part(word) == wordnet.ADJECTIVE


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
    senses = wordnet.senses(noun)
    may_be_a_name = any(s.is_name and s.category == wordnet.PERSON for s in senses)
    return bool(everyday_senses(noun)) or (
        not may_be_a_name and any(noun in s.words for s in senses[:1])
    )
