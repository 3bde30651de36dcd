"""An English description as phrases, any of which can end it, and without what is only a guess."""

import re

from limner.language import wordnet
from limner.language.terms import ENGLISH_STOP_WORDS


def _set_of(text: str) -> frozenset[str]:
    return frozenset(text.split())


_LETTERING = _set_of("says saying reads labeled labelled titled entitled captioned called named")
_JOINERS = _LETTERING | _set_of(
    """, about above across against along and are around as at behind below beneath beside between
    by down during for from in inside into is near next on onto outside over that through to toward
    towards under where which while who with dressed filled surrounded covered topped made"""
)
_SMALL_WORDS = _JOINERS | _set_of(
    "a an the of its his her their it them some several each other one up out has have"
)
# Nouns that say nothing without the "of" after them, or that are mostly said of another noun.
OPEN_ENDED = _set_of(
    """front top middle side group couple pair bunch lot lots piece set series variety collection
    number view close-up row stack types kinds percentage process distribution two three four five
    black white red green blue yellow orange purple pink brown gray grey beige teal gold silver"""
)
_SOMEONE = (
    r"(?:wo)?m[ae]n|persons?|people|boys?|girls?|child(?:ren)?|kids?|bab(?:y|ies)|lad(?:y|ies)"
    r"|guys?|(?:fe)?males?|couples?|famil(?:y|ies)|teenagers?|students?|workers?|players?"
)
_ROLE = r"\w+(?:er|or|ent|ist|ian|ete)s?"
_TRAITS = (
    r"(?:(?:east|south|southeast) )?asian|african(?:[ -]american)?|caucasian|hispanic|latin[oax]"
    r"|middle[ -]eastern|native(?: american)?|indigenous|aboriginal|tribal|arab|indian|chinese"
    r"|japanese|korean|mexican|muslim|jewish|hindu|sikh|christian|buddhist|\w+-skinned"
    r"|disabled|handicapped|blind|deaf|autistic|sick|ill|injured|pregnant|obese|overweight|fat"
    r"|homeless|poor|drunk|depressed|gay|lesbian|transgender"
)
_AGES = r"(?:young|old|older|elderly|little|small|teenage|middle-aged|smiling) "
_TRAIT = re.compile(
    rf"\b(?:(?:{_TRAITS})(?:,| and)? )+(?=(?:{_AGES})*(?:{_SOMEONE}|{_ROLE})\b)"
    r"|\b(?:black|white|brown)(?: and (?:black|white|brown))? "
    rf"(?=(?:{_AGES})*(?:{_SOMEONE})\b)",
    re.IGNORECASE,
)
_GUESS = re.compile(
    r"\b(?:syndrome|disabilit\w+|disorders?|diseases?|illness|cancer|autism|dementia|palsy|albinism"
    r"|descent|ethnicity|(?:dark|light|fair|pale|brown) skin|(?:is|are|looks?|appears?) "
    rf"(?:to be )?(?:{_TRAITS})|possibly|probably|likely|perhaps|seemingly)\b",
    re.IGNORECASE,
)
_QUOTATION = r' ?["“][^"”]*(?:["”]|$)'
_QUOTING = re.compile(r"\bthe (?:words?|letters?|numbers?|name|title|text|phrase)\b")
_PRAISE = re.compile(r"\b(?:beautiful|delicious|stunning|lovely|tasty)(?:-looking)?,? (?!and\b)")
_PREAMBLE = re.compile(
    r"^(?:in (?:the|this) (?:image|picture|photo\w*),? (?:(?:we|i|you) can see |there (?:is|are) )?"
    r"|(?:(?:this|it|the (?:image|picture|photo\w*)) is )?(?:(?:an?|the|this) )?"
    r"(?:(?:(cartoon|close-up)|black[ -]and[ -]white|[\w-]+) )??"
    r"(?:image|picture|photo|photograph) (?:of|show(?:s|ing)|depict(?:s|ing)|features) )",
    re.IGNORECASE,
)
_EVERYDAY_CAPITALS = _set_of(
    "Santa Christmas Halloween Easter Labrador Lego 3D 2D TV LED USB SUV QR"
)


def plain(text: str) -> str:
    """Without "an image of", praise, or a word for anyone's ethnicity, faith or condition."""
    text = _PREAMBLE.sub(lambda found: f"A {found[1].lower()} of " if found[1] else "", text)
    shorter = _PRAISE.sub("", _TRAIT.sub("", text))
    return text if shorter == text else with_right_articles(shorter)


