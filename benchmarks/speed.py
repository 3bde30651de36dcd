"""Every feature through each interface, cold and warm, on usual and on large inputs.

usage: speed.py [features] [peers] [everything]
"""

import json
import subprocess
import sys
import tempfile
from collections import Counter
from itertools import islice
from pathlib import Path

import numpy as np
from article_data import ARTICLES, archive
from timing import LIMNER, parts, peer, run, seconds

import limner
from limner.documents.reading import read_document
from limner.language import wordnet
from limner.language.terms import analyser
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


def features():
    """Each row: the command, cold; then Python and HTTP, warm."""
    from web import Client, serving

    library = archive()
    with tempfile.TemporaryDirectory() as scratch, serving(library.directory) as (port, _):
        client, folder = Client(port), Path(scratch)
        where = "--library", library.directory

        def row(name, line, call=None, request=None, times=3):
            cold = seconds(lambda: run(LIMNER, *line), times)
            warm = [f"{seconds(each, times):.3f}" if each else "" for each in (call, request)]
            print(f"| {name} | {cold:.2f} | {' | '.join(warm)} |")

        def illustrate(name, path, *more, times=3, **options):
            out = folder / f"out{path.suffix}"

            def over_http():
                id = client.open(read_document(path))
                plan = client.post(f"documents/{id}/plan", **options)
                client.post(f"documents/{id}/download", placements=placed(plan))

            row(
                name,
                ("illustrate", path, *where, "-o", out, "--overwrite", *more),
                lambda: limner.illustrate(path, library, **options).write(out, overwrite=True),
                None if "glossary" in options else over_http,
                times,
            )

        bare = seconds(lambda: subprocess.run([sys.executable, "-c", ""], check=True), 15)
        helped = seconds(lambda: subprocess.run([LIMNER, "--help"], capture_output=True), 15)
        print(
            f"--help {helped * 1000:.0f} ms, bare Python {bare * 1000:.0f} ms: {helped / bare:.1f}x"
        )

        row("info", ("info", *where), library.info, lambda: client.send("GET", "status"))
        text = "soldiers crossing a river"
        row(
            "search",
            ("search", text, *where),
            lambda: library.search(text),
            lambda: client.post("search", text=text),
        )
        article = article_of(1500, folder)
        illustrate("illustrate 1,500 words", article)
        for method in "paper", "keywords":
            illustrate(f"the same, `{method}`", article, "--method", method, method=method)
        illustrate("the same, with a glossary", article, "--glossary", glossary=True)
        illustrate("illustrate 10,000 words", article_of(10_000, folder), times=1)
        illustrate("illustrate 100,000 words", article_of(100_000, folder), times=1)
        illustrate(
            "a DOCX with 100 pictures", illustrated_docx(folder, library), "-k", 110, k=110, times=1
        )
        many = [
            article_of(300, folder, skip % 140).rename(folder / f"post-{skip}.md")
            for skip in range(200)
        ]
        row(
            "200 documents of 300 words",
            ("illustrate", *many, *where, "-o", folder / "many"),
            times=1,
        )

        out = folder / "collage.jpg"
        row(
            "explain, to a JPEG",
            ("explain", "telescope", *where, "-o", out, "--overwrite"),
            lambda: limner.explain("telescope", library).write(out, overwrite=True),
        )
        for length in 40, 500:
            (listed := folder / "words.txt").write_text("\n".join(words := nouns(library, length)))
            out = folder / "deck.apkg"
            row(
                f"a deck of {length} words",
                ("explain", listed, *where, "-o", out, "--overwrite"),
                lambda words=words, out=out: limner.explain_all(words, library).write(
                    out, overwrite=True
                ),
                times=1,
            )
        posts = folder / "many"
        row(
            "train on 40 documents",
            ("train", *sorted(posts.glob("*.md"))[:40], "-o", folder / "m.json"),
            times=1,
        )


def placed(plan):
    return [
        {"paragraph": p["paragraph"], "picture": p["picture"]["id"]} for p in plan["placements"]
    ]


def illustrated_docx(folder, library):
    import docx

    document = docx.Document()
    for block in article_of(15_000, folder).read_text("utf-8").split("\n\n"):
        document.add_paragraph(block.lstrip("# "), "Heading 2" if block.startswith("#") else None)
    document.save(folder / "report.docx")
    return limner.illustrate(folder / "report.docx", library, 100, "paper", fill=True).write()


def nouns(library, n):
    """The things that the captions name most often."""
    counts = Counter(
        w for p in library.browse(0, len(library)) for w in analyser("en").content_words(p.alt)
    )
    things = (
        w
        for w, _ in counts.most_common()
        if any(s.category in wordnet.THINGS for s in wordnet.senses(w)[:1])
    )
    return list(islice((word for word in things if len(word) > 3), n))


def everything():
    """Every benchmark of speed, one after another."""
    features()
    peers()
    for script in "pixels", "words_speed", "web", "scale":
        subprocess.run([sys.executable, Path(__file__).with_name(f"{script}.py")], check=True)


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
        print(f"index: {ours:.1f} s, sentence-transformers {theirs:.1f} s: {theirs / ours:.2f}x")

        np.save(vectors, np.load(vectors)[: len(pictures)])
        article = article_of(1500, Path(scratch))
        theirs = seconds(lambda: peer("minilm.py", "illustrate", article, vectors))
        for where in (
            ("--library", library.directory),
            ("--no-pixels", "--pictures", ARTICLES / "archive"),
        ):
            line = LIMNER, "illustrate", article, "-k", 3, "--overwrite", *where
            ours = seconds(lambda line=line: run(*line), 5)
            print(f"{where[-2]}: {ours:.2f} s, the script {theirs:.2f} s: {theirs / ours:.1f}x")


if __name__ == "__main__":
    parts(globals(), ["features", "peers"])
