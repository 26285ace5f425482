"""Nodes that a search lays out once for all estimates near the band, as that costs more than using them.

Their `log_ratio` is that of the stakes. It is NaN for an estimate that they do not resolve.
"""

from typing import Any, NamedTuple

import numpy as np

from xladdin.model.beliefs import Beliefs
from xladdin.model.likelihoods import Likelihood
from xladdin.model.numerical import Stretches, lay_out
from xladdin.model.stakes import saved_and_wasted
from xladdin.model.weights import BEHIND, AnyWithin, Weight
from xladdin.numerics.lanes import ONE, ZERO, Lanes, like, take, where
from xladdin.numerics.quadrature import LONG_RULE, ROUGHNESS, Array, Rule, batches, first_nodes

# The nodes serve estimates this far past the null band.
_SERVED = 7.0
# Those of one scenario stay dense this much farther, and those of many this much less far.
_MARGIN = 2.0
# In a wider band, or for a sharper earlier estimate, a peak could hide between them.
_WIDEST_EDGE, _SHARPEST = 20.0, 0.5
# Their sums are not in logarithms, so they count only when far from overflow and underflow.
_SAFE = 1e100

# For many scenarios, each stretch gets the first of these rules whose greatest length it is within.
_RULES = [(Rule.of_order(7), 0.35), (Rule.of_order(12), 1.2), (Rule.of_order(30), np.inf)]
# The estimate of their error is mostly far too high. Far from a break-even, less accuracy will do.
_ERROR, _ERROR_PER_LOG_RATIO = 1e-9, 1e-5
# Of pieces × lanes, which bounds the memory.
_MOST_CURVES = 160_000
# A smaller share of the lanes is quicker on nodes of its own.
_LEAST_SHARE = 0.05


def _terms(stretches: Stretches, rule: Rule, covered: Lanes, cost: Lanes) -> tuple[Array, Array]:
    """The deviations at nodes × stretches, and what acting saves and wastes there, times the beliefs."""
    u, log_spacing = first_nodes(stretches, rule)
    log_density, loss = stretches.integrand(u)
    terms = np.exp(log_density + log_spacing) * saved_and_wasted(loss, covered, cost)
    return stretches.piece.sign * (stretches.piece.start + u), terms


def _at_point_null(beliefs: Beliefs, covered: Lanes, cost: Lanes) -> Array:
    point = beliefs.pieces[0]
    log_mass = sum((own.log_along(ZERO, ONE, ZERO) for own in beliefs.seen), point.log_height)
    return np.exp(log_mass) * np.array(saved_and_wasted(like(cost, point.loss.at(ZERO)), covered, cost))


class NodesOfOne:
    """For one scenario, on both sides."""

    def __init__(self, beliefs: Beliefs, covered: tuple[Lanes, ...], cost: Lanes) -> None:
        self.likelihood, self.limit = beliefs.likelihood, beliefs.edge + _SERVED
        weights: tuple[Weight, ...] = AnyWithin(self.likelihood, self.limit + _MARGIN), *beliefs.seen
        stretches = lay_out(beliefs.pieces[1:], weights, cost)
        self.theta, self.terms = _terms(stretches, LONG_RULE, np.array(covered[1:])[stretches.owners], cost)
        if beliefs.pieces[0].log_height > -np.inf:
            # The point null is one more stretch, whose nodes all lie at 0.
            count, stakes = len(self.theta), _at_point_null(beliefs, covered[0], cost)
            self.theta = np.concatenate([self.theta, np.zeros((count, 1))], axis=1)
            self.terms = np.concatenate([self.terms, stakes.repeat(count).reshape(2, -1, 1)], axis=2)
        # A search among counts comes back to the same two again and again.
        self.known: dict[float, Lanes] = {}

    @staticmethod
    def suit(beliefs: Beliefs) -> bool:
        edge = beliefs.edge
        if type(edge) is np.ndarray or edge > _WIDEST_EDGE:
            return False
        return all(own.se >= _SHARPEST and abs(own.z * own.se) <= edge + _SERVED for own in beliefs.seen)

    def is_quick_at(self, z: Lanes) -> bool:
        return type(z) is not np.ndarray and abs(z) <= self.limit

    def log_ratio(self, z: Lanes) -> Lanes:
        if not self.is_quick_at(z):
            return z * np.nan
        if z not in self.known:
            self.known[z] = self._log_ratio(z)
        return self.known[z]

    def _log_ratio(self, z: Lanes) -> Lanes:
        sums = LONG_RULE.weights @ (self.terms * np.exp(self.likelihood.log_density(z, self.theta)))
        totals = []
        for areas, *coefficients in sums.tolist():
            total, error = sum(areas), 0.0
            for area, last, second_last in zip(areas, *coefficients, strict=True):
                error += (abs(last) + abs(second_last)) ** 2 / area if area else 0.0
            if not (1 / _SAFE < total < _SAFE and error < ROUGHNESS**2 * total):
                return z * np.nan
            totals.append(total)
        return np.log(totals[0] / totals[1])


