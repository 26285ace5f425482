"""Which input matters: a tornado chart of α, and a two-way table."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from xladdin.functions.inputs import MODEL_INPUTS
from xladdin.model.problem import SIGNS
from xladdin_generator.formulas.fields import entry
from xladdin_generator.formulas.protocol import Axis, Range, Sweep
from xladdin_generator.scenario.spans import scaled, varied_inputs
from xladdin_generator.workbook.chart_data import x_data, y_data
from xladdin_generator.workbook.display import NO_VALUE
from xladdin_generator.workbook.further.frame import Context, FurtherPage
from xladdin_generator.xlsx.book import Area, Chart, Series
from xladdin_generator.xlsx.formula import Formula, Term
from xladdin_generator.xlsx.functions import (
    CHOOSE,
    IF,
    IFERROR,
    INDEX,
    ISNUMBER,
    MATCH,
    MAX,
    MIN,
    SUMPRODUCT,
    is_blank,
)
from xladdin_generator.xlsx.theme import AUTO, PROBABILITY

_CHART_ROWS = 16
_UNKNOWN, _NOT_STATED = -1, -0.5
_BUILT = "The grey table holds only for the inputs that this file came with. All else follows your changes."
_OTHER_INPUTS = "For other inputs, name them under [two_way] in the scenario file and build again."


class Span(NamedTuple):
    """How far an input is moved. Both ends are empty text if it has no value."""

    ends: Range
    source: Term
    sweep: Sweep


def spans_of(context: Context) -> dict[str, Span]:
    """Each input that matters on either side, over its range or else from half to double."""
    scenario, panel, block = context.scenario, context.panel, context.tools.workings.block("Spans")
    sides = (replace(scenario, model=scenario.model | {"side": side}) for side in SIGNS)
    spans = {}
    for name in dict.fromkeys(name for side in sides for name in varied_inputs(side)):
        cell = panel.cells[name]
        half, double = (scaled(name, cell, factor) for factor in (0.5, 2))
        ends = [IF(ISNUMBER(cell), pick(half, double), "") for pick in (MIN, MAX)]
        source: Term = "odds ½ to 2×" if name in ("p_null", "share_right") else "½ to 2×"
        if name in panel.ranges:
            unranged = is_blank(panel.ranges[name].low)
            ends = [IF(unranged, *pair) for pair in zip(ends, panel.ranges[name], strict=True)]
            source = IF(unranged, source, "yours")
        cells = Range(*(block.let(name, IFERROR(end, "")) for end in ends))
        spans[name] = Span(cells, source, context.further.sweep(name, cells, wide=name in panel.ranges))
    return spans


def add_what_matters(context: Context, spans: Mapping[str, Span]) -> None:
    _, across = context.scenario.two_way.values()
    widths = (30, *[14] * max(7, len(across)))
    page = FurtherPage(
        context, context.tools.book.add("What matters", widths, one_page=True), "Which input matters?"
    )
    page.row += _CHART_ROWS - 1
    bands = {name: span.sweep.alpha_band() for name, span in spans.items()}
    swings = {
        name: IF(is_blank(spans[name].ends.low), _NOT_STATED, IFERROR(high - low, _UNKNOWN))
        for name, (low, high) in bands.items()
    }
    names = sorted(spans, key=lambda name: -swings[name].value)
    page.header("Each input alone", "From", "To", "Least α", "Greatest α", "Range")
    for name in names:
        _row(page, name, spans[name], bands[name])
    sizes = page.block.stack("swing", *(swings[name] for name in names))
    chart = _chart(page, {name: bands[name] for name in names}, sizes)
    page.sheet.charts.append((Area(6, 1, 4 + _CHART_ROWS, len(widths)), chart))
    _two_way(page)
    widest = CHOOSE(MATCH(MAX(sizes), sizes, 0), *(MODEL_INPUTS[name].label for name in names))
    headline = IF(
        MIN(sizes).equals(_UNKNOWN),
        "Not all of the swings are known for these inputs.",
        IF(MAX(sizes) > 0, "What moves α most: " & widest & ".", "No input alone moves α."),
    )
    reason = "Each bar shows α for " & page.side() & ", while one input moves and the others stay."
    page.banner(headline, reason, "matters")


def _row(page: FurtherPage, name: str, span: Span, band: Range) -> None:
    page.label(MODEL_INPUTS[name].label)
    page.sheet.row(page.row, 2, span.ends, "result", AUTO)
    for column, alpha in enumerate(band, 4):
        page.live(column, IF(is_blank(span.ends.low), NO_VALUE, alpha), PROBABILITY)
    page.sheet.put(page.row, 6, span.source, "aside number")


def _chart(page: FurtherPage, bands: Mapping[str, Range], sizes: Formula) -> Chart:
    block, usable = page.block, is_blank(page.problem)
    own = page.on_side(page.context.findings.case.ends).alpha
    positions = block.constants("position", range(1, len(bands) + 1))

    def series(name: str, alphas: Formula, heights: Term, look: str) -> Series:
        y = y_data(block, heights + 0 * alphas, usable)
        return Series(name, x_data(block, alphas), y, look, label="r", listed=False)

    bars = []
    for position, (name, band) in enumerate(bands.items(), 1):
        size = INDEX(sizes, position)
        height = block.let(
            "height", SUMPRODUCT((sizes < size) + sizes.equals(size) * (positions >= position))
        )
        bars.append(series(MODEL_INPUTS[name].label, block.stack("α", *band), height, "bar"))
    stated = series(
        "As stated", block.stack("α", own, own), block.stack("height", 0, len(bands) + 0.7), "threshold"
    )
    # An unseen point leaves room for the longest label.
    room = x_data(block, 1.35 * MAX(own, *(IFERROR(high, 0) for _, high in bands.values())))
    margin = Series("Margin", room, block.let("height", 0), "marker", listed=False)
    return Chart(
        "How far each input moves α",
        "Implied α",
        "Input, widest swing first",
        [*bars, stated, margin],
        y_format=";;;",
        x_format="0.0%",
    )


def _two_way(page: FurtherPage) -> None:
    sheet = page.sheet
    (rows, down), (columns, across) = page.context.scenario.two_way.items()
    row_input, column_input = MODEL_INPUTS[rows], MODEL_INPUTS[columns]
    page.row += 2
    sheet.put(page.row, 1, "Implied α for two inputs", "header")
    sheet.band(page.row, 2, 1 + len(across), column_input.label, "header text")
    page.label(row_input.label)
    tops = [entry(sheet, page.row, column, column_input, value) for column, value in enumerate(across, 2)]
    lefts = [entry(sheet, row, 1, row_input, value) for row, value in enumerate(down, page.row + 1)]
    alphas, current = page.context.further.two_way(Axis(rows, lefts), Axis(columns, tops))
    for in_row in alphas:
        page.row += 1
        for column, alpha in enumerate(in_row, 2):
            shown = IFERROR(alpha, NO_VALUE)
            if current is None:
                page.live(column, shown, PROBABILITY)
            else:
                page.live(column, IF(current, shown, "out of date"), PROBABILITY, style="built")
    page.notes([_OTHER_INPUTS] if current is None else [_BUILT, _OTHER_INPUTS])
