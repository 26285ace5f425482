"""One input moved over a range: how far α swings, and where the decision flips."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from xladdin.advice.arithmetic import BEYOND_REACH, ENDLESS
from xladdin.model.problem import SIGNS
from xladdin_generator.formulas.plain.band_search import BENT, parabola_top, value_within
from xladdin_generator.formulas.plain.grid import REACH
from xladdin_generator.formulas.plain.model import Model
from xladdin_generator.formulas.plain.solver import Solver
from xladdin_generator.formulas.protocol import Cells, End, Range, Sign, end_on_side, on_side, stated_or
from xladdin_generator.formulas.workings import Block
from xladdin_generator.xlsx.formula import Formula, Term, term
from xladdin_generator.xlsx.functions import (
    ABS,
    AND,
    IF,
    IFERROR,
    INDEX,
    ISNUMBER,
    LN,
    MATCH,
    MAX,
    MIN,
    NA,
    OR,
    first_of,
)

# The parts into which the range of an input that bends is cut: from half to double, or any range.
_PARTS, _PARTS_IF_WIDE = 2, 4
_STEPS = 5
# A tipping point must have settled to this share of its value.
_SETTLED = 0.01
# An estimate this many standard errors from its break-even only tells on which side the flip lies.
_CLEAR = 30
# With a smaller margin, rounding decides on which side of the flip a trial lies.
_ON_THE_FLIP = 1e-9


class _Solved(NamedTuple):
    value: Formula
    end: Callable[[Sign], End]
    """Each call adds the formulas that solve a side, so α asks for its own side alone."""


class _Trial(NamedTuple):
    value: Formula
    margin: Formula
    """How far the estimate is beyond the break-even, in the stated standard errors."""


class Stated(NamedTuple):
    """A case at its stated inputs, with the sign of the side whose α is wanted."""

    cells: Cells
    model: Model
    ends: Mapping[float, End]
    sign: Formula


class PlainSweep:
    def __init__(
        self,
        block: Block,
        solver_of: Callable[[Cells], Solver],
        stated: Stated,
        name: str,
        ends: Range,
        wide: bool,
    ) -> None:
        self._block, self._solver_of, self._name, self._range = block, solver_of, name, ends
        self._cells, self._model, self._sign = stated.cells, stated.model, stated.sign
        self._parts = (_PARTS_IF_WIDE if wide else _PARTS) if name in BENT else 1
        if self._parts == _PARTS:
            inside = [_Solved(stated.cells[name], partial(end_on_side, ends=stated.ends))]
        else:
            inside = [self._solved(self._value(part / self._parts)) for part in range(1, self._parts)]
        self._knots = [self._solved(ends.low), *inside, self._solved(ends.high)]

    def _value(self, fraction: Term) -> Formula:
        if self._parts == _PARTS:
            return self._range.low * 4 ** term(fraction)
        return value_within(self._name, self._range, fraction)

    def alpha_band(self) -> Range:
        block, model = self._block, self._model
        alphas = block.stack("α", *map(self._alpha, self._knots))
        # Three points have only one parabola.
        picks = {1: (), _PARTS: (MAX,), _PARTS_IF_WIDE: (MAX, MIN)}[self._parts]
        more = [self._turning_point(alphas, pick) for pick in picks]
        if self._name == "null_width" and self._parts == _PARTS_IF_WIDE:
            # α turns sharply where the loss at the band's edge passes the cost of acting.
            edge = on_side(self._sign, lambda side: model.reaches(side, model.cost))
            more.append(MAX(self._range.low, MIN(self._range.high, 2 * edge * model.se)))
        inside = [block.let("α", self._alpha(self._solved(value))) for value in more]
        return Range(
            block.let("least α", MIN(alphas, *inside)), block.let("greatest α", MAX(alphas, *inside))
        )

    def tipping_point(self, s: Formula) -> Formula:
        let = self._block.let

        def tried(solved: _Solved) -> _Trial:
            ends = {sign: solved.end(sign).outward for sign in SIGNS.values()}
            beyond = MAX(*(sign * s - end for sign, end in ends.items()))
            reach = REACH * (solved.value if self._name == "se" else self._model.se)
            unsure = (AND(end.equals(BEYOND_REACH), sign * s > reach) for sign, end in ends.items())
            margin = MAX(-_CLEAR, MIN(_CLEAR, beyond / self._model.se))
            return _Trial(solved.value, let("margin", IF(OR(*unsure), NA(), margin)))

        flips, previous, last = self._nearest_bracket([tried(knot) for knot in self._knots])
        # The flip always lies between `last` and `opposite`.
        opposite = previous.value
        for _ in range(_STEPS):
            trial = tried(self._solved(self._next_value(previous, last, opposite)))
            opposite = let("opposite", IF((trial.margin > 0).equals(last.margin > 0), opposite, last.value))
            previous, last = last, trial
        flip = self._next_value(previous, last, opposite)
        settled = ABS(flip - last.value) <= _SETTLED * ABS(flip)
        return let("tipping point", IF(flips, IF(settled, flip, NA()), ENDLESS))

    def _solved(self, value: Formula) -> _Solved:
        cell = self._block.let(self._name, IF(ISNUMBER(self._range.low), value, NA()))
        return _Solved(cell, self._solver_of({**self._cells, self._name: cell}).end)

    def _alpha(self, solved: _Solved) -> Formula:
        end = solved.end(self._sign)
        return IF(end.outward.equals(BEYOND_REACH), NA(), end.alpha)

    def _turning_point(self, alphas: Formula, pick: Callable[..., Formula]) -> Formula:
        """The input at the top or bottom of the parabola around the knot that `pick` chooses."""
        middle = self._block.let("knot", MAX(2, MIN(self._parts, MATCH(pick(alphas), alphas, 0))))
        left, right = ((step, LN(INDEX(alphas, middle + step) / INDEX(alphas, middle))) for step in (-1, 1))
        fraction = MAX(0, MIN(1, (middle - 1 + parabola_top(left, right)) / self._parts))
        return self._value(self._block.let("place", fraction))

    def _nearest_bracket(self, knots: Sequence[_Trial]) -> tuple[Formula, _Trial, _Trial]:
        """Whether the decision flips between any two knots, and the two nearest to the stated value."""
        block, stated = self._block, stated_or(self._cells[self._name], self._range.low)
        distances = block.stack(
            "distance to a flip",
            *(
                IF(
                    (low.margin > 0).equals(high.margin > 0),
                    ENDLESS,
                    ABS((low.value + high.value) / 2 - stated),
                )
                for low, high in pairwise(knots)
            ),
            ENDLESS,
        )
        first = block.let("bracket", MATCH(MIN(distances), distances, 0))
        values = block.stack(self._name, *(knot.value for knot in knots))
        margins = block.stack("margin", *(knot.margin for knot in knots))
        low, high = (
            _Trial(block.let("end", INDEX(values, place)), block.let("margin", INDEX(margins, place)))
            for place in (first, first + 1)
        )
        return MIN(distances) < ENDLESS, low, high

    def _next_value(self, previous: _Trial, last: _Trial, opposite: Formula) -> Formula:
        """Where the line through the last two trials meets 0, if that can be trusted; else halfway."""
        slope = (last.margin - previous.margin) / (last.value - previous.value)
        secant = self._block.let("secant", IFERROR(last.value - last.margin / slope, last.value))
        enclosed = (secant - last.value) * (secant - opposite) <= 0
        near = MAX(ABS(last.margin), ABS(previous.margin)) < _CLEAR
        value = first_of(
            (ABS(last.margin) < _ON_THE_FLIP, last.value),
            (AND(enclosed, near), secant),
            otherwise=(last.value + opposite) / 2,
        )
        return self._block.let("next value", value)
