"""A loss that is a linear, a quadratic and a fixed part on each side."""

from collections.abc import Sequence
from typing import NamedTuple

from xladdin.advice.arithmetic import ENDLESS
from xladdin.functions.inputs import LEFT_LOSSES, RIGHT_LOSSES
from xladdin_generator.formulas.plain.loss_protocol import HAIRLINE
from xladdin_generator.formulas.protocol import Cells, left_multiple, stated_or
from xladdin_generator.formulas.workings import Block
from xladdin_generator.xlsx.formula import Formula
from xladdin_generator.xlsx.functions import ABS, AND, IF, MAX, SQRT, first_of, is_blank


class _Coefficients(NamedTuple):
    linear: Formula
    quadratic: Formula
    fixed: Formula

    def slope_part(self, distance: Formula) -> Formula:
        return (self.linear + self.quadratic * distance) * distance

    def slope_part_reaches(self, level: Formula) -> Formula:
        return IF(level > 0, 2 * level / (self.linear + SQRT(self.linear**2 + 4 * self.quadratic * level)), 0)


class CoefficientLoss:
    problem = ""

    def __init__(self, block: Block, cells: Cells, edge: Formula) -> None:
        let, se = block.let, cells["se"]
        scales = se, se**2, 1
        right = [
            let(name, stated_or(cells[name], 0) * scale)
            for name, scale in zip(RIGHT_LOSSES, scales, strict=True)
        ]
        mirrored = let("left mirrors right", AND(*(is_blank(cells[name]) for name in LEFT_LOSSES)))
        self.left_is_mirrored = mirrored
        left = [
            let(name, IF(mirrored, left_multiple(cells) * source, stated_or(cells[name], 0) * scale))
            for name, source, scale in zip(LEFT_LOSSES, right, scales, strict=True)
        ]
        self._sides, self._edge = {1.0: _Coefficients(*right), -1.0: _Coefficients(*left)}, edge
        self._ceilings = {
            sign: let("ceiling", IF(self.growth(sign) > 0, ENDLESS, MAX(side.fixed, 0)))
            for sign, side in self._sides.items()
        }

    def at(self, theta: Formula) -> Formula:
        right, left = (
            (distance > HAIRLINE) * side.slope_part(distance) + (distance > self._edge) * side.fixed
            for side, distance in zip(self._sides.values(), (theta, -theta), strict=True)
        )
        return right + left

    def ceiling(self, sign: float) -> Formula:
        return self._ceilings[sign]

    def growth(self, sign: float) -> Formula:
        return self._sides[sign].linear + self._sides[sign].quadratic

    def grows_as_a_square(self) -> Formula:
        return ABS(self._sides[1].quadratic) + ABS(self._sides[-1].quadratic) > 0

    def reaches(self, sign: float, level: Formula) -> Formula:
        side, edge = self._sides[sign], self._edge
        return first_of(
            (self.growth(sign) <= 0, edge),
            (side.slope_part(edge) > level, side.slope_part_reaches(level)),
            otherwise=MAX(edge, side.slope_part_reaches(level - side.fixed)),
        )

    def bends(self, sign: float) -> Sequence[Formula]:
        return ()