def phrases(text: str, *, finished: bool = True) -> list[str]:
    """ "A dog", " lying on a rug", " by a door". The last goes if the text was broken off."""
    words = list(re.finditer(rf"{_QUOTATION}|(?: ?[^ ,]+)|,", text))
    spelt = [word[0].strip().lower() for word in words]
    starts = [0, *(words[n].start() for n in range(1, len(words)) if _starts_phrase(spelt, n))]
    found = [text[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)]
    return found if finished else found[:-1]


def is_guess(phrase: str, known: str = "") -> bool:
    """Whether it hedges, names a condition, or has a name that the `known` text does not."""
    words = re.findall(r"[\w-]+", re.sub(_QUOTATION, "", phrase))
    return bool(_GUESS.search(phrase)) or any(
        word[0].isupper() and word not in known and not _is_common(word, following)
        for word, following in zip(words, [*words[1:], ""], strict=False)
        if not phrase.startswith(word)
    )


def has_lettering(phrase: str, legible: str = "") -> bool:
    """Any but a quotation of the `legible` text, in everyday words and so with nobody's name."""
    if legible and phrase.endswith(f'"{legible}"') and all(map(_is_everyday, claims(legible))):
        return False
    words = set(re.findall(r"[\w-]+", phrase)) - _EVERYDAY_CAPITALS
    return bool(
        words & _LETTERING
        or _QUOTING.search(phrase)
        or re.search(r"[^a-zA-Z ,'-]| '", re.sub(r"\b[23]D\b", "", phrase))
    )


def claims(phrase: str) -> list[str]:
    """The words that could be false."""
    return [word for word in re.findall(r"[\w-]+", phrase.lower()) if word not in _SMALL_WORDS]


def _is_everyday(word: str) -> bool:
    senses = wordnet.senses(word)
    return word in ENGLISH_STOP_WORDS or (
        word.isalpha() and wordnet.is_known(word) and not any(sense.is_name for sense in senses)
    )


def with_right_articles(text: str) -> str:
    text = re.sub(r"\b([Aa])n (?=[b-df-gj-np-tv-z]|h(?!our|onest))", r"\1 ", text)
    return re.sub(r"\b([Aa]) (?=[aeio](?!ne\b|u))", r"\1n ", text)


def _starts_phrase(words: list[str], n: int) -> bool:
    word, following = words[n], " ".join(words[n + 1 : n + 2])
    if not _is_noun(words[n - 1]) or following in ("it", "them"):
        return False
    if following.startswith(('"', "“")) and word not in _LETTERING:
        return False
    if words[max(n - 3, 0) : n - 1] in (["with", "its"], ["with", "his"], ["with", "her"]):
        return False  # "With its paws" is waiting for "in the air".
    return word in _JOINERS or word == "of" or is_verb(word, following)


def _is_noun(word: str) -> bool:
    """One that can end a description."""
    if word in ("it", "them", "people"):
        return True
    if word in _SMALL_WORDS or word in OPEN_ENDED or _is_participle(word, ""):
        return False
    senses = [sense for sense in wordnet.senses(word) if not sense.is_name]
    lemma = wordnet.lemma(word)
    as_noun, *others = (wordnet.look_up(lemma, part) for part in wordnet.PARTS_OF_SPEECH)
    other_uses = sum(sum(other.uses) + 1 for other in others if other.senses)
    if not senses:
        return not (other_uses or wordnet.lemmas(word, wordnet.VERB) or word.endswith(("ed", "ly")))
    return wordnet.is_thing(senses[0]) or 3 * sum(as_noun.uses) + 1 >= other_uses


def is_verb(word: str, following: str) -> bool:
    """As "running" is, and "performs" or "gathered" before a small word."""
    is_finite = word.endswith(("s", "ed")) and following in _SMALL_WORDS - {"and", "of", ","}
    return _is_participle(word, following) or (
        is_finite and wordnet.usual_part(word) == wordnet.VERB
    )


def _is_participle(word: str, following: str) -> bool:
    """As "running" is, but not "building", "string", or the "swimming" of "swimming pool"."""
    if not re.fullmatch(r"\w*[aeiouy]\w*ing", word) or wordnet.senses(f"{word} {following}"):
        return False
    return not any(sense.category == wordnet.ARTIFACT for sense in wordnet.senses(word)[:1])


def _is_common(word: str, following: str) -> bool:
    """A capital that is no name: a Dalmatian, a T-shirt, a Ferris wheel."""
    if word in _EVERYDAY_CAPITALS:
        return True
    senses = wordnet.senses(f"{word} {following}".lower()) or wordnet.senses(word.lower())
    # A surname such as Wood is a thing too, but not one that is spelt with a capital.
    spelt_so = any(name.startswith(word.removesuffix("s")) for s in senses for name in s.words)
    return spelt_so and any(map(wordnet.is_thing, senses)) and not any(s.is_name for s in senses)
