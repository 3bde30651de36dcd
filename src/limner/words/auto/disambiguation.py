"""Which sense of a word each picture, or a text, is of."""

from collections.abc import Sequence

import numpy as np

from limner.arrays import Floats, softmax, top, unit
from limner.library.collection import Collection
from limner.words.auto.candidates import Candidates
from limner.words.auto.mentions import other_names
from limner.words.auto.sight import Sight, sense_prompt
from limner.words.meanings import meanings_of
from limner.words.model import Features, weighted_sum
from limner.words.query import Query
from limner.words.readings import Readings
from limner.words.senses import Reading

MOST_LOOKED_FOR = 3  # Each costs a run of the picture model's text tower.
UNLISTED = 0.1  # The prior of a sense that WordNet lacks, such as Apple the company.
PRIOR_PICTURES = 3  # The usual senses count as much as this many pictures.
ROUNDS = 3
MOST_KEYWORDS = 24  # Each costs a run of the text model.


def text_features(
    readings: Readings, meanings: Floats, stems: Sequence[frozenset[str]]
) -> dict[str, Floats]:
    """Texts by readings. The last column is the sense that is not listed."""
    query, collection = readings.query, readings.collection
    [word], glosses = meanings_of([query.word], collection), readings.glosses.copy()
    if query.hint_words:
        glosses[0] = unit(2 * glosses[0] + meanings_of([query.hint_words], collection)[0])
    # A definition that is nearer than the rest to the bare word would win every picture.
    glosses -= np.outer(glosses @ word, word)
    signatures = [reading.signature for reading in readings.all]
    signatures[0] |= frozenset(query.analyser.stems(query.hint_words))
    shared = np.array([[len(each & other) for other in signatures] for each in stems], float)
    said = np.array([len(each - {*query.stems}) for each in stems])
    return {
        "definition": _listed(meanings @ glosses.T),
        "neighbouring words": _listed(np.sqrt(shared)),
        "its class": _listed(
            np.array([[bool(each & r.classes) for r in readings.all] for each in stems], float)
        ),
        "unlisted, by its words": _unlisted(np.log1p(said) / 3, readings),
    }


def sense_features(candidates: Candidates) -> Features:
    readings, seen = candidates.readings, candidates.seen
    features = text_features(readings, candidates.meanings, candidates.stems)
    features["tagged with a kind"] = _listed(_tagged_with_kinds(candidates))
    features["used as its part of speech"] = _usage(candidates)
    features |= _telling_keyword(candidates)
    if seen.any():
        sight = Sight.of(readings)
        prompts = list(map(sense_prompt, readings.all[:MOST_LOOKED_FOR]))
        vectors = candidates.collection.encode_for_pixels(prompts) - sight.word
        looks = (candidates.pixels - sight.vocabulary.usual_photo) @ vectors.T * seen[:, None]
        rest = np.repeat(looks.min(axis=1, keepdims=True), len(readings.all) - len(prompts), axis=1)
        features["sight"] = _listed(np.hstack([looks, rest]))
        features["unlisted, seen"] = _unlisted(seen * 1.0, readings)
        unusual = (candidates.pixels - sight.vocabulary.usual_photo) @ sight.word
        features["unlisted, by sight"] = _unlisted(unusual * seen, readings)
    return features


def _listed(values: Floats) -> Floats:
    return np.pad(values, ((0, 0), (0, 1)))


def _unlisted(values: Floats, readings: Readings) -> Floats:
    return np.pad(values[:, None], ((0, 0), (len(readings.all), 0)))


def _telling_keyword(candidates: Candidates) -> dict[str, Floats]:
    """Each picture's keyword that is nearest the word: "imac" is near "apple", but no fruit."""
    readings, keywords = candidates.readings, candidates.keywords
    counts = keywords.total(candidates.mentions(0)["named"])
    columns = top(counts, MOST_KEYWORDS)
    if not len(columns := columns[counts[columns] > 0]):
        return {}
    word, *rest = meanings_of([readings.query.word, *keywords.named(columns)], readings.collection)
    nearness = keywords.matrix(columns) * np.maximum(np.array(rest) @ word, 0)
    nearest = np.array(rest)[nearness.argmax(axis=1)] * nearness.any(axis=1, keepdims=True)
    return {
        "its telling keyword": _listed(nearest @ readings.glosses.T),
        "unlisted, by its keyword": _unlisted(nearness.max(axis=1) ** 2, readings),
    }


def _usage(candidates: Candidates) -> Floats:
    """ "To fly" is no insect. A sense that is not listed goes with the first."""
    readings = candidates.readings
    named = {
        readings.all[index].sense.part_of_speech: candidates.mentions(index)["named"]
        for index in readings.first_of_parts
    }
    parts = [reading.sense.part_of_speech for reading in (*readings.all, readings.all[0])]
    return np.column_stack([named.get(part, np.zeros(len(candidates.entries))) for part in parts])


def _tagged_with_kinds(candidates: Candidates) -> Floats:
    labels = [{each.lower() for each in (p.title, *p.tags)} for p in candidates.pictures]
    found = np.zeros((len(labels), len(candidates.readings.all)))
    for column, reading in enumerate(candidates.readings.all[:MOST_LOOKED_FOR]):
        if reading.synset:
            names = other_names(reading.synset) - {*candidates.query.spellings}
            found[:, column] = [not names.isdisjoint(each) for each in labels]
    return found


def sense_chances(evidence: Floats, priors: Floats) -> Floats:
    """Bayes' rule. `priors` has the unlisted sense last, as the result does."""
    return softmax(evidence + np.log(np.maximum(priors, 1e-6)))


def with_unlisted(priors: Floats) -> Floats:
    return np.append((1 - UNLISTED) * priors / max(float(priors.sum()), 1e-6), UNLISTED)


def shares_in_library(evidence: Floats, shown: Floats, priors: Floats) -> Floats:
    """How common each sense is here: among biology figures, any "cell" is likely a living one."""
    shares = priors
    for _ in range(ROUNDS):
        votes = shown @ sense_chances(evidence, shares) + PRIOR_PICTURES * priors
        shares = votes / votes.sum()
    return shares


def sense_in_context(query: Query, context: str, collection: Collection) -> Reading | None:
    """The sense that a few sentences use, if they and the word's habits leave little doubt."""
    readings = Readings.of(query, collection)
    if len(readings.all) < 2 or query.hint:
        return next(iter(readings.all), None)
    stems = [frozenset(query.analyser.stems(context))]
    evidence = weighted_sum("sense", text_features(readings, collection.encode([context]), stems))
    chances = sense_chances(evidence, with_unlisted(readings.priors))[0, :-1]
    best = int(chances.argmax())
    return readings.all[best] if readings.is_sure(best, chances) else None
