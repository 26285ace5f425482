"""The ends of the quiet interval: the estimates, in standard errors, beyond which acting pays."""

from functools import partial
from typing import NamedTuple

import numpy as np

from xladdin.model.balance import Balance
from xladdin.model.problem import Problem
from xladdin.numerics.lanes import (
    INFINITY,
    ZERO,
    Lanes,
    anywhere,
    both,
    in_portions,
    larger,
    like,
    patch,
    smaller,
    where,
)
from xladdin.numerics.roots import first_rise, first_root, root_or_infinity

# Steps, as shares of the distance from the nearest place where the balance can turn quickly.
_STRIDE, _LONG_STRIDE = 0.7, 1.8
# Most walks end within so many standard errors. Stops tried beyond their end would be wasted.
_MOSTLY_FOUND = 4.0
# Past its horizon a balance only drifts toward its limit, so a few leaps settle the matter.
_LEAP = 1e6
_LAST_LEAP = 1e12
# Of two quiet stretches this close to equally near 0, the left one counts, so that rounding does not choose.
TIE = 1e-8
# Where the prior gain is added up from below, in standard errors past the loss that equals the cost.
_RUNGS = 1.5 ** np.arange(-2, 60)


class Outward(NamedTuple):
    """A walk from z = 0 in one direction, to where acting starts (`seek` 1) or stops (−1) paying."""

    balance: Balance
    direction: Lanes
    seek: Lanes
    room: Lanes
    """No estimate lies beyond this."""
    first_stop: Lanes
    horizon: Lanes
    last: Lanes
    landmark: Lanes
    """Another place, besides the band's edge, near which the balance can turn quickly."""
    long_steps_from: Lanes = INFINITY
    """Beyond this no narrow hump is at stake."""
    single_hump: bool = False

    def height(self, x: Lanes) -> Lanes:
        height = self.seek * self.balance.at(self.direction * x)
        if self.room is INFINITY:
            return height
        # A fall past the last possible count makes the walk search a hump just short of it.
        return where((height <= 0) & (x > self.room), height - (x - self.room), height)

    def looks_ahead(self, x: Lanes) -> bool:
        if self.single_hump or not self.balance.beliefs.likelihood.falls_back:
            return False
        return anywhere(x > _MOSTLY_FOUND) and not self.balance.is_quick_at(x + _STRIDE * x)

    def next_stop(self, x: Lanes) -> Lanes:
        likelihood, edge = self.balance.beliefs.likelihood, self.balance.beliefs.edge
        if not likelihood.falls_back and self.seek > 0:
            stop = larger(self.first_stop, 2 * x)
        else:
            # Humps are narrowest at the band's edge, and widen with the distance from it.
            stride = where(x < self.long_steps_from, _STRIDE, _LONG_STRIDE)
            # Under two or three degrees of freedom they are narrower still.
            shortest = smaller(0.4 * likelihood.core() ** 2, 1.5)
            stop = x + larger(stride * smaller(abs(x - edge), abs(x - self.landmark)), shortest)
        return where(x < self.last, where(x < self.horizon, stop, x * _LEAP), INFINITY)


def outward(problem: Problem, balance: Balance, direction: float, seek: Lanes) -> Outward:
    likelihood, side, edge = problem.likelihood, problem.side(direction), problem.edge
    even = side.loss.reaches(problem.cost)
    even = where(even < INFINITY, even, edge)
    first_stop, room = even + 1.5 + problem.tail.pull(side.decay, even), likelihood.room(direction)
    # However wide the null band is, the loss is least near 0, so a quiet stretch there can be narrow.
    landmark = where(seek < 0, ZERO, edge)
    route = partial(Outward, balance=balance, direction=direction, seek=seek, room=room, landmark=landmark)
    if not likelihood.falls_back:
        horizon = (first_stop + edge + 40) * 4
        last = smaller(_LAST_LEAP * horizon, room) if seek > 0 else _LAST_LEAP * horizon
        return route(first_stop=smaller(first_stop, room), horizon=horizon, last=last, single_hump=seek < 0)
    flattest = smaller(problem.right.decay, problem.left.decay)
    horizon = (likelihood.core() ** 2 + 1) * (20 / flattest + 4 * edge + 2) + 4 * even
    last = smaller(_LAST_LEAP * horizon, balance.farthest)
    if problem.tail.first_infinite_moment == INFINITY:
        return route(first_stop=first_stop, horizon=horizon, last=last)
    # Two heavy tails settle so slowly that a wide hump can lie far out.
    return route(first_stop=first_stop, horizon=_LEAP * horizon, last=last, long_steps_from=horizon)


