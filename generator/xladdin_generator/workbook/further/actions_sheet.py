"""Several actions: the rung at which each becomes the best."""

from typing import NamedTuple

from xladdin.advice.arithmetic import ENDLESS
from xladdin_generator.formulas.fields import entry, is_allowed
from xladdin_generator.scenario.further_tables import ACTION_INPUTS
from xladdin_generator.text import phrases
from xladdin_generator.workbook.display import NO_VALUE, Display
from xladdin_generator.workbook.further.frame import Context, FurtherPage
from xladdin_generator.workbook.sheet_arithmetic import filled
from xladdin_generator.xlsx.formula import Formula, term
from xladdin_generator.xlsx.functions import (
    AND,
    CHOOSE,
    IF,
    IFERROR,
    MATCH,
    MAX,
    MIN,
    NOT,
    OR,
    first_of,
    is_blank,
)
from xladdin_generator.xlsx.theme import AUTO, PROBABILITY

_BAD_ACTION = "Each action needs a cost of at least 0 and a share from 0 to 1."


class _Option(NamedTuple):
    cost: Formula
    share: Formula


def add_ladder(context: Context) -> Formula:
    """Add the sheet, and return its headline."""
    tools, scenario, panel, findings = context.tools, context.scenario, context.panel, context.findings
    page = FurtherPage(
        context, tools.book.add("Actions", (30, 11, 13, 15, 13, 11, 13, 11, 14)), "Several actions"
    )
    sheet, let = page.sheet, page.block.let
    page.header(
        "Action",
        "Cost",
        "Share of the loss removed",
        "Best above an expected loss of",
        "Left break-even",
        "Left α",
        "Right break-even",
        "Right α",
        "Status",
    )
    sheet.heights[page.row] = 42
    page.label(phrases.NO_ACTION)
    sheet.row(page.row, 2, [0, 0, *[None] * 6], "result")
    first, names, options = page.row + 1, [], []
    for action in scenario.actions:
        page.row += 1
        names.append(sheet.put(page.row, 1, action.name, "label wrapped"))
        sheet.fit(page.row, 1)
        cost_input, share_input = ACTION_INPUTS
        if action.is_called(scenario.words.action) and action.share == 1:
            cost = sheet.put(page.row, 2, panel.cells["action_cost"], "result")
        else:
            cost = entry(sheet, page.row, 2, cost_input, action.cost)
        options.append(_Option(cost, entry(sheet, page.row, 3, share_input, action.share)))
    valid = let(
        "actions are valid",
        AND(
            *(
                is_allowed(item, cell)
                for option in options
                for item, cell in zip(ACTION_INPUTS, option, strict=True)
            )
        ),
    )
    display = Display(let("problem", IF(valid, findings.display.problem, _BAD_ACTION)))
    levels = [_threshold(page, options, index) for index in range(len(options))]
    cases = [
        tools.calculator.case(
            action.name, panel.cells | {"action_cost": let("cost", IF(level < ENDLESS, level, 0))}
        )
        for action, level in zip(scenario.actions, levels, strict=True)
    ]
    always = let(
        "always passed",
        MAX(
            *(
                IF(level < ENDLESS, IF(case.ends[1].outward <= -ENDLESS, level, -1), -1)
                for level, case in zip(levels, cases, strict=True)
            )
        ),
    )
    passed = []
    for row, (level, case) in enumerate(zip(levels, cases, strict=True), first):
        reached = OR(*(end.outward < ENDLESS for end in case.ends.values()))
        ever = let("ever best", IF(level < ENDLESS, AND(level >= always, reached), False))
        passed.append(IF(ever, IF(findings.passes(case.ends, findings.s), level, -1), -1))
        shown = [(display.number(level), AUTO)]
        for sign in -1, 1:
            shown += [
                (display.breakeven(case.ends[sign], sign), AUTO),
                (display.alpha(case.ends[sign]), PROBABILITY),
            ]
        for column, (value, form) in enumerate(shown, 4):
            sheet.put(row, column, IF(IFERROR(ever, True), value, NO_VALUE), "result", form)
        sheet.put(row, 9, display.number(IF(ever, "on the ladder", "never best")), "key result")
    page.notes(["The best action has the least cost plus remaining expected loss. No ranges apply here."])
    heights = page.block.stack("passed", *passed)
    best = IF(MAX(heights) < 0, phrases.NO_ACTION, CHOOSE(MATCH(MAX(heights), heights, 0), *names))
    headline = first_of(
        (NOT(valid), _BAD_ACTION),
        (findings.unobserved, phrases.NO_ESTIMATE),
        (NOT(is_blank(findings.doubt)), findings.doubt),
        otherwise=IFERROR(filled(phrases.BEST_ACTION, action=best), tools.calculator.no_result[0]),
    )
    return page.banner(
        headline, "Take the strongest action whose break-even the estimate has passed.", "best_action"
    )


def _threshold(page: FurtherPage, options: list[_Option], index: int) -> Formula:
    """The expected loss above which an action is the best; `ENDLESS` if it never is."""
    own, let = options[index], page.block.let
    lows, highs, beaten = [], [], []
    for place, other in enumerate([_Option(term(0), term(0)), *options], -1):
        if place != index:
            step = (own.cost - other.cost) / (own.share - other.share)
            lows.append(IF(other.share < own.share, step, -ENDLESS))
            highs.append(IF(other.share > own.share, step, ENDLESS))
            cheaper = other.cost <= own.cost if place < index else other.cost < own.cost
            beaten.append(AND(other.share.equals(own.share), cheaper))
    low, high = let("beats milder actions", MAX(*lows)), let("loses to stronger ones", MIN(*highs))
    return let("threshold", IF(AND(NOT(OR(*beaten)), low < high * (1 - 1e-12)), low, ENDLESS))
