"""All that a report says of each of many estimates or counts."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from xladdin.model.beliefs import updated
from xladdin.model.counting import Count
from xladdin.model.many_estimates import Breakevens
from xladdin.model.problem import Problem, problem_from
from xladdin.model.screening import screened_rule
from xladdin.model.verdict import HABITUAL_ALPHA, Ground, Ruling, rule
from xladdin.numerics.lanes import FEW, ZERO, Lanes, like, take, where


class Assessment(NamedTuple):
    """`p` and `alpha` are for the side `direction`. The break-evens are those of the stated inputs."""

    ground: Lanes
    direction: Lanes
    p: Lanes
    alpha: Lanes
    expected_loss: Lanes
    loss_at_s: Lanes
    cost: Lanes
    breakeven_left: Lanes
    breakeven_right: Lanes
    habit_acts: Lanes
    """Whether the 5% rule acts: p is below 0.05 on a side where acting helps."""
    discounted: Lanes
    """Whether a Student posterior takes a costly estimate for noise."""


def assessed(given: Mapping[str, Lanes]) -> tuple[Lanes, ...]:
    """The fields of an `Assessment`, for lanes that are arrays and share their `ranges`."""
    if given["s"].size <= FEW:
        return (*np.transpose([_assessment(take(given, lane), rule) for lane in range(given["s"].size)]),)
    return (*_assessment(given, screened_rule),)


def _assessment(given: Mapping[str, Lanes], rule_with_ranges: Callable[..., Ruling]) -> Assessment:
    problem, se, z = problem_from(given), given["se"], given["s"] / given["se"]
    ends = Breakevens.of(given)
    ground, direction = rule_with_ranges(given, given["ranges"]) if given["ranges"] else ends.ruling(given)
    right, left = _first_paying(problem, ends.right, 1.0), _first_paying(problem, -ends.left, -1.0)
    limit, expected, loss = (
        where(direction > 0, right, left),
        updated(given).expected_loss,
        problem.loss_at(z),
    )
    discounted = like(z, 0.0)
    if problem.likelihood.falls_back:
        trusting = updated({**given, "df": like(z, np.inf)}).expected_loss
        shrunk = (expected < trusting / 2) | ((direction * (z - limit) > 0) & (expected < problem.cost))
        discounted = shrunk & (loss > problem.cost) & (ground > Ground.QUIET)
    return Assessment(
        ground=ground,
        direction=direction,
        p=problem.likelihood.tail(z, ZERO, direction),
        alpha=problem.likelihood.tail(limit, ZERO, direction),
        expected_loss=expected,
        loss_at_s=loss,
        cost=problem.cost,
        breakeven_left=left * se,
        breakeven_right=right * se,
        habit_acts=_habit_acts(problem, z),
        discounted=discounted,
    )


def _first_paying(problem: Problem, end: Lanes, direction: float) -> Lanes:
    """For a count, the estimate of the first whole one beyond the break-even at `end`."""
    likelihood = problem.likelihood
    return likelihood.z_of(likelihood.first_beyond(end, direction)) if isinstance(likelihood, Count) else end


def _habit_acts(problem: Problem, z: Lanes) -> Lanes:
    helps = where(z >= 0, problem.right.loss.positive(), problem.left.loss.positive())
    return helps & (problem.likelihood.tail(z, ZERO, where(z >= 0, 1.0, -1.0)) < HABITUAL_ALPHA)
