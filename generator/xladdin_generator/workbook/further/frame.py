"""The frame that the further sheets share."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from xladdin.functions.inputs import Input
from xladdin.model.problem import SIGNS
from xladdin_generator.formulas.fields import entry
from xladdin_generator.formulas.protocol import End, Further, end_on_side
from xladdin_generator.formulas.snapshot import Snapshot
from xladdin_generator.scenario.checked_scenario import Scenario
from xladdin_generator.workbook.decision import Tools
from xladdin_generator.workbook.findings import Findings
from xladdin_generator.workbook.inputs_panel import Panel, unit_of
from xladdin_generator.xlsx.book import Sheet
from xladdin_generator.xlsx.formula import Formula, Term
from xladdin_generator.xlsx.functions import IF, IFERROR, is_blank
from xladdin_generator.xlsx.theme import AUTO


class Context(NamedTuple):
    """All that a further sheet draws on."""

    tools: Tools
    scenario: Scenario
    panel: Panel
    findings: Findings
    further: Further
    snapshot: Snapshot


def side_in_question(findings: Findings) -> Formula:
    """The sign of the verdict's side, or without an estimate that of the side that the user asked for.

    A side on which nothing is lost has no level to test at, so the other one stands in.
    """
    let, model = findings.block.let, findings.model
    direction = IFERROR(findings.direction, IF(findings.s < 0, -1, 1))
    costly = let("side of the estimate", IF(model.is_costly(1), IF(model.is_costly(-1), direction, 1), -1))
    return let("side in question", IF(findings.unobserved, findings.reported_sign, costly))


class FurtherPage:
    """A title, a headline with its reason, and then rows that `row` counts."""

    def __init__(self, context: Context, sheet: Sheet, title: str) -> None:
        self.context, self.sheet, self.row = context, sheet, 5
        self.block = context.tools.workings.block(sheet.name)
        self.problem = context.findings.display.problem
        sheet.put(1, 1, title, "title")
        sheet.heights |= {1: 27, 2: 30, 3: 21, 4: 5, 5: 5}

    def banner(self, headline: Term, reason: Term, name: str) -> Formula:
        """Write the top rows, and return the first."""
        sheet, last, problem = self.sheet, len(self.sheet.widths), self.problem
        top = sheet.band(
            2, 1, last, IF(is_blank(problem), headline, "Check the inputs."), "verdict", f"out_{name}"
        )
        sheet.band(3, 1, last, IF(is_blank(problem), reason, problem), "reason")
        return top

    def side(self) -> Formula:
        """The side that this sheet's α and levels are for, in the user's words."""
        findings, on_right = self.context.findings, self.context.further.sign > 0
        right, left = (findings.wording.say(f"{{{side}}} (the {side} side)") for side in SIGNS)
        return self.block.let("side", IF(on_right, right, left))

    def on_side(self, ends: Mapping[float, End]) -> End:
        end = end_on_side(self.context.further.sign, ends)
        return End(*(self.block.let("on that side", part) for part in end))

    def header(self, *labels: str | None, until: int | None = None) -> None:
        """Start a table, a row below the last."""
        self.row += 1 if self.row == 5 else 2
        self.sheet.put(self.row, 1, labels[0], "header")
        padding = [None] * ((until or len(labels)) - len(labels))
        self.sheet.row(self.row, 2, [*labels[1:], *padding], "header number")

    def label(self, text: Term) -> None:
        """Start a row."""
        self.row += 1
        self.sheet.put(self.row, 1, text, "label")

    def entry(self, item: Input, value: Any, form: str = "General") -> Formula:
        self.label(item.label)
        self.sheet.put(self.row, 3, unit_of(item, self.context.panel.words), "aside")
        return entry(self.sheet, self.row, 2, item, value, f"in_{item.name}", form)

    def live(
        self, column: int, value: Term, form: str = AUTO, name: str | None = None, style: str = "result"
    ) -> Formula:
        return self.sheet.put(
            self.row, column, self.context.findings.display.number(value), style, form, name
        )

    def notes(self, lines: Sequence[Term]) -> None:
        self.row += 1
        for line in lines:
            self.row += 1
            self.sheet.put(self.row, 1, line, "note")
