"""What each hint shows, on a library that holds both senses. Read the captions to judge them.

usage: words_senses.py [--library DIR]
"""

import argparse
from pathlib import Path

from article_data import archive

import limner

HINTS = {"window": ["computer", "house"], "cell": ["plant", "prison"]}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--library", type=Path)
    folder = parser.parse_args().library
    library = limner.Library(folder, create=False) if folder else archive()
    for word, hints in HINTS.items():
        for hint in hints:
            collage = limner.explain(word, library, sense=hint)
            print(f"{word} ({hint}): {collage.definition}")
            for tile in collage.tiles:
                print(f"    {tile.picture.caption[:70]} | {tile.picture.alt[:90]}")
