"""The second looks of a report, for a single sample against a target."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from xladdin.inference.comparisons import Comparison, OutcomeKind
from xladdin.inference.moments import Moments
from xladdin.inference.samples import Samples
from xladdin.inference.scatter import WIDER, Scatter, strays, wild_limit
from xladdin.inference.second_look import (
    BY_OWN_SCATTER,
    Doubt,
    if_capped,
    wild_values_sentence,
    without_stray,
    without_wild,
)
from xladdin.numerics.quadrature import Array


class OtherEstimate(NamedTuple):
    """`overturns` says whether its verdict counts, and `finding_sentence` continues its `opening`."""

    doubt: Doubt
    s: float
    se: float
    df: float
    opening: str
    only_alarms: bool


class OneSample:
    def __init__(self, values: Array, target: float, sd: float | None = None) -> None:
        """`values` has no blanks."""
        self._samples = Samples(values, np.zeros(values.size, int), 1)
        scatter = None if sd is None else Scatter(np.array([sd * sd]), np.inf)
        self._comparison = Comparison(OutcomeKind.MEASUREMENT, np.ones(1), np.array([target]), scatter)
        self._target = target
        self._limit = wild_limit(self._samples, scatter)
        self.wild: list[float] = values[abs(values - self._samples.median) > self._limit].tolist()

    @property
    def wild_note(self) -> str:
        return wild_values_sentence(self.wild) if self.wild else ""

    def other_estimates(self) -> Iterator[OtherEstimate]:
        samples, whole = self._samples, self._samples.moments
        rest, known = samples.within(self._limit), self._comparison.scatter
        if self.wild:
            opening = without_wild(len(self.wild))
            yield OtherEstimate(Doubt.WILD, *self._estimate(rest, known), opening, only_alarms=False)
        if known and rest.variance > WIDER**2 * known.variance:
            yield OtherEstimate(Doubt.WILD, *self._estimate(rest, None), BY_OWN_SCATTER, only_alarms=False)
        (stray,), others = strays(samples, known)
        if not np.isnan(stray):
            yield OtherEstimate(
                Doubt.WILD, *self._estimate(others, known), without_stray(stray), only_alarms=True
            )
        if not known:
            direction = np.sign(whole.mean - self._target)
            caps, moments = samples.capped(np.zeros(1, int), direction)
            for place, cap in enumerate(caps):
                capped = moments.at([place])
                if np.sign(capped.mean - self._target) == direction != 0:
                    opening = if_capped(cap.item(), direction.item())
                    yield OtherEstimate(
                        Doubt.SCATTER, *self._estimate(capped, None), opening, only_alarms=True
                    )

    def _estimate(self, moments: Moments, scatter: Scatter | None) -> tuple[float, float, float]:
        comparison = self._comparison._replace(scatter=scatter)
        s, se, df = comparison.estimate(moments.with_some_scatter(self._samples.moments), None)
        return s.item(), se.item(), df.item()
