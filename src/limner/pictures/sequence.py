"""The order in which photos were taken, by their times or else by their cameras' numbers."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import datetime

import numpy as np

from limner.arrays import Floats
from limner.pictures.record import Picture

# More photos than a burst's with one time to the second were stamped by a scanner or an export.
MOST_IN_A_SECOND = 5
_SERIAL = re.compile(r"(\D*?)(\d{1,6})(\D*)")


def hours_taken(pictures: Sequence[Picture]) -> Floats:
    """NaN where not even the day is known."""
    shared = Counter(picture.taken for picture in pictures)
    hours = np.full(len(pictures), np.nan)
    for row, taken in enumerate(picture.taken for picture in pictures):
        if len(taken) == 10 or (len(taken) > 10 and shared[taken] <= MOST_IN_A_SECOND):
            try:
                hours[row] = (
                    datetime.fromisoformat(taken[:19]) - datetime.min
                ).total_seconds() / 3600
            except ValueError, TypeError:
                continue
    return hours


def serial_of(picture: Picture) -> tuple[str, int] | None:
    """The series, such as one folder's IMG_, and the number in it."""
    if picture.service or not picture.path or not (found := _SERIAL.fullmatch(picture.path.stem)):
        return None
    return f"{picture.path.parent}/{found[1].casefold()} {picture.private.camera}", int(found[2])


def numbers_of(pictures: Sequence[Picture]) -> tuple[Floats, Floats]:
    """Each one's series, and its number there; NaN where it has none."""
    serials = list(map(serial_of, pictures))
    series = {name: n for n, name in enumerate(sorted({each[0] for each in serials if each}))}
    table = np.array([(series[s[0]], s[1]) if s else (np.nan,) * 2 for s in serials]).reshape(-1, 2)
    return table[:, 0], table[:, 1]


def earlier(pictures: Sequence[Picture]) -> Floats:
    """For each pair, 1 if the row's was taken first, -1 if the column's, and 0 if unknown."""
    hours, (series, numbers) = hours_taken(pictures), numbers_of(pictures)
    by_time = np.nan_to_num(np.sign(hours - hours[:, None]))
    by_number = np.nan_to_num(np.sign(numbers - numbers[:, None])) * (series == series[:, None])
    return np.asarray(np.where(by_time, by_time, by_number))
