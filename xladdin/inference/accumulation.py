"""Whether rows repeat the rows before them. docs/second-looks.md states the rule."""

from typing import NamedTuple

import numpy as np

from xladdin.inference.moments import Marks, Positions, group_order
from xladdin.numerics.quadrature import Array

_FEWEST_ROWS, _CONVINCING_STEPS = 3, 5
# The greatest of even steps is at most so many times the least.
_EVEN = 3


class _Steps(NamedTuple):
    """For each group, how its totals change from row to row."""

    one_way: Marks
    """Whether they only rise or only fall, and the size mostly moves."""
    even: Marks


def look_like_running_totals(totals: list[Array], owners: Positions, groups: int) -> bool:
    """The first of `totals` is the size, and `owners` gives each row's group."""
    rows = np.bincount(owners, minlength=groups)
    long_enough = rows >= _FEWEST_ROWS
    if not long_enough.any():
        return False
    least, most = _extremes(totals[0], owners, groups)
    doubles = most >= 2 * least
    as_written = _steps(totals, owners, group_order(owners), groups).one_way & long_enough
    convincing = (rows[as_written] - 1).sum() >= _CONVINCING_STEPS
    by_size = _steps(totals, owners, np.lexsort((totals[0], owners)), groups)
    shuffled = by_size.one_way & by_size.even & doubles & (rows > _CONVINCING_STEPS)
    running = (as_written & (doubles | convincing)) | shuffled
    return bool(running.sum() > long_enough.sum() / 2)


def _steps(totals: list[Array], owners: Positions, order: Positions, groups: int) -> _Steps:
    inside = np.diff(owners[order]) == 0
    steps, owners = np.diff([own[order] for own in totals], axis=1)[:, inside], owners[order][1:][inside]
    falls, rises, moves = (
        np.bincount(owners[own], minlength=groups)
        for own in (np.any(steps < 0, axis=0), np.any(steps > 0, axis=0), steps[0] != 0)
    )
    mostly_moves = 2 * moves > np.bincount(owners, minlength=groups)
    least, most = _extremes(steps[0], owners, groups)
    return _Steps(((falls == 0) | (rises == 0)) & mostly_moves, most <= _EVEN * least)


def _extremes(values: Array, owners: Positions, groups: int) -> tuple[Array, Array]:
    least, most = np.full(groups, np.inf), np.full(groups, -np.inf)
    np.minimum.at(least, owners, values)
    np.maximum.at(most, owners, values)
    return least, most
