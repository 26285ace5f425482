"""Whether a row that says Total, Average or the like holds that statistic of other rows."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from xladdin.inference.moments import group_order

_MOST_DECIMALS = 10


@np.errstate(all="ignore")
def holds_statistic(statistic: str, places: Any, figures: Any, groups: Any, data: Any) -> Any:
    """For each of the rising `places`, whether all its figures are the statistic of one set of data rows.

    The sets are the table, the row's group, and the rows up to the place before it or after it.
    """
    stated, others = figures[:, places], np.where(data, figures, np.nan)
    allowed = _half_of_last_digit(stated)
    holds = np.zeros(places.size, bool)
    for low, high in _bounds(statistic, places, others, groups):
        holds |= np.all(((low - allowed <= stated) & (stated <= high + allowed)) | np.isnan(stated), axis=0)
        if holds.all():
            break
    return holds


def _bounds(statistic: str, places: Any, figures: Any, groups: Any) -> Iterator[tuple[Any, Any]]:
    """For each set of rows, the least and the most that the statistic can be: a line for each column."""
    stretches = np.searchsorted(places, np.arange(groups.size))
    before = np.arange(places.size)
    sets = [
        (np.zeros_like(groups), np.zeros_like(places)),
        (groups, groups[places]),
        (stretches, before),
        (stretches, before + 1),
    ]
    for members, wanted in sets:
        count = int(max(members.max(), wanted.max())) + 1
        bounds = np.array([_statistic(statistic, column, members, count) for column in figures])
        yield bounds[:, 0, wanted], bounds[:, 1, wanted]
    if statistic == "sum":
        so_far = _running_sums(figures, groups)[:, places]
        yield so_far, so_far


def _statistic(name: str, column: Any, members: Any, count: int) -> tuple[Any, Any]:
    """Its bounds in each set. A median is only placed in the range, and an SD may divide by n or n − 1."""
    known = ~np.isnan(column)
    values, members = column[known], members[known]
    n = np.bincount(members, minlength=count).astype(float)
    n[n == 0] = np.nan
    mean = np.bincount(members, values, count) / n
    if name in ("sum", "mean", "n"):
        exact = {"sum": mean * n, "mean": mean, "n": n}[name]
        return exact, exact
    if name == "sd":
        squares = np.bincount(members, (values - mean[members]) ** 2, count)
        return np.sqrt(squares / n), np.sqrt(squares / (n - 1))
    least, most = np.full((2, count), np.nan)
    np.fmin.at(least, members, values)
    np.fmax.at(most, members, values)
    return (most if name == "most" else least), (least if name == "least" else most)


def _running_sums(figures: Any, groups: Any) -> Any:
    """The sum of each row's group up to that row, as in a year to date. NaN while it is 0."""
    order = group_order(groups)
    running = np.pad(np.nancumsum(figures[:, order], axis=1), ((0, 0), (1, 0)))
    sums = np.empty_like(figures)
    sums[:, order] = running[:, 1:] - running[:, np.searchsorted(groups[order], groups[order])]
    return np.where(sums.any(axis=0), sums, np.nan)


def _half_of_last_digit(figures: Any) -> Any:
    """How far rounding may have moved each figure."""
    decimals = range(_MOST_DECIMALS)
    step = np.select(
        [np.round(figures, own) == figures for own in decimals], [10.0**-own for own in decimals]
    )
    return np.fmax(step / 2, 0) + 1e-9 * abs(figures)
