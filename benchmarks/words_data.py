"""Labelled words for fitting and measuring the default method, and which of them are held out.

LIMNER_DATA names the data folder.
"""

import csv
import os
import zlib
from collections import Counter, defaultdict
from functools import cache
from itertools import pairwise
from pathlib import Path

import limner
from limner import settings
from limner.language import wordnet
from limner.language.terms import words
from limner.sources.packs import fetch_pack
from limner.words.auto.mentions import other_names
from limner.words.everyday import rows_by_word

DATA = Path(os.environ.get("LIMNER_DATA", "../shared/data"))
LABELS = Path(__file__).with_name("word_labels")
TAGGED_DEVELOPMENT = (
    "animal grass ocean plants buildings rocks person vehicle lake reflection road sunset "
    "mountain garden valley beach bridge sun railroad"
)

# No description has these, but a photo does (model-labelled).
UNDESCRIBED = ("bandage", "lorry", "playing card", "ram", "station", "volcano")


def listed(name):
    """Words to report on: "beginners", and the "present" and "absent" of the described photos.

    The last two were drawn from the held-out words by the rule of `described_words`, and are kept
    in files so that the figures do not move when the dictionary grows.
    """
    return (LABELS / f"{name}.txt").read_text().splitlines()


def tagged_words(held_out):
    return ((DATA / "tagged/words.txt").read_text() if held_out else TAGGED_DEVELOPMENT).split()


@cache
def _reported():
    named = [*tagged_words(True), *listed("beginners"), "hat", "stick", "kangaroo", "hot dog"]
    return {*named, *map(wordnet.lemma, named)}


def is_held_out(word):
    """A third of all words, and every word that a figure is reported on."""
    return word in _reported() or zlib.crc32(word.encode()) % 3 == 0


def photos(name, *, pixels=True):
    return limner.Library.of(DATA / name / "library", pixels=pixels)


def mulberry():
    """Set LIMNER_MULBERRY_URL to a server of the data folder's archive to stay off the network."""
    library = limner.Library(settings.cache_folder() / "benchmarks/mulberry")
    if not len(library):
        library.add(fetch_pack("mulberry", library.directory), pixels=False)
    return library


@cache
def tagged_labels():
    with (DATA / "tagged/answers.csv").open(newline="") as file:
        return {Path(r["file"]).name: set(r["labels"].split(", ")) for r in csv.DictReader(file)}


@cache
def descriptions():
    found = defaultdict(list)
    with (DATA / "described/answers.csv").open(newline="") as file:
        for row in csv.DictReader(file):
            found[Path(row["file"]).name].append(row["description"])
    return dict(found)


@cache
def _said(part):
    """For each word or pair of words, the photos and descriptions that have it."""
    index = defaultdict(set)
    for file, texts in descriptions().items():
        for number, text in enumerate(texts):
            said = [wordnet.lemma(word, part) for word in words(text)]
            for name in *said, *map(" ".join, pairwise(said)):
                index[name].add((file, number))
    return index


def described_with(word, *, kinds=True):
    """For each photo, how many of its five descriptions have the word, a synonym or a kind."""
    sense = rows_by_word()[word][0].sense
    index = _said(sense.part_of_speech)
    names = {word, wordnet.lemma(word), *(other_names(sense) if kinds else ())}
    return Counter(file for file, _ in set().union(*(index.get(name, ()) for name in names)))


def photos_of(word):
    """Those described with it, and a few more that show it all the same (model-labelled)."""
    rows = (line.split("\t") for line in (LABELS / "photos.tsv").read_text().splitlines())
    return {*described_with(word), *(file for each, file in rows if each == word)}


def described_words():
    """The words to fit on that the photos show, that they show seldom, and that they lack.

    Shown are things, people and actions that two descriptions each name in two photos or more.
    """
    shown, seldom, absent = [], [], []
    for word, (row, *_) in rows_by_word().items():
        sense = row.sense
        is_thing = wordnet.is_thing(sense)
        is_action = sense.part_of_speech == wordnet.VERB == wordnet.usual_part(word)
        if is_held_out(word) or not row.definition:
            continue
        if is_thing or is_action or sense.category == wordnet.PERSON:
            if sum(n > 1 for n in described_with(word, kinds=False).values()) > 1:
                shown.append(word)
            elif photos_of(word):
                seldom.append(word)
            elif is_action or (is_thing and sense.category != wordnet.BODY):
                absent += [word] * (word not in UNDESCRIBED)
    return shown, seldom, absent


def symbol_labels():
    """Model-labelled: for some words, the titles of the Mulberry symbols that show them."""
    lines = (LABELS / "symbols.tsv").read_text().splitlines()
    return {word: set(titles.split("; ")) for word, titles in (e.split("\t") for e in lines)}