def breakeven(problem: Problem, direction: float) -> Lanes:
    """The break-even on the side of `direction`, counted outward: +∞ if acting never pays, −∞ if always."""
    return in_portions(_breakeven, problem.cost, problem, direction)


def _breakeven(problem: Problem, direction: float) -> Lanes:
    return breakeven_of(problem, Balance.for_search(problem, side=direction), direction)


class QuietStretch(NamedTuple):
    """The nearest one to 0, where acting pays at 0. Its places are counted outward on its `side`."""

    side: Lanes
    start: Lanes
    """Infinite if acting always pays."""
    inside: Lanes
    balance_inside: Lanes


def breakeven_of(
    problem: Problem,
    balance: Balance,
    direction: float,
    at_zero: Lanes = None,
    nearest: QuietStretch | None = None,
) -> Lanes:
    """`at_zero` is the balance at z = 0. It and `nearest` are worked out unless they are known."""
    at_zero = balance.at(like(problem.cost, 0.0)) if at_zero is None else at_zero
    harmful = problem.side(direction).loss.positive()
    possible = larger(problem.right.loss.limit, problem.left.loss.limit) > problem.cost
    quiet = at_zero <= 0
    result = like(at_zero, np.inf)
    start = like(at_zero, 0.0)
    result = patch(result, quiet & harmful & possible, _leave, problem, balance, direction, start, at_zero)
    result = patch(result, ~quiet & possible, _from_acting, problem, balance, direction, at_zero, nearest)
    return where(harmful | (result == -INFINITY), result, INFINITY)


def nearest_quiet(problem: Problem, balance: Balance, at_zero: Lanes) -> QuietStretch:
    walks = [(_toward_quiet(problem, balance, side), at_zero) for side in (1.0, -1.0)]
    right, left = both(_enter, at_zero, *walks)
    on_right = right.start < left.start * (1 - TIE)
    return QuietStretch(*(where(on_right, *own) for own in zip(right, left, strict=True)))


def _toward_quiet(problem: Problem, balance: Balance, side: float) -> Outward:
    route = outward(problem, balance, side, -1.0)
    if route.single_hump or balance.level is not ZERO:
        return route
    # One stop more shows whether the last ones enclose a dip.
    return route._replace(last=smaller(route.last, route.next_stop(_surely_pays_beyond(problem, side))))


def _surely_pays_beyond(problem: Problem, side: float) -> Lanes:
    """An estimate beyond which acting pays everywhere; infinite if none is shown.

    An estimate past the deviations at which acting is wasted is nearer to all those up to twice as far
    past them. So acting pays if their prior gain alone outweighs the whole prior waste.
    """
    own, other, cost = problem.side(side), problem.side(-side), problem.cost
    even = larger(own.loss.reaches(cost), problem.edge)
    beyond = problem.share_beyond(side, even)
    sound = 1 - own.mass * beyond - other.mass * problem.share_beyond(-side, other.loss.reaches(cost))
    # The margin is for rounding. Where acting does harm, the waste has no bound.
    waste = where(other.loss.limit >= 0, cost * (sound + 1e-12), INFINITY)
    found, near, gain = like(cost, np.inf), even, ZERO
    for step in _RUNGS:
        far = even + step
        further = problem.share_beyond(side, far)
        gain = gain + own.mass * (beyond - further) * (own.loss.at(near) - cost)
        found, near, beyond = smaller(found, where(gain > waste, (even + far) / 2, INFINITY)), far, further
        if not anywhere((found == INFINITY) & (further > 1e-3) & (waste < INFINITY)):
            break
    return found


def _leave(problem: Problem, balance: Balance, direction: float, start: Lanes, height: Lanes) -> Lanes:
    """Where acting first pays beyond a quiet `start`."""
    return first_root(outward(problem, balance, direction, 1.0), start, height)


def _enter(route: Outward, at_zero: Lanes) -> QuietStretch:
    bracket = first_rise(route, like(at_zero, 0.0), -at_zero)
    side = like(at_zero, route.direction)
    return QuietStretch(side, root_or_infinity(route, bracket), bracket.high, -bracket.high_height)


def _from_acting(
    problem: Problem, balance: Balance, direction: float, at_zero: Lanes, nearest: QuietStretch | None
) -> Lanes:
    """The break-even when acting pays at z = 0, so that any quiet interval lies to one side."""
    side, start, inside, height = nearest or nearest_quiet(problem, balance, at_zero)
    onward = (side == direction) & (start < INFINITY)
    return patch(-start, onward, _leave, problem, balance, direction, inside, height)
