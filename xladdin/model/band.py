"""The least and greatest break-even while some inputs move over their ranges."""

from collections.abc import Callable, Collection, Mapping
from itertools import product
from typing import Any, TypeAlias

import numpy as np

from xladdin.model.breakeven import breakeven
from xladdin.model.likelihoods import likelihood_for
from xladdin.model.problem import LEFT_LOSSES, RIGHT_LOSSES, left_coefficients, problem_from
from xladdin.numerics.lanes import (
    FEW,
    INFINITY,
    Lanes,
    given_or,
    larger,
    like,
    patch,
    portions,
    spread,
    where,
)
from xladdin.numerics.quadrature import Array
from xladdin.numerics.roots import parabola_top

Ranges: TypeAlias = Mapping[str, tuple[float, float]]
# (inputs, direction) -> a number that grows as the rule gets more reluctant to act
Reluctance: TypeAlias = Callable[[Mapping[str, Lanes], float], Lanes]

# The balance is linear in these, so an extreme inside their range is rare.
LINEAR = ("p_null", "share_right")
# The grid's points along each of the other inputs, by how many of those there are.
_LEVELS = (9, 7, 5, 4, 3)
_LARGE_GRID = 50
_SETTLED = 1e-7
_MOST_STEPS = 60
_MOST_SWEEPS = 8
# A sweep that moves two inputs by more than this share of their ranges has met a ridge.
_SLANTING = 1e-5


def eagerness(name: str, kind: str = "fault") -> int:
    """1 if raising the input always favours acting, −1 if it never does, 0 if that depends."""
    if kind == "choice" and name in RIGHT_LOSSES:
        # The harm on the left can grow with the gain on the right.
        return 0
    return 1 if name.startswith("loss_") else -1 if name == "action_cost" else 0


def null_is_harmless(given: Mapping[str, Lanes]) -> Lanes:
    """Whether no deviation in the null band is worth acting on: then a higher `p_null` never favours it."""
    problem = problem_from(given)
    return larger(problem.loss_at(problem.edge), problem.loss_at(-problem.edge)) <= problem.cost


def unmirrored(given: Mapping[str, Lanes], moving: Collection[str]) -> dict[str, Lanes]:
    """The inputs, where one that is `moving` by itself no longer follows the one that it mirrored."""
    stated = dict(given)
    if "decay_left" in moving:
        stated["decay_left"] = given_or(given["decay_left"], given["decay"])
    if any(name in moving for name in LEFT_LOSSES):
        stated.update(zip(LEFT_LOSSES, left_coefficients(given), strict=True))
    return stated


def outward_breakeven(given: Mapping[str, Lanes], direction: float) -> Lanes:
    return given["se"] * breakeven(problem_from(given), direction)


def minus_log_alpha(given: Mapping[str, Lanes], direction: float) -> Lanes:
    """Like the break-even, it is −∞ where acting always pays."""
    end = breakeven(problem_from(given), direction)
    return where(end > -INFINITY, -likelihood_for(given["df"]).log_tail(end), end)


def band_end(given: Mapping[str, Lanes], ranges: Ranges, direction: float, greatest: bool) -> Lanes:
    """The greatest or least break-even, counted outward in the user's units."""
    return outward_breakeven(extreme_inputs(given, ranges, outward_breakeven, direction, greatest), direction)


def band_ends(given: Mapping[str, Lanes], ranges: Ranges, greatest: bool) -> tuple[Lanes, Lanes]:
    """`band_end` on the right and on the left. Where acting always pays, one side tells of both."""
    right = band_end(given, ranges, 1.0, greatest)
    return right, patch(right, right > -INFINITY, band_end, given, ranges, -1.0, greatest)


