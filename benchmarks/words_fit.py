"""Fits the default method's weights, on the words that are not held out.

usage: words_fit.py

It writes src/limner/data/word-model.json. LIMNER_DATA names the data folder.
"""

import csv
import json
from collections import defaultdict
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np
import words_data as data
from scipy.optimize import minimize
from scipy.special import expit, log_softmax
from words_records import landmarks, measures

import limner
from limner import settings
from limner.words import model
from limner.words.auto.candidates import Candidates
from limner.words.auto.disambiguation import MOST_LOOKED_FOR, UNLISTED, sense_features
from limner.words.auto.method import chances_of, ranked
from limner.words.auto.relevance import presence_features, shown_features
from limner.words.auto.topics import choose, likeness_features
from limner.words.everyday import rows_by_word
from limner.words.query import Query
from limner.words.readings import Readings
from limner.words.senses import usual_features

FALSE_ALARMS = 0.03  # The share of absent words that may get a tile from pixels alone.
MOST_PICTURES = 12  # Of one word, for telling senses apart.
THINNINGS, KEPT = 16, 0.75
ALIKE_WEIGHTS = (0.02, 0.05, 0.1, 0.2)  # None is 0, since a library may have only that to go by.


class Case(NamedTuple):
    source: str
    candidates: Candidates
    truth: np.ndarray  # For each candidate, from 0 to 1.


def case(source, word, collection, truth, *, look=True):
    candidates = Candidates.gather(Readings.of(Query(word), collection))
    if not look:
        entries = [replace(entry, pixels=None) for entry in candidates.entries if entry.text]
        candidates = replace(candidates, entries=entries)
    return Case(source, candidates, np.array([truth(p) for p in candidates.pictures], float))


def captioned_photos():
    """The described photos, each with its first description as a caption.

    Every third has a long one, which goes on to speak of something else, as real ones do.
    """
    manifest = settings.cache_folder() / "benchmarks/captioned.csv"
    if not manifest.exists():
        folder = (data.DATA / "described/library/pictures").resolve()
        with manifest.open("w", newline="") as file:
            files, texts = zip(*data.descriptions().items(), strict=True)
            captions = (
                " ".join(t[:1] if n % 3 else t[:4] + texts[n - 1][:1]) for n, t in enumerate(texts)
            )
            rows = zip((folder / name for name in files), captions, strict=True)
            csv.writer(file).writerows([("file", "caption"), *rows])
    return limner.Library.of(manifest, pixels=True).collection()


def cases():
    shown, seldom, absent = data.described_words()
    bare, captioned = data.photos("described").collection(), captioned_photos()
    for word in shown + seldom + absent:
        files = data.photos_of(word)
        yield case("bare", word, bare, lambda p, files=files: p.path.name in files)
    for word in shown:  # What only one description has is often beside the point.
        worth = {file: min(n / 2, 1) for file, n in data.described_with(word).items()}
        for source, look in ("captions and pixels", True), ("captions", False):
            yield case(source, word, captioned, lambda p, w=worth: w.get(p.path.name, 0), look=look)
    tagged, labels = data.photos("tagged").collection(), data.tagged_labels()
    for word in data.tagged_words(held_out=False):
        for look in True, False:
            source = "tags and pixels" if look else "tags"
            yield case(source, word, tagged, lambda p, w=word: w in labels[p.path.name], look=look)
    symbols = data.mulberry().collection()
    for word, titles in data.symbol_labels().items():
        plainest = word, f"{word}s", f"to {word}"
        worth = {title: 1 if title in plainest else 0.8 for title in titles}
        yield case("symbols", word, symbols, lambda p, worth=worth: worth.get(p.title, 0))
    for query, collection, pool in landmarks(dev=True):
        yield case("landmarks", query, collection, lambda p, pool=pool: pool[p.id]["relevant"] == 1)


def titled_symbols():
    """A symbol that is alone in having an everyday word as its title mostly has its usual sense."""
    symbols, titled = data.mulberry().collection(), defaultdict(list)
    for entry in symbols.entries(symbols.ids):
        titled[entry.picture.title.removeprefix("to ")].append(entry)
    for word in rows_by_word():
        if len(titled[word]) == 1 and not data.is_held_out(word):
            yield Case(
                "symbols", Candidates(Readings.of(Query(word), symbols), titled[word]), np.ones(1)
            )


