"""A draft with each doubted word left out, or replaced by one that says less."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from limner.describing.phrases import OPEN_ENDED, claims, is_verb, phrases, with_right_articles
from limner.language import wordnet

# These were set by reading the drafts of `benchmarks/alt_text.py development`.
WILD = 0.04  # A subject that starts with so unlikely a word is made up.
SUBJECT = 0.6  # A subject needs only this share of the chance, as a draft can open in many ways.
ADJECTIVE = 0.1  # The chance that a colour or size needs: it is one true choice of many.
RISKY = 1.5  # A role, a dish, or the age and sex of one of a pair needs this many times the chance.
EXTRA = 1.5  # So does any phrase after the draft has said enough to be of use.
VESSEL = 0.2  # The chance below which a jug or a bottle is only a container.
ENOUGH = 3  # Words that could be false.

_PLAIN_PEOPLE = r"(?:person|man|woman|boy|girl|child|kid|baby|toddler|adult|people)"
_PAIR = re.compile(rf"\ban? (?:\w+ )?({_PLAIN_PEOPLE}) and an? (?:\w+ )?({_PLAIN_PEOPLE})\b", re.I)
# Without one of these verbs, the place after it is still true.
_POSTURE = re.compile(
    r"^,? (?:stand|sit|ly|lay|sleep|rest|walk|run|play|jump|driv|swim|fly|graz|perch|gather|pos)"
    r"\w*(?= (?:on|in|at|with|next|near|around|under|by|outside|beside) )"
)
_HAVING = re.compile(r"^,? (?:hold|carr|chas|rid|us|lift)\w*(?: up)?(?= (?:an?|two) | \w+s$)")
_IDLE_VERBS = "wearing", "showing"  # Only what follows them can be false.
_PLACE = re.compile(r" (?:in|on|at|in front of) an? ")
_OWNS_PLACE = re.compile(r"(?<!filled) with | of | showing ")  # "With a clock" is on the wall.
_COLOUR = r"(?:black|white|red|green|blue|yellow|orange|purple|pink|brown|gr[ae]y|tan|silver|gold)"
# Of several things, these are seldom true of each.
_MIXED_COLOURS = re.compile(rf"^((?:Two|Three|Four) ){_COLOUR} and {_COLOUR} ")
_OPENER = r"(?i:an?|the|of|two|three|four|several|some) "
_LAST_THING = re.compile(
    rf"\b(?P<opener>{_OPENER})(?P<kind>(?:(?!{_OPENER}|and )[\w-]+ ){{0,2}})(?P<noun>\w+)$"
)
# Adjectives that make one name with their noun.
_BOUND = "stainless", "full", "hot", "solar", "social", "french"


@dataclass(frozen=True)
class Doubts:
    chances: Mapping[str, float]  # Of each word, after those before it.
    least: float  # The chance that a word needs.

    def chance(self, word: str) -> float:
        return self.chances.get(word.lower(), 1)

    def of(self, word: str, times: float = 1) -> bool:
        return self.chance(word) < self.least * times


def hedged(text: str, doubts: Doubts) -> str:
    """A phrase that goes takes the rest with it, but for a place: "a pot ... on a stove"."""

    def pair(found: re.Match[str]) -> str:
        return "people" if any(doubts.of(word, RISKY) for word in found.groups()) else found[0]

    first, *others = phrases(_PAIR.sub(pair, text))
    kept, lost = [_subject(first, doubts)], ""
    for phrase in others if kept[0] else ():
        said = set(claims("".join(kept))) - OPEN_ENDED
        bar = doubts if len(said) < ENOUGH else replace(doubts, least=doubts.least * EXTRA)
        can_follow = not lost or (_PLACE.match(phrase) and not _OWNS_PLACE.search(lost))
        if can_follow and (sure := _phrase(phrase, bar)) and sure.split()[-1] not in said:
            kept.append(sure)
            lost = ""
        else:
            lost += phrase
    result = "".join(kept)
    return text if result == text else with_right_articles(result)


def _subject(phrase: str, doubts: Doubts) -> str:
    before = claims(phrase)[:-1]
    if any(doubts.chance(word) < WILD for word in before if not _is_adjective(word)):
        return ""
    phrase = _without(phrase, _doubted_adjectives(before, doubts))
    phrase = _MIXED_COLOURS.sub(r"\1", phrase)
    return _generalised(phrase, doubts, SUBJECT) or phrase


def _phrase(phrase: str, doubts: Doubts) -> str:
    verb, following, *_ = *re.findall(r"[\w-]+", phrase), "", ""
    if not claims(verb) or not is_verb(verb, following):
        verb = ""
    elif verb not in _IDLE_VERBS and doubts.of(verb):
        phrase = _HAVING.sub(" with", _POSTURE.sub("", phrase))
        if verb in claims(phrase):
            return ""
    words = [word for word in claims(phrase) if word != verb]
    if not words or '"' in phrase:
        return phrase
    *before, noun = words
    phrase = _without(phrase, _doubted_adjectives(before, doubts))
    # "Meter" is certain after "parking", so a noun is only as sure as its least sure part.
    parts = [w for w in before if not _is_adjective(w) and w not in OPEN_ENDED] + [noun]
    if general := _generalised(phrase, doubts, 1):
        return general
    if doubts.chance(noun) < VESSEL and _is_vessel(noun) and not any(map(doubts.of, parts[:-1])):
        return phrase.removesuffix(noun) + "container"
    return "" if any(map(doubts.of, parts)) else phrase


def _generalised(phrase: str, doubts: Doubts, times: float) -> str:
    """Doubted "surfers" become "people" and a doubted "deer" an "animal"; otherwise nothing."""
    if not (found := _LAST_THING.search(phrase)) or not (senses := wordnet.senses(found["noun"])):
        return ""
    word, start = found["noun"], phrase[: found.end("opener")]
    single = wordnet.lemma(word) == word != "people"
    kinds = [sense.category for sense in senses[:5]]  # A mouse may be no animal, a chicken no food.
    if set(kinds[:2]) == {wordnet.PERSON}:
        is_plain = re.fullmatch(_PLAIN_PEOPLE, wordnet.lemma(word))
        if doubts.of(word, times if is_plain else RISKY):
            return start + ("person" if single else "people")
    elif kinds[0] == wordnet.ANIMAL and wordnet.ARTIFACT not in kinds and doubts.of(word, times):
        return start + ("animal" if single else "animals")
    elif word == "food" or (kinds[0] == wordnet.FOOD and wordnet.ANIMAL not in kinds):
        parts = [each for each in claims(found["kind"]) if not _is_adjective(each)] + [word]
        if any(doubts.of(each, times * RISKY) for each in parts):
            return start + "food" if found["opener"] == "of " else phrase[: found.start()] + "food"
    return ""


def _without(phrase: str, modifiers: list[str]) -> str:
    """Each goes with the colour that it is paired with."""
    for word in map(re.escape, modifiers):
        phrase = re.sub(
            rf"\b(?:{_COLOUR} and )?{word},?(?: and(?: {_COLOUR})?)? ", "", phrase, flags=re.I
        )
    return phrase


def _is_vessel(noun: str) -> bool:
    senses = wordnet.senses(noun) if wordnet.lemma(noun) == noun else []
    return any(wordnet.named("vessel.n3").id in wordnet.ancestors(each.id) for each in senses[:1])


def _doubted_adjectives(words: list[str], doubts: Doubts) -> list[str]:
    return [word for word in words if _is_adjective(word) and doubts.chance(word) < ADJECTIVE]


def _is_adjective(word: str) -> bool:
    """One that the noun is true without, unlike "scrambled" or "stainless"."""
    if re.fullmatch(_COLOUR, word):
        return True
    is_free = word not in OPEN_ENDED and word not in _BOUND and not word.endswith(("ed", "ing"))
    return is_free and wordnet.usual_part(word) == wordnet.ADJECTIVE
