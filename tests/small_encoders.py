"""Encoders that need no model: enough to tell pictures, colours and words apart."""

import zlib

import numpy as np

from limner import Calibration
from limner.arrays import unit

COLOURS = {"red": (255, 0, 0), "green": (0, 255, 0), "blue": (0, 0, 255)}


class Words:
    """Each word is a random direction."""

    multilingual = False

    def __init__(self, width=48, seed=0):
        self.width, self.seed, self.fingerprint = width, seed, f"words {width} {seed}"

    def load(self):
        pass

    def encode(self, texts):
        vectors = np.zeros((len(texts), self.width), np.float32)
        for row, text in enumerate(texts):
            for word in text.lower().split():
                rng = np.random.default_rng([self.seed, zlib.crc32(word.encode(errors="replace"))])
                vectors[row] += rng.normal(size=self.width)
        return unit(vectors)


class Colours:
    """A picture is its 4 x 4 thumbnail, and a text the colour that it names. It counts its work."""

    calibration = Calibration((0.3, 1), (0, 1), per_word=0, usual=0.1, scale=1, same_scene=0.999)
    side, batch_size, width = 4, 2, 49

    def __init__(self, fingerprint="colours", download="", colours=COLOURS):
        self.fingerprint, self.download, self.colours = fingerprint, download, colours
        self.seen = self.loads = 0

    def load(self):
        self.loads += 1

    def encode(self, texts):
        named = ([rgb for name, rgb in self.colours.items() if name in text] for text in texts)
        return self._vectors([np.tile(rgb[0] if rgb else [127.5] * 3, 16) for rgb in named])

    def encode_pictures(self, images):
        self.seen += len(images)
        return self._vectors([np.asarray(image.resize((4, 4))).ravel() for image in images])

    def _vectors(self, pixels):
        return unit(np.array([[*(each - 127.5), 1] for each in pixels], np.float32))
