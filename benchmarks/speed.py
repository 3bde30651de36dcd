"""Every feature through each interface, on usual and on large inputs, and the race with peers.

usage: speed.py [features] [explaining] [large] [by_pixels] [peers] [everything]
"""

import json
import subprocess
import sys
import tempfile
from collections import Counter
from itertools import batched, count, cycle, islice
from pathlib import Path

import numpy as np
from article_data import ARTICLES, DATA, archive
from interfaces import interfaces
from timing import LIMNER, parts, peer, run, seconds

import limner
from limner.language import wordnet
from limner.language.terms import analyser
from limner.library.entry import field_texts

BLOCKS = cycle(
    block
    for path in sorted(ARTICLES.glob("t*/openstax-*"))
    for block in path.read_text(encoding="utf-8").split("\n\n")
)
NUMBERS = count()


def blocks_of(words):
    """The next paragraphs of the textbooks."""
    while words > 0:
        yield (block := next(BLOCKS))
        words -= len(block.split())


def documents(words, folder, suffix=".md"):
    while True:
        path = folder / f"text-{next(NUMBERS)}{suffix}"
        WRITERS[suffix](list(blocks_of(words)), path)
        yield path


def write_docx(blocks, path):
    import docx

    document = docx.Document()
    for block in blocks:
        document.add_paragraph(block.lstrip("# "), "Heading 2" if block.startswith("#") else None)
    document.save(path)


def write_pptx(blocks, path):
    import pptx

    deck = pptx.Presentation()
    for words in (block.split() for block in blocks if len(block) > 200):
        slide = deck.slides.add_slide(deck.slide_layouts[3])
        slide.shapes.title.text, slide.placeholders[1].text = map(" ".join, (words[:5], words[:25]))
    deck.save(path)


def write_notebook(blocks, path):
    cells = [{"cell_type": "markdown", "metadata": {}, "source": block} for block in blocks]
    path.write_text(
        json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4})
    )


WRITERS = {
    ".md": lambda blocks, path: path.write_text("\n\n".join(blocks), "utf-8"),
    ".docx": write_docx,
    ".pptx": write_pptx,
    ".ipynb": write_notebook,
}


def phrases():
    return (" ".join(block.split()[:6]) for block in BLOCKS if len(block) > 200)


def nouns(library):
    """The things that the captions name most often."""
    pictures = library.browse(0, len(library))
    counts = Counter(word for p in pictures for word in analyser("en").content_words(p.alt))
    for word, _ in counts.most_common():
        if len(word) > 3 and any(s.category in wordnet.THINGS for s in wordnet.senses(word)[:1]):
            yield word


def deck(bench, name, lists, suffix=".apkg", library=True):
    listed, out = bench.folder / "words.txt", bench.folder / f"deck{suffix}"

    def line(words):
        listed.write_text("\n".join(words))
        return "explain", listed, *bench.where * library, "-o", out, "--overwrite"

    def in_python(words):
        limner.explain_all(words, bench.library if library else None).write(out, overwrite=True)

    bench.row(name, lists, line, in_python, times=1)


def warm_up(bench):
    [path], http = islice(documents(300, bench.folder), 1), bench.http
    limner.illustrate(path, bench.library, draft_alt=False)
    id = http.send("POST", "documents?name=a.md", path.read_bytes())["id"]
    http.post(f"documents/{id}/plan", draft_alt=False)
    bench.tool("illustrate", path=path.name)


def features():
    bare = seconds(lambda: subprocess.run([sys.executable, "-c", ""], check=True), 15)
    helped = seconds(lambda: subprocess.run([LIMNER, "--help"], capture_output=True), 15)
    print(f"--help {helped * 1000:.0f} ms, bare Python {bare * 1000:.0f} ms")

    with interfaces(archive().directory) as bench:
        warm_up(bench)
        folder, library = bench.folder, bench.library
        bench.search("Search", phrases())
        names = iter([picture.id for picture in library.browse(0, 12)])
        bench.row(
            "Store a caption",
            names,
            lambda id: ("caption", id, "--caption", "A map", *bench.where),
            lambda id: library.caption(id, caption="A map"),
            lambda id: bench.http.post(f"pictures/{id}/words", caption="A map"),
            lambda id: bench.tool("caption_picture", picture=id, caption="A map"),
        )
        articles = documents(1500, folder)
        bench.illustrate("Illustrate 1,500 words", articles)
        for method in "paper", "keywords":
            bench.illustrate(f"The same, `{method}`", articles, "--method", method, method=method)
        bench.illustrate("The same, with a cover", articles, "--cover", cover=True)
        bench.illustrate("The same, each section", articles, "--each-section", each_section=True)
        bench.illustrate("The same, with a glossary", articles, "--glossary", glossary=True)
        for name, suffix in ("Word", ".docx"), ("slides", ".pptx"), ("a notebook", ".ipynb"):
            bench.illustrate(f"The same, as {name}", documents(1500, folder, suffix))


