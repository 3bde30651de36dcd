"""Packs WordNet 3.0 as `limner.language.wordnet` reads it.

usage: build_wordnet.py /usr/share/wordnet
"""

import re
import sys
import zipfile
from collections import Counter, defaultdict
from pathlib import Path

from limner.language.wordnet import ARCHIVE, SENSES_A_PART, word_part

SOURCE = Path(sys.argv[1])
FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
POINTERS = (("@", "@i"), ("~",), ("%p", "%s", "%m"), ("+", "&", "=", "\\"))


def lines(name: str) -> list[str]:
    return [line for line in (SOURCE / name).read_text().splitlines() if line[0] != " "]


def sense_row(line: str, ids: dict[tuple[str, str], int]) -> str:
    head, _, gloss = line.partition(" | ")
    cells = head.split()
    end = 4 + 2 * int(cells[3], 16)
    starts = range(end + 1, end + 1 + 4 * int(cells[end]), 4)
    pointers = [(cells[n], ids[cells[n + 2].replace("s", "a"), cells[n + 1]]) for n in starts]
    links = [" ".join({str(to): 0 for kind, to in pointers if kind in k}) for k in POINTERS]
    is_name = "1" if any(kind == "@i" for kind, _ in pointers) else ""
    definition = re.split(r'[;:,]? +"', gloss)[0].strip(" ;").replace("`", "'")
    words = re.sub(r"\(\w+\)", "", "|".join(cells[4:end:2])).replace("_", " ")
    return "\t".join([words, str(int(cells[1])), is_name, *links, definition])


def word_rows(ids: dict[tuple[str, str], int]) -> dict[str, str]:
    """For each part of speech: a word's senses, their counts, and what it is an odd form of."""
    uses: Counter[tuple[str, str, int]] = Counter()
    for key, number, times in map(str.split, lines("cntlist.rev")):
        word, _, kind = key.partition("%")
        uses[word, "nvara"[int(kind[0]) - 1], int(number)] += int(times)
    rows: dict[str, dict[str, str]] = defaultdict(dict)
    for part, file in FILES.items():
        bases = {cells[0]: cells[1] for cells in map(str.split, lines(f"{file}.exc"))}
        index = map(str.split, lines(f"index.{file}"))
        senses = {cells[0]: cells[-int(cells[2]) :] for cells in index}
        for word in senses.keys() | bases.keys():
            offsets = senses.get(word, [])
            cells = [
                " ".join(str(ids[part, offset]) for offset in offsets),
                " ".join(str(uses[word, part, number + 1]) for number in range(len(offsets))),
                bases.get(word, ""),
            ]
            rows[word][part] = "|".join(cells)
    return {
        word.replace("_", " "): "\t".join(row.get(part, "") for part in FILES).replace("_", " ")
        for word, row in sorted(rows.items())
    }


def main() -> None:
    senses = [(part, line) for part, file in FILES.items() for line in lines(f"data.{file}")]
    ids = {(part, line[:8]): id for id, (part, line) in enumerate(senses)}
    parts = defaultdict(list)
    for id, (_, line) in enumerate(senses):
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
