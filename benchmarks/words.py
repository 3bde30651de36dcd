"""How right the collages are.

usage: words.py tagged [--dev]       precision and variety, on Flickr photos with NUS-WIDE's labels
       words.py described [--dev]    first tiles of present and absent words, on photos with no text
       words.py beginners            first pictures of 100 words, without and with Mulberry

LIMNER_DATA names the data folder. With --sheets DIR, contact sheets to judge are written there.
"""

import argparse
from pathlib import Path

import numpy as np
import words_data as data
from PIL import Image, ImageDraw

import limner
from limner.library.entry import pixel_matrix
from limner.words.drawing.layout import Box
from limner.words.drawing.lettering import Pen
from limner.words.drawing.tiles import fit

COLUMNS, SIDE = 10, 150


def contact_sheet(collages, folder, name):
    """Each word's first picture, with its definition beside the sheet in a text file."""
    if not folder or not collages:
        return
    sheet = Image.new("RGB", (COLUMNS * SIDE, -(-len(collages) // COLUMNS) * (SIDE - 10)), "white")
    for index, collage in enumerate(collages):
        x, y = index % COLUMNS * SIDE, index // COLUMNS * (SIDE - 10)
        for tile in collage.tiles[:1]:
            sheet.paste(fit(tile.picture, Box(0, 0, SIDE - 4, SIDE - 30)).image, (x, y))
        Pen(15, "black").write(ImageDraw.Draw(sheet), x, y + SIDE - 16, collage.word)
    folder.mkdir(parents=True, exist_ok=True)
    sheet.save(folder / f"{name}.png")
    (folder / f"{name}.txt").write_text("".join(f"{c.word}: {c.definition}\n" for c in collages))


def shown(method, word, library, n):
    if method == "search":
        return [hit.picture for hit in library.search(word, n)]
    return [tile.picture for tile in limner.explain(word, library, n, method).tiles]


def distance(pictures, library):
    vectors = pixel_matrix(library.collection().entries(int(p.id, 16) for p in pictures))
    pairs = np.triu_indices(len(pictures), 1)
    return (1 - vectors @ vectors.T)[pairs].mean() if len(pictures) > 1 else np.nan


def tagged(dev, _):
    library, truth = data.photos("tagged"), data.tagged_labels()
    print(" " * 8 + "  P@10 shown    P@10 all  P@20 shown    P@20 all    distance")
    for method in "search", "tags", "paper", "auto":
        rows = []
        for word in data.tagged_words(held_out=not dev):
            row = []
            for n in 20, 10:
                pictures = shown(method, word, library, n)
                right = sum(word in truth[picture.path.name] for picture in pictures)
                row = [right / len(pictures) if pictures else np.nan, right / n, *row]
            rows.append([*row, distance(pictures, library)])
        print(f"{method:8}" + "".join(f"{mean:12.3f}" for mean in np.nanmean(rows, axis=0)))


def described(dev, sheets):
    library = data.photos("described")
    if dev:
        present, _, absent = data.described_words()
    else:
        present, absent = data.listed("present"), data.listed("absent")
    collages = [limner.explain(word, library, 1) for word in present]
    found = [each for each in collages if each.tiles]
    doubtful = [c for c in found if not data.described_with(c.word)[c.tiles[0].picture.path.name]]
    print(f"{len(present)} present words: {len(found)} get a tile, and the first tile's")
    print(f"descriptions have the word for {len(found) - len(doubtful)}. No tile for:")
    print(*(each.word for each in collages if not each.tiles))
    wrong = [c for word in absent if (c := limner.explain(word, library, 1)).tiles]
    print(f"{len(absent)} absent words: {len(wrong)} get a tile.", *(each.word for each in wrong))
    contact_sheet(doubtful + wrong, sheets, "described")


def beginners(_, sheets):
    for name, library in ("pictograms", None), ("mulberry", data.mulberry()):
        book = limner.explain_all(data.listed("beginners"), library)
        print(f"{name}: {len(book.found)} have a picture. Missing:", *book.missing)
        contact_sheet(book.collages, sheets, name)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["tagged", "described", "beginners"])
    parser.add_argument("--dev", action="store_true", help="the words that were fitted on")
    parser.add_argument("--sheets", type=Path)
    arguments = parser.parse_args()
    globals()[arguments.what](arguments.dev, arguments.sheets)
