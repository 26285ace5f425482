"""The value of one input at which the decision about an estimate flips."""

from typing import Any, NamedTuple

import numpy as np

from xladdin.model.band import eagerness, null_is_harmless, value_at
from xladdin.model.breakeven import Balance, Stakes, breakeven
from xladdin.model.lanes import INFINITY, Lanes, larger, like, patch, smaller, spread, where
from xladdin.model.likelihoods import likelihood_for
from xladdin.model.problem import SIGNS, Problem, problem_from
from xladdin.model.roots import Bracket, root

_GRID = np.linspace(0, 1, 17)
# Far enough that an infinite break-even only decides the sign, in standard errors.
_CLEAR = 50.0


class _Line(NamedTuple):
    """One input, as a fraction of the way from `low` to `high`. `sense` makes the wanted crossing a rise."""

    given: dict[str, Any]
    name: str
    low: Lanes
    high: Lanes
    sense: Lanes

    @property
    def gaussian(self) -> bool:
        return self.name != "df" and likelihood_for(self.given["df"]).gaussian

    def value(self, fraction: Lanes) -> Lanes:
        return value_at(self.name, fraction, self.low, self.high)

    def balance(self, fraction: Lanes) -> Lanes:
        """Positive where acting on `s` pays."""
        problem, z = self._at(fraction)
        return self.sense * Balance.of(problem).at(z)

    def stakes(self, fraction: Lanes) -> Stakes:
        problem, z = self._at(fraction)
        return Balance.of(problem).stakes(z)

    def margin(self, fraction: Lanes) -> Lanes:
        """Positive where the decision is to act, as it still is beyond a Student window."""
        if self.gaussian:
            return self.balance(fraction)
        problem, z = self._at(fraction)
        acts_at_zero = Balance.of(problem).at(like(z, 0.0)) > 0
        beyond = like(z, -_CLEAR)
        for sign in SIGNS.values():
            beyond = larger(beyond, patch(beyond, (sign * z >= 0) | acts_at_zero, _beyond, problem, sign, z))
        return self.sense * smaller(beyond, _CLEAR)

    def _at(self, fraction: Lanes) -> tuple[Problem, Lanes]:
        given = self.given | {self.name: self.value(fraction)}
        return problem_from(given), given["s"] / given["se"]


def _beyond(problem: Problem, sign: float, z: Lanes) -> Lanes:
    return sign * z - breakeven(problem, sign)


def tipping_value(given: dict[str, Any], name: str, low: Lanes, high: Lanes, stated: Lanes) -> Lanes:
    """The flip from `low` to `high` that is nearest to the fraction `stated`; infinite if there is none."""
    line = _Line(given, name, low, high, like(low, 1.0))
    monotone = null_is_harmless(given, {}) if name == "p_null" else np.bool_(eagerness(name))
    cell = patch((low,) * 5, monotone, _whole_range, line)
    start, before, end, after, guess = patch(cell, ~monotone, _nearest_cell, line, stated)
    sense = where(after > 0, 1.0, -1.0)
    bracket = Bracket(start, sense * before, end, sense * after)
    return patch(
        like(low, INFINITY), (before > 0) != (after > 0), _refined, line._replace(sense=sense), bracket, guess
    )


def _whole_range(line: _Line) -> tuple[Lanes, ...]:
    """The ends and their margins, and a guess at the flip that is NaN if there is no good one."""
    start, end = like(line.low, 0.0), like(line.low, 1.0)
    if not line.gaussian:
        return start, line.margin(start), end, line.margin(end), end * np.nan
    # The gain is straight in a cost, a chance or an uncapped loss, so its chord mostly finds the flip.
    first, last = line.stakes(start), line.stakes(end)
    slant = (last.saved - last.wasted) / (first.wasted - first.saved) * np.exp(last.log_unit - first.log_unit)
    return start, first.log_ratio(), end, last.log_ratio(), 1 / (1 + slant)


def _nearest_cell(line: _Line, stated: Lanes) -> tuple[Lanes, ...]:
    """The same for the grid's cell that holds the nearest flip, if any does."""
    count = np.size(stated)
    margins = spread(line, np.tile(np.arange(count), _GRID.size)).margin(np.repeat(_GRID, count))
    margins = margins.reshape(_GRID.size, count)
    distance = np.abs((_GRID[1:] + _GRID[:-1])[:, None] / 2 - stated)
    cell, lanes = (
        np.where((margins[1:] > 0) != (margins[:-1] > 0), distance, np.inf).argmin(axis=0),
        np.arange(count),
    )
    ends = _GRID[cell], margins[cell, lanes], _GRID[cell + 1], margins[cell + 1, lanes], lanes * np.nan
    return tuple(values.reshape(np.shape(stated))[()] for values in ends)


def _refined(line: _Line, bracket: Bracket, guess: Lanes) -> Lanes:
    miss = patch(guess, guess == guess, _Line.balance, line, guess)
    # The balance is far cheaper, and has the same zero unless a window has closed before `s`.
    fraction = patch(guess, ~(abs(miss) < 1e-12), root, _Line.balance, line, bracket, True)
    if not line.gaussian:
        fraction = patch(fraction, abs(line.margin(fraction)) > 1e-7, root, _Line.margin, line, bracket, True)
    return line.value(fraction)
