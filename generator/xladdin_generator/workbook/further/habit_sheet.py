"""What testing at a habitual level costs."""

from dataclasses import replace

import numpy as np

from xladdin.functions.habit import ALPHA
from xladdin.model.verdict import HABITUAL_ALPHA
from xladdin_generator.formulas.fields import is_allowed
from xladdin_generator.formulas.plain.distributions import tail_chance
from xladdin_generator.formulas.plain.grid import NEAR
from xladdin_generator.solving.further import RESCALE_FACTORS
from xladdin_generator.text import phrases
from xladdin_generator.workbook.chart_data import x_data
from xladdin_generator.workbook.display import NO_VALUE
from xladdin_generator.workbook.further.frame import Context, FurtherPage
from xladdin_generator.workbook.sheet_arithmetic import filled
from xladdin_generator.xlsx.book import Area, Chart, Series
from xladdin_generator.xlsx.formula import Formula, term
from xladdin_generator.xlsx.functions import ABS, FIXED, IF, IFERROR, INDEX, INT, MAX, MIN, NA, TRIM, first_of
from xladdin_generator.xlsx.theme import PROBABILITY

_CURVE = np.linspace(0, 1, 21)
_LEAST_DRAWN = 1e-8


def add_habit(context: Context) -> None:
    findings, habit = context.findings, context.further
    page = FurtherPage(context, context.tools.book.add("Habit", (44, 13, 10, 2, 44, 44)), "What habit costs")
    let = page.block.let
    page.header("Your habit", until=3)
    cell = page.entry(replace(ALPHA, label="The level you test at"), HABITUAL_ALPHA, "0.0#%")
    alpha = let("habitual α", IF(is_allowed(ALPHA, cell), cell, NA()))
    extra = let("extra cost", INDEX(habit.extra_costs(page.block.stack("levels", alpha, alpha)), 1))
    cost = habit.implied_cost(alpha)
    own = page.on_side(findings.case.ends)
    page.label("Your own α")
    page.sheet.put(page.row, 2, findings.display.alpha(own), "result", PROBABILITY)
    for label, value, name in (
        ("Extra cost of the habit, per decision", extra, "out_habit_cost"),
        ("Cost of acting that would justify it", cost, "out_implied_cost"),
        ("Its regret, against the best rule of all", extra + habit.own_regret(), "out_alpha_regret"),
    ):
        page.label(label)
        page.live(2, IFERROR(value, NO_VALUE), name=name)
        page.sheet.put(page.row, 3, findings.words["currency"] & "", "aside")

    page.header("If the habit was right, and then…", "α becomes", until=3)
    for factor, rescaled in zip(RESCALE_FACTORS, habit.rescaled(alpha, RESCALE_FACTORS), strict=True):
        page.label(f"acting costs {factor:g} times as much")
        page.live(2, IFERROR(rescaled, NO_VALUE), PROBABILITY)
    page.notes(
        [
            "The second table assumes fixed losses and a point null.",
            "A change in the odds that nothing is wrong acts alike.",
        ]
    )
    page.sheet.charts.append((Area(6, 5, 25, 6), _chart(page, own.alpha, alpha, extra)))

    percent = 100 * alpha
    level = let("level", FIXED(percent, IF(ABS(percent - INT(percent + 0.5)) < 1e-9, 0, 2)) & "%")
    no_figure = first_of(
        (IFERROR(alpha > 0, False).equals(False), f"The level you test at must be {ALPHA.allowed}."),
        (IFERROR(own.alpha >= 1, False), "Acting pays at any estimate, so any test costs you."),
        otherwise="The cost of this habit is infinite, or beyond what the formulas can work out.",
    )
    size = let("size", findings.money(ABS(extra)))
    headline = IF(
        extra >= 0,
        *(filled(text, alpha=level, cost=size) for text in (phrases.HABIT_COST, phrases.HABIT_GAIN)),
    )
    reason = filled(phrases.IMPLIED_COST, alpha=level, cost=findings.money(cost))
    no_reason = IFERROR(filled(phrases.NO_IMPLIED_COST, alpha=level), "")
    page.banner(
        IFERROR(headline, no_figure),
        TRIM(IFERROR(reason, no_reason) & " These figures are for " & page.side() & "."),
        "habit",
    )


def _chart(page: FurtherPage, own: Formula, alpha: Formula, extra: Formula) -> Chart:
    findings, block = page.context.findings, page.block
    greatest, least = (
        page.on_side({1: right, -1: left}).alpha
        for right, left in zip(findings.bands[1], findings.bands[-1], strict=True)
    )
    floor = block.let("least drawn", MAX(_LEAST_DRAWN, tail_chance(term(NEAR - 0.5), findings.model.df)))
    low = block.let("from", MAX(floor, MIN(IF(least > 0, least, alpha), alpha) / 3))
    high = block.let("to", MIN(0.95, 2.5 * MAX(IF(greatest < 1, greatest, alpha), alpha)))
    levels = block.stack("α", low * (high / low) ** block.constants("fractions", _CURVE))
    costs = block.stack("extra cost", page.context.further.extra_costs(levels))

    def drawn(level: Formula) -> Formula:
        return x_data(block, MAX(low, MIN(high, level)), HABITUAL_ALPHA)

    def upright(name: str, level: Formula, place: str) -> Series:
        x = drawn(level)
        label = block.let("label", IF(x.equals(level), name, " "))
        y = block.stack("y", 0, IF(x.equals(level), 0.9 * MAX(costs), 0))
        return Series(label, block.stack("x", x, x), y, "marker", label=place, listed=False)

    best = drawn(own)
    habit = block.let("name", IFERROR("Your habit, " & findings.money(extra), " "))
    return Chart(
        "Expected cost per decision, above that of your own α",
        "Significance level α (log scale)",
        "Extra cost",
        [
            Series("Extra cost", x_data(block, levels, HABITUAL_ALPHA), costs),
            upright("α⁻", least, "l"),
            upright("α⁺", greatest, "r"),
            Series("Your own α", best, block.let("none", IF(best.equals(own), 0, NA())), "main", points=True),
            Series(habit, drawn(alpha), block.let("habit", extra), "observed", points=True),
        ],
        x_format="[<0.0001]0E+00;[<0.01]0.0#%;0%",
        log_x=True,
    )
