"""What the prior can be multiplied by, as a function of the deviation θ."""

from typing import NamedTuple, Protocol

import numpy as np

from xladdin.model.likelihoods import Likelihood
from xladdin.model.problem import Piece
from xladdin.numerics.lanes import INFINITY, ONE, ZERO, Lanes, anywhere, larger, where

BEHIND = 1.0


class Weight(Protocol):
    @property
    def se(self) -> Lanes:
        """The shortest distance over which it changes."""

    def centres(self) -> tuple[Lanes, ...]:
        """The deviations near which it peaks or turns."""

    def peaks(self, piece: Piece) -> tuple[Lanes, ...]:
        """The same, for its product with the piece's density."""

    def log_along(self, theta: Lanes, sign: Lanes, u: Lanes) -> Lanes:
        """Its logarithm at `theta + sign·u`."""

    def slope_and_bend(self, theta: Lanes) -> tuple[Lanes, Lanes]:
        """The slope of that logarithm, and one over the distance in which the slope changes."""

    def reach(self, theta: Lanes) -> Lanes:
        """How far it counts beyond a `theta` that is past its centres."""


class Observed(NamedTuple):
    """The likelihood of an estimate of `z` times its own standard error, `se`."""

    likelihood: Likelihood
    z: Lanes
    se: Lanes = ONE
    log_factor: Lanes = ZERO

    def centres(self) -> tuple[Lanes, ...]:
        return (self.z * self.se,)

    def peaks(self, piece: Piece) -> tuple[Lanes, ...]:
        past_band = larger(piece.sign * self.z - (piece.start - piece.lead) / self.se, ZERO)
        pull = piece.tail.pull(piece.decay * self.se, past_band)
        return (self.likelihood.peak(self.z, piece.sign * pull) * self.se,)

    def log_along(self, theta: Lanes, sign: Lanes, u: Lanes) -> Lanes:
        return self.likelihood.log_density_along(self.z, theta / self.se, sign / self.se * u, self.log_factor)

    def slope_and_bend(self, theta: Lanes) -> tuple[Lanes, Lanes]:
        slope, bend = self.likelihood.slope_and_bend(self.z, theta / self.se)
        return slope / self.se, bend / self.se

    def reach(self, theta: Lanes) -> Lanes:
        return self.likelihood.reach(self.z, theta / self.se) * self.se


class Between(NamedTuple):
    """The chance of an estimate from `low` to `high`."""

    likelihood: Likelihood
    low: Lanes
    high: Lanes
    se: Lanes = ONE

    def centres(self) -> tuple[Lanes, ...]:
        first = where(self.low > -INFINITY, self.low, where(self.high < INFINITY, self.high, ZERO))
        return first, where(self.high < INFINITY, self.high, first)

    def peaks(self, piece: Piece) -> tuple[Lanes, ...]:
        return self.centres()

    def log_along(self, theta: Lanes, sign: Lanes, u: Lanes) -> Lanes:
        # The tails that point away from θ do not cancel.
        theta = theta + sign * u
        below = 2 * theta < self.low + self.high
        direction = where(below, 1.0, -1.0)
        chance = self.likelihood.tail(where(below, self.low, self.high), theta, direction)
        if anywhere(self.high - self.low < INFINITY):
            chance = chance - self.likelihood.tail(where(below, self.high, self.low), theta, direction)
        return np.log(larger(chance, ZERO))

    def slope_and_bend(self, theta: Lanes) -> tuple[Lanes, Lanes]:
        return ZERO, ONE

    def reach(self, theta: Lanes) -> Lanes:
        return INFINITY


class AnyWithin(NamedTuple):
    """A weight of 1 that asks for nodes which suit every estimate within `limit` of 0."""

    likelihood: Likelihood
    limit: Lanes
    se: Lanes = ONE / 2
    side: float = 0.0
    """1 or −1 if the estimates lie on that side, or at most `BEHIND` on the other."""

    def centres(self) -> tuple[Lanes, ...]:
        return ()

    def peaks(self, piece: Piece) -> tuple[Lanes, ...]:
        return ((self.side or piece.sign) * self.limit,)

    def log_along(self, theta: Lanes, sign: Lanes, u: Lanes) -> Lanes:
        return ZERO

    def slope_and_bend(self, theta: Lanes) -> tuple[Lanes, Lanes]:
        return ZERO, 0.3

    def reach(self, theta: Lanes) -> Lanes:
        # The likelihood of the estimate farthest out on θ's side reaches at least half as far as that of any.
        farthest = where(self.side * theta > 0, self.limit, BEHIND) if self.side else self.limit
        return 2 * self.likelihood.reach(farthest, abs(theta))
