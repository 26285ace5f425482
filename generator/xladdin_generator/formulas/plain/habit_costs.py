"""What another significance level costs and implies, live on a case's own nodes."""

from collections.abc import Mapping

from xladdin.advice.arithmetic import BEYOND_REACH
from xladdin_generator.formulas.plain.distributions import critical_gap, tail_chance
from xladdin_generator.formulas.plain.grid import resolves
from xladdin_generator.formulas.plain.next_sample import cost_of_errors
from xladdin_generator.formulas.plain.solver import Solver
from xladdin_generator.formulas.protocol import End, on_side
from xladdin_generator.formulas.workings import Block
from xladdin_generator.xlsx.formula import Formula
from xladdin_generator.xlsx.functions import (
    ABS,
    AND,
    IF,
    INDEX,
    MAX,
    MIN,
    MMULT,
    NA,
    NOT,
    OR,
    SUM,
    SUMPRODUCT,
    TRANSPOSE,
    first_of,
)

_WAY_THERE = [step / 8 for step in range(8)] + [0.999, 1]


class HabitCosts:
    """`sign` is the side in question. Distances are in standard errors, counted outward on that side."""

    def __init__(self, block: Block, solver: Solver, ends: Mapping[float, End], sign: Formula) -> None:
        self._block, self._solver, self._model, self._sign = block, solver, solver.model, sign
        right, left = (
            IF(ABS(end.outward) < BEYOND_REACH, end.outward / solver.model.se, end.outward)
            for end in ends.values()
        )
        self._other = block.let("other end", IF(sign > 0, left, right))
        self._theta, self._net = sign * solver.grid.theta, solver.stakes.net
        self._own_gain = self._gain_beyond(block.let("own end", IF(sign > 0, right, left)), sign)

    def own_regret(self) -> Formula:
        """0, unless a Student likelihood makes acting stop to pay again beyond a break-even."""
        stakes = self._solver.stakes
        own = SUM(stakes.saved) - self._own_gain - self._gain_beyond(self._other, -self._sign)
        regret = MAX(own - cost_of_errors(self._block, stakes), 0)
        return self._block.let("regret of own α", IF(self._model.df.equals(0), 0, regret))

    def extra_costs(self, alphas: Formula) -> Formula:
        """For a column of levels, the expected cost per decision above that of the case's own."""
        block, solver, df = self._block, self._solver, self._model.df
        critical = block.stack("critical value", critical_gap(alphas, df))
        # The other side already acts beyond its own break-even.
        start = block.stack("acts beyond", IF(critical > -self._other, critical, -self._other))
        extra = self._own_gain - MMULT(tail_chance(start - TRANSPOSE(self._theta), df), self._net)
        served = AND(*(resolves(self._model, solver.grid, self._sign * end(start)) for end in (MAX, MIN)))
        return block.stack("extra cost", IF(served, extra, NA()).filling(extra.value.shape))

    def _gain_beyond(self, end: Formula, sign: Formula) -> Formula:
        """The expected gain of acting beyond a break-even on the side of `sign`."""
        model = self._model
        # The nodes would cut an infinite expected loss short.
        infinite = OR(
            on_side(sign, lambda side: OR(model.is_infinite(side, 1), model.is_infinite(side, -1))),
            AND(NOT(model.thin), model.df.equals(1), model.loss.grows_as_a_square()),
        )
        gain = SUMPRODUCT(self._net * tail_chance(end - sign * self._solver.grid.theta, model.df))
        known = first_of(
            (end > BEYOND_REACH, IF(infinite, NA(), 0)), (ABS(end) < BEYOND_REACH, gain), otherwise=NA()
        )
        return self._block.let("gain beyond the break-even", known)

    def implied_cost(self, alpha: Formula) -> Formula:
        """The expected loss at the critical value, if it is rising there to a height not reached before."""
        block, solver, model = self._block, self._solver, self._model
        z = block.let("critical value", self._sign * critical_gap(alpha, model.df))
        way = block.constants("way there", _WAY_THERE)
        points = block.stack("way there", z * way + self._sign * (way - 1) * (way > 0.99))
        losses = block.stack("expected loss", solver.expected_losses(points))
        size = len(_WAY_THERE)
        before, middle, after = (block.slice(losses, first, size - 2) for first in range(3))
        cost = INDEX(losses, size)
        higher_hump = SUMPRODUCT((middle > before) * (middle > after) * (middle > cost)) > 0
        positive = on_side(self._sign, model.is_costly)
        fits = AND(
            positive, cost >= 0, cost > INDEX(losses, size - 1), OR(z * self._sign < 0, NOT(higher_hump))
        )
        return block.let("implied cost", IF(AND(fits, resolves(model, solver.grid, z)), cost, NA()))
