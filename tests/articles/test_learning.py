import json
import random
import subprocess
import sys

import numpy as np
import pytest
from samples import EXAMPLES, save_picture
from scipy.optimize import approx_fprime

import limner
from limner.articles.learning import fitting
from limner.articles.learning.examples import read_corpus
from limner.articles.model import shipped

THINGS = [
    "heron",
    "violin",
    "glacier",
    "teapot",
    "lantern",
    "orchard",
    "tram",
    "volcano",
    "camel",
    "lighthouse",
    "cactus",
    "piano",
    "walrus",
    "bicycle",
    "castle",
    "tulip",
    "anchor",
    "hammock",
    "igloo",
    "kayak",
    "mango",
    "otter",
    "pagoda",
    "saddle",
]


def write_posts(folder, before=False, posts=8):
    rng = random.Random(0)
    folder.mkdir()
    for n in range(posts):
        blocks = [f"# Notes, part {n}"]
        for at, thing in enumerate(THINGS[3 * n : 3 * n + 3], 1):
            save_picture(folder / f"{thing}.jpg")
            blocks += [f"The meeting was moved to room {rng.randrange(99)}."] * rng.randrange(2, 4)
            prose = f"It was late. At last we saw the {thing}. Everyone stopped (see Figure {at})."
            figure = f"![]({thing}.jpg)\n\n*Figure {at}. A {thing} <b>&*".replace("<", "\\<")
            blocks += [figure, prose] if before else [prose, figure]
        (folder / f"{n}.md").write_text("\n\n".join([*blocks, "That was all."]))
    return folder


def test_records_come_from_the_documents_alone(tmp_path):
    corpus = read_corpus([write_posts(tmp_path / "posts", posts=1)])
    [example] = corpus.examples
    assert [p.picture.caption for p in example.placements] == [f"A {t} <b>&" for t in THINGS[:3]]
    assert "Figure" not in " ".join(example.article.sentences)
    cited = np.flatnonzero(example.pictures_per_sentence())
    assert {example.article.sentences[n] for n in cited} == {"Everyone stopped."}


@pytest.mark.parametrize("method", ["auto", "paper"])
def test_a_house_that_puts_pictures_first_is_learned(tmp_path, command, example_library, method):
    posts, model = write_posts(tmp_path / "posts", before=True), tmp_path / "house.json"
    ran = command("train", posts, "--method", method, "-o", model)
    assert "stand before" in ran.out
    assert "This model beats" in ran.out
    plan = limner.illustrate(EXAMPLES / "article.md", example_library, 12, method, model=model)
    assert {p.picture.path.stem: p.paragraph for p in plan.placements}["stream"] == 6


def test_little_data_stays_close_to_the_shipped_model(tmp_path):
    training = limner.train([write_posts(tmp_path / "posts", posts=1)])
    ours, theirs = (m.ranker("words").place.weights for m in (training.model, shipped()))
    assert 0 < np.linalg.norm(np.subtract(ours, theirs)) < 0.1 * np.linalg.norm(theirs)
    assert "none could be held out" in str(training)


def test_evaluation_reports_every_method_and_the_regression(tmp_path, command):
    posts = write_posts(tmp_path / "posts")
    found = json.loads(command("evaluate", posts, "--json", "-o", tmp_path / "report.html").out)
    assert found["agreement"]["auto"]["placed"] > 0.9
    assert set(found["agreement"]) == {"auto", "paper", "keywords"}
    assert len(found["regression"]["mean_squared_errors"]) == 3
    assert len(found["regression"]["coefficients"]) == 7
    page = (tmp_path / "report.html").read_text()
    assert "heron &lt;b&gt;" in page
    assert "data:image/jpeg" in page
    assert "Too few articles" in command("evaluate", posts / "0.md").out


def test_documents_without_pictures_teach_nothing():
    with pytest.raises(limner.LimnerError, match="caption"):
        limner.train([EXAMPLES / "article.md"])


@pytest.mark.parametrize(
    "content",
    ["", "[]", '{"format": 9}', '{"format": 1, "rankers": {"words": {}}}', "\x80\x04pickle"],
)
def test_bad_model_files(tmp_path, content):
    (tmp_path / "model.json").write_text(content)
    with pytest.raises(limner.LimnerError):
        limner.Model.load(tmp_path / "model.json")


@pytest.mark.parametrize(
    "loss",
    [
        fitting.yes_or_no(np.array([1, 0, 0, 1, 0])),
        fitting.one_of(np.eye(5)[[0, 3]].sum(0), np.array([2, 3])),
    ],
)
def test_gradients(loss):
    logits = np.random.default_rng(0).normal(size=5)
    assert loss(logits)[1] == pytest.approx(approx_fprime(logits, lambda x: loss(x)[0]), abs=1e-5)


def test_illustrating_imports_no_training_or_network_library(example_library):
    code = (
        "import limner, sys; limner.illustrate(sys.argv[1], limner.Library(sys.argv[2]));"
        "print({'sklearn', 'matplotlib', 'scipy', 'onnx', 'huggingface_hub', 'urllib3'}"
        " & {*sys.modules})"
    )
    line = [sys.executable, "-c", code, EXAMPLES / "article.md", example_library.directory]
    assert subprocess.check_output(line, text=True).strip() == "set()"
