"""Packs WordNet 3.0's nouns as `limner.language.wordnet` reads them.

usage: build_wordnet.py /usr/share/wordnet
"""

import re
import sys
import zipfile
from collections import Counter, defaultdict
from pathlib import Path

from limner.language.wordnet import ARCHIVE, SENSES_A_PART, word_part

SOURCE = Path(sys.argv[1])
POINTERS = (("@", "@i"), ("~",), ("%p", "%s", "%m"))


def lines(name: str) -> list[str]:
    return [line for line in (SOURCE / name).read_text().splitlines() if line[0] != " "]


def sense_row(line: str, ids: dict[str, int]) -> str:
    head, _, gloss = line.partition(" | ")
    cells = head.split()
    end = 4 + 2 * int(cells[3], 16)
    pointers = list(zip(cells[end + 1 :: 4], cells[end + 2 :: 4], strict=True))
    links = [" ".join(str(ids[to]) for kind, to in pointers if kind in k) for k in POINTERS]
    is_name = "1" if any(kind == "@i" for kind, _ in pointers) else ""
    definition = re.split(r'[;:,]? +"', gloss)[0].strip(" ;").replace("`", "'")
    words = "|".join(cells[4:end:2]).replace("_", " ")
    return "\t".join([words, str(int(cells[1])), is_name, *links, definition])


def word_rows(ids: dict[str, int]) -> dict[str, str]:
    uses: Counter[tuple[str, int]] = Counter()
    other_uses = Counter(
        {line.split()[0] for part in ("verb", "adj", "adv") for line in lines(f"index.{part}")}
    )
    for key, number, times in map(str.split, lines("cntlist.rev")):
        word, _, kind = key.partition("%")
        if kind[0] == "1":
            uses[word, int(number)] += int(times)
        else:
            other_uses[word] += int(times)
    singulars = {cells[0]: cells[1] for cells in map(str.split, lines("noun.exc"))}
    senses = {cells[0]: cells[-int(cells[2]) :] for cells in map(str.split, lines("index.noun"))}
    rows = {}
    for word in sorted(senses.keys() | singulars.keys() | other_uses.keys()):
        offsets = senses.get(word, [])
        cells = [
            " ".join(str(ids[offset]) for offset in offsets),
            " ".join(str(uses[word, number + 1]) for number in range(len(offsets))),
            str(other_uses[word]),
            singulars.get(word, ""),
        ]
        rows[word.replace("_", " ")] = "\t".join(cells).replace("_", " ")
    return rows


def main() -> None:
    nouns = lines("data.noun")
    ids = {line[:8]: id for id, line in enumerate(nouns)}
    parts = defaultdict(list)
    for id, line in enumerate(nouns):
        parts[f"senses/{id // SENSES_A_PART}"].append(sense_row(line, ids))
    for word, row in word_rows(ids).items():
        parts[word_part(word)].append(f"{word}\t{row}")
    with zipfile.ZipFile(ARCHIVE, "w") as archive:
        for name, rows in sorted(parts.items()):
            archive.writestr(zipfile.ZipInfo(name), "\n".join(rows), zipfile.ZIP_DEFLATED, 9)
    header = (SOURCE / "data.noun").read_text().splitlines()[:29]
    notice = "".join(line.strip().partition(" ")[2] + "\n" for line in header)
    ARCHIVE.with_name("wordnet-LICENSE.txt").write_text(notice)


if __name__ == "__main__":
    main()