def extreme_inputs(
    given: Mapping[str, Lanes], ranges: Ranges, reluctance: Reluctance, direction: float, greatest: bool
) -> dict[str, Lanes]:
    """The inputs within `ranges` at which `reluctance` is greatest, or least."""

    def settled(inputs: Mapping[str, Lanes], name: str, upper: bool) -> dict[str, Lanes]:
        return {**inputs, name: like(inputs[name], ranges[name][upper])}

    def searched(inputs: Mapping[str, Lanes], names: list[str]) -> tuple[Lanes, ...]:
        """The values of all of the `free` inputs, after a search along those named."""
        box = {name: ranges[name] for name in names if ranges[name][0] < ranges[name][1]}
        sense = 1 if greatest else -1
        found: dict[str, Lanes] = (
            dict(_Search(inputs, box, lambda point: sense * reluctance(point, direction)).run())
            if box
            else {}
        )
        return tuple(np.reshape({**inputs, **found}[name], np.shape(inputs[name]))[()] for name in free)

    chosen, free = unmirrored(given, ranges), []
    for name in ranges:
        if sense := eagerness(name, given["kind"]):
            chosen = settled(chosen, name, (sense < 0) == greatest)
        else:
            free.append(name)
    values = tuple(chosen[name] for name in free)
    monotone = np.False_
    if "p_null" in free:
        monotone = null_is_harmless(chosen | {name: like(chosen[name], ranges[name][1]) for name in free})
        others = [name for name in free if name != "p_null"]
        values = patch(values, monotone, searched, settled(chosen, "p_null", greatest), others)
    return chosen | dict(zip(free, patch(values, ~monotone, searched, chosen, free), strict=True))


