"""Both break-evens of one set of inputs: scan for a change of sign, then home in on it.

Distances are in standard errors. The *balance* is the log ratio of what acting saves to what it wastes.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from xladdin.advice.arithmetic import BEYOND_REACH, ENDLESS
from xladdin.model.problem import SIGNS
from xladdin_generator.formulas.plain.distributions import kernel, tail_chance
from xladdin_generator.formulas.plain.grid import FINE, REACH, WINDOW, grid_in, resolvable, resolves
from xladdin_generator.formulas.plain.model import Model
from xladdin_generator.formulas.plain.stakes import FAINT, NodeStakes, log_ratio
from xladdin_generator.formulas.protocol import End, Sign, on_side
from xladdin_generator.formulas.workings import Block
from xladdin_generator.xlsx.formula import Formula
from xladdin_generator.xlsx.functions import (
    ABS,
    AND,
    IF,
    IFERROR,
    INDEX,
    MATCH,
    MAX,
    MIN,
    MMULT,
    NA,
    NOT,
    OR,
    SQRT,
    SUM,
    SUMPRODUCT,
    TRANSPOSE,
    first_of,
)

_STOPS = (1, 2, 3, 4, 5, 6, 7.5, 9, 10.5, 12.5, 15.5, 18.5, 21.5, 25, 28, 30.5, REACH)
_NEAR_STOPS = 5
_FINE_STEPS = 8
_PARABOLAS = 4
# After a step this short, the error that is left is about its square.
_SETTLED = 2e-3
# A hump or dip whose balance is this near to 0 is too close to call.
_TOO_CLOSE = 2e-4
_JUST_OVER = 1 + 1e-9


class _Point(NamedTuple):
    place: Formula
    balance: Formula


class Solver:
    def __init__(self, block: Block, model: Model, order: int = FINE) -> None:
        self.block, self.model = block, model
        evens = {sign: model.reaches(sign, model.cost) for sign in SIGNS.values()}
        self.grid = grid = grid_in(block, model, evens, order)
        self.stakes = NodeStakes(block, model, grid)
        stops = block.constants("stops", sorted([0, *_STOPS, *(-stop for stop in _STOPS)]))
        self.scan = block.stack(
            "scan", stops + (stops > WINDOW) * grid.shifts[1] - (stops < -WINDOW) * grid.shifts[-1]
        )
        self.scanned, self._wasted_at_stops = self._scan()
        self._no_loss_pays = block.let(
            "no loss exceeds the cost", MAX(*map(model.ceiling, SIGNS.values())) <= model.cost
        )
        self._resolvable = block.let("resolvable", resolvable(model))
        self._pays_before_data = block.let(
            "pays before any data", SUM(self.stakes.saved) > SUM(self.stakes.wasted)
        )
        self.quiet, self._dip_balance = self._quiet_point()

    def expected_losses(self, z: Formula) -> Formula:
        """At a column of estimates, which the nodes must serve."""
        sums = MMULT(kernel(z, TRANSPOSE(self.grid.theta), self.model.df), self._mass_and_loss)
        mass, loss = self.block.table("mass, loss", sums)
        return loss / mass

    @cached_property
    def _mass_and_loss(self) -> Formula:
        return self.block.side_by_side(mass=self.grid.mass, loss=self.grid.mass * self.grid.loss)[0]

    def end(self, sign: Sign) -> End:
        let, model = self.block.let, self.model
        outward = sign * self.scan
        start = let("start", IF(self.quiet < ENDLESS, sign * self.quiet, 0))
        paying = let("first that pays", MIN(IF((outward > start) * (self.scanned > 0), outward, ENDLESS)))
        hump, height = self._hump(sign, start, paying)
        high = let("bracket, high", IF(height > 0, hump, MIN(paying, MAX(outward))))
        low = let("bracket, low", MAX(IF(outward < high, outward, start), start))
        root, settled = self._root(
            sign, self._known(sign, low, self._dip_balance), self._known(sign, high, height)
        )
        found = first_of(
            (NOT(self._resolvable), NA()),
            (self.quiet.equals(ENDLESS), -ENDLESS),
            (OR(NOT(on_side(sign, model.is_costly)), self._no_loss_pays), ENDLESS),
            (AND(height <= 0, height > -_TOO_CLOSE), NA()),
            (
                OR(height > 0, paying < ENDLESS),
                IF(AND(settled, resolves(model, self.grid, sign * root)), root, NA()),
            ),
            otherwise=IF(on_side(sign, self._never_pays), ENDLESS, BEYOND_REACH),
        )
        z = let("break-even", found)
        endless = ABS(z) >= BEYOND_REACH
        alpha = IF(endless, IF(z > 0, 0, 1), tail_chance(z, model.df))
        return End(let("break-even, units", IF(endless, z, z * model.se)), let("α", alpha))

    def _scan(self) -> tuple[Formula, Formula]:
        """The balance at each stop, and what acting wastes there.

        A side's far stops are worked out only if its near ones settle nothing. Else they count as paying.
        """
        block, far, width = self.block, len(_STOPS) - _NEAR_STOPS, 2 * _NEAR_STOPS + 1
        saved, wasted = self.stakes.sums(block.slice(self.scan, far, width))
        near = block.stack("near balance", log_ratio(saved, wasted))
        quiet = AND(INDEX(near, _NEAR_STOPS + 1) <= 0, INDEX(wasted, _NEAR_STOPS + 1) > FAINT)
        sides = []
        for first, first_near in (0, 0), (far + width, _NEAR_STOPS + 1):
            wanted = block.let(
                "look further", NOT(AND(quiet, MAX(block.slice(near, first_near, _NEAR_STOPS)) > 0))
            )
            sums = self.stakes.sums(block.slice(self.scan, first, far), wanted)
            sides.append((IF(wanted, log_ratio(*sums), 1).filling((far, 1)), sums[1]))
        (left, left_wasted), (right, right_wasted) = sides
        return block.stack("balance", left, near, right), block.stack(
            "wasted", left_wasted, wasted, right_wasted
        )

    def _balance(self, z: Formula, wanted: Formula) -> Formula:
        balance = log_ratio(*self.stakes.sums(z, wanted))
        return (self.block.stack if np.ndim(z.value) else self.block.let)("balance", balance)

    def _quiet_point(self) -> tuple[Formula, Formula]:
        """The point nearest to 0 at which acting does not pay; `ENDLESS` if it always pays.

        It is a stop or the bottom of a dip between stops, whose balance comes second.
        """
        model, scan, scanned = self.model, self.scan, self.scanned
        # Where both sums have underflowed, the balance says nothing.
        quiet = (scanned <= 0) * (self._wasted_at_stops > FAINT)
        distances = self.block.stack("quiet distance", IF(quiet, ABS(scan), ENDLESS))
        nearest = self.block.let("nearest quiet stop", MIN(distances))
        before, middle, after, place = self._neighbours
        dips = (middle <= before) * (middle <= after) * (middle > 0) * (ABS(place) < nearest)
        depths = self.block.stack("dips", IF(dips, middle, ENDLESS))
        has_dip = MIN(depths) < ENDLESS
        dip, depth = self._extreme("dip", MATCH(MIN(depths), depths, 0) + 1, -1, has_dip)
        lowest_of_all = AND(MIN(depths) <= MIN(scanned), resolves(model, self.grid, dip))
        # Quiet stops equally far on both sides leave open which stretch is the nearer.
        tied = SUMPRODUCT(1 * distances.equals(nearest)) > 1
        point = first_of(
            (OR(self._no_loss_pays, SUM(self.stakes.saved).equals(0)), 0),
            (self._every_loss_pays(), ENDLESS),
            (AND(has_dip, depth <= _TOO_CLOSE), IF(depth <= 0, dip, NA())),
            (nearest < ENDLESS, IF(tied, NA(), INDEX(scan, MATCH(nearest, distances, 0)))),
            otherwise=IF(AND(lowest_of_all, self._pays_far_out()), ENDLESS, NA()),
        )
        return self.block.let("quiet point", point), depth

    def _every_loss_pays(self) -> Formula:
        """Whether acting is free and harmless, or every θ that can occur costs more than acting."""
        model = self.model
        is_free = AND(model.cost.equals(0), SUM(self.stakes.wasted).equals(0))
        faults_cost_more = (
            OR(model.side(sign).share.equals(0), model.loss_at(sign * _JUST_OVER * model.edge) > model.cost)
            for sign in SIGNS.values()
        )
        return OR(is_free, AND(model.p_null.equals(0), *faults_cost_more))

    def _pays_far_out(self) -> Formula:
        """Whether acting, which pays all along the scan, is sure to go on paying beyond it.

        Far out, a Student posterior falls back to the prior, if that has thinner tails.
        """
        model = self.model
        sides_are_sure = (
            OR(
                model.ceiling(sign) > model.cost,
                model.side(sign).share.equals(0),
                AND(model.thin, self._scales_out(sign) > 2 * model.df + 6),
            )
            for sign in SIGNS.values()
        )
        return OR(model.df.equals(0), AND(self._pays_before_data, *sides_are_sure))

    @cached_property
    def _neighbours(self) -> list[Formula]:
        """For each inner stop: the balance before it, at it and after it, and its place."""
        inner = self.scan.value.size - 2
        balances = [self.block.slice(self.scanned, first, inner) for first in range(3)]
        return [*balances, self.block.slice(self.scan, 1, inner)]

    def _hump(self, sign: Sign, start: Formula, paying: Formula) -> tuple[Formula, Formula]:
        """Where and how high the highest hump before `paying` is: a narrow window can hide between stops."""
        block = self.block
        before, middle, after, place = self._neighbours
        place = sign * place
        humps = (middle >= before) * (middle >= after) * (place >= start) * (place < paying)
        heights = block.stack("humps", IF(humps, middle, -ENDLESS))
        wanted = AND(self.model.df > 0, MAX(heights) > -1)
        top, height = self._extreme("hump", MATCH(MAX(heights), heights, 0) + 1, 1, wanted)
        return sign * top, block.let("hump's balance", IF(AND(wanted, sign * top > start), height, -ENDLESS))

    def _extreme(self, label: str, stop: Formula, sense: int, wanted: Formula) -> _Point:
        """The top (`sense` 1) or bottom between the neighbours of a stop."""
        block, let = self.block, self.block.let
        wanted = let(f"{label} wanted", wanted)
        stop = let("stop", MAX(2, MIN(self.scan.value.size - 1, stop)))
        first = let("first", INDEX(self.scan, stop - 1))
        step = let("step", (INDEX(self.scan, stop + 1) - first) / _FINE_STEPS)
        balance = self._balance(
            first + step * self.block.constants("steps", range(-1, _FINE_STEPS + 2)), wanted
        )
        inner = block.slice(balance, 1, _FINE_STEPS + 1)
        best = let("best step", MATCH((MAX if sense > 0 else MIN)(inner), inner, 0))
        before, at, after = (INDEX(balance, best + offset) for offset in range(3))
        vertex = IFERROR(MAX(-1, MIN(1, (after - before) / (4 * at - 2 * before - 2 * after))), 0)
        place = let(label, first + (best - 1 + vertex) * step)
        return _Point(place, self._balance(place, wanted))

    def _known(self, sign: Sign, distance: Formula, between_stops: Formula) -> _Point:
        """An end of the bracket, which is a stop or else the point whose balance is `between_stops`."""
        at_stop = INDEX(self.scanned, MATCH(sign * distance, self.scan, 0))
        return _Point(distance, self.block.let("its balance", IFERROR(at_stop, between_stops)))

    def _root(self, sign: Sign, low: _Point, high: _Point) -> tuple[Formula, Formula]:
        """Muller's method: the rising zero of the parabola through the last three points. Has it settled?"""
        let = self.block.let
        places = [low.place, high.place, let("middle", (low.place + high.place) / 2)]
        heights = [low.balance, high.balance]
        for _ in range(_PARABOLAS):
            # A settled point needs no more sums.
            moving = let("moving", ABS(places[-1] - places[-2]) > _SETTLED**2)
            heights.append(
                let("height", IF(moving, log_ratio(*self.stakes.sums(sign * places[-1], moving)), 0))
            )
            (x0, x1, x2), (y0, y1, y2) = places[-3:], heights[-3:]
            chord = (y2 - y1) / (x2 - x1)
            bend = let("bend", IFERROR((chord - (y1 - y0) / (x1 - x0)) / (x2 - x0), 0))
            slope = let("slope", IFERROR(chord + bend * (x2 - x1), 0))
            step = 2 * y2 / (slope + SQRT(MAX(slope**2 - 4 * y2 * bend, 0)))
            places.append(let("nearer", MAX(low.place, MIN(high.place, x2 - IFERROR(step, 0)))))
        root = places[-1]
        return root, AND(
            ABS(root - places[-2]) < _SETTLED,
            ABS(heights[-1]) < 20 * _SETTLED,
            root > low.place,
            root < high.place,
        )

    def _never_pays(self, sign: float) -> Formula:
        """Whether acting, which pays nowhere in the scan, is sure not to pay further out."""
        model = self.model
        has_tail = model.side(sign).share * (1 - model.p_null) > 0
        # Without a tail on this side, far estimates press the posterior against the nearest θ that has mass.
        nearest = self.block.let("nearest mass", sign * model.edge * IF(model.p_null > 0, 1, -_JUST_OVER))
        bounded = IF(has_tail, model.ceiling(sign), model.loss_at(nearest)) <= model.cost
        last, previous = (self.scan.value.size, self.scan.value.size - 1) if sign > 0 else (1, 2)
        falling = INDEX(self.scanned, last) < INDEX(self.scanned, previous)
        scales_needed = IF(falling, model.df + 1, 2 * model.df + 6)
        is_back_to_prior = IF(has_tail, self._scales_out(sign) > scales_needed, falling)
        settles = IF(
            model.thin,
            OR(bounded, is_back_to_prior),
            AND(bounded, has_tail, model.df > 2),
        )
        student = AND(NOT(self._pays_before_data), settles)
        return self.block.let("never pays", IF(model.df.equals(0), bounded, student))

    def _scales_out(self, sign: float) -> Formula:
        """How many of the tail's scale lengths the scan covers."""
        return (REACH + self.grid.shifts[sign] - self.model.edge) * self.model.side(sign).decay
