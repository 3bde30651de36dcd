"""Section 5.1 of Jhamtani et al.: how well regression predicts the picturizing score."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

import numpy as np
from scipy import stats
from sklearn.linear_model import LinearRegression
from sklearn.svm import SVR, LinearSVR

from limner.arrays import Floats
from limner.articles.learning.training import folds
from limner.articles.learning.training_data import Sentences
from limner.articles.paper.method import FEATURES

FEWEST_ARTICLES = 7  # Five folds, and two to test on.
_MOST_FOR_KERNEL = 10_000  # Sentences; the RBF kernel's cost is quadratic.


@dataclass(frozen=True)
class Errors:
    five_fold: float
    test: float


@dataclass(frozen=True)
class Coefficient:
    value: float
    p: float


@dataclass(frozen=True)
class Study:
    training_articles: int
    test_articles: int
    sentences: int
    mean_squared_errors: dict[str, Errors]
    r_squared: float  # Of the linear regression, on the training and then the test sentences.
    r_squared_test: float
    coefficients: dict[str, Coefficient]
    kendall_tau: float
    spearman_rho: float


def study(articles: Sequence[Sentences]) -> Study:
    training, test = folds(articles)[0]  # 80/20, by article.
    regressors = {
        "linear regression": LinearRegression(),
        "SVR, linear": LinearSVR(epsilon=0.1, max_iter=5000, random_state=0),
        "SVR, RBF": SVR(),
    }
    errors = {
        name: Errors(
            fmean(_error(regressor, kept, held) for kept, held in folds(training)),
            _error(regressor, training, test),
        )
        for name, regressor in regressors.items()
    }
    linear = LinearRegression().fit(*_pooled(training))
    tau, rho = rank_correlations([(linear.predict(a.features), a.targets) for a in test])
    return Study(
        len(training),
        len(test),
        sum(len(article.targets) for article in articles),
        errors,
        float(linear.score(*_pooled(training))),
        float(linear.score(*_pooled(test))),
        t_tests(*_pooled(training)),
        tau,
        rho,
    )


def t_tests(features: Floats, targets: Floats) -> dict[str, Coefficient]:
    """Table 1: each coefficient, and the chance of one so large if it were really zero."""
    x = np.column_stack([features, np.ones(len(features))])
    inverse = np.linalg.pinv(x.T @ x)
    values = inverse @ x.T @ targets
    freedom = max(len(x) - x.shape[1], 1)
    errors = np.sqrt(np.square(targets - x @ values).sum() / freedom * inverse.diagonal().clip(0))
    chances = 2 * stats.t.sf(np.abs(values) / np.maximum(errors, 1e-12), freedom)
    return {
        name: Coefficient(float(values[n]), float(chances[n])) for n, name in enumerate(FEATURES)
    }


def rank_correlations(articles: Sequence[tuple[Floats, Floats]]) -> tuple[float, float]:
    """Kendall's tau-b and Spearman's rho between each article's two rankings, averaged."""
    ranked = [pair for pair in articles if all(np.ptp(scores) for scores in pair)]
    return (
        fmean([stats.kendalltau(*pair).statistic for pair in ranked] or [0]),
        fmean([stats.spearmanr(*pair).statistic for pair in ranked] or [0]),
    )


def _pooled(articles: Sequence[Sentences]) -> tuple[Floats, Floats]:
    return np.vstack([a.features for a in articles]), np.concatenate([a.targets for a in articles])


def _error(regressor: Any, training: Sequence[Sentences], test: Sequence[Sentences]) -> float:
    x, y = _pooled(training)
    step = len(y) // _MOST_FOR_KERNEL + 1 if isinstance(regressor, SVR) else 1
    features, targets = _pooled(test)
    return float(np.square(regressor.fit(x[::step], y[::step]).predict(features) - targets).mean())
