"""What one more estimate is worth, and how precise it should be."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from xladdin.model.beliefs import Beliefs
from xladdin.model.counting import is_count, resized
from xladdin.model.problem import Problem, problem_from
from xladdin.model.regions import paying_regions
from xladdin.model.weights import Observed
from xladdin.numerics.lanes import Lanes, in_portions, like, portions, spread, where
from xladdin.numerics.quadrature import Array
from xladdin.numerics.roots import parabola_top

LARGEST_SAMPLE = 1e12
_FIRST_SIZES = 12
# Ratios of sizes. Every hump shows at the coarse one. Past the fine one, rival tops are only rounding.
_COARSE, _FINE = 1.4, 1.01
# Up to this size the best count is exact. Beyond it the steps in a count's net value are too fine to matter.
_EXACT_UP_TO = 10_000
# Among so few sizes, a parabola saves nothing.
_QUICKLY_HALVED = 16
# Net values that differ by this share of the value cannot be told apart.
_ROUNDING = 1e-14
_BATCH = 6_000


class Earlier(NamedTuple):
    """An estimate that is already known, in the user's units."""

    s: Lanes
    se: Lanes


class Outlook(NamedTuple):
    """What is known before the next sample."""

    given: Mapping[str, Lanes]
    """The inputs for a sample of size 1."""
    earlier: tuple[Earlier, ...]
    log_total: Lanes
    saved: Lanes
    """What acting now is expected to save."""
    wasted: Lanes

    @classmethod
    def of(cls, given: Mapping[str, Lanes], *earlier: Earlier) -> "Outlook":
        problem = problem_from(given)
        beliefs = Beliefs.of(problem, _seen(problem, given["se"], earlier))
        return cls(given, earlier, *beliefs.stakes(problem.cost))

    @property
    def counted(self) -> bool:
        return is_count(self.given)

    def value(self, size: Lanes) -> Lanes:
        """The expected gain from the outcomes of a sample of that size that change the decision."""
        return in_portions(Outlook._value, size, self, size)

    def _value(self, size: Lanes) -> Lanes:
        given = (
            resized(self.given, size) if self.counted else {**self.given, "se": self.given["se"] / size**0.5}
        )
        problem = problem_from(given)
        seen = _seen(problem, given["se"], self.earlier)
        beliefs, value = Beliefs.of(problem, seen), like(size, 0.0)
        for low, high, pays in paying_regions(given, problem, seen, rough=True).stretches():
            high = where(pays == (self.saved > self.wasted), low, high)
            value = value + abs(beliefs.gain_between(problem.cost, self.log_total, low, high))
        return value

    def best_size(self, unit_cost: Lanes) -> Lanes:
        """The whole size whose value most exceeds its cost; 0 if none does.

        Small samples can be worthless where larger ones pay, so the net value can have several humps.
        """
        # No estimate is worth more than either stake.
        most = np.clip(np.minimum(self.saved, self.wasted) / unit_cost, 1, LARGEST_SAMPLE).reshape(-1, 1)
        grid = np.round(most ** np.linspace(0, 1, _FIRST_SIZES))
        distinct = np.diff(grid, prepend=0) > 0
        lanes, sizes = np.nonzero(distinct)[0], grid[distinct]
        values = self._values(lanes, sizes)
        while True:
            price = np.ravel(unit_cost)[lanes]
            nets = values - price * sizes
            order = np.lexsort((-nets, lanes))
            best = order[np.diff(lanes[order], prepend=-1) > 0]
            # The value grows with the size, which bounds the net value in each gap.
            has_room = values[1:] - price[1:] * (sizes[:-1] + 1) > np.maximum(nets[best], 0)[lanes[1:]]
            open_gap = (np.diff(lanes) == 0) & (np.diff(sizes) > 1)
            # A count's net value jumps at each change of its break-even, so every gap with room is tried.
            jagged = self.counted & (sizes[1:] <= _EXACT_UP_TO)
            tops = _tops(lanes, nets)
            unsettled = jagged | _unsettled(sizes, values, nets, tops, best)
            gaps = np.flatnonzero(has_room & open_gap & unsettled)
            if not gaps.size:
                return np.where(nets[best] > 0, sizes[best], 0).reshape(np.shape(unit_cost))[()]
            middles = np.maximum(np.floor(np.sqrt(sizes[gaps] * sizes[gaps + 1])), sizes[gaps] + 1)
            tries = np.column_stack([lanes[gaps], middles]), _near_tops(lanes, sizes, nets, tops, gaps)
            # The known sizes come first, so that they keep their values.
            known = np.column_stack([lanes, sizes])
            pairs, firsts = np.unique(np.concatenate([known, *tries]), axis=0, return_index=True)
            lanes, sizes, fresh = pairs[:, 0].astype(int), pairs[:, 1], firsts >= len(known)
            values = values[np.where(fresh, 0, firsts)]
            values[fresh] = self._values(lanes[fresh], sizes[fresh])

    def _values(self, lanes: Any, sizes: Array) -> Array:
        batches = portions(lanes.size, _BATCH)
        return np.concatenate([spread(self, lanes[batch]).value(sizes[batch]) for batch in batches])


def _seen(problem: Problem, unit: Lanes, earlier: tuple[Earlier, ...]) -> tuple[Observed, ...]:
    return tuple(Observed(problem.likelihood, s / se, se / unit) for s, se in earlier)


def _tops(lanes: Any, nets: Array) -> Any:
    """Whether each size does better than its neighbours."""
    rising, same = np.diff(nets) > 0, np.diff(lanes) == 0
    return np.r_[True, rising | ~same] & np.r_[~(rising & same), True]


def _unsettled(sizes: Array, values: Array, nets: Array, tops: Any, best: Any) -> Any:
    """The gaps between neighbouring sizes that could hide a hump, or the top of one."""
    ratio, winner = sizes[1:] / sizes[:-1], np.isin(np.arange(sizes.size), best)
    beside_winner = (winner[1:] | winner[:-1]) & (abs(np.diff(nets)) > _ROUNDING * values[1:])
    return (ratio > _COARSE) | (tops[1:] | tops[:-1]) & (ratio > _FINE) | beside_winner


def _near_tops(lanes: Any, sizes: Array, nets: Array, tops: Any, gaps: Any) -> Array:
    """Rows of a lane and a size: where a parabola puts each top beside the `gaps`, and to either side."""
    inside = (lanes[2:] == lanes[:-2]) & (sizes[2:] - sizes[:-2] > _QUICKLY_HALVED)
    chosen = np.intersect1d(np.flatnonzero(tops[1:-1] & inside) + 1, [gaps, gaps + 1])
    before, size, after = (sizes[chosen + step] for step in (-1, 0, 1))
    back, on = np.log(size / before), np.log(after / size)
    move = parabola_top(back, on, nets[chosen] - nets[chosen - 1], nets[chosen] - nets[chosen + 1])
    # The parabola's error is a small share of the product of its two gaps.
    top = np.round(size * np.exp(move))
    margin = np.ceil(top * np.minimum(back * on / 4, (back + on) / 16))
    tries = np.clip([top - margin, top, top + margin], before, after)
    return np.column_stack([np.tile(lanes[chosen], 3), tries.ravel()])
