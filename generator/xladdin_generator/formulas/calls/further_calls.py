"""The further results of a case, from calls of the cell functions."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from xladdin.advice.arithmetic import ENDLESS
from xladdin.model.problem import SIGNS
from xladdin_generator.formulas.calls.caller import Caller
from xladdin_generator.formulas.protocol import AlphaTable, Axis, Cells, End, Range, end_on_side, stated_or
from xladdin_generator.formulas.workings import Block
from xladdin_generator.xlsx.formula import Formula
from xladdin_generator.xlsx.functions import IF, IFERROR, INDEX, ISNUMBER, NA


class CalledFurther:
    def __init__(
        self, caller: Caller, block: Block, cells: Cells, ends: Mapping[float, End], sign: Formula
    ) -> None:
        self._block, self._cells, self.sign = block, cells, sign
        inputs = {**cells, "side": block.let("side", IF(sign > 0, "right", "left"))}
        self._call, self._in_table = partial(caller.call, **inputs), partial(caller.call_in_table, **inputs)
        self._own_alpha = block.let("own α", end_on_side(sign, ends).alpha)

    def extra_costs(self, alphas: Formula) -> Formula:
        return self._block.stack("extra cost", self._call("alpha_regret", alpha=alphas) - self.own_regret())

    def own_regret(self) -> Formula:
        return self._call("alpha_regret", alpha=self._own_alpha)

    def implied_cost(self, alpha: Formula) -> Formula:
        return self._call("implied_cost", alpha=alpha)

    def rescaled(self, alpha: Formula, factors: Sequence[float]) -> list[Formula]:
        right = self._cells["decay"]
        decay = IF(self.sign > 0, right, stated_or(self._cells["decay_left"], right))
        return [
            self._in_table("rescale_alpha", alpha=alpha, factor=factor, decay=decay) for factor in factors
        ]

    def sample_value(self, next_se: Formula) -> Formula:
        return self._call("sample_value", next_se=next_se)

    def best_sample_size(self, sd: Formula, unit_cost: Formula) -> Formula:
        return self._call("best_sample_size", sd=sd, unit_cost=unit_cost)

    def sweep(self, name: str, ends: Range, wide: bool) -> "CalledSweep":
        return CalledSweep(self._call, self._own_alpha, name, ends)

    def two_way(self, rows: Axis, columns: Axis) -> AlphaTable:
        def alpha(down: Formula, across: Formula) -> Formula:
            # These rows share a call with the cases, so they cannot depend on the side of the verdict.
            moved = {rows.name: down, columns.name: across}
            return IF(self.sign > 0, *(self._in_table("implied_alpha", **moved, side=side) for side in SIGNS))

        return AlphaTable([[alpha(down, across) for across in columns.cells] for down in rows.cells], None)


class CalledSweep:
    def __init__(self, call: Callable[..., Formula], own_alpha: Formula, name: str, ends: Range) -> None:
        self._call, self._own_alpha, self._name, self._range = call, own_alpha, name, ends

    def alpha_band(self) -> Range:
        band = self._call("alpha_band", ranges={self._name: self._range})
        return Range(INDEX(band, 1), INDEX(band, 2))

    def tipping_point(self, s: Formula) -> Formula:
        """A decision that never flips is an error, and so is any call if the functions do not work."""
        low, high = self._range
        flip = self._call("tipping_point", s=s, vary=self._name, low=low, high=high)
        return IFERROR(flip, IF(ISNUMBER(self._own_alpha), ENDLESS, NA()))