class _Batch(NamedTuple):
    """Stretches that share a rule."""

    rule: Rule
    lanes: Any
    theta: Array
    terms: Array

    def sums(self, likelihood: Likelihood, z: Array) -> tuple[Any, Array]:
        """The lanes of the stretches for which `z` has an estimate, and the rule applied to their terms."""
        rule, lanes, theta, terms = self
        chosen = np.flatnonzero(~np.isnan(z[lanes]))
        # Picking out nearly all costs more than it saves.
        if chosen.size < 0.8 * lanes.size:
            lanes, theta, terms = lanes[chosen], theta.take(chosen, axis=1), terms.take(chosen, axis=2)
        density = take(likelihood, lanes).log_density(z[lanes], theta)
        return lanes, rule.weights @ (terms * np.exp(density, out=density))


class _AllLanes:
    """Nodes for one side only, and few of them, since here their number sets the time."""

    def __init__(self, beliefs: Beliefs, covered: tuple[Lanes, ...], cost: Array, side: float) -> None:
        self.likelihood, self.side, self.count = beliefs.likelihood, side, cost.size
        self.limit = where(beliefs.edge <= _WIDEST_EDGE, beliefs.edge + _SERVED, -np.inf)
        self.at_point_null = _at_point_null(beliefs, covered[0], cost)
        weight = AnyWithin(self.likelihood, beliefs.edge + _SERVED - _MARGIN, ONE, side)
        stretches = lay_out(beliefs.pieces[1:], (weight,), cost)
        of_owners = np.concatenate([like(cost, own) for own in covered[1:]])
        self.batches = []
        for rule, chosen in batches(_RULES, stretches.length):
            own = take(stretches, chosen)
            lanes = own.owners % self.count
            self.batches.append(_Batch(rule, lanes, *_terms(own, rule, of_owners[own.owners], cost[lanes])))

    def log_ratio(self, z: Array) -> Array:
        """`z` is NaN in the lanes that are not wanted."""
        z = np.where((self.side * z >= -BEHIND) & (self.side * z <= self.limit), z, np.nan)
        if np.count_nonzero(~np.isnan(z)) < _LEAST_SHARE * self.count:
            return z * np.nan
        parts = zip(*(batch.sums(self.likelihood, z) for batch in self.batches), strict=True)
        lanes, sums = (np.concatenate(own, axis=-1) for own in parts)

        def by_lane(of_stretches: Array) -> Array:
            return np.array([np.bincount(lanes, own, self.count) for own in of_stretches])

        totals = by_lane(sums[:, 0]) + self.at_point_null * np.exp(self.likelihood.log_density(z, ZERO))
        errors = by_lane((abs(sums[:, 1]) + abs(sums[:, 2])) ** 2 / (sums[:, 0] + 1e-300)) / totals
        ratio = np.log(totals[0] / totals[1])
        resolved = (abs(np.log(totals)) < np.log(_SAFE)) & (
            errors < _ERROR + _ERROR_PER_LOG_RATIO * abs(ratio)
        )
        return np.where(resolved.all(axis=0), ratio, np.nan)


class NodesOfMany(NamedTuple):
    """For many scenarios. A search that drops some takes fewer `lanes`, and no nodes are copied."""

    nodes: _AllLanes
    lanes: Any

    @classmethod
    def of(cls, beliefs: Beliefs, covered: tuple[Lanes, ...], cost: Array, side: float) -> "NodesOfMany":
        return cls(_AllLanes(beliefs, covered, cost, side), np.arange(cost.size))

    @staticmethod
    def suit(beliefs: Beliefs) -> bool:
        return type(beliefs.edge) is np.ndarray and len(beliefs.pieces) * beliefs.edge.size <= _MOST_CURVES

    def is_quick_at(self, z: Lanes) -> bool:
        return False

    def log_ratio(self, z: Lanes) -> Lanes:
        if type(self.lanes) is not np.ndarray or z.size < _LEAST_SHARE * self.nodes.count:
            return z * np.nan
        of_lanes = np.full(self.nodes.count, np.nan)
        of_lanes[self.lanes] = z
        # Of several estimates for one lane, one is served.
        return np.where(of_lanes[self.lanes] == z, self.nodes.log_ratio(of_lanes)[self.lanes], np.nan)
