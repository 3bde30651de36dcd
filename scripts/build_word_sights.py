"""Encodes the everyday words with the picture model, as `limner.words.auto.sight` reads them.

usage: build_word_sights.py

Run it when data/everyday-words.tsv or the picture model changes. It takes about two minutes.
LIMNER_DATA names the data folder, whose photos give the mean photo.
"""

import os
from pathlib import Path

import numpy as np

import limner
from limner.language import wordnet
from limner.library.entry import pixel_matrix
from limner.words.auto import sight
from limner.words.everyday import rows_by_word

DATA = Path(os.environ.get("LIMNER_DATA", "../shared/data"))

if __name__ == "__main__":
    means = []
    for name in "tagged", "described":
        collection = limner.Library.of(DATA / name / "library", pixels=True).collection()
        means.append(pixel_matrix(collection.entries(collection.ids)).mean(axis=0))
    usual = (rows[0] for rows in rows_by_word().values())
    keys = [r.key for r in usual if r.definition and r.sense.part_of_speech == wordnet.NOUN]
    vectors = sight.encoded(keys, collection)
    scales = np.abs(vectors).max(axis=1) / 127
    np.savez_compressed(
        sight.FILE,
        keys=keys,
        ids=[wordnet.named(key).id for key in keys],
        vectors=np.round(vectors / scales[:, None]).astype(np.int8),
        scales=scales.astype(np.float32),
        usual_photo=np.mean(means, axis=0),
        probe=collection.encode_for_pixels([sight.PROBE])[0],
    )
