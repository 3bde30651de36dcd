"""Every feature through each interface, cold and warm, on usual and on large inputs.

usage: speed.py [features] [peers] [everything]
"""

import json
import tempfile
from pathlib import Path

import numpy as np
from article_data import ARTICLES, archive
from timing import LIMNER, parts, peer, run, seconds

from limner.library.entry import field_texts


def article_of(words, folder, skip=0):
    """Test articles, run together and cut to length."""
    blocks, total = [], 0
    for path in sorted(ARTICLES.glob("test/openstax-*"))[skip:]:
        for block in path.read_text(encoding="utf-8").split("\n\n"):
            if total >= words:
                (out := folder / f"{words}-{skip}.md").write_text("\n\n".join(blocks), "utf-8")
                return out
            blocks.append(block)
            total += len(block.split())
    raise ValueError("There is not so much text.")


def peers():
    library = archive()
    with tempfile.TemporaryDirectory() as scratch:
        texts, vectors = Path(scratch, "texts.json"), Path(scratch, "vectors.npy")
        pictures = library.browse(0, len(library))
        texts.write_text(json.dumps([text for p in pictures for text in field_texts(p) if text]))
        theirs = peer("minilm.py", "encode", texts, vectors).seconds
        line = (
            LIMNER,
            "index",
            ARTICLES / "archive",
            "--no-pixels",
            "--library",
            Path(scratch, "new"),
        )
        ours = run(*line).seconds
        print(
            f"index {len(pictures)}: {ours:.1f} s, sentence-transformers {theirs:.1f} s: {theirs / ours:.2f}x"
        )

        np.save(vectors, np.load(vectors)[: len(pictures)])
        article = article_of(1500, Path(scratch))
        theirs = seconds(lambda: peer("minilm.py", "illustrate", article, vectors))
        for where in (
            ("--library", library.directory),
            ("--no-pixels", "--pictures", ARTICLES / "archive"),
        ):
            line = LIMNER, "illustrate", article, "-k", 3, "--overwrite", *where
            ours = seconds(lambda line=line: run(*line), 5)
            print(
                f"illustrate {where[-2]}: {ours:.2f} s, the script {theirs:.2f} s: {theirs / ours:.1f}x"
            )


if __name__ == "__main__":
    parts(globals(), ["features", "peers"])
