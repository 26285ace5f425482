"""The scatter of single values, where a group's own is not used: known, or pooled over all groups."""

from typing import NamedTuple

import numpy as np
import scipy

from xladdin.inference.moments import Marks, Moments
from xladdin.inference.samples import Samples
from xladdin.inference.wild import KNOWN_SDS
from xladdin.numerics.quadrature import Array

WIDER = 4
"""A group scatters far more than others if its sd is so many times theirs."""
BY_CHANCE = 0.001
"""A scatter, a split or a part is out of line if chance would make it so less often than this."""
_FEWEST_FOR_OWN_SD = 4
_ROUNDING = 1e-12


class Scatter(NamedTuple):
    variance: Array
    df: float
    """Infinite where the variance is known."""


def wild_limit(samples: Samples, scatter: Scatter | None) -> Array:
    """Each group's distance from its median beyond which a value is wild."""
    if scatter is None:
        return samples.wild_beyond
    return np.fmax(samples.wild_beyond, KNOWN_SDS * np.sqrt(scatter.variance))


def strays(samples: Samples, scatter: Scatter | None) -> tuple[Array, Moments]:
    """Each group's farthest value if it is `KNOWN_SDS` from the others, else NaN; and the others' moments.

    In a small sample such a value need not be wild, yet it can cancel a fault.
    """
    n, mean, squares = samples.moments
    farthest = np.where(samples.highest - mean > mean - samples.lowest, samples.highest, samples.lowest)
    others_mean = mean - (farthest - mean) / np.maximum(n - 1, 1)
    others = Moments(
        n - 1, others_mean, np.maximum(squares - (farthest - mean) * (farthest - others_mean), 0)
    )
    variance, fewest = (scatter.variance, 2) if scatter else (others.variance, _FEWEST_FOR_OWN_SD)
    apart = (
        (others.n >= fewest)
        & (variance > _ROUNDING * squares)
        & ((farthest - others_mean) ** 2 > KNOWN_SDS**2 * variance)
    )
    return np.where(apart, farthest, np.nan), others


def pooled_scatter(moments: Moments) -> Scatter:
    """One variance for all groups, from those that do not scatter far more than the rest."""
    usual = moments.at(~_far_wider(moments))
    df = usual.df.sum()
    return Scatter(np.full(moments.n.size, usual.squares.sum() / df if df else 0.0), df)


def pooled_without_wild(samples: Samples) -> Scatter:
    """A first pool shows which wild values only look so beside a chance bunch. Those count in the second."""
    first = pooled_scatter(samples.within(samples.wild_beyond))
    return pooled_scatter(samples.within(wild_limit(samples, first)))


def typical_variance(moments: Moments) -> float:
    """From the median group, so that a minority cannot move it. Groups without any scatter do not count."""
    varying = moments.at(moments.squares > 0)
    unbiased = np.sort(varying.squares / scipy.special.chdtri(varying.df, 0.5))
    return unbiased[(unbiased.size - 1) // 2] if unbiased.size else 0.0


def _far_wider(moments: Moments) -> Marks:
    """Beyond chance. This finds a slip in a group of two as well, where neither value is wild."""
    ratio = moments.variance / typical_variance(moments)
    # A median uses about half of the information.
    others_df = np.maximum((moments.df.sum() - moments.df) / 2, 1)
    chance = scipy.special.fdtrc(moments.df, others_df, ratio) * np.count_nonzero(moments.df)
    return (ratio > WIDER**2) & (chance < BY_CHANCE)
