"""Whether the parts of a group, such as its days or deliveries, may be added up."""

from typing import NamedTuple

import numpy as np
import scipy

from xladdin.inference.comparisons import Comparison, Estimate, OutcomeKind
from xladdin.inference.moments import Marks, Moments, Positions
from xladdin.inference.scatter import BY_CHANCE, WIDER
from xladdin.numerics.quadrature import Array

# A median's variance, over that of the mean of the same normal values.
_MEDIAN_VARIANCE = np.pi / 2


class Parts(NamedTuple):
    """An entry for each part of each row of a report. With a control, both arms have values in it."""

    row: Positions
    own: Moments
    control: Moments | None

    def added_up(self, kept: Marks, rows: int) -> tuple[Moments, Moments | None]:
        """Each row's moments, and its control's, from the parts that are `kept`."""
        owners = self.row[kept]
        control = None if self.control is None else self.control.at(kept).merged(owners, rows)
        return self.own.at(kept).merged(owners, rows), control

    def odd(self, comparison: Comparison, rows: int) -> Marks:
        """The parts whose result lies farther from the median part's than chance allows."""
        s, variance = self._results(comparison, rows)
        weight = np.nan_to_num(1 / variance, posinf=0.0)
        # A slip in one size must not make its part the median.
        weight = np.minimum(weight, _upper_medians(weight, self.row, rows)[self.row])
        median = _weighted_medians(s, weight, self.row, rows)
        median_variance = _MEDIAN_VARIANCE / np.bincount(self.row, weight, rows)
        z = abs(s - median[self.row]) / np.sqrt(variance + median_variance[self.row])
        odd = 2 * scipy.special.ndtr(-z) * np.bincount(self.row)[self.row] < BY_CHANCE
        if self.control is None and comparison.outcome is OutcomeKind.MEASUREMENT:
            # So is a row whose scatter has a slip.
            odd |= (self.own.df > 2) & (self.own.variance > WIDER**2 * self._typical_variance(rows))
        return odd

    def _typical_variance(self, rows: int) -> Array:
        """For each part, that of the median part of its row."""
        variance = np.nan_to_num(self.own.variance)
        typical = _weighted_medians(variance, self.own.df, self.row, rows)[self.row]
        return np.where(typical > 0, typical, self.own.merged(self.row, rows).variance[self.row])

    def like_for_like(self, comparison: Comparison, rows: int) -> Estimate:
        """The mean of the parts' own differences, with Mantel and Haenszel's weights.

        Unlike the difference of the totals, it is not moved by a split that shifts from part to part.
        """
        assert self.control is not None
        s, variance = self._results(comparison, rows)
        weight = 1 / (1 / self.own.n + 1 / self.control.n)
        total = np.bincount(self.row, weight, rows)
        mean = np.bincount(self.row, weight * s, rows) / total
        se = np.sqrt(np.bincount(self.row, weight**2 * variance, rows)) / total
        return Estimate(mean, se, np.full(rows, np.inf)).scaled(comparison.factor)

    def _results(self, comparison: Comparison, rows: int) -> tuple[Array, Array]:
        """Each part's mean, less its control's, and the variance of that."""

        def variance(parts: Moments) -> Array:
            # A small part's own scatter may be far too low, so it counts as at least its group's.
            whole = parts.merged(self.row, rows).at(self.row)
            if comparison.outcome is OutcomeKind.MEASUREMENT:
                usual = self._typical_variance(rows) if self.control is None else whole.variance
                return np.fmax(parts.variance, usual) / parts.n
            rates = comparison.smoothed_rate(parts), whole.mean
            return np.maximum(*map(comparison.outcome.variance_at, rates)) / parts.n

        if self.control is None:
            return self.own.mean, variance(self.own)
        return self.own.mean - self.control.mean, variance(self.own) + variance(self.control)


def _upper_medians(values: Array, owners: Positions, groups: int) -> Array:
    counts = np.bincount(owners, minlength=groups)
    middles = np.cumsum(counts) - counts + counts // 2
    return values[np.lexsort((values, owners))][np.minimum(middles, values.size - 1)]


def _weighted_medians(values: Array, weights: Array, owners: Positions, groups: int) -> Array:
    order = np.lexsort((values, owners))
    values, owners = values[order], owners[order]
    shares = np.nan_to_num(weights[order] / np.bincount(owners, weights[order], groups)[owners])
    totals = np.bincount(owners, shares, groups)
    middles = np.searchsorted(np.cumsum(shares), np.cumsum(totals) - totals / 2)
    return values[np.minimum(middles, values.size - 1)]


def split_is_off(size: Array, control_size: Array, planned_share: Array) -> Marks:
    """Whether a variant's share of its own and its control's items is too far from the plan for chance."""
    at_most = scipy.special.betainc(control_size, size + 1, 1 - planned_share)
    at_least = scipy.special.betainc(size, control_size + 1, planned_share)
    return 2 * np.minimum(at_most, at_least) < BY_CHANCE
