"""Counts English stems in WordNet's glosses, which belong to no genre.

usage: build_common_words.py /usr/share/wordnet
"""

import sys
from collections import Counter
from pathlib import Path

from limner.language.terms import analyser

OUT = Path(__file__).parents[1] / "src/limner/data/common-words.txt"

counts: Counter[str] = Counter()
for part in ("noun", "verb", "adj", "adv"):
    for line in (Path(sys.argv[1]) / f"data.{part}").read_text().splitlines():
        counts.update(set(analyser("en").stems(line.partition(" | ")[2])))
common = sorted((stem, n) for stem, n in counts.items() if n >= 12 and stem.isalpha())
OUT.write_text("".join(f"{stem} {n}\n" for stem, n in common))
