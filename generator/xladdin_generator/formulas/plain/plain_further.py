"""The further results of a case in plain formulas. Only the two-way table is computed at build time."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import xladdin
from xladdin.advice.arithmetic import BEYOND_REACH
from xladdin.functions.inputs import MODEL_INPUTS
from xladdin.model.problem import SIGNS
from xladdin_generator.formulas.plain.distributions import critical_gap
from xladdin_generator.formulas.plain.estimate import evidence_in
from xladdin_generator.formulas.plain.grid import ROUGH, grid_in
from xladdin_generator.formulas.plain.habit_costs import HabitCosts
from xladdin_generator.formulas.plain.model import model_in
from xladdin_generator.formulas.plain.next_sample import Prospect, best_size, prospect_of
from xladdin_generator.formulas.plain.solver import Solver
from xladdin_generator.formulas.plain.sweep import PlainSweep, Stated
from xladdin_generator.formulas.protocol import SPECIFICATION, AlphaTable, Axis, Cells, End, Range, curve_rows
from xladdin_generator.formulas.snapshot import Snapshot
from xladdin_generator.formulas.workings import Workings
from xladdin_generator.xlsx.formula import Formula, term
from xladdin_generator.xlsx.functions import IF, MAX, NA


def _as_keywords(cells: Cells) -> dict[str, Any]:
    """What the cells hold at build time, as the functions take it."""
    values = {name: cell.value for name, cell in cells.items() if cell.value not in (None, "")}
    points = [(at.value, cost.value) for at, cost in curve_rows(cells) if at.value is not None]
    limits = {
        name.removeprefix(SPECIFICATION): values[name] for name in values if name.startswith(SPECIFICATION)
    }
    single = {name: value for name, value in values.items() if name in (*MODEL_INPUTS, "kind")}
    return single | {"loss_curve": points or None, "specification": limits or None}


class PlainFurther:
    def __init__(
        self, workings: Workings, cells: Cells, solver: Solver, ends: Mapping[float, End], sign: Formula
    ) -> None:
        self._workings, self._cells, self._model, self.sign = workings, cells, solver.model, sign
        self._block = workings.block("Further results")
        self._stated = Stated(cells, solver.model, ends, sign)
        habit = HabitCosts(self._block, solver, ends, sign)
        self.extra_costs, self.own_regret = habit.extra_costs, habit.own_regret
        self.implied_cost = habit.implied_cost

    def rescaled(self, alpha: Formula, factors: Sequence[float]) -> list[Formula]:
        """At even odds and a fixed loss of 1 + 1/B, acting at a cost of 1 pays where BF10 exceeds B."""
        block, model = self._workings.block("Rescaled α"), self._model
        decay = block.let("decay", IF(self.sign > 0, model.right.decay, model.left.decay))
        stated = {"se": 1, "action_cost": 1, "p_null": 0.5, "share_right": 1, "loss_fixed": 2}
        simple = {name: term(stated.get(name, "")) for name in MODEL_INPUTS}
        simple |= {"decay": decay, "df": self._cells["df"], "prior": self._cells["prior"]}
        even, critical = model_in(block, simple), block.let("critical value", critical_gap(alpha, model.df))
        grid = grid_in(block, even, {1: critical, -1: -critical}, ROUGH)
        factor_now = evidence_in(block, even, grid, critical).bayes_factor
        losses = (block.let("fixed loss", 1 + 1 / (factor * factor_now)) for factor in factors)
        ends = (self._solver({**simple, "loss_fixed": loss}).end(1) for loss in losses)
        return [IF(end.outward.equals(BEYOND_REACH), NA(), end.alpha) for end in ends]

    def sample_value(self, next_se: Formula) -> Formula:
        now, after = self._prospect(next_se)
        return self._block.let("value of the sample", MAX(now - after, 0))

    def best_sample_size(self, sd: Formula, unit_cost: Formula) -> Formula:
        now = self._prospect(self._cells["se"]).now
        return best_size(self._workings.block("Best sample size"), self._prospect, now, sd, unit_cost)

    def sweep(self, name: str, ends: Range, wide: bool) -> PlainSweep:
        block = self._workings.block(f"Over the range of {name}")
        return PlainSweep(block, self._solver, self._stated, name, ends, wide)

    def two_way(self, rows: Axis, columns: Axis) -> AlphaTable:
        model = {
            name: cell
            for name, cell in self._cells.items()
            if name not in ("s", "side", rows.name, columns.name)
        }
        current = Snapshot(self._block).of([*model.values(), *rows.cells, *columns.cells])
        inputs = _as_keywords(model)

        def alpha(down: Formula, across: Formula, side: str) -> Formula:
            with suppress(xladdin.InputError):
                return term(
                    xladdin.implied_alpha(
                        **inputs | {rows.name: down.value, columns.name: across.value}, side=side
                    )
                )
            return NA()

        alphas = [
            [IF(self.sign > 0, *(alpha(down, across, side) for side in SIGNS)) for across in columns.cells]
            for down in rows.cells
        ]
        return AlphaTable(alphas, current)

    def _prospect(self, next_se: Formula) -> Prospect:
        return prospect_of(self._workings.block("Another sample"), self._cells, self._cells["s"], next_se)

    def _solver(self, cells: Cells) -> Solver:
        block = self._workings.block("Other inputs")
        return Solver(block, model_in(block, cells), ROUGH)
