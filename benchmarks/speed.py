"""Every feature through each interface, cold and warm, on usual and on large inputs.

usage: speed.py [features] [by_pixels] [peers] [everything]
"""

import json
import subprocess
import sys
import tempfile
import time
from collections import Counter
from itertools import count, islice
from pathlib import Path

import numpy as np
from article_data import ARTICLES, DATA, archive
from timing import LIMNER, parts, peer, run, seconds
from web import Client, serving

import limner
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


class Bench:
    """Prints a row for each job: the command, cold; then Python and HTTP, warm."""

    def __init__(self, library, client, folder):
        self.library, self.client, self.folder = library, client, folder
        self.where = "--library", library.directory

    def row(self, name, line, call, request=None, times=3):
        cold = seconds(lambda: run(LIMNER, *line), times)
        warm = [f"{seconds(each, times):.3g}" if each else "" for each in (call, request)]
        print(f"| {name} | {cold:.3g} | {' | '.join(warm)} |")

    def search(self, name, text, times=3):
        self.row(
            name,
            ("search", text, *self.where),
            lambda: self.library.search(text),
            lambda: self.client.post("search", text=text),
            times,
        )

    def illustrate(self, name, paths, *more, times=3, **options):
        out = self.folder / "out"

        def in_python():
            for path in paths:
                plan = limner.illustrate(path, self.library, **options)
                plan.write(out / path.name, overwrite=True)

        def over_http():
            for path in paths:
                id = self.client.send("POST", f"documents?name={path.name}", path.read_bytes())[
                    "id"
                ]
                plan = self.client.post(f"documents/{id}/plan", **options)
                self.client.post(f"documents/{id}/download", placements=placed(plan))

        line = "illustrate", *paths, *self.where, "-o", f"{out}/", "--overwrite", *more
        self.row(name, line, in_python, None if "glossary" in options else over_http, times)

    def collage(self, word, n):
        found = self.client.post("collages", word=word, n=n)
        tiles = [{"picture": t["picture"]["id"], "keywords": t["keywords"]} for t in found["tiles"]]
        return {"word": word, "definition": found["definition"], "tiles": tiles}

    def explain(self, name, word, times=3):
        out = self.folder / "collage.jpg"
        self.row(
            name,
            ("explain", word, *self.where, "-o", out, "--overwrite"),
            lambda: limner.explain(word, self.library).write(out, overwrite=True),
            lambda: self.client.post(
                "collages/download", collage=self.collage(word, 10), format="jpg"
            ),
            times,
        )

    def deck(self, words):
        listed, out = self.folder / "words.txt", self.folder / "deck.apkg"
        listed.write_text("\n".join(words))
        self.row(
            f"A deck of {len(words)} words",
            ("explain", listed, *self.where, "-o", out, "--overwrite"),
            lambda: limner.explain_all(words, self.library).write(out, overwrite=True),
            lambda: self.client.post(
                "dictionaries/download", collages=[self.collage(w, 5) for w in words], format="apkg"
            ),
            times=1,
        )

    def index(self, source):
        fresh = (self.folder / f"library-{n}" for n in count())

        def over_http():
            with serving(next(fresh)) as (port, _):
                client = Client(port)
                client.post("sources", path=str(source))
                while client.send("GET", "status")["job"]["state"] == "running":
                    time.sleep(0.05)

        self.row(
            "Index the example pictures (over HTTP, with the server's start)",
            ("index", source, "--no-pixels", "--library", next(fresh)),
            lambda: limner.Library(next(fresh)).add(source, pixels=False),
            over_http,
            times=1,
        )

    def apply(self, article):
        plan, out = self.folder / "plan.json", self.folder / "applied.md"
        limner.illustrate(article, self.library).save(plan)
        self.row(
            "Apply a plan",
            ("apply", plan, "-o", out, "--overwrite"),
            lambda: limner.Plan.load(plan).write(out, overwrite=True),
        )

    def learn(self, posts):
        model, report = self.folder / "model.json", self.folder / "report.html"
        self.row(
            f"Train on {len(posts)} documents",
            ("train", *posts, "-o", model),
            lambda: limner.train(posts),
            times=1,
        )
        self.row(
            "Evaluate them, with the report",
            ("evaluate", *posts, "-o", report),
            lambda: limner.evaluate(posts).write(report, overwrite=True),
            times=1,
        )


def features():
    bare = seconds(lambda: subprocess.run([sys.executable, "-c", ""], check=True), 15)
    helped = seconds(lambda: subprocess.run([LIMNER, "--help"], capture_output=True), 15)
    print(f"--help {helped * 1000:.0f} ms, bare Python {bare * 1000:.0f} ms: {helped / bare:.1f}x")

    library = archive()
    with tempfile.TemporaryDirectory() as scratch, serving(library.directory) as (port, _):
        bench = Bench(library, client := Client(port), folder := Path(scratch))
        bench.row(
            "`info`", ("info", *bench.where), library.info, lambda: client.send("GET", "status")
        )
        bench.search("`search`", "soldiers crossing a river")
        bench.index(Path(__file__).parents[1] / "examples/pictures")

        article = [article_of(1500, folder)]
        bench.illustrate("Illustrate 1,500 words", article)
        for method in "paper", "keywords":
            bench.illustrate(f"The same, `{method}`", article, "--method", method, method=method)
        bench.illustrate("The same, with a glossary", article, "--glossary", glossary=True)
        bench.apply(*article)
        for words in 10_000, 100_000:
            bench.illustrate(f"Illustrate {words:,} words", [article_of(words, folder)], times=1)
        report = illustrated_docx(folder, library)
        bench.illustrate("A DOCX with 100 pictures", [report], "-k", 110, k=110, times=1)
        posts = [
            article_of(300, folder, n % 140).rename(folder / f"post-{n}.md") for n in range(200)
        ]
        bench.illustrate("200 documents of 300 words", posts, times=1)
        bench.learn([folder / "out" / post.name for post in posts[:40]])

        bench.explain("Explain, to a JPEG", "telescope")
        words = nouns(library, 540)
        bench.deck(words[:40])
        bench.deck(words[40:])
    by_pixels()


def by_pixels():
    """One run each, since a second would remember the queries' vectors."""
    library = limner.Library.of(DATA / "described/library", pixels=True)
    with tempfile.TemporaryDirectory() as scratch, serving(library.directory) as (port, _):
        bench = Bench(library, client := Client(port), folder := Path(scratch))
        library.search("a start"), client.post("search", text="a start")
        bench.search("`search`, by pixels", "two dogs in snow", times=1)
        article = [article_of(1500, folder)]
        bench.illustrate("Illustrate 1,500 words, by pixels", article, "--fill", fill=True, times=1)
        bench.explain("Explain, by pixels", "dog", times=1)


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
