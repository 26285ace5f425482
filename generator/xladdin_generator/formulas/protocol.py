"""What a decision sheet asks of its formulas, whether they are plain or call the add-in.

A result that cannot be had is an error value, which the sheet shows in words. Sides are keyed by sign.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, Protocol

from xladdin.advice.words import DecisionKind
from xladdin.model.problem import KINDS
from xladdin_generator.formulas.workings import Workings
from xladdin_generator.xlsx.formula import Formula, Term
from xladdin_generator.xlsx.functions import IF, is_blank

# The inputs' cells by name. `kind` is a constant, and is left out for a fault.
Cells = Mapping[str, Formula]
# A side: 1 or −1, or the cell that chooses between them.
Sign = float | Formula
# How the names begin of the cells that replace the coefficients, which are then blank.
CURVE_AT, CURVE_COST, SPECIFICATION = "loss_curve_at_", "loss_curve_cost_", "specification_"
# The blank rows under a curve's points.
SPARE_ROWS = 2


def stated_or(cell: Formula, fallback: Term) -> Formula:
    return IF(is_blank(cell), fallback, cell)


def kind_of(cells: Cells) -> DecisionKind:
    return DecisionKind(cells["kind"].value if "kind" in cells else "fault")


def left_multiple(cells: Cells) -> float:
    """What an unstated left loss is, as a multiple of the right one. Too few faults are no fault."""
    kind = kind_of(cells)
    return 0.0 if "target" in cells and kind is DecisionKind.FAULT else KINDS[kind]


def curve_rows(cells: Cells) -> list[tuple[Formula, Formula]]:
    return [
        (cells[name], cells[name.replace(CURVE_AT, CURVE_COST)])
        for name in cells
        if name.startswith(CURVE_AT)
    ]


def has_coefficients(cells: Cells) -> bool:
    return not any(name.startswith((CURVE_AT, SPECIFICATION)) for name in cells)


class Range(NamedTuple):
    low: Formula
    high: Formula


class End(NamedTuple):
    outward: Formula
    """The break-even, counted away from 0. It is ±1e300 if acting never or always pays."""
    alpha: Formula


def on_side(sign: Sign, result: Callable[[float], Formula]) -> Formula:
    return IF(sign > 0, result(1), result(-1)) if isinstance(sign, Formula) else result(sign)


def end_on_side(sign: Sign, ends: Mapping[float, End]) -> End:
    return End(on_side(sign, lambda side: ends[side].outward), on_side(sign, lambda side: ends[side].alpha))


class Band(NamedTuple):
    eager: End
    reluctant: End


class Evidence(NamedTuple):
    expected_loss: Formula
    posterior_null: Formula
    bayes_factor: Formula
    """1e300 if it is too large for a cell."""
    density: Formula
    """The prior predictive density of the estimate."""
    chance_beyond: Callable[[Formula], Formula]
    """The prior predictive chance of an estimate that far out, worked out only if the argument is true."""


class Axis(NamedTuple):
    name: str
    cells: Sequence[Formula]


class AlphaTable(NamedTuple):
    alphas: list[list[Formula]]
    current: Formula | None
    """For a table that was computed at build time: whether its inputs are still the same."""


class Sweep(Protocol):
    """One input, moved over a range while the others stay."""

    def alpha_band(self) -> Range: ...

    def tipping_point(self, s: Formula) -> Formula:
        """The value at which the decision about `s` flips; `ENDLESS` if it does not."""


class Further(Protocol):
    """What follows the verdict. Each level and each α is for the side of `sign`."""

    sign: Formula

    def extra_costs(self, alphas: Formula) -> Formula:
        """For a column of levels, the expected cost per decision above that of the implied α."""

    def own_regret(self) -> Formula:
        """What testing at the implied α costs above the best rule of all."""

    def implied_cost(self, alpha: Formula) -> Formula: ...

    def rescaled(self, alpha: Formula, factors: Sequence[float]) -> list[Formula]: ...

    def sample_value(self, next_se: Formula) -> Formula: ...

    def best_sample_size(self, sd: Formula, unit_cost: Formula) -> Formula: ...

    def sweep(self, name: str, ends: Range, wide: bool) -> Sweep:
        """Unless `wide`, the range runs from half to double."""

    def two_way(self, rows: Axis, columns: Axis) -> AlphaTable: ...


class Case(Protocol):
    """The results of one set of input cells."""

    ends: dict[float, End]

    def bands(self, ranges: Mapping[str, Range]) -> dict[float, Band]: ...

    def evidence(self, s: Formula) -> Evidence: ...

    def loss_curve(self, sign: float, span: Formula, fractions: Formula) -> tuple[Formula, Formula]:
        """Estimates on one side, out to about `span`, and their expected losses."""

    def further(self, sign: Formula) -> Further: ...


class Calculator(Protocol):
    workings: Workings
    reach: float
    """An estimate within this many standard errors is short of any break-even that is `BEYOND_REACH`."""
    ranges_are_free: bool
    """True if a range can be typed for any input, at no cost to those who type none."""

    limits: Sequence[tuple[str, str]]
    """Labelled lines for the About sheet."""
    no_result: tuple[str, str]
    """The headline and the reason to show when the formulas give no verdict."""

    def case(self, title: str, cells: Cells) -> Case: ...