def explaining():
    with interfaces(archive().directory) as bench:
        words = nouns(bench.library)
        things = "telescope ship map soldier leaf planet horse skull flower train bridge bird"
        bench.explain("Explain, to a JPEG", iter(things.split()))
        deck(bench, "A deck of 40 words", batched(words, 40, strict=False))
        deck(bench, "The same, as printable cards", batched(words, 40, strict=False), ".pdf")
        deck(bench, "The same, from pictograms", batched(words, 40, strict=False), library=False)


def large():
    with interfaces(archive().directory) as bench:
        warm_up(bench)
        folder, library = bench.folder, bench.library
        for words in 10_000, 100_000:
            bench.illustrate(f"Illustrate {words:,} words", documents(words, folder), times=1)
        bench.illustrate("A deck of about 100 slides", documents(9000, folder, ".pptx"), times=1)

        def sites():
            while True:
                (site := folder / f"site-{next(NUMBERS)}").mkdir()
                list(islice(documents(300, site), 100))
                yield site

        def illustrate_site(site):
            for plan in limner.illustrate_site(site, library).plans:
                plan.write()

        line = lambda site: ("illustrate", site, *bench.where, "-o", f"{site}-out/")  # noqa: E731
        bench.row("A site of 100 posts", sites(), line, illustrate_site, times=1)
        deck(bench, "A deck of 500 words", batched(nouns(library), 500, strict=False))


def by_pixels():
    library = limner.Library.of(DATA / "described/library", pixels=True)
    with interfaces(library.directory) as bench:
        warm_up(bench)
        bench.search("Search, by pixels", phrases())
        articles = documents(1500, bench.folder)
        bench.illustrate(
            "Illustrate 1,500 words, by pixels", articles, "--fill", fill=True, times=1
        )

        def edited(text):
            while number := next(NUMBERS):
                path = bench.folder / f"text-{number}.md"
                path.write_text(f"{text}\n\nThe dogs ran {number} times round the lake.", "utf-8")
                yield path

        bench.illustrate(
            "The same again, after an edit",
            edited(next(articles).read_text("utf-8")),
            "--fill",
            fill=True,
        )
        words = "dog boy girl bicycle beach snow ball surfer rock grass horse boat"
        bench.explain("Explain, by pixels", iter(words.split()))


def everything():
    """Every benchmark of speed, one after another."""
    for part in features, explaining, large, by_pixels, peers:
        part()
    for script in "pixels", "first_post", "words_speed", "web", "scale":
        subprocess.run([sys.executable, Path(__file__).with_name(f"{script}.py")], check=True)


def peers():
    library = archive()
    with tempfile.TemporaryDirectory() as scratch:
        texts, vectors = Path(scratch, "texts.json"), Path(scratch, "vectors.npy")
        pictures = library.browse(0, len(library))
        texts.write_text(json.dumps([text for p in pictures for text in field_texts(p) if text]))
        theirs = float(peer("minilm.py", "encode", texts, vectors).output)
        new = Path(scratch, "new")
        ours = run(LIMNER, "index", ARTICLES / "archive", "--no-pixels", "--library", new).seconds
        print(f"index: {ours:.1f} s, sentence-transformers {theirs:.1f} s: {theirs / ours:.2f}x")

        np.save(vectors, np.load(vectors)[: len(pictures)])
        article = next(documents(1500, Path(scratch)))
        theirs = seconds(lambda: peer("minilm.py", "illustrate", article, vectors))
        for where in ("--library", new), ("--no-pixels", "--pictures", ARTICLES / "archive"):
            line = LIMNER, "illustrate", article, "-k", 3, "--overwrite", *where
            ours = seconds(lambda line=line: run(*line), 5)
            print(f"{where[-2]}: {ours:.2f} s, the script {theirs:.2f} s: {theirs / ours:.1f}x")


if __name__ == "__main__":
    parts(globals(), ["features", "peers"])
