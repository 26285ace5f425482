"""The single values of many groups, for what their moments cannot show."""

from collections.abc import Iterator

import numpy as np

from xladdin.inference.moments import FEW_GROUPS, Moments, Positions, group_order
from xladdin.inference.wild import median_and_limit
from xladdin.numerics.quadrature import Array

CAPS = (0.0, 0.25, 0.5, 0.75, 0.9, 1.0)
"""Where `Samples.capped` is worth trying: from a sample's least costly value to its last but one."""


class Samples:
    """Groups of one size form a block, and are worked on together."""

    def __init__(self, values: Array, owners: Positions, groups: int) -> None:
        """`owners` gives each value's group, from 0 to below `groups`."""
        self._values, self._sizes = _by_group(values, owners, groups)
        self._starts = np.cumsum(self._sizes) - self._sizes
        self.moments = Moments.empty(groups)
        self.median = np.full(groups, np.nan)
        self.wild_beyond = np.full(groups, np.inf)
        """The distance from the median beyond which a value is wild."""
        self.lowest, self.highest = np.full((2, groups), np.nan)
        for members, block in self._blocks(np.arange(groups)):
            self.moments.put(members, Moments.of_samples(block))
            block.sort(axis=1)
            self.lowest[members], self.highest[members] = block[:, 0], block[:, -1]
            self.median[members], self.wild_beyond[members] = median_and_limit(block)

    def within(self, limit: Array) -> Moments:
        """Each group's moments without the values that are farther from its median than its `limit`."""
        moments = Moments(*map(np.copy, self.moments))
        limited = np.flatnonzero(limit < np.inf)
        for places, block in self._blocks(limited):
            members = limited[places]
            kept = abs(block - self.median[members, None]) <= limit[members, None]
            counts = kept.sum(axis=1)
            for count in np.unique(counts):
                alike = counts == count
                moments.put(members[alike], Moments.of_samples(block[alike][kept[alike]].reshape(-1, count)))
        return moments

    def capped(self, groups: Positions, direction: Array) -> tuple[Array, Moments]:
        """A value of each group, and its moments if none lay farther in `direction`.

        The groups follow one another once for each of `CAPS`.
        """
        caps, moments = np.full(len(CAPS) * groups.size, np.nan), Moments.empty(len(CAPS) * groups.size)
        for places, block in self._blocks(groups):
            block.sort(axis=1)
            rising, size = direction[places, None] > 0, block.shape[1]
            for number, share in enumerate(CAPS):
                rank, own = round(share * max(size - 2, 0)), number * groups.size + places
                cap = np.where(rising, block[:, [rank]], block[:, [size - 1 - rank]])
                pulled_in = np.where(rising, np.minimum(block, cap), np.maximum(block, cap))
                caps[own] = cap[:, 0]
                moments.put(own, Moments.of_samples(pulled_in))
        return caps, moments

    def _blocks(self, groups: Positions) -> Iterator[tuple[Positions, Array]]:
        """The places in `groups` of those that share a size, and their values, a group to a line."""
        sizes = self._sizes[groups]
        for size in np.unique(sizes[sizes > 0]):
            places = np.flatnonzero(sizes == size)
            starts = self._starts[groups[places]]
            if places.size == 1:
                yield places, self._values[None, starts[0] : starts[0] + size]
            else:
                yield places, np.lib.stride_tricks.sliding_window_view(self._values, size)[starts]


def _by_group(values: Array, owners: Positions, groups: int) -> tuple[Array, Positions]:
    """A copy of the values, one group after the other, and each group's size."""
    if groups <= FEW_GROUPS:
        members = [owners == group for group in range(groups)]
        sizes, grouped = np.array([*map(np.count_nonzero, members)]), np.empty_like(values)
        for own, part in zip(members, np.split(grouped, np.cumsum(sizes)[:-1]), strict=True):
            values.take(np.flatnonzero(own), out=part, mode="clip")
        return grouped, sizes
    return values[group_order(owners)], np.bincount(owners, minlength=groups)
