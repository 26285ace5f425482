"""The size, mean and scatter of many groups, which is all that an estimate needs of their values."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from xladdin.numerics.quadrature import Array

Positions: TypeAlias = NDArray[np.integer[Any]]
Marks: TypeAlias = NDArray[np.bool_]

FEW_GROUPS = 6
"""Up to so many groups are quicker picked out one by one."""
# A scatter this small beside the mean is rounding, as in 0.1 + 0.2 against 0.3.
_ROUNDING = 1e-15
_LEAST_SCATTER = 0.001


class Moments(NamedTuple):
    """An entry for each group. For counts, `n` is the size or exposure and `mean` is the rate."""

    n: Array
    mean: Array
    squares: Array
    """The sum of the squared distances from the mean."""

    @classmethod
    def of_samples(cls, samples: Array) -> "Moments":
        """Each line of `samples` is a group."""
        mean = samples.mean(axis=1)
        distances = samples - mean[:, None]
        squares = np.einsum("ij,ij->i", distances, distances)
        size = samples.shape[1]
        constant = squares <= size * (_ROUNDING * mean) ** 2
        return cls(np.full(mean.size, float(size)), mean, np.where(constant, 0.0, squares))

    @classmethod
    def empty(cls, groups: int) -> "Moments":
        return cls(np.zeros(groups), np.full(groups, np.nan), np.zeros(groups))

    @property
    def df(self) -> Array:
        return np.maximum(self.n - 1, 0)

    @property
    def variance(self) -> Array:
        """Of one value. It is NaN for fewer than two."""
        return self.squares / np.where(self.n > 1, self.n - 1, np.nan)

    def at(self, groups: Any) -> "Moments":
        return Moments(self.n[groups], self.mean[groups], self.squares[groups])

    def with_some_scatter(self, whole: "Moments") -> "Moments":
        """Values that are all equal get a small share of the `whole` sample's scatter, to be judged by."""
        return self._replace(
            squares=np.where(self.squares > 0, self.squares, _LEAST_SCATTER**2 * whole.squares)
        )

    def put(self, groups: Any, moments: "Moments") -> None:
        self.n[groups], self.mean[groups], self.squares[groups] = moments

    def merged(self, owners: Positions, groups: int) -> "Moments":
        """The moments of larger groups. `owners` says which of those each entry belongs to."""
        n = sums(self.n, owners, groups)
        own_mean = np.where(self.n > 0, self.mean, 0.0)
        mean = sums(self.n * own_mean, owners, groups) / np.where(n > 0, n, np.nan)
        between = self.n * (own_mean - np.nan_to_num(mean)[owners]) ** 2
        return Moments(n, mean, sums(self.squares + between, owners, groups))


def sums(values: Array, owners: Positions, groups: int) -> Array:
    return np.bincount(owners, values, groups).astype(float, copy=False)


def group_order(owners: Positions) -> Positions:
    """The places of the first group's values, then those of the second, and so on, each in rising order."""
    if owners.max(initial=0) < 2**16:
        # Numpy orders such small integers in one pass.
        return np.argsort(owners.astype(np.uint16), kind="stable")
    return np.sort(owners * np.int64(owners.size) + np.arange(owners.size)) % owners.size


def sizes(owners: Positions, groups: int) -> Array:
    if groups <= FEW_GROUPS:
        return np.array([np.count_nonzero(owners == group) for group in range(groups)], float)
    return np.bincount(owners, minlength=groups).astype(float)
