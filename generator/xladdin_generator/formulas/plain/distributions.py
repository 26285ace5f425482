"""Likelihoods and prior tails as formulas, in standard errors. A `df` of 0 means normal."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from xladdin.functions.inputs import MODEL_INPUTS
from xladdin.model.priors import TAILS
from xladdin_generator.xlsx.formula import Formula, Term
from xladdin_generator.xlsx.functions import (
    ABS,
    ATAN,
    BETADIST,
    BETAINV,
    CHOOSE,
    EXP,
    GAMMALN,
    IF,
    LN,
    NA,
    NORMDIST,
    NORMSDIST,
    NORMSINV,
    PI,
    SIGN,
    SQRT,
    TAN,
    TRIM,
    first_of,
    is_blank,
)

# Beyond this a Student likelihood is normal to every digit that the sheet promises.
NORMAL_DF = 1e9
# A power is quicker than EXP and LN, but an error in LibreOffice if it underflows. Up to here it does not.
_MOST_DF_FOR_POWER = 15
_ROOT_TWO_PI = SQRT(2 * PI())


def kernel(z: Formula, theta: Term, df: Formula) -> Formula:
    """The likelihood, scaled to 1 at its peak. A column of `z` against a row of `theta` gives a table."""
    gap, is_normal = z - theta, df.equals(0)
    normal = NORMDIST(gap.used_if(is_normal.value), 0, 1, False) * _ROOT_TWO_PI
    base, power = 1 + gap.used_if(not is_normal.value) ** 2 / df, (df + 1) / -2
    student = IF(df <= _MOST_DF_FOR_POWER, base**power, EXP(LN(base) * power))
    chosen = IF(is_normal, normal, student)
    # An error in df spoils the whole table.
    return chosen.filling(gap.value.shape) if np.ndim(gap.value) else chosen


def peak_density(df: Formula) -> Formula:
    student = EXP(GAMMALN((df + 1) / 2) - GAMMALN(df / 2)) / SQRT(df * PI())
    return IF(df.equals(0), 1 / _ROOT_TWO_PI, student)


def tail_chance(gap: Formula, df: Formula) -> Formula:
    """The chance of a greater gap. Excel's TDIST would cut a fractional df to a whole number."""
    student = (gap <= 0) * (0.5 + (gap < 0) / 2) + SIGN(gap) * BETADIST(df / (df + gap**2), df / 2, 0.5) / 2
    return IF(df.equals(0), NORMSDIST(-gap), student)


def critical_gap(alpha: Formula, df: Formula) -> Formula:
    """The gap whose `tail_chance` is `alpha`."""
    student = SIGN(0.5 - alpha) * SQRT(df / BETAINV(1 - ABS(1 - 2 * alpha), df / 2, 0.5) - df)
    return IF(df.equals(0), -NORMSINV(alpha), IF(alpha.equals(0.5), 0, student))


class TailFormulas(NamedTuple):
    density: Callable[[Formula], Term]
    reach: float
    """How many scale lengths out the tail stops counting."""
    pull: Callable[[Formula, Formula], Term]
    """How far a tail with this decay draws an estimate at this distance toward the band."""
    thin: bool
    """True if it is thinner than any Student likelihood."""
    quantile: Callable[[Formula], Term]
    """How many scale lengths out this share of the tail is left."""
    within: Callable[[Formula], Term]
    """The share of the tail short of so many scale lengths."""


_TAILS = {
    "exponential": TailFormulas(
        density=lambda x: EXP(-x),
        reach=40,
        pull=lambda decay, _: decay,
        thin=True,
        quantile=lambda share: -LN(share),
        within=lambda x: 1 - EXP(-x),
    ),
    "normal": TailFormulas(
        density=lambda x: SQRT(2 / PI()) * EXP(x**2 / -2),
        reach=10,
        pull=lambda decay, distance: distance * decay**2 / (1 + decay**2),
        thin=True,
        quantile=lambda share: -NORMSINV(share / 2),
        within=lambda x: 1 - 2 * NORMSDIST(-x),
    ),
    "cauchy": TailFormulas(
        density=lambda x: 2 / PI() / (1 + x**2),
        reach=1e7,
        pull=lambda *_: 0,
        thin=False,
        quantile=lambda share: 1 / TAN(share * PI() / 2),
        within=lambda x: 2 / PI() * ATAN(x),
    ),
}


def shape_of(prior: Formula) -> Formula:
    """The position, from 1, of the tail that a cell names."""
    name = TRIM(IF(is_blank(prior), MODEL_INPUTS["prior"].default, prior))
    return first_of(*((name.equals(known), number) for number, known in enumerate(TAILS, 1)), otherwise=NA())


def for_tail(shape: Formula, pick: Callable[[TailFormulas], Term]) -> Formula:
    """`pick` of the tail whose position among the priors, from 1, is in `shape`."""
    return CHOOSE(shape, *(pick(_TAILS[name]) for name in TAILS))


def tail_quantile(shape: Formula, share: Formula) -> Formula:
    return for_tail(shape, lambda tail: tail.quantile(share))
