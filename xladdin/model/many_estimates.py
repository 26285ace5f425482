"""Break-evens and verdicts for arrays of estimates, most of which differ only in `s`, `se` and `df`."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

import numpy as np

from xladdin.model.band import Ranges
from xladdin.model.breakeven import breakeven
from xladdin.model.problem import problem_from
from xladdin.model.screening import screened_rule, without_data
from xladdin.model.verdict import Ruling, rule
from xladdin.numerics.interpolation import interpolated, polynomials
from xladdin.numerics.lanes import Lanes, anywhere, patch

Inputs = Mapping[str, Lanes]

# The searches for one polynomial cost about as much as screening so many estimates.
_WORTH_A_POLYNOMIAL = 500


class Breakevens(NamedTuple):
    """Counted outward, in standard errors."""

    right: Lanes
    left: Lanes

    @classmethod
    def of(cls, given: Inputs, method: Callable[..., Lanes] = interpolated) -> "Breakevens":
        right = method(partial(_breakeven, 1.0), without_data(given), "se")
        # A quiet interval that does not hold 0 has no mirror image.
        if not anywhere(np.isfinite(right) & (right <= 0)) and problem_from(given).is_symmetric():
            return cls(right, right)
        return cls(right, method(partial(_breakeven, -1.0), without_data(given), "se"))

    def ruling(self, given: Inputs) -> Ruling:
        """`rule` with no ranges."""
        ends = {1.0: self.right * given["se"], -1.0: self.left * given["se"]}
        return rule(given, {}, lambda _inputs, _ranges, direction, _greatest: ends[direction])


def _breakeven(direction: float, given: Inputs) -> Lanes:
    return breakeven(problem_from(given), direction)


def rule_of_many(given: Inputs, ranges: Ranges) -> Ruling:
    """`rule` for arrays, with no range on `se` or `df`."""
    if ranges or given["s"].size < _WORTH_A_POLYNOMIAL:
        return screened_rule(given, ranges)
    ends = Breakevens.of(given, partial(polynomials, shortest_run=_WORTH_A_POLYNOMIAL))
    unknown = np.isnan(ends).any(axis=0)
    ruling = patch((np.nan, np.nan), ~unknown, Breakevens.ruling, ends, given)
    return Ruling(*patch(ruling, unknown, screened_rule, given, ranges))
