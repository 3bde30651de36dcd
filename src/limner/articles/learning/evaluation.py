"""`evaluate`: take the pictures out, put them back by each method, and compare with the editor."""

from collections.abc import Iterable
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from limner.articles.learning.agreement import Agreement, agreement, illustrate_again
from limner.articles.learning.examples import Corpus, read_corpus
from limner.articles.learning.training_data import sentences_from
from limner.articles.methods import METHODS
from limner.articles.model import Model
from limner.articles.ranking import Offer
from limner.blas import one_blas_thread
from limner.errors import LimnerError
from limner.files import PathLike, write_bytes
from limner.progress import count, progress
from limner.storage import plain

if TYPE_CHECKING:
    from limner.articles.learning.regression_study import Study


@dataclass(frozen=True)
class Evaluation:
    corpus: Corpus
    choices: dict[str, list[list[Offer]]]  # By method, then by article.
    by_article: dict[str, list[Agreement]]
    regression: Study | None  # None with too few articles to split.

    @property
    def agreement(self) -> dict[str, Agreement]:
        return {method: Agreement.mean(each) for method, each in self.by_article.items()}

    def to_dict(self) -> dict[str, Any]:
        return {
            "articles": len(self.corpus.examples),
            "pictures": self.corpus.collection.size,
            "agreement": plain(self.agreement),
            "regression": plain(self.regression),
        }

    def write(self, path: PathLike, *, overwrite: bool = False) -> None:
        """A self-contained HTML report, with plots and examples side by side."""
        from limner.articles.learning.evaluation_report import report

        page = report(self.corpus, self.choices, self.by_article, self.regression)
        write_bytes(Path(path), page.encode(errors="replace"), overwrite=overwrite)

    def __str__(self) -> str:
        articles, pictures = len(self.corpus.examples), self.corpus.collection.size
        lines = [f"{count(articles, 'article')}, choosing among {count(pictures, 'picture')}"]
        lines.append(f"  {'method':20}picture  placed   spot")
        lines += [f"  {method:20}{each}" for method, each in self.agreement.items()]
        if not (study := self.regression):
            return "\n".join([*lines, "Too few articles for the paper's regression study."])
        lines += [
            f"\nThe paper's regression: {study.training_articles} articles to fit, "
            f"{study.test_articles} to test",
            f"  {'mean squared error':20}five-fold    test",
            *(
                f"  {n:20}{e.five_fold:9.4f}{e.test:8.4f}"
                for n, e in study.mean_squared_errors.items()
            ),
            f"  {'feature':18}coefficient       p",
            *(f"  {name:20}{c.value:9.3f}{c.p:8.3f}" for name, c in study.coefficients.items()),
            f"  R² {study.r_squared:.3f} ({study.r_squared_test:.3f} on the test), "
            f"Kendall's tau {study.kendall_tau:.3f}, Spearman's rho {study.spearman_rho:.3f}",
        ]
        return "\n".join(lines)


@one_blas_thread()
def evaluate(
    documents: Iterable[PathLike], *, model: Model | None = None, text_model: str = "english"
) -> Evaluation:
    """Each document is illustrated from the pictures of all, with as many as its editor used."""
    if not (find_spec("sklearn") and find_spec("matplotlib")):
        raise LimnerError(
            "Evaluation needs scikit-learn and Matplotlib. Install Limner with its `train` extra: "
            "pip install '.[train]'."
        )
    return evaluate_on(read_corpus(documents, text_model), model or Model())


def evaluate_on(corpus: Corpus, model: Model) -> Evaluation:
    from limner.articles.learning.regression_study import FEWEST_ARTICLES, study

    choices: dict[str, list[list[Offer]]] = {method: [] for method in METHODS}
    agreements: dict[str, list[Agreement]] = {method: [] for method in METHODS}
    sentences = []
    with progress("Illustrating", len(corpus.examples), "article") as advance:
        for example in corpus.examples:
            for method in METHODS:
                choices[method].append(illustrate_again(example, corpus.collection, method, model))
                agreements[method].append(agreement(example, choices[method][-1]))
            sentences.append(sentences_from(example, corpus.collection))
            advance(1)
    regression = study(sentences) if len(sentences) >= FEWEST_ARTICLES else None
    return Evaluation(corpus, choices, agreements, regression)
