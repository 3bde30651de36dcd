"""What a word may mean, and how usual each sense is."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from limner.arrays import softmax
from limner.language import wordnet
from limner.words.collage import Sense
from limner.words.definitions import plain_definition
from limner.words.everyday import everyday_senses
from limner.words.model import weighted_sum
from limner.words.query import Query

MOST_SENSES = 12
EVERYDAY = 0.8  # The share of the prior that goes to the senses in the learners' dictionary.
NEXT_ROW = 0.25  # Each of a word's rows there counts this much of the one before it.
RARE = 0.05
_NOT_FOR_CLASS = re.compile(
    r"street names?|ethnic slur|(offensive|obscene|vulgar|disparaging) (term|name|word|slang)"
    r"|sexual (intercourse|desire)|sexually|contraceptive"
)


@dataclass(frozen=True, eq=False)
class Reading:
    """One thing that the word may mean."""

    query: Query
    synset: wordnet.Synset | None  # None for a hint's own sense, such as Jaguar the car.
    prior: float  # Its chance before any picture is seen.

    @cached_property
    def sense(self) -> Sense:
        if self.synset is None:
            return Sense(0, self.query.hint, "")
        number = self.query.all_senses.index(self.synset) + 1
        parents = [wordnet.synset(id).words[0] for id in self.synset.hypernyms]
        part = self.synset.part_of_speech
        label = parents[0] if parents and part == wordnet.NOUN else part
        definition = plain_definition(self.synset, wordnet.lemma(self.query.headword, part))
        return Sense(number, label, definition, part_of_speech=part)

    @property
    def gloss(self) -> str:
        """WordNet's own wording, in which all senses are described alike."""
        return f"{self.sense.label}: {self.synset.definition}" if self.synset else self.query.hint

    @cached_property
    def signature(self) -> frozenset[str]:
        """Stems that go with it."""
        if not (own := self.synset):
            return frozenset(self.query.analyser.stems(self.query.hint))
        near = [*wordnet.ancestors(own.id, 3), *own.meronyms, *own.hyponyms[:60], *own.related[:9]]
        names = [word for each in (own, *map(wordnet.synset, near)) for word in each.words]
        stems = self.query.analyser.stems(" ".join([own.definition, *names]))
        return frozenset(stems) - {*self.query.stems}

    @cached_property
    def classes(self) -> frozenset[str]:
        """Stems of all that it is a kind of: "animal" for a live fish, "food" for a dish."""
        above = map(wordnet.synset, wordnet.ancestors(self.synset.id) if self.synset else ())
        names = (word for each in above for word in each.words if " " not in word)
        return frozenset(self.query.analyser.stems(" ".join(names))) - {*self.query.stems}


def usual_features(spelling: str, sense: wordnet.Synset) -> dict[str, float]:
    """What tells the sense that people mean, and that a picture could show."""
    part = sense.part_of_speech
    lemmas = wordnet.lemmas(spelling, part)
    word = next(each for each in lemmas if sense.id in wordnet.look_up(each, part).senses)
    entry = wordnet.look_up(word, part)
    place = entry.senses.index(sense.id)
    return {
        "uses": np.log1p(entry.uses[place]),
        "uses of its part of speech": np.log(wordnet.uses(spelling, part)),
        "place": np.log1p(place),
        "is first name": sense.words[0] == word,
        "is proper": word not in sense.words,
        "is in a field": sense.definition.startswith("("),
        "kinds": np.log1p(len(sense.hyponyms)),
        "parts": np.log1p(len(sense.meronyms)),
        "defined by the word": bool(re.search(rf"\b{re.escape(word)}s?\b", sense.definition)),
        "is thing": wordnet.is_thing(sense),
        part: 1,
        f"category {sense.category}": 1,
    }


@lru_cache(256)
def wordnet_readings(query: Query) -> tuple[Reading, ...]:
    """The most usual first."""
    senses = [
        sense
        for place, sense in enumerate(query.all_senses)
        if not (place and _NOT_FOR_CLASS.search(sense.definition))
    ]
    senses = [s for s in senses if s.part_of_speech == query.wanted_part] or senses
    if not senses:
        return ()
    odds = [weighted_sum("usual", usual_features(query.headword, sense)) for sense in senses]
    priors = softmax(np.array([odds], float))[0]
    priors = (1 - RARE) * priors + RARE / len(senses)  # Pictures must be able to overrule it.
    if rows := [senses.index(s) for s in everyday_senses(query.headword) if s in senses]:
        shares = NEXT_ROW ** np.arange(len(rows))
        priors *= 1 - EVERYDAY
        priors[rows] += EVERYDAY * shares / shares.sum()
    order = np.argsort(-priors, kind="stable")
    return tuple(Reading(query, senses[row], float(priors[row])) for row in order)


def are_kin(one: wordnet.Synset, other: wordnet.Synset) -> bool:
    """Whether they are the same, or one is a kind of the other."""
    return one.id in {other.id, *wordnet.ancestors(other.id)} or other.id in wordnet.ancestors(
        one.id
    )
