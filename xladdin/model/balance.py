"""What acting on an estimate saves, set against what it wastes."""

from typing import NamedTuple

import numpy as np

from xladdin.model.beliefs import LOG_NOTHING, Beliefs
from xladdin.model.counting import Count
from xladdin.model.kept_nodes import NodesOfMany, NodesOfOne
from xladdin.model.problem import Problem
from xladdin.model.stakes import Stakes, against_cost, saved_and_wasted
from xladdin.model.weights import Observed
from xladdin.numerics.lanes import INFINITY, ZERO, Lanes, larger, patch


class Balance(NamedTuple):
    """The log ratio of what acting saves to what it wastes. It is positive where acting pays.

    Logarithms keep it nearly straight in z, and finite where the posterior's parts underflow.
    """

    beliefs: Beliefs
    cost: Lanes
    covered: tuple[Lanes, ...]
    """For each piece, the part of the cost that its least loss already covers: all or none."""
    kept: NodesOfOne | NodesOfMany | None = None
    level: Lanes = ZERO
    """The log ratio that counts as even."""
    farthest: Lanes = INFINITY
    """A Student search need not look beyond this estimate."""

    @classmethod
    def of(cls, problem: Problem, seen: tuple[Observed, ...] = ()) -> "Balance":
        beliefs, cost = Beliefs.of(problem, seen), problem.cost
        pieces, covered = zip(*[against_cost(piece, cost) for piece in beliefs.pieces], strict=True)
        return cls(beliefs._replace(pieces=pieces), cost, covered)

    @classmethod
    def for_search(cls, problem: Problem, seen: tuple[Observed, ...] = (), side: float = 0.0) -> "Balance":
        """One that is quick to try at many estimates. For arrays, those must be on a known `side`."""
        balance = cls.of(problem, seen)
        beliefs, cost, covered = balance[:3]
        if beliefs.closed_form or len(beliefs.pieces) == 1:
            return balance
        if side and NodesOfMany.suit(beliefs):
            return balance._replace(kept=NodesOfMany.of(beliefs, covered, cost, side))
        return (
            balance._replace(kept=NodesOfOne(beliefs, covered, cost)) if NodesOfOne.suit(beliefs) else balance
        )

    def at(self, z: Lanes) -> Lanes:
        """Between two whole counts it runs straight, so that one search serves counts and estimates."""
        likelihood = self.beliefs.likelihood
        if not isinstance(likelihood, Count):
            return self._at(z)
        below, above, share = likelihood.neighbours(z)
        lower = self._at(below)
        return lower + share * (patch(lower, share > 0, Balance._at, self, above) - lower)

    def is_quick_at(self, z: Lanes) -> bool:
        return self.kept is not None and self.kept.is_quick_at(z)

    def _at(self, z: Lanes) -> Lanes:
        if self.kept is None:
            return self._on_new_nodes(z) - self.level
        log_ratio = self.kept.log_ratio(z)
        return patch(log_ratio, log_ratio != log_ratio, Balance._on_new_nodes, self, z) - self.level

    def _on_new_nodes(self, z: Lanes) -> Lanes:
        return self.stakes(z).log_ratio()

    def stakes(self, z: Lanes) -> Stakes:
        parts, top, saved, wasted = self.beliefs.parts(z), LOG_NOTHING, ZERO, ZERO
        for log_mass, _ in parts:
            top = larger(top, log_mass)
        for (log_mass, loss), covered in zip(parts, self.covered, strict=True):
            mass, (saving, waste) = np.exp(log_mass - top), saved_and_wasted(loss, covered, self.cost)
            saved, wasted = saved + mass * saving, wasted + mass * waste
        return Stakes(top, saved, wasted)