def table(features, names, shape):
    return np.stack([np.broadcast_to(features.get(name, 0), shape) for name in names], -1) * 1.0


def fitted(loss, names, scales, penalty):
    """Minimises a loss that returns its gradient too, with a ridge on the scaled weights."""

    def ridged(scaled):
        value, gradient = loss(scaled / scales)
        return value + penalty * scaled @ scaled / 2, gradient / scales + penalty * scaled

    best = minimize(ridged, np.zeros(len(names)), jac=True, method="L-BFGS-B").x / scales
    return dict(zip(names, best.round(3).tolist(), strict=True))


def fit_logistic(rows, truth, weight, names, penalty, offsets=0):
    def loss(weights):
        odds = rows @ weights + offsets
        value = weight @ (np.logaddexp(0, odds) - truth * odds)
        return value, (weight * (expit(odds) - truth)) @ rows

    return fitted(loss, names, np.minimum(np.abs(rows).max(axis=0), 1) + 1e-9, penalty)


def fit_choices(choices, names, penalty):
    """A conditional logit. Each choice is a table of options, their offsets, and the right one."""

    def loss(weights):
        value, gradient = 0, np.zeros(len(names))
        for options, offsets, right, weight in choices:
            logs = log_softmax(options @ weights + offsets, axis=-1)
            value -= weight * logs[..., right].sum()
            errors = np.exp(logs) - np.eye(logs.shape[-1])[right]
            gradient += weight * errors.ravel() @ options.reshape(-1, len(names))
        return value, gradient

    every = np.vstack([options.reshape(-1, len(names)) for options, *_ in choices])
    return fitted(loss, names, np.minimum(np.abs(every).max(axis=0), 1) + 1e-9, penalty)


def fit_usual():
    """From the learners' dictionary, which says what some common words usually mean."""
    found = {True: [], False: []}
    for word, (row, *_) in rows_by_word().items():
        senses = Query(word).all_senses
        if row.definition and len(senses) > 1 and row.sense in senses:
            options = [usual_features(word, sense) for sense in senses]
            found[data.is_held_out(word)].append((options, senses.index(row.sense)))
    names = sorted({name for options, _ in found[False] for each in options for name in each})
    choices = {
        held_out: [
            (np.array([table(o, names, ()) for o in options]), 0, right, 1)
            for options, right in each
        ]
        for held_out, each in found.items()
    }
    weights = fit_choices(choices[False], names, penalty=2)
    right = [(options @ list(weights.values())).argmax() == r for options, _, r, _ in choices[True]]
    first = np.mean([r == 0 for _, _, r, _ in choices[True]])
    print(f"{len(right)} held-out words: {np.mean(right):.3f}, first sense {first:.3f}")
    return weights


def fit_sense(found):
    """Every sense starts equal. With the true one struck out, the unlisted sense is right."""
    tables = []
    for _, candidates, truth in found:
        readings, rows = candidates.readings, np.flatnonzero(truth == 1)[:MOST_PICTURES]
        if readings.all and len(rows) and not readings.all[0].synset.is_name:
            rivals = np.flatnonzero(~readings.shades(0)[:MOST_LOOKED_FOR]).tolist()
            some = replace(candidates, entries=[candidates.entries[row] for row in rows])
            tables.append((sense_features(some), (len(rows), len(readings.all) + 1), rivals))
    names = sorted({name for features, *_ in tables for name in features})
    choices = []
    for features, shape, rivals in tables:
        options, weight = table(features, names, shape), shape[0] ** -0.5
        for listed, right, share in ([0, *rivals], 0, 1 - UNLISTED), (rivals, -1, UNLISTED):
            if listed:
                offsets = np.log([*[(1 - UNLISTED) / len(listed)] * len(listed), UNLISTED])
                choices.append((options[:, [*listed, -1]], offsets, right, weight * share))
    return fit_choices(choices, names, penalty=0.1)


def is_noun(case):
    return case.candidates.readings.all[0].sense.part_of_speech == "noun"


