"""The value of one input at which the decision about an estimate flips."""

from typing import Any, NamedTuple

import numpy as np

from xladdin.model.balance import Balance
from xladdin.model.band import LINEAR, eagerness, fraction_of, null_is_harmless, value_at
from xladdin.model.breakeven import QuietStretch, breakeven_of, nearest_quiet
from xladdin.model.likelihoods import likelihood_for
from xladdin.model.problem import SIGNS, Problem, problem_from
from xladdin.model.stakes import Stakes
from xladdin.numerics.lanes import (
    INFINITY,
    ONE,
    ZERO,
    Lanes,
    given_or,
    larger,
    like,
    patch,
    smaller,
    spread,
    where,
)
from xladdin.numerics.roots import Bracket, first_rise, root

_STEP = 1 / 16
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
    def falls_back(self) -> bool:
        return self.name == "df" or likelihood_for(self.given["df"]).falls_back

    def value(self, fraction: Lanes) -> Lanes:
        return value_at(self.name, fraction, self.low, self.high, self.given["se"])

    def balance(self, fraction: Lanes) -> Lanes:
        """Positive where acting on `s` pays."""
        problem, z = self._at(fraction)
        return self.sense * Balance.of(problem).at(z)

    def stakes(self, fraction: Lanes) -> Stakes:
        problem, z = self._at(fraction)
        return Balance.of(problem).stakes(z)

    def margin(self, fraction: Lanes) -> Lanes:
        """Positive where the decision is to act, as it still is beyond a Student window."""
        if not self.falls_back:
            return self.balance(fraction)
        problem, z = self._at(fraction)
        balance, beyond = Balance.for_search(problem), like(z, -_CLEAR)
        at_zero = balance.at(like(z, 0.0))
        # What lies far past z leaves the margin clear, unless it is a quiet interval with a harmless side.
        near = (at_zero <= 0) | (problem.right.loss.positive() & problem.left.loss.positive())
        balance = balance._replace(farthest=where(near, 4 * (abs(z) + _CLEAR), INFINITY))
        nearest = QuietStretch(*patch((z, z, z, z), at_zero > 0, nearest_quiet, problem, balance, at_zero))
        for sign in SIGNS.values():
            counts = (sign * z >= 0) | (at_zero > 0)
            end = patch(INFINITY, counts, breakeven_of, problem, balance, sign, at_zero, nearest)
            beyond = larger(beyond, sign * z - end)
        return self.sense * smaller(beyond, _CLEAR)

    def _at(self, fraction: Lanes) -> tuple[Problem, Lanes]:
        given = self.given | {self.name: self.value(fraction)}
        return problem_from(given), given["s"] / given["se"]


class _AlongLine(NamedTuple):
    """Along a line from the fraction `start`, to the end that lies in `direction`."""

    line: _Line
    start: Lanes
    direction: float
    single_hump: bool = False

    def place(self, x: Lanes) -> Lanes:
        return smaller(larger(self.start + self.direction * x, ZERO), ONE)

    def height(self, x: Lanes) -> Lanes:
        # All of a problem's inputs must have the same lanes.
        line = spread(self.line, np.zeros(x.size, int)) if x.ndim > self.start.ndim else self.line
        return line.margin(self.place(x))

    def looks_ahead(self, x: Lanes) -> bool:
        return True

    def next_stop(self, x: Lanes) -> Lanes:
        return where(self.place(x) == (self.direction > 0), INFINITY, x + _STEP)


def tipping_value(given: dict[str, Any], name: str, low: Lanes, high: Lanes) -> Lanes:
    """The flip from `low` to `high` that is nearest to the stated value; infinite if there is none."""
    line = _Line(given, name, low, high, like(low, 1.0))
    monotone = np.bool_(eagerness(name, given["kind"]) or (name in LINEAR and not line.falls_back))
    if name == "p_null" and not monotone:
        monotone = null_is_harmless(given)
    fraction = patch(patch(low, monotone, _only_flip, line), ~monotone, _nearest_flip, line)
    return where(fraction < INFINITY, line.value(fraction), INFINITY)


def _only_flip(line: _Line) -> Lanes:
    start, end = like(line.low, 0.0), like(line.low, 1.0)
    if not line.falls_back:
        # The gain is straight in a cost, a chance or an uncapped loss, so its chord mostly finds the flip.
        first, last = line.stakes(start), line.stakes(end)
        slant = (last.saved - last.wasted) / (first.wasted - first.saved)
        guess = 1 / (1 + slant * np.exp(last.log_unit - first.log_unit))
        before, after = first.log_ratio(), last.log_ratio()
    else:
        guess, before, after = end * np.nan, line.margin(start), line.margin(end)
    sense = where(after > 0, 1.0, -1.0)
    bracket = Bracket(start, sense * before, end, sense * after)
    flips = (before > 0) != (after > 0)
    return patch(end * INFINITY, flips, _refined, line._replace(sense=sense), bracket, guess)


def _nearest_flip(line: _Line) -> Lanes:
    stated = fraction_of(line.name, line.given[line.name], line.low, line.high, line.given["se"])
    stated = smaller(larger(given_or(stated, ZERO), ZERO), ONE)
    margin = line.margin(stated)
    line = line._replace(sense=where(margin > 0, -1.0, 1.0))
    below, above = (
        _first_flip(_AlongLine(line, stated, direction), -abs(margin)) for direction in (-1.0, 1.0)
    )
    return where(abs(below - stated) < above - stated, below, above)


def _first_flip(walk: _AlongLine, height: Lanes) -> Lanes:
    near, before, far, after = first_rise(walk, like(height, 0.0), height)
    ends = [(walk.place(near), walk.direction * before), (walk.place(far), walk.direction * after)]
    low, high = ends[:: int(walk.direction)]
    line = walk.line._replace(sense=walk.direction * walk.line.sense)
    return patch(far, far < INFINITY, _refined, line, Bracket(*low, *high), far * np.nan)


def _refined(line: _Line, bracket: Bracket, guess: Lanes) -> Lanes:
    """The flip in a bracket. `guess` is NaN if there is no good one."""
    miss = patch(guess, guess == guess, _Line.balance, line, guess)
    # The balance is far cheaper, and has the same zero unless a window has closed before `s`.
    fraction = patch(guess, ~(abs(miss) < 1e-12), root, _Line.balance, line, bracket, None)
    if line.falls_back:
        missed = abs(line.margin(fraction)) > 1e-7
        missed &= ~patch(np.False_, missed, _jumps_at, line, fraction)
        fraction = patch(fraction, missed, root, _Line.margin, line, bracket, None)
    return fraction


def _jumps_at(line: _Line, fraction: Lanes) -> Lanes:
    """Whether the margin rises through zero there, as it can without coming near it."""
    gap = 1e-9 * smaller(fraction, 1 - fraction) + 1e-15
    return (line.margin(larger(fraction - gap, ZERO)) <= 0) & (line.margin(smaller(fraction + gap, ONE)) > 0)
