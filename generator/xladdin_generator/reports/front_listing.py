"""The first rows of a report, in the figures that suit its kind of data."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import inf
from typing import Any

import numpy as np

from xladdin.advice.words import DecisionKind
from xladdin.numerics.quadrature import Array
from xladdin_generator.documents.content import ListedColumn, Listing, decimals_for
from xladdin_generator.reports.finished_report import Report
from xladdin_generator.text import phrases
from xladdin_generator.text.number_formats import with_unit


@dataclass(frozen=True)
class FirstRows:
    """The first `count` rows of a report."""

    report: Report
    count: int

    def __getitem__(self, column: str) -> Any:
        return self.report.table[column][: self.count]

    @property
    def names(self) -> list[str]:
        return [*map(self.report.group, range(self.count))]

    @property
    def is_choice(self) -> bool:
        return self.report.scenario.kind is DecisionKind.CHOICE

    @property
    def has_posterior(self) -> bool:
        return "posterior_mean" in self.report.table

    @property
    def looks(self) -> list[str]:
        return ["gain" if own == "act" and self.is_choice else own for own in self["verdict"]]

    def deviations(self, values: Array) -> Array:
        """As a reader takes them: a difference between rates is in percentage points."""
        return 100 * values if self.report.are_rates else values

    def in_unit(self, heading: str) -> str:
        scenario = self.report.scenario
        unit = "log ratio" if scenario.data.ratio else scenario.words.unit
        return with_unit(heading, "points" if self.report.are_rates else unit)

    def in_money(self, heading: str, column: str) -> ListedColumn:
        decimals = decimals_for(self["action_cost"], digits=2)
        return ListedColumn(
            with_unit(heading, self.report.scenario.words.currency), self[column].tolist(), decimals
        )

    @property
    def breakevens(self) -> Array:
        """On the side of each verdict. In a choice only the right one exists."""
        on_left = (self["verdict_side"] == "left") & (not self.is_choice)
        return np.where(on_left, self["breakeven_left"], self["breakeven_right"])


def listing(shown: FirstRows) -> Listing:
    report = shown.report
    names = ListedColumn(" · ".join(report.labels) or "Group", shown.names)
    verdicts = ListedColumn("Verdict", [own or "no verdict" for own in shown["verdict"]])
    habits = zip(shown["five_percent_rule"], shown["five_percent_differs"], strict=True)
    habit = ListedColumn("5% rule", [f"would {rule}" if differs == "yes" else "" for rule, differs in habits])
    figures = [*(_of_a_choice(shown) if shown.has_posterior else _of_a_fault(shown))]
    decisions = ListedColumn("Decision", np.where(shown["verdict"] == "", "", shown["decision"]).tolist())
    sentences = decisions, ListedColumn("Note", shown["note"].tolist())
    return Listing(
        [names, *figures, *([habit] if any(habit.values) else [])], verdicts, shown.looks, sentences
    )


def _of_a_fault(shown: FirstRows) -> Iterator[ListedColumn]:
    report = shown.report
    if report.scenario.data.is_counted:
        yield ListedColumn("Count", [*map(_count_text, [shown] * shown.count, range(shown.count))])
        yield ListedColumn.of_numbers("Rate", shown["rate"], digits=2, percent=report.are_rates)
    else:
        estimate = ListedColumn.of_numbers(shown.in_unit("Estimate"), shown.deviations(shown["s"]))
        limits = map(_limit, shown.deviations(shown.breakevens).tolist(), shown["verdict_side"])
        yield estimate
        yield ListedColumn(shown.in_unit("Break-even"), [*limits], estimate.decimals)
    stake = "gain" if shown.is_choice else "loss"
    yield shown.in_money(f"{stake.capitalize()} if real", "loss_at_s")
    yield shown.in_money(f"Expected {stake}", "expected_loss")


def _of_a_choice(shown: FirstRows) -> Iterator[ListedColumn]:
    report = shown.report
    if report.scenario.data.has_control:
        level = "rate" if "rate_control" in report.table else "mean"
        control = ListedColumn.of_numbers(
            "Control", shown[f"{level}_control"], 3 if report.are_rates else 4, report.are_rates
        )
        yield control
        yield control._replace(heading="Variant", values=shown[f"{level}_variant"].tolist())
        yield ListedColumn("Lift", shown["lift"].tolist(), 1, percent=True)
    elif report.scenario.data.ratio:
        yield ListedColumn.of_numbers("Ratio", shown["ratio"], digits=4)
    else:
        yield ListedColumn.of_numbers(shown.in_unit("Estimate"), shown["s"])
    mean, low, high = (shown.deviations(shown[f"posterior_{end}"]) for end in ("mean", "low", "high"))
    likely = ListedColumn(shown.in_unit("Likely change"), mean.tolist(), decimals_for(high - low, digits=2))
    yield likely
    ends = zip(low.tolist(), high.tolist(), strict=True)
    texts = [f"{likely.text(start)} to {likely.text(end)}" if start <= end else "" for start, end in ends]
    yield ListedColumn("95% interval", texts, likely.decimals)
    yield ListedColumn("Chance better", [*map(_chance, shown["chance_better"].tolist())], 0, percent=True)
    yield shown.in_money("Expected gain", "expected_loss")
    yield shown.in_money("Value of more data", "value_of_more_data")


def _count_text(shown: FirstRows, rank: int) -> str:
    """Such as "24 of 50; stop at 20"."""
    data = shown.report.scenario.data
    count, size, target, left, right = (
        shown[name][rank] for name in ("count", "n", "target", "breakeven_left", "breakeven_right")
    )
    if not size > 0:
        return ""
    found = f"{count:,.0f} in {size:,.6g}" if data.exposure else f"{count:,.0f} of {size:,.0f}"
    if not shown["verdict"][rank]:
        return found
    if left > right:
        return f"{found}; stop at any count"
    sign, limits = -1 if data.shortfall else 1, []
    for way, breakeven in (sign, right), (-sign, left):
        if abs(breakeven) < inf:
            limits.append(f"{size * (target + sign * breakeven):z,.0f}{' or fewer' if way < 0 else ''}")
    return f"{found}; stop at {', or at '.join(limits)}" if limits else f"{found}; no count would pay"


def _limit(breakeven: float, side: str) -> float | str:
    if abs(breakeven) != inf:
        return breakeven
    return phrases.no_breakeven(breakeven if side == "right" else -breakeven)


def _chance(chance: float) -> float | str:
    """Rounding must not make it look certain."""
    return "over 99%" if chance > 0.99 else "under 1%" if chance < 0.01 else chance