class _Search:
    """A grid over the box, then a climb along one input at a time: α is not monotone in these inputs.

    A point holds each free input as a fraction of its range.
    """

    def __init__(self, given: Mapping[str, Lanes], free: Ranges, score: Callable[[Any], Lanes]) -> None:
        self.given, self.free, self.score = dict(given), free, score
        self.count = np.size(given["se"])

    def run(self) -> list[tuple[str, Array]]:
        points, se = self._best_points(), self.given["se"]
        return [
            (name, value_at(name, points[:, i], *ends, se))
            for i, (name, ends) in enumerate(self.free.items())
        ]

    def _best_on_grid(self, levels: list[int]) -> tuple[Array, Array]:
        """Each lane's point and score. The stated inputs are tried too."""
        se = self.given["se"]
        grid = np.array(list(product(*(np.linspace(0, 1, level) for level in levels))))
        stated = np.array(
            [fraction_of(name, self.given[name], *ends, se) for name, ends in self.free.items()]
        )
        lanes = np.arange(self.count)
        start = [np.broadcast_to(grid, (self.count, *grid.shape)), stated.reshape(len(levels), 1, -1).T]
        candidates = np.concatenate(start, axis=1)
        table = np.full(candidates.shape[:2], -np.inf)
        # Nothing beats an infinite score, and one at a corner saves the rest of a large grid.
        first = np.r_[(grid % 1 == 0).all(axis=1) | (len(grid) < _LARGE_GRID), True]
        for chosen in first, ~first:
            pending = np.flatnonzero(table.max(axis=1) < np.inf)
            table[np.ix_(pending, chosen)] = self._scores(pending, candidates[np.ix_(pending, chosen)])
        return candidates[lanes, table.argmax(axis=1)], table.max(axis=1)

    def _best_points(self) -> Array:
        bent = sum(name not in LINEAR for name in self.free)
        levels = [3 if name in LINEAR else _LEVELS[min(bent, len(_LEVELS)) - 1] for name in self.free]
        points, scores = self._best_on_grid(levels)
        # An input is climbed again only once another has moved the point.
        when_climbed = np.full((len(levels), self.count), -np.inf)
        for sweep in range(_MOST_SWEEPS):
            before = points.copy()
            for axis, level in enumerate(levels):
                moved = np.flatnonzero(scores - when_climbed[axis] > _SETTLED * abs(scores))
                self._climb(moved, points, scores, axis, 0.5 / (level - 1))
                when_climbed[axis, moved] = scores[moved]
            if not np.any(scores - when_climbed > _SETTLED * abs(scores)):
                break
            if sweep == 1:
                self._try_ridge_ends(points, scores, points - before)
        return points

    def _try_ridge_ends(self, points: Array, scores: Array, moves: Array) -> None:
        """On a slanting ridge each climb gains little, so search where it leaves the box."""
        slanting = np.count_nonzero(abs(moves) > _SLANTING, axis=1) > 1
        for axis, (name, ends) in enumerate(self.free.items()):
            lanes = np.flatnonzero(slanting & (abs(moves[:, axis]) > _SLANTING))
            if lanes.size:
                end = (moves[lanes, axis] > 0) * 1
                inputs = spread(self.given, lanes) | {name: np.array(ends, float)[end]}
                others = {other: own for other, own in self.free.items() if other != name}
                found = np.insert(_Search(inputs, others, self.score)._best_points(), axis, end, axis=1)
                self._improve(lanes, points, scores, found[:, None])

    def _climb(self, lanes: Any, points: Array, scores: Array, axis: int, first_step: float) -> None:
        """Improve `points` and `scores` in place along one input, by parabolas through ever closer points."""

        def attempt(lanes: Any, *places: Array) -> Array:
            candidates = np.repeat(points[lanes, None], len(places), axis=1)
            candidates[:, :, axis] = np.transpose(places)
            return self._improve(lanes, points, scores, candidates).T

        # An end of the range stands unless a point just inside it does better.
        ends = lanes[points[lanes, axis] % 1 == 0]
        attempt(ends, np.clip(points[ends, axis], 1e-4, 1 - 1e-4))
        lanes = lanes[points[lanes, axis] % 1 > 0]
        step = np.full(lanes.size, first_step)
        for _ in range(_MOST_STEPS):
            if not lanes.size:
                return
            here, height = points[lanes, axis], scores[lanes]
            back, on = np.minimum(step, here), np.minimum(step, 1 - here)
            fall_back, fall_on = height - attempt(lanes, here - back, here + on)
            move = np.clip(parabola_top(back, on, fall_back, fall_on), -step, step)
            attempt(lanes[move != 0], (here + move)[move != 0])
            enclosed = (fall_back >= 0) & (fall_on >= 0)
            # Where a Student window closes, the top can lie on the brink, which only halving finds.
            least = np.where(np.isinf(fall_back + fall_on), step / 2, step / 10)
            step = np.where(enclosed, np.clip(2 * np.abs(move), least, step / 2), 0.8 * step)
            unsettled = np.maximum(np.abs(fall_back), np.abs(fall_on)) > _SETTLED * np.abs(height)
            unsettled &= np.isfinite(scores[lanes]) & (step > 1e-9) & (points[lanes, axis] % 1 > 0)
            lanes, step = lanes[unsettled], step[unsettled]

    def _improve(self, lanes: Any, points: Array, scores: Array, candidates: Array) -> Array:
        """Move `points` to the best of their `candidates` if that is better, and return all their scores."""
        candidates = np.clip(candidates, 0, 1)
        table = self._scores(lanes, candidates)
        better = table.max(axis=1) > scores[lanes]
        winners = np.flatnonzero(better), table.argmax(axis=1)[better]
        points[lanes[better]], scores[lanes[better]] = candidates[winners], table[winners]
        return table

    def _scores(self, lanes: Any, candidates: Array) -> Array:
        """The scores of lanes × candidates × inputs."""
        owners, flat = np.repeat(lanes, candidates.shape[1]), candidates.reshape(-1, len(self.free))
        scores = np.empty(len(flat))
        one_by_one = len(flat) <= FEW and np.ndim(self.given["se"]) == 0
        batches: Any = range(len(flat)) if one_by_one else portions(len(flat))
        for batch in batches:
            inputs = self.given.copy() if one_by_one else spread(self.given, owners[batch])
            se = inputs["se"]
            for axis, (name, ends) in enumerate(self.free.items()):
                inputs[name] = value_at(name, flat[batch, axis], *ends, se)
            scores[batch] = self.score(inputs)
        return scores.reshape(candidates.shape[:2])


def is_scale(name: str) -> bool:
    """True for inputs whose ranges are best divided by ratios."""
    return name in ("se", "df", "decay", "decay_left")


def value_at(name: str, fraction: Lanes, low: Lanes, high: Lanes, se: Lanes = None) -> Lanes:
    """A null band matters most while it is about as wide as `se`, so its range turns to ratios past that."""
    if name == "null_width" and se is not None:
        inside = low + se * np.expm1(fraction * np.log1p((high - low) / se))
    else:
        inside = low * (high / low) ** fraction if is_scale(name) else low + fraction * (high - low)
    return where(fraction < 1, inside, like(fraction, high))


def fraction_of(name: str, value: Lanes, low: Lanes, high: Lanes, se: Lanes) -> Lanes:
    if name == "null_width":
        return np.log1p(larger(value - low, 0.0) / se) / np.log1p((high - low) / se)
    return np.log(value / low) / np.log(high / low) if is_scale(name) else (value - low) / (high - low)
