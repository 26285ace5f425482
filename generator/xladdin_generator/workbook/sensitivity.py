"""The sensitivity table, in the form of de Vos's Table 2, and a sheet for each scenario."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from math import inf
from typing import Any

from xladdin.advice.arithmetic import BEYOND_REACH
from xladdin.functions.inputs import LEFT_LOSSES, RIGHT_LOSSES
from xladdin_generator.formulas.fields import blank_or, entry, input_problem
from xladdin_generator.formulas.protocol import Case
from xladdin_generator.scenario.checked_scenario import Scenario, Variant
from xladdin_generator.scenario.loading import PRINTED_KEYS
from xladdin_generator.scenario.model_tables import SETTABLE
from xladdin_generator.scenario.spans import scaled
from xladdin_generator.workbook.decision import TOP, Tools, add_hint, decision_frame, fill_decision
from xladdin_generator.workbook.display import NO_VALUE, Display, display_for
from xladdin_generator.workbook.findings import reported_end
from xladdin_generator.workbook.inputs_panel import Panel, linked_panel
from xladdin_generator.xlsx.book import Sheet
from xladdin_generator.xlsx.formula import Formula
from xladdin_generator.xlsx.functions import ABS, IF, IFERROR, ISNUMBER, NOT, is_blank
from xladdin_generator.xlsx.theme import AUTO, PROBABILITY

_OUTPUTS = dict(zip(PRINTED_KEYS, ("Break-even", "Implied α", "P(H0) there", "BF10 there"), strict=True))
_FORMATS = dict(zip(PRINTED_KEYS, (AUTO, PROBABILITY, "0.000", AUTO), strict=True))
# As far as an infinite df or cap needs to go in a cell, where a blank means "as on the decision sheet".
_UNLIMITED = 1e30


class SensitivitySheet:
    def __init__(self, tools: Tools, scenario: Scenario, base: Panel) -> None:
        self.tools, self.scenario, self.base = tools, scenario, base
        self.variants = scenario.variants or _usual_variants(scenario, base.cells)
        self.inputs = [name for name in SETTABLE if any(name in variant.changes for variant in self.variants)]
        self.printed = [
            key for key in PRINTED_KEYS if any(key in variant.printed for variant in self.variants)
        ]
        widths = [34, *[12] * len(self.inputs), *[12] * (len(_OUTPUTS) + len(self.printed))]
        self.sheet: Sheet = tools.book.add("Sensitivity", widths)

    def fill(self, case: Case, display: Display) -> None:
        """`case` and `display` are the decision sheet's."""
        sheet, row = self.sheet, 3
        sheet.put(1, 1, "How α depends on the inputs", "title")
        sheet.heights[1] = 27
        sheet.put(
            2, 1, "A blank input is as on the Decision sheet. Results are for the side chosen there.", "note"
        )
        for number, (heading, variants) in enumerate(
            groupby(self.variants, key=lambda variant: variant.table)
        ):
            row = self._header(row + 1, heading)
            rows = list(variants)
            if number == 0 and rows[0].changes:
                sheet.put(row, 1, "As on the Decision sheet", "label")
                sheet.row(row, 2, [blank_or(self.base.cells[name]) for name in self.inputs], "result", AUTO)
                self._outputs(row, self.base.cells, case, display, {})
                row += 1
            for variant in rows:
                self._variant(row, variant, display)
                row += 1
        for note in filter(None, (*self.scenario.table_notes, self.scenario.words.note)):
            row += 1
            sheet.put(row, 1, note, "note")

    def _header(self, row: int, heading: str) -> int:
        if heading:
            self.sheet.put(row, 1, heading, "heading")
            row += 1
        inputs = [f"{SETTABLE[name].label} {SETTABLE[name].symbol}".strip() for name in self.inputs]
        outputs = [
            text
            for key, label in _OUTPUTS.items()
            for text in [label, "Printed"][: 1 + (key in self.printed)]
        ]
        self.sheet.put(row, 1, "Scenario", "header")
        self.sheet.row(row, 2, inputs + outputs, "header number")
        self.sheet.heights[row] = 42
        return row + 1

    def _variant(self, row: int, variant: Variant, stated: Display) -> None:
        tools, base, sheet = self.tools, self.base, self.sheet
        sheet.put(row, 1, variant.name, "label wrapped")
        sheet.fit(row, 1)
        own = {}
        for column, name in enumerate(self.inputs, 2):
            value = variant.changes.get(name)
            if isinstance(value, Formula):
                own[name] = sheet.put(row, column, value, "result", AUTO)
            else:
                own[name] = entry(sheet, row, column, SETTABLE[name], _UNLIMITED if value == inf else value)
        sources = {
            name: IF(is_blank(own[name]), blank_or(cell), own[name]) if name in own else blank_or(cell)
            for name, cell in base.cells.items()
            if name in SETTABLE
        }
        if self.scenario.variants:
            page = decision_frame(tools.book, variant.name, variant.name)
            panel = linked_panel(
                page, TOP, sources, {name: NOT(is_blank(cell)) for name, cell in own.items()}, base
            )
            add_hint(
                page, "Change these inputs on the Decision and Sensitivity sheets. No ranges apply here."
            )
            findings = fill_decision(tools, page, panel, self.scenario.words.note, named=False)
            cells, case, display = panel.cells, findings.case, findings.display
        else:
            block = tools.workings.block(variant.name)
            cells = base.cells | {name: block.let(name, source) for name, source in sources.items()}
            case = tools.calculator.case(variant.name, cells)
            display = display_for(block, input_problem(SETTABLE, cells), stated.problem)
        self._outputs(row, cells, case, display, variant.printed)

    def _outputs(
        self, row: int, cells: Mapping[str, Formula], case: Case, display: Display, printed: Mapping[str, Any]
    ) -> None:
        block = self.tools.workings.block(f"Sensitivity, row {row}")
        end, sign = reported_end(block, cells, case.ends)
        finite = block.let("has a break-even", ABS(end.outward) < BEYOND_REACH)
        evidence = case.evidence(block.let("break-even", IF(finite, sign * end.outward, 0)))
        there = (
            IF(finite, value, NO_VALUE) for value in (evidence.posterior_null, display.bayes_factor(evidence))
        )
        values = (display.breakeven(end, sign), display.alpha(end), *map(display.number, there))
        column = 2 + len(self.inputs)
        for key, value in zip(PRINTED_KEYS, values, strict=True):
            self.sheet.put(
                row, column, value, "key result" if key == "implied_alpha" else "result", _FORMATS[key]
            )
            column += 1
            if key in self.printed:
                self.sheet.put(
                    row,
                    column,
                    printed.get(key),
                    "aside number",
                    "0.00%" if key == "implied_alpha" else "0.00",
                )
                column += 1


def _usual_variants(scenario: Scenario, cells: Mapping[str, Formula]) -> Sequence[Variant]:
    """Each input that matters most, halved and doubled. These formulas follow the decision sheet."""
    variants = []
    losses = [name for name in (*RIGHT_LOSSES, *LEFT_LOSSES) if scenario.model.get(name)]
    groups = {
        "Cost of acting": ["action_cost"],
        "Losses": losses,
        "Odds that nothing is wrong": ["p_null"],
        "Decay": ["decay"],
        "Null band": ["null_width"] if scenario.model.get("null_width") else [],
        "Standard error": ["se"],
    }
    for label, names in groups.items():
        for word, factor in (("halved", 0.5), ("doubled", 2)) if names else ():
            changed = {name: scaled(name, cells[name], factor) for name in names}
            usable = {
                name: IF(ISNUMBER(cells[name]), IFERROR(value, ""), "") for name, value in changed.items()
            }
            variants.append(Variant(f"{label} {word}", usable))
    return variants
