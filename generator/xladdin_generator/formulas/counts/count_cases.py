"""The results of one set of input cells. One that cannot be had is an error value."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Protocol

from xladdin.advice.arithmetic import ENDLESS
from xladdin.advice.count_rules import Limits
from xladdin.model.problem import SIGNS
from xladdin_generator.formulas.calls.caller import Caller
from xladdin_generator.formulas.counts.count_solver import CountSolver
from xladdin_generator.formulas.counts.rate_grid import FAINTEST
from xladdin_generator.formulas.counts.sampled import SampledItems, sampled_in
from xladdin_generator.formulas.plain.band_search import bands_within
from xladdin_generator.formulas.protocol import Cells, End, Evidence, Range
from xladdin_generator.formulas.workings import Block, Workings
from xladdin_generator.xlsx.formula import Formula
from xladdin_generator.xlsx.functions import (
    ABS,
    AND,
    IF,
    IFERROR,
    INDEX,
    INT,
    ISNUMBER,
    MAX,
    NA,
    OR,
    SUM,
    SUMPRODUCT,
    TRANSPOSE,
)


class CountCase(Protocol):
    limits: Limits

    def bands(self, ranges: Mapping[str, Range]) -> tuple[Limits, Limits]:
        """From which counts to think, and from which to act."""

    def evidence(self, count: Formula) -> Evidence:
        """It has no density."""

    def expected_losses(self, counts: Formula) -> Formula:
        """At a column of counts."""

    def sample_value(self) -> Formula: ...


class PlainCountCase:
    def __init__(self, workings: Workings, title: str, cells: Cells) -> None:
        self._workings, self._title, self._cells = workings, title, cells
        self._block = workings.block(title)
        self._sampled = sampled_in(self._block, cells)
        self._solver = CountSolver(self._block, cells, self._sampled)
        self._grid = self._solver.grid
        self._ends = {sign: self._solver.end(sign) for sign in SIGNS.values()}
        self.limits = self._whole(self._ends)

    def bands(self, ranges: Mapping[str, Range]) -> tuple[Limits, Limits]:
        def solve(cells: Cells, _order: int) -> Callable[[float], End]:
            block = self._workings.block(f"{self._title}: a point in the ranges")
            return CountSolver(block, cells, self._sampled).end

        bands = bands_within(self._block, solve, self._cells, ranges, self._ends)
        return (
            self._whole({sign: band.eager for sign, band in bands.items()}),
            self._whole({sign: band.reluctant for sign, band in bands.items()}),
        )

    def evidence(self, count: Formula) -> Evidence:
        let, grid, p_null = self._block.let, self._grid, self._solver.model.p_null
        likelihood = self._likelihood(count)
        null, faulty = (let("evidence", SUMPRODUCT(own, likelihood)) for own in (grid.null, grid.faulty))
        posterior = p_null * null / (p_null * null + (1 - p_null) * faulty)
        resolved = AND(grid.resolves(grid.null * likelihood), grid.resolves(grid.faulty * likelihood))
        decisive = let("decisive", null < 1e-250 * faulty)
        loss = let("expected loss", grid.mean(grid.loss, likelihood))
        on_right = count >= self._sampled.usual
        fewer = SUMPRODUCT(grid.mass * self._sampled.at_most(count - on_right, grid.rate))
        return Evidence(
            loss,
            let("P(H0)", IF(posterior > FAINTEST, posterior, 0) + 0 * loss),
            let("BF10", IF(decisive, ENDLESS, IF(resolved, faulty / grid.all_shares / null, NA()))),
            NA(),
            lambda wanted: let("chance beyond", IF(wanted, IF(on_right, 1 - fewer, fewer), 1)),
        )

    def expected_losses(self, counts: Formula) -> Formula:
        block = self._block
        each = (block.let("count", INDEX(counts, row)) for row in range(1, counts.value.size + 1))
        return block.stack(
            "losses", *(self._grid.mean(self._grid.loss, self._likelihood(own)) for own in each)
        )

    def sample_value(self) -> Formula:
        grid, sampled, gain = self._grid, self._sampled, self._solver.gain
        acts = sampled.beyond(1, self.limits[1], grid.rate) + sampled.beyond(-1, self.limits[-1], grid.rate)
        value = IF(self.limits[1] > -ENDLESS, MAX(SUMPRODUCT(gain * acts) - MAX(SUM(gain), 0), 0), 0)
        # A heavy tail runs on past the last node.
        ends = OR(isinstance(sampled, SampledItems), self._solver.model.thin)
        return self._block.let("value", IF(AND(ends, ABS(SUM(grid.mass) - 1) < 1e-6), value, NA()))

    def _likelihood(self, count: Formula) -> Formula:
        served = AND(count >= self._solver.last[-1], count <= self._solver.last[1])
        likelihood = IF(served, self._grid.likelihood(count), NA())
        return self._block.stack("likelihood", likelihood.filling(self._grid.rate.value.shape))

    def _whole(self, ends: Mapping[float, End]) -> Limits:
        return {sign: self._block.let("first that pays", INT(end.outward) + 1) for sign, end in ends.items()}


class CalledCountCase:
    def __init__(self, caller: Caller, block: Block, cells: Cells) -> None:
        self._caller, self._block = caller, block
        self._model = {name: cell for name, cell in cells.items() if name not in ("side", "count")}
        self._in_table = partial(caller.call_in_table, **self._model)
        self._answers = self._in_table("count_alpha", side="right")
        self.limits = self._limits(*(self._in_table("count_breakeven", side=side) for side in SIGNS))

    def bands(self, ranges: Mapping[str, Range]) -> tuple[Limits, Limits]:
        call = partial(self._caller.call, "count_breakeven_band", ranges=ranges, **self._model)
        right, left = (self._block.table(f"band, {side}", call(side=side)) for side in SIGNS)
        return self._limits(right[0], left[0]), self._limits(right[1], left[1])

    def evidence(self, count: Formula) -> Evidence:
        loss, null, factor, chance = (
            self._in_table(f"count_{name}", count=count)
            for name in ("expected_loss", "posterior_null", "bayes_factor", "predictive_chance")
        )
        endless = self._block.let("BF10, or ∞", IFERROR(factor, IF(ISNUMBER(null), ENDLESS, NA())))
        return Evidence(loss, null, endless, NA(), lambda _: chance)

    def expected_losses(self, counts: Formula) -> Formula:
        return self._block.stack("losses", TRANSPOSE(self._in_table("count_expected_loss", count=counts)))

    def sample_value(self) -> Formula:
        return self._in_table("count_sample_value")

    def best_sample_size(self, unit_cost: Formula) -> Formula:
        """In items, or in whole units of exposure."""
        model = {name: cell for name, cell in self._model.items() if name != "size"}
        one_unit = {"exposure": 1} if "exposure" in model else {}
        return self._caller.call("count_best_sample_size", unit_cost=unit_cost, **model | one_unit)

    def _limits(self, right: Formula, left: Formula) -> Limits:
        """An infinite break-even is #N/A. So is a failed call, which also spoils α."""
        always = IFERROR(right.equals(0), False)
        return {
            sign: self._block.let(
                "first that pays", IF(always, -ENDLESS, IFERROR(sign * count, ENDLESS + self._answers))
            )
            for sign, count in ((1.0, right), (-1.0, left))
        }
