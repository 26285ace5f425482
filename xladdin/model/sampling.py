"""What one more estimate is worth, and how precise it should be."""

from typing import Any, NamedTuple

import numpy as np

from xladdin.model.beliefs import Beliefs, Seen
from xladdin.model.lanes import FEW, Lanes, like, singly_up_to, spread, take, where
from xladdin.model.problem import Problem
from xladdin.model.quadrature import Array
from xladdin.model.regions import paying_regions

LARGEST_SAMPLE = 1e12
_FIRST_SIZES = 12
_ZOOM = np.linspace(0, 1, 3)
_BATCH = 6_000


class Outlook(NamedTuple):
    """A problem, and what is known before the next estimate."""

    problem: Problem
    seen: Seen | None
    log_total: Lanes
    saved: Lanes
    """What acting now is expected to save."""
    wasted: Lanes

    @classmethod
    def of(cls, problem: Problem, seen: Seen | None) -> "Outlook":
        return cls(problem, seen, *Beliefs.of(problem, seen).stakes(problem.cost))

    def value(self, size: Lanes) -> Lanes:
        """The expected gain from the outcomes that change the decision, at a standard error of 1/√`size`."""
        return singly_up_to(FEW, Outlook._value, size, self, size)

    def _value(self, size: Lanes) -> Lanes:
        se = size**-0.5
        problem = self.problem.in_units_of(se)
        seen = None if self.seen is None else Seen(self.seen.z / se, self.seen.se / se)
        beliefs, value = Beliefs.of(problem, seen), like(size, 0.0)
        for low, high, pays in paying_regions(problem, seen).stretches():
            high = where(pays == (self.saved > self.wasted), low, high)
            value = value + abs(beliefs.gain_between(problem.cost, self.log_total, low, high))
        return value

    def best_size(self, unit_cost: Lanes) -> Lanes:
        """The whole size whose value most exceeds its cost; 0 if none does.

        Small samples can be worthless where larger ones pay, so a grid comes first and then zooms.
        """
        # No estimate is worth more than either stake.
        most = np.clip(np.minimum(self.saved, self.wasted) / unit_cost, 1, LARGEST_SAMPLE).reshape(-1, 1)
        sizes = np.round(most ** np.linspace(0, 1, _FIRST_SIZES))
        nets, lanes, best = np.full(sizes.shape, np.nan), np.arange(most.size), np.zeros(most.size)
        while lanes.size:
            fresh = np.isnan(nets)
            fresh[:, 1:] &= np.diff(sizes) > 0
            nets[fresh] = self._nets(
                unit_cost, np.broadcast_to(lanes[:, None], sizes.shape)[fresh], sizes[fresh]
            )
            rows, winner = np.arange(lanes.size)[:, None], np.nanargmax(nets, axis=1)[:, None]
            here, top = sizes[rows, winner], nets[rows, winner]
            best[lanes] = np.where(top > 0, here, 0)[:, 0]
            below = np.where(sizes < here, sizes, sizes[:, :1]).max(axis=1, keepdims=True)
            above = np.where(sizes > here, sizes, sizes[:, -1:]).min(axis=1, keepdims=True)
            sizes = np.round(np.hstack([below + (here - below) * _ZOOM, here + (above - here) * _ZOOM[1:]]))
            nets = np.where(
                sizes == here, top, np.where((sizes == below) | (sizes == above), -np.inf, np.nan)
            )
            unsettled = np.isnan(nets).any(axis=1)
            lanes, sizes, nets = lanes[unsettled], sizes[unsettled], nets[unsettled]
        return best.reshape(np.shape(unit_cost))[()]

    def _nets(self, unit_cost: Lanes, lanes: Any, sizes: Array) -> Array:
        batches = (slice(start, start + _BATCH) for start in range(0, lanes.size, _BATCH))
        values = [spread(self, lanes[batch]).value(sizes[batch]) for batch in batches]
        return np.concatenate(values) - sizes * take(unit_cost, lanes)
