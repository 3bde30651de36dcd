"""Fitting a Network, from nothing or close to an earlier one."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from limner.arrays import Floats, Ints, sigmoid
from limner.articles.auto.features import Table
from limner.articles.model import Network, forward, weight_count

Loss = Callable[[Floats], tuple[float, Floats]]  # Logits to the summed loss and its gradient.


def yes_or_no(labels: Floats, weights: Floats | float = 1) -> Loss:
    def loss(logits: Floats) -> tuple[float, Floats]:
        each = np.logaddexp(0, logits) - labels * logits
        return float((weights * each).sum()), weights * (sigmoid(logits) - labels)

    return loss


def one_of(shares: Floats, sizes: Ints) -> Loss:
    """Cross-entropy within consecutive groups of rows, whose `shares` add up to its weight."""
    starts = np.cumsum(sizes) - sizes
    weights = np.repeat(np.add.reduceat(shares, starts), sizes)

    def loss(logits: Floats) -> tuple[float, Floats]:
        logits = logits - np.repeat(np.maximum.reduceat(logits, starts), sizes)
        logs = logits - np.repeat(np.log(np.add.reduceat(np.exp(logits), starts)), sizes)
        return float(-shares @ logs), weights * np.exp(logs) - shares

    return loss


def untrained(table: Table, hidden: int) -> Network:
    width = len(table.names)
    means, scales = table.values.mean(axis=0, dtype=float), table.values.std(axis=0, dtype=float)
    scales = np.where(scales < 1e-4, 1, scales)
    weights = [0.0] * weight_count(width, hidden)
    return Network(list(table.names), _short(means), _short(scales), hidden, weights)


def fitted(prior: Network, table: Table, loss: Loss, pull: float, steps: int = 150) -> Network:
    """Minimise the loss plus `pull` times the squared distance from the prior's weights.

    The pull does not grow with the data, so little data moves the weights little.
    """
    from scipy.optimize import minimize

    values, hidden = prior.standardised(table), prior.hidden
    anchor = start = np.array(prior.weights)
    if not anchor.any():  # Equal hidden units would never part.
        start = np.random.default_rng(0).normal(0, 0.05, len(anchor))

    def objective(weights: Floats) -> tuple[float, Floats]:
        single = weights.astype(np.float32)
        logits, activity = forward(single, hidden, values)
        total, slopes = loss(logits.astype(float))
        slopes = slopes.astype(np.float32)[:, None]
        inner = np.hstack([slopes * single[len(single) - hidden :] * (1 - activity**2), slopes])
        parts = values.T @ inner, inner.sum(axis=0), activity.T @ slopes
        gradient = np.concatenate([part.ravel() for part in parts])
        drift = weights - anchor
        return total + pull * drift @ drift / 2, gradient + pull * drift

    best = minimize(objective, start, jac=True, method="L-BFGS-B", options={"maxiter": steps})
    return replace(prior, weights=_short(best.x))


def _short(values: Floats) -> list[float]:
    return [float(f"{value:.4g}") for value in values]
