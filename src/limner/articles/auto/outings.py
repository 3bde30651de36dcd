"""Which photos are of one outing, by their times, places, folders and numbers.

Each kind of grouping is believed only if the photos that it joins look more alike than others.
So shuffled times, a stock archive's numbers and a scanner's dates count for nothing.
"""

from collections.abc import Callable, Sequence

import numpy as np

from limner.arrays import Floats, Ints, sigmoid
from limner.articles.auto.features import Table
from limner.pictures.record import Picture
from limner.pictures.sequence import hours_taken, numbers_of

# The log-odds that an outing goes on after a pause, before the photos are compared. These are
# assumptions: an afternoon is one outing, a night may part two, and three days do.
_HOURS, _AFTER_HOURS = (1, 4, 20, 72), (5, 3, -1, -8)
_NUMBERS, _AFTER_NUMBERS = (1, 10, 60), (0, -1, -8)  # Added to what the photos' looks say.
_FAR_DEGREES, _AFTER_JOURNEY = 1, -3  # About 100 km.
_SAME_FOLDER = 0.5
_EFFECT = 0.5  # How much more alike than others one outing's photos are, in standard deviations.

Judge = Callable[[Table], Floats]  # From `boundaries` to the log-odds that an outing goes on.


def same_outing(pictures: Sequence[Picture], likeness: Floats, judge: Judge) -> Floats:
    """For each pair of pictures, the chance that they are of one outing."""
    together = np.eye(len(pictures), dtype=np.float32)
    hours, (series, numbers) = hours_taken(pictures), numbers_of(pictures)
    by_time = np.lexsort((numbers, hours))[: np.isfinite(hours).sum()]
    odds = np.interp(np.diff(hours[by_time]), _HOURS, _AFTER_HOURS)
    positions = np.array([p.private.position or (np.nan,) * 2 for p in pictures])[by_time]
    odds += _AFTER_JOURNEY * (np.abs(np.diff(positions, axis=0)).max(axis=1) > _FAR_DEGREES)
    if _holds(by_time, odds, likeness):
        _join(together, by_time, odds + judge(boundaries(by_time, likeness)).clip(-2, 2))
        numbers = np.where(np.isfinite(hours), np.nan, numbers)
    by_number = np.lexsort((numbers, series, np.isnan(numbers)))[: np.isfinite(numbers).sum()]
    odds = np.interp(np.diff(numbers[by_number]), _NUMBERS, _AFTER_NUMBERS)
    odds[np.diff(series[by_number]) != 0] = _AFTER_NUMBERS[-1]
    if _holds(by_number, odds + 1, likeness):
        _join(together, by_number, odds + judge(boundaries(by_number, likeness)))
    folders = np.unique([picture.group for picture in pictures], return_inverse=True)[1]
    by_folder = np.argsort(folders, kind="stable")
    if folders.any() and _holds(
        by_folder, np.where(np.diff(folders[by_folder]), -8.0, 8.0), likeness
    ):
        named = np.array([bool(picture.group) for picture in pictures])
        together = np.maximum(together, _SAME_FOLDER * named * (folders == folders[:, None]))
    return together


def boundaries(order: Ints, likeness: Floats) -> Table:
    """For each photo but the last, how like it and those before are to the next few."""
    ordered = likeness[np.ix_(order, order)]
    across = [ordered[max(n - 2, 0) : n + 1, n + 1 : n + 4] for n in range(len(order) - 1)]
    usual = (ordered.mean(axis=1)[1:] + ordered.mean(axis=1)[:-1]) / 2
    return Table.of(
        {
            "next": ordered.diagonal(1) - usual,
            "likest": np.array([block.max() for block in across]) - usual,
            "on average": np.array([block.mean() for block in across]) - usual,
            "usual": usual,
        }
    )


def _holds(order: Ints, odds: Floats, likeness: Floats) -> bool:
    """Whether the neighbours that `odds` would join are likelier to be alike than as any two."""
    if not (joined := odds > 0).any():
        return False
    ordered = likeness[np.ix_(order, order)]
    others = ordered[_chances(odds) < 0.5]
    if len(others) < len(order):  # One outing is all there is.
        return True
    excess = (ordered.diagonal(1)[joined] - others.mean()) / (others.std() + 1e-3)
    return bool((excess - _EFFECT / 2).sum() > 0)


def _chances(odds: Floats) -> Floats:
    """That no outing ends between each two."""
    distance = np.cumsum([0, *-np.log(sigmoid(odds) + 1e-9)])
    return np.asarray(np.exp(-np.abs(distance - distance[:, None])))


def _join(together: Floats, order: Ints, odds: Floats) -> None:
    block = np.ix_(order, order)
    together[block] = np.maximum(together[block], _chances(odds))
