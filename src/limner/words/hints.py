"""Which sense a hint, or a teacher's own definition, asks for."""

from collections.abc import Sequence

import numpy as np

from limner.arrays import unit
from limner.errors import LimnerError
from limner.language import wordnet
from limner.library.collection import Collection
from limner.words.meanings import meanings_of
from limner.words.query import Query
from limner.words.senses import MOST_SENSES, Reading, are_kin, wordnet_readings

# The cosine of the hint and a definition decides. These are added to it.
NAMED = 0.25  # For a sense whose definition or class has the hint.
USUAL = 0.025  # Times the logarithm of a sense's prior, which only breaks near ties.
USUAL_PART = 3  # Added to that logarithm for the word's usual part of speech.
OWN_SENSE = 0.22  # A hint less like every definition than this is a sense of its own.


def hinted_reading(
    query: Query, readings: Sequence[Reading], collection: Collection
) -> Reading | None:
    """None if the hint names a sense that WordNet lacks."""
    if query.hint.isascii() and query.hint.isdigit():
        for reading in readings:
            if reading.sense.number == int(query.hint):
                return reading
        raise LimnerError(f"“{query.word}” has no sense {query.hint}. Give a word as the hint.")
    if not readings:
        return None
    for reading in readings:  # A form of the word says only its part of speech: "go (went)".
        if query.headword in wordnet.lemmas(query.hint.lower(), reading.sense.part_of_speech):
            return reading
    stems, kinds = set(query.analyser.stems(query.hint)), wordnet.senses(query.hint.lower())
    # A crane is no machine to WordNet, but both are devices.
    parents = {id for kind in kinds[:1] for id in kind.hypernyms}

    def is_named(sense: wordnet.Synset) -> bool:
        return any(are_kin(kind, sense) for kind in kinds) or bool(
            parents & wordnet.ancestors(sense.id, 2)
        )

    named = [bool(stems & r.signature or (r.synset and is_named(r.synset))) for r in readings]
    hint, both, word, *glosses = meanings_of(
        [query.hint, f"{query.hint} {query.word}", query.word, *(r.gloss for r in readings)],
        collection,
    )
    part = readings[0].sense.part_of_speech
    usual = [np.log(r.prior) + USUAL_PART * (r.sense.part_of_speech == part) for r in readings]
    fit = np.array(glosses) @ unit(hint + both - word / 2)
    best = int((fit + NAMED * np.array(named) + USUAL * np.array(usual)).argmax())
    return readings[best] if named[best] or glosses[best] @ hint >= OWN_SENSE else None


def sense_defined_as(query: Query, definition: str) -> int | None:
    """The number of an unusual sense that a teacher's definition plainly describes."""
    if not (stems := {*query.analyser.stems(definition)}):
        return None
    readings = wordnet_readings(query)[:MOST_SENSES]
    shared = [
        len(stems & {*r.signature, *query.analyser.stems(r.sense.definition)}) for r in readings
    ]
    if len(shared) < 2 or max(shared) <= 2 * shared[0]:
        return None
    return readings[shared.index(max(shared))].sense.number
