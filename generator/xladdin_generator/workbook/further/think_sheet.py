"""The price of more thought: what another sample is worth, and which input would settle the matter."""

from collections.abc import Mapping

from xladdin.advice.arithmetic import BEYOND_REACH, ENDLESS
from xladdin.functions.inputs import MODEL_INPUTS
from xladdin_generator.formulas.fields import blank_or, is_allowed
from xladdin_generator.formulas.plain.distributions import tail_chance
from xladdin_generator.formulas.protocol import End, Sweep, stated_or
from xladdin_generator.scenario.further_tables import SAMPLING
from xladdin_generator.text import phrases
from xladdin_generator.workbook.display import NO_VALUE
from xladdin_generator.workbook.further.frame import Context, FurtherPage
from xladdin_generator.workbook.sheet_arithmetic import filled
from xladdin_generator.xlsx.formula import Formula
from xladdin_generator.xlsx.functions import (
    ABS,
    AND,
    FIXED,
    IF,
    IFERROR,
    ISNUMBER,
    MAX,
    NA,
    OR,
    is_blank,
)
from xladdin_generator.xlsx.theme import AUTO, PROBABILITY

_NO_FLIP = "not in this range"


def add_thinking(context: Context, sweeps: Mapping[str, Sweep]) -> None:
    findings, further = context.findings, context.further
    page = FurtherPage(
        context, context.tools.book.add("Think", (52, 14, 14, 14, 16, 14)), "Is more thought worth it?"
    )
    let = page.block.let
    page.header("Another sample", until=3)
    cells = {name: page.entry(item, context.scenario.sampling.get(name)) for name, item in SAMPLING.items()}
    cells["next_se"] = stated_or(cells["next_se"], context.panel.cells["se"])
    next_se, sd, unit_cost = (
        let(name, IF(IFERROR(is_allowed(item, cells[name]), False), cells[name], NA()))
        for name, item in SAMPLING.items()
    )
    value, size = further.sample_value(next_se), further.best_sample_size(sd, unit_cost)
    has_costs = AND(ISNUMBER(sd), ISNUMBER(unit_cost))
    page.label(IF(findings.unobserved, "Its value, before any data", "Its value, after your estimate"))
    page.live(2, IF(ISNUMBER(next_se), value, NO_VALUE), name="out_sample_value")
    page.sheet.put(page.row, 3, findings.words["currency"] & "", "aside")
    page.label("Best size for a new sample")
    page.live(2, IF(has_costs, size, NO_VALUE), "#,##0", name="out_best_sample_size")
    page.sheet.put(page.row, 3, "items", "aside")
    _tipping_points(page, sweeps)
    _false_alarms(page)
    page.notes(
        [
            "A blank standard error means a sample as precise as the one you have.",
            "The chance of “think” counts estimates inside the band, on both sides.",
        ]
    )
    worth = filled(phrases.SAMPLE_VALUE, next_se=findings.deviation(next_se), value=findings.money(value))
    sized = IF(size > 0, filled(phrases.BEST_SIZE, size=FIXED(size, 0)), phrases.NO_SAMPLE)
    page.banner(
        IF(
            ISNUMBER(next_se),
            IFERROR(worth, "Another sample has no value that can be worked out."),
            "The standard error of the next sample must be a number above 0, or blank.",
        ),
        IF(
            has_costs,
            IFERROR(sized, "No best sample size can be worked out."),
            "For the best sample size, give the spread and the cost of one item, as numbers above 0.",
        ),
        "think",
    )


def _tipping_points(page: FurtherPage, sweeps: Mapping[str, Sweep]) -> None:
    context, findings = page.context, page.context.findings
    if not context.scenario.ranges:
        return
    page.header("Which input would settle it?", "Stated", "Low", "High", "Decision flips at")
    for name in context.scenario.ranges:
        stated, ends = context.panel.cells[name], context.panel.ranges[name]
        page.label(MODEL_INPUTS[name].label)
        page.sheet.row(page.row, 2, [blank_or(cell) for cell in (stated, *ends)], "result", AUTO)
        flip = page.block.let("flips at", sweeps[name].tipping_point(findings.s))
        shown = IF(OR(findings.unobserved, is_blank(ends.low)), NO_VALUE, IF(flip < ENDLESS, flip, _NO_FLIP))
        page.live(5, shown, name=f"out_tipping_{name}")


def _false_alarms(page: FurtherPage) -> None:
    model, bands = page.context.findings.model, page.context.findings.bands.values()

    def beyond(end: End) -> Formula:
        endless = IF(end.outward.equals(BEYOND_REACH), NA(), IF(end.outward > 0, 0, 1))
        return page.block.let(
            "beyond",
            IF(ABS(end.outward) < BEYOND_REACH, tail_chance(end.outward / model.se, model.df), endless),
        )

    ignore, not_act = (
        page.block.let("inside", MAX(0, 1 - beyond(right) - beyond(left)))
        for right, left in zip(*bands, strict=True)
    )
    page.header("A process that is exactly on target gets", "How often")
    for verdict, chance in ("ignore", ignore), ("think", not_act - ignore), ("act", 1 - not_act):
        page.label(f"the verdict “{verdict}”")
        page.live(2, chance, PROBABILITY, f"out_{verdict}_chance")
    page.label("Needless thought, as a share of all decisions")
    page.live(2, model.p_null * (not_act - ignore), PROBABILITY)
