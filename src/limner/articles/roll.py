"""A folder's photos in the order that they were taken, before anyone has looked at them."""

from collections.abc import Sequence

import numpy as np

from limner.arrays import Flags, unit
from limner.library.collection import Collection
from limner.library.entry import pixel_matrix
from limner.pictures.record import Picture
from limner.pictures.sequence import hours_taken, numbers_of
from limner.pictures.signature import seconds_of

STEP = 4  # A sample has one in so many of an outing's moments.
_PAUSE_HOURS, _PAUSE_NUMBERS = 4, 10  # A longer gap ends an outing.
_BURST_SECONDS = 3
_ALIKE = 0.3  # Standard deviations by which an outing's photos are more alike than any two.
_MOST_COMPARED = 1500


class Roll:
    """A photo with neither a time nor a number is an outing of its own. A burst is one moment."""

    def __init__(self, photos: Sequence[Picture]) -> None:
        hours, (series, numbers) = hours_taken(photos), numbers_of(photos)
        names = np.array([str(each.path) for each in photos])
        order = np.lexsort((names, numbers, series, hours))
        self.photos = [photos[n] for n in order.tolist()]
        self._rows = {each.path: row for row, each in enumerate(self.photos)}
        hours, series, numbers = hours[order], series[order], numbers[order]
        by_number = (np.diff(series) == 0) & (np.diff(numbers) <= _PAUSE_NUMBERS)
        goes_on = np.where(np.isnan(hours[:-1]), by_number, np.diff(hours) <= _PAUSE_HOURS)
        seconds = np.array([seconds_of(each.taken) for each in self.photos]) + 0 * hours
        self._outings = np.cumsum([0, *~goes_on])
        self._moments = np.cumsum([0, *~(np.diff(seconds) <= _BURST_SECONDS)])
        self._opens_moment = np.diff(self._moments, prepend=-1) > 0

    def photos_at(self, rows: Flags) -> list[Picture]:
        return [self.photos[row] for row in np.flatnonzero(rows).tolist()]

    def sample(self, among: Flags) -> Flags:
        """Evenly spaced shots of each outing, and at least one."""
        rows, chosen = np.flatnonzero(among & self._opens_moment), np.zeros_like(among)
        for outing in np.split(rows, np.flatnonzero(np.diff(self._outings[rows])) + 1):
            for part in np.array_split(outing, -(-len(outing) // STEP)) if len(outing) else ():
                chosen[part[len(part) // 2]] = True
        return chosen

    def around(self, pictures: Sequence[Picture]) -> Flags:
        """The rest of each one's burst, and a shot of each moment as far as the next sampled."""
        near = np.zeros(len(self.photos), bool)
        for row in (self._rows[each.path] for each in pictures if each.path in self._rows):
            apart = np.abs(self._moments - self._moments[row])
            close = (apart < STEP) & (self._outings == self._outings[row])
            near |= close & (self._opens_moment | (apart == 0))
        return near

    def neighbours_are_alike(self, collection: Collection) -> bool:
        """If not, the times or numbers mean nothing, and a sample says nothing of the rest."""
        seen = {
            self._rows[entry.picture.path]: entry
            for entry in collection.entries(collection.ids[:_MOST_COMPARED])
            if entry.pixels is not None and entry.picture.path in self._rows
        }
        rows = np.array(sorted(seen), int)
        neighbours = (np.diff(self._outings[rows]) == 0) & (np.diff(self._moments[rows]) > 0)
        if not neighbours.any():
            return False
        pixels = pixel_matrix([seen[row] for row in rows.tolist()])
        directions = unit(pixels - pixels.mean(axis=0))
        likeness = directions @ directions.T
        others = likeness[np.triu_indices(len(rows), 1)]
        return bool(likeness.diagonal(1)[neighbours].mean() > others.mean() + _ALIKE * others.std())
