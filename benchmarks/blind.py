"""Sheets for grading bare placements blind, among the editors' own.

usage: blind.py FOLDER

The first run writes the sheets and their key. Grade each numbered picture against its passage in
FOLDER/grades.txt, a line each such as "17 wrong" (or fits, or passable), and run it again.
"""

import json
import random
import sys
import textwrap
from collections import Counter
from pathlib import Path

from everyday import chosen
from everyday_data import SITES, bare, examples
from PIL import Image, ImageDraw, ImageFont, ImageOps

import limner

OURS, THEIRS, ON_A_SHEET = 100, 35, 15
FONT = ImageFont.truetype(Path(limner.__file__).with_name("data") / "NotoSans-Regular.ttf", 13)


def drawn(rng):
    """As many from each site, at default settings."""
    for number, site in enumerate(SITES):
        paths = {entry.picture.id: entry.picture.path for entry in bare(site).values()}
        some = examples(site, "test")
        ours = [
            (e, c.paragraph, c.picture) for e in some for c in chosen(site, e, "bare", fill=False)
        ]
        theirs = [(e, placed.place, placed.picture) for e in some for placed in e.placements]
        for who, found, n in ("Limner", ours, OURS), ("editor", theirs, THEIRS):
            share = len(range(number, n, len(SITES)))
            for example, place, picture in rng.sample(found, min(share, len(found))):
                yield who, site, example.document, place, paths[picture.id]


def card(number, document, place, path):
    image = Image.new("RGB", (640, 250), "white")
    image.paste(ImageOps.contain(Image.open(path).convert("RGB"), (270, 240)), (4, 4))
    passage = " ".join(
        each.text for each in document.paragraphs[max(place - 1, 0) :][: 1 + (place == 0)]
    )
    heading = document.paragraphs[max(place, 1) - 1].heading
    lines = [
        f"{number}. {document.title}"[:108],
        f"[{heading[:50] if place else 'at the top'}]",
        passage,
    ]
    text = "\n".join(line for each in lines for line in textwrap.wrap(each, 54))
    ImageDraw.Draw(image).text((280, 2), "\n".join(text.split("\n")[:13]), "black", FONT)
    return image


def write_sheets(folder):
    items = list(drawn(rng := random.Random(0)))
    rng.shuffle(items)
    for start in range(0, len(items), ON_A_SHEET):
        sheet = Image.new("RGB", (3 * 644, 5 * 254), "grey")
        for n, (_, _, *shown) in enumerate(items[start : start + ON_A_SHEET]):
            sheet.paste(card(start + n, *shown), (n % 3 * 644, n // 3 * 254))
        sheet.save(folder / f"sheet-{start // ON_A_SHEET}.png")
    (folder / "key.json").write_text(json.dumps([item[:2] for item in items]))


def report(folder):
    key, counts = json.loads((folder / "key.json").read_text()), Counter()
    for number, grade in map(str.split, (folder / "grades.txt").read_text().splitlines()):
        who, site = key[int(number)]
        counts.update([(who, grade), (f"{who}, {site}", grade)])
    for who in sorted({who for who, _ in counts}):
        print(who, {grade: counts[who, grade] for grade in ("fits", "passable", "wrong")})


if __name__ == "__main__":
    (folder := Path(sys.argv[1])).mkdir(exist_ok=True)
    (report if (folder / "grades.txt").exists() else write_sheets)(folder)
