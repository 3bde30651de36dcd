"""`train`: a house style from a user's own illustrated documents."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from limner.articles.learning import training_data
from limner.articles.learning.agreement import Agreement, agreement, illustrate_again
from limner.articles.learning.examples import Corpus, read_corpus
from limner.articles.model import Model, shipped
from limner.blas import one_blas_thread
from limner.errors import LimnerError
from limner.files import PathLike
from limner.progress import count, progress

FOLDS = 5


@dataclass(frozen=True)
class Training:
    model: Model
    articles: int
    pictures: int
    # Each article is judged by a model fitted without it. None if there is only one.
    held_out: Agreement | None
    shipped: Agreement | None

    def __str__(self) -> str:
        side = "before" if self.model.before else "after"
        lines = [f"Learned from {self.model.trained_on}. Pictures stand {side} their text."]
        if not (self.held_out and self.shipped):
            return f"{lines[0]}\nWith one article, none could be held out to test the result."
        lines.append(f"{'On articles held out':22}picture  placed   spot")
        for name, each in ("shipped model", self.shipped), ("this model", self.held_out):
            lines.append(f"  {name:20}{each}")
        gain = self.held_out.placed + self.held_out.spot - self.shipped.placed - self.shipped.spot
        verdict = "beats" if gain > 0.01 else "does not beat"
        return "\n".join([*lines, f"This model {verdict} the shipped one on them."])


@one_blas_thread()
def train(
    documents: Iterable[PathLike], method: str = "auto", *, text_model: str = "english"
) -> Training:
    """Fit `auto` or `paper` to illustrated documents, or to folders of them."""
    if method not in ("auto", "paper"):
        raise LimnerError(f"The methods that learn are auto and paper, not {method!r}.")
    return train_on(read_corpus(documents, text_model), method)


def train_on(corpus: Corpus, method: str) -> Training:
    examples, collection = corpus.examples, corpus.collection
    pictures = sum(len(example.placements) for example in examples)
    about = f"{count(pictures, 'picture')} in {count(len(examples), 'article')}"
    taught, sentences = [], []
    with progress("Reading", len(examples), "article") as advance:
        for example in examples:
            if method == "auto":
                taught.append(list(training_data.short_lists_of(example, collection)))
            else:
                sentences.append(training_data.sentences_from(example, collection))
            advance(1)

    def fit(numbers: Sequence[int]) -> Model:
        if method == "paper":
            regression = training_data.fit_regression(
                [sentences[n] for n in numbers], shipped().paper
            )
            return Model(regression=regression, before=corpus.before, trained_on=about)
        ranker, some = shipped().ranker("words"), [each for n in numbers for each in taught[n]]
        if any(short_list.used.any() for short_list in some):
            ranker = training_data.fit_ranker(some, ranker)
        return Model(rankers={"words": ranker}, before=corpus.before, trained_on=about)

    ours: list[Agreement] = []
    theirs: list[Agreement] = []
    with progress("Testing", len(examples), "article") as advance:
        for kept, held in folds(range(len(examples))):
            model = fit(kept)
            for example in (examples[n] for n in held):
                for results, each in (ours, model), (theirs, Model()):
                    choices = illustrate_again(example, collection, method, each)
                    results.append(agreement(example, choices))
                advance(1)
    held_out, before = (Agreement.mean(each) if each else None for each in (ours, theirs))
    return Training(fit(range(len(examples))), len(examples), pictures, held_out, before)


def folds[Item](items: Sequence[Item]) -> list[tuple[list[Item], list[Item]]]:
    """Up to five (kept, held out) splits, the same each time. None for a single item."""
    order = random.Random(0).sample(range(len(items)), len(items))
    parts = min(FOLDS, len(items)) if len(items) > 1 else 0
    return [
        (
            [items[n] for at, n in enumerate(order) if at % parts != part],
            [items[n] for n in order[part::parts]],
        )
        for part in range(parts)
    ]
