"""How large the deviation probably is, after an estimate."""

from xladdin.functions.checks import check_scales
from xladdin.functions.decisions import MODEL
from xladdin.functions.declare import Given, declare
from xladdin.functions.inputs import NOT_NEGATIVE, OPEN_PROBABILITY, Input, S
from xladdin.model.estimation import chance_past, mean_deviation, quantile
from xladdin.model.problem import SIGNS, problem_from
from xladdin.numerics.lanes import Lanes, in_portions

LEVEL = Input("level", "Level", "The chance that the interval holds the deviation.", OPEN_PROBABILITY, 0.95)
BEYOND = Input("beyond", "Beyond", "The size that the deviation must exceed.", NOT_NEGATIVE, 0, unit="{unit}")
_REQUIRED = "s se p_null decay"
_ARGUMENTS = f"{_REQUIRED} null_width df"
_EXAMPLE = {"s": 0.25, "se": 0.1, "p_null": 0.5, "decay": 4}


@declare(
    S,
    *MODEL,
    arguments=_ARGUMENTS,
    required=_REQUIRED,
    checks=[check_scales],
    example=_EXAMPLE,
    outputs=("Posterior mean",),
)
def posterior_mean(given: Given) -> Lanes:
    """The best guess of the true deviation, after seeing the estimate s.

    It is E[θ | S]. The cans seem 0.25 off: how far off are they likely to be?
    """
    return mean_deviation(given)


@declare(
    S,
    *MODEL,
    LEVEL,
    arguments=f"{_ARGUMENTS} level",
    required=_REQUIRED,
    checks=[check_scales],
    example=_EXAMPLE,
    outputs=("Low", "High"),
)
def posterior_interval(given: Given) -> tuple[Lanes, ...]:
    """The range in which the true deviation lies with 95% chance, or another level, after seeing s.

    Each end leaves out half of the remaining chance. An end is exactly 0 where that cuts through a point
    null. The cans seem 0.25 off: how far off can they be?
    """
    problem, z, outside = problem_from(given), given["s"] / given["se"], (1 - given["level"]) / 2
    return tuple(given["se"] * in_portions(quantile, z, problem, z, end) for end in (outside, 1 - outside))


@declare(
    S,
    *MODEL,
    BEYOND,
    arguments=f"{_ARGUMENTS} beyond side",
    required=_REQUIRED,
    checks=[check_scales],
    example=_EXAMPLE,
    outputs=("Chance",),
)
def posterior_chance(given: Given) -> Lanes:
    """The chance that the true deviation is above 0, or beyond another size, after seeing s.

    It is P(θ > beyond | S), and on the left P(θ < −beyond | S). A point null counts for neither side.
    The variant seems 0.25 better: how likely is it to be better at all?
    """
    se = given["se"]
    return chance_past(problem_from(given), given["s"] / se, SIGNS[given["side"]], given["beyond"] / se)