def row_weights(case):
    """A word with hundreds of pictures must not drown those with three."""
    if case.source == "bare" and (case.truth.any() or not is_noun(case)):
        # Descriptions leave out much that is there, and most of what people do.
        return np.where(
            case.truth, 3 * (1 + case.truth.sum()) ** -0.7, 0.05 if is_noun(case) else 0.1
        )
    doubted = case.source.startswith("tags") & (case.truth == 0)  # So do NUS-WIDE's labels.
    # A caption is among the descriptions that label its photo, which flatters it against pixels.
    trust = 0.2 if case.source == "captions and pixels" else 1
    return trust * np.where(doubted, 0.5, 1) * (1 + case.truth.sum() / 10) ** -0.5


def fit_shown(found):
    features = [shown_features(each.candidates, 0) for each in found]
    names = sorted({name for each in features for name in each})
    tables = [table(f, names, each.truth.shape) for f, each in zip(features, found, strict=True)]
    rows, truth = np.vstack(tables), np.concatenate([each.truth for each in found])
    weight = np.concatenate(list(map(row_weights, found)))

    # Drawings' terms come second, so that the rest are not left to the noisier labels of photos.
    own = np.array([name.startswith("a drawing") for name in names])
    weights = fit_logistic(rows * ~own, truth, weight, names, penalty=1)
    base = rows @ list(weights.values())
    extra = fit_logistic(rows * own, truth, weight, names, penalty=1, offsets=base)
    weights = {name: weights[name] + extra[name] for name in names}
    # Labels leave out much that a photo shows, so the scale for pixels is set by the absent words.
    best = [
        (each @ list(weights.values())).max()
        for each, case in zip(tables, found, strict=True)
        if case.source == "bare" and is_noun(case) and not case.truth.any()
    ]
    bar = np.quantile(best, 1 - FALSE_ALARMS)
    return weights | {"seen, wordless": round(weights["seen, wordless"] - bar, 3)}


def fit_present(found):
    """One row a word. The bar is then set so that few absent words pass it."""
    bare = [each for each in found if each.source == "bare"]
    chances = [chances_of(each.candidates, 0) for each in bare]
    features = [
        presence_features(each, c.query, c.readings.all[0].synset)
        for each, (_, c, _) in zip(chances, bare, strict=True)
    ]
    names = sorted(features[0])
    rows = np.array([table(each, names, ()) for each in features])
    is_present = np.array([each.truth.any() for each in bare])
    is_right = np.array([each.truth[c.argmax()] for each, c in zip(bare, chances, strict=True)])
    weights = fit_logistic(rows, is_right, np.ones(len(rows)), names, penalty=1)
    bar = np.quantile(rows[~is_present] @ list(weights.values()), 1 - FALSE_ALARMS)
    return weights | {"any word": round(weights["any word"] - bar, 3)}


def fit_alike():
    """The best F1 on Div400's devset. It is small, so each pool is thinned in several ways."""
    chance, samples = np.random.default_rng(0), []
    for query, collection, pool in landmarks(dev=True):
        candidates = Candidates.gather(Readings.of(Query(query), collection))
        _, _, chances, likely = ranked(candidates, ())
        for _ in range(THINNINGS):
            if len(rows := likely[chance.random(len(likely)) < KEPT]):
                features = likeness_features(candidates, rows)
                entries = [candidates.entries[row] for row in rows]
                samples.append((chances[rows], np.array(list(features.values())), entries, pool))

    def f1(weights):
        scores = []
        for chances, tables, entries, pool in samples:
            copies = np.eye(len(entries), dtype=bool)  # The records have no real signatures.
            chosen = choose(chances, np.tensordot(weights, tables, 1), copies, 10)
            scores.append(measures([entries[row].picture.id for row in chosen], pool)[2])
        return np.mean(scores)

    best = max(product(ALIKE_WEIGHTS, repeat=len(features)), key=f1)
    print(f"Div400's devset, thinned: F1 {f1(best):.3f}")
    return dict(zip(features, best, strict=True))


if __name__ == "__main__":
    model.weights()["usual"] = fit_usual()  # The candidates depend on it.
    found = [each for each in cases() if len(each.truth)]
    model.weights().update(sense=fit_sense([*found, *titled_symbols()]), shown=fit_shown(found))
    model.weights()["present"] = fit_present(found)
    model.weights()["alike"] = fit_alike()
    model.FILE.write_text(json.dumps(model.weights(), indent=1) + "\n")
