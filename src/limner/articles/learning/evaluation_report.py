"""An Evaluation as one HTML page."""

import io
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import Environment
from matplotlib.figure import Figure

from limner.articles.learning.agreement import Agreement
from limner.articles.learning.examples import Corpus
from limner.articles.learning.regression_study import Study
from limner.articles.ranking import Offer
from limner.documents.reading import existing_picture_bytes
from limner.errors import PictureError
from limner.pictures.decoding import open_picture
from limner.pictures.export import data_uri, encode
from limner.pictures.record import Picture
from limner.pictures.wording import caption_for, shorten
from limner.progress import count

EXAMPLES = 6
_COLOURS = ("#1f6f78", "#d9a441", "#9a9a94")


def report(
    corpus: Corpus,
    choices: dict[str, list[list[Offer]]],
    by_article: dict[str, list[Agreement]],
    study: Study | None,
) -> str:
    means = {method: Agreement.mean(each) for method, each in by_article.items()}
    source = (Path(__file__).parent / "evaluation.html").read_text(encoding="utf-8")
    return (
        Environment(autoescape=True)
        .from_string(source)
        .render(
            corpus=corpus,
            agreement=means,
            count=count,
            study=study,
            plots=list(_plots(means, by_article, study)),
            examples=list(_examples(corpus, choices, by_article["auto"])),
        )
    )


def _plots(
    means: dict[str, Agreement], by_article: dict[str, list[Agreement]], study: Study | None
) -> Iterator[tuple[str, str]]:
    measures = ("picture", "placed", "spot")
    figure, axes = _figure()
    for n, (method, each) in enumerate(means.items()):
        heights = [getattr(each, measure) for measure in measures]
        axes.bar(np.arange(3) + (n - 1) * 0.27, heights, 0.25, label=method, color=_COLOURS[n])
    axes.set(xticks=range(3), xticklabels=measures, ylim=(0, 1.15))
    axes.legend(frameon=False, ncols=3, loc="upper center")
    yield "Agreement with the editor", _svg(figure)

    figure, axes = _figure()
    placed = [[each.placed for each in articles] for articles in by_article.values()]
    axes.hist(placed, np.linspace(0, 1, 6), color=_COLOURS)
    axes.set(xlabel="placed", ylabel="articles")
    yield "How it varies between articles", _svg(figure)

    if study:
        figure, axes = _figure()
        found = study.coefficients
        colours = [_COLOURS[0 if each.p < 0.05 else 2] for each in found.values()]
        axes.barh(list(found), [each.value for each in found.values()], color=colours)
        yield "The paper's coefficients; grey where p is 0.05 or more", _svg(figure)


def _figure() -> tuple[Figure, Any]:
    figure = Figure((4.2, 2.8), layout="constrained")
    axes = figure.subplots()
    axes.spines[["top", "right"]].set_visible(False)
    return figure, axes


def _svg(figure: Figure) -> str:
    file = io.BytesIO()
    figure.savefig(file, format="svg", metadata={"Date": None})
    return data_uri("image/svg+xml", file.getvalue())


def _examples(
    corpus: Corpus, choices: dict[str, list[list[Offer]]], by_auto: list[Agreement]
) -> Iterator[dict[str, Any]]:
    """From the article that `auto` got most right to the one that it got least right."""
    order = np.argsort([-each.placed for each in by_auto], kind="stable")
    for n in order[np.unique(np.linspace(0, len(order) - 1, EXAMPLES).astype(int))]:
        example = corpus.examples[n]
        columns = {"editor": [(placed.place, placed.picture) for placed in example.placements]}
        for method, articles in choices.items():
            columns[method] = [(c.paragraph, c.picture) for c in articles[n]]
        theirs = {placed.picture.id for placed in example.placements}
        paragraphs = ["(The top)", *(shorten(p.text, 160) for p in example.document.paragraphs)]
        rows = [
            (
                place,
                paragraphs[place],
                [
                    [_card(corpus, each, each.id in theirs) for at, each in column if at == place]
                    for column in columns.values()
                ],
            )
            for place in sorted({place for column in columns.values() for place, _ in column})
        ]
        title = example.document.title or example.document.name
        yield {"title": title, "columns": list(columns), "rows": rows}


def _card(corpus: Corpus, picture: Picture, agreed: bool) -> dict[str, Any]:
    origin = corpus.origins.get(picture.id)
    source = existing_picture_bytes(*origin) if origin else picture.path
    thumbnail = ""
    if source:
        with suppress(PictureError):
            image = open_picture(source, 200)
            image.thumbnail((240, 240))
            thumbnail = data_uri("image/jpeg", encode(image, ".jpg"))
    return {"thumbnail": thumbnail, "caption": shorten(caption_for(picture), 90), "agreed": agreed}
