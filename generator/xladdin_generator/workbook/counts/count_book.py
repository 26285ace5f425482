"""The sheets for a count, and the tables under the inputs: how much to check, and the other rules."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from xladdin.functions.sampling import UNIT_COST
from xladdin_generator.formulas.calls.call_calculator import CallCalculator
from xladdin_generator.formulas.counts.count_cases import CalledCountCase, CountCase, PlainCountCase
from xladdin_generator.formulas.counts.rate_grid import COUNT_REACH
from xladdin_generator.formulas.fields import entry, is_allowed
from xladdin_generator.formulas.protocol import Cells
from xladdin_generator.formulas.snapshot import Snapshot
from xladdin_generator.formulas.workings import Workings
from xladdin_generator.scenario.checked_scenario import Variant
from xladdin_generator.scenario.counted import CountScenario
from xladdin_generator.solving.count_solution import best_sample_size
from xladdin_generator.workbook.about import add_about
from xladdin_generator.workbook.copies import guard_copies
from xladdin_generator.workbook.counts.count_findings import CountFindings
from xladdin_generator.workbook.counts.count_sheet import WHOLE, fill_count_sheet
from xladdin_generator.workbook.decision import TOP, USUAL_HINT, Tools, add_hint, decision_frame
from xladdin_generator.workbook.display import NO_VALUE
from xladdin_generator.workbook.inputs_panel import WIDTHS, entry_panel, unit_of
from xladdin_generator.workbook.modes import MODES
from xladdin_generator.xlsx.book import Book
from xladdin_generator.xlsx.formula import Formula, term
from xladdin_generator.xlsx.functions import IF, NA, first_of, is_blank
from xladdin_generator.xlsx.theme import AUTO

_VALUE, _LAST = 3, len(WIDTHS)
_METHOD = (
    (
        "The question",
        "A count of faults differs from what the target rate gives. Acting has a cost, and so has ignoring "
        "a real deviation θ, which is the true rate minus the target: 0.01 is one percentage point.",
    ),
    (
        "Break-even count",
        "Your beliefs and the count give the expected loss of doing nothing, by the binomial or Poisson "
        "likelihood. The break-even is the first count at which that exceeds the cost of acting.",
    ),
    ("Implied α", "The chance of reaching the break-even when the rate is on target. Each side has its own."),
    (
        "Verdict",
        "Give a low and a high value for the inputs that you are unsure of. Act if acting pays for all "
        "values in those ranges, think if it pays for some, and ignore if it pays for none. A costly "
        "count that contradicts your beliefs is never ignored.",
    ),
    ("How much to check", "A sample is worth the cost that its verdict is expected to save you."),
)
_PLAIN_LIMITS = (
    f"The formulas serve counts within {COUNT_REACH} standard errors of the target. Elsewhere, and in a few "
    "rarer cases, a result reads “out of range”. The best size is worked out at build time: once "
    "an input that it rests on changes, it reads “build again”."
)


@np.errstate(all="ignore")
def count_book(scenario: CountScenario, formulas: str = "plain") -> Book:
    return _CountBook(scenario, formulas).book


class _CountBook:
    def __init__(self, scenario: CountScenario, formulas: str) -> None:
        self.book = book = Book(scenario.words.title)
        self._sheet = sheet = decision_frame(book, "Decision", scenario.words.title)
        self._scenario, self._calculator = scenario, MODES[formulas].calculator(book)
        self._workings = Workings(book, "Chart data", stores_results=True)
        with_count = replace(scenario, model=scenario.model | {"count": scenario.count})
        self._panel = panel = entry_panel(
            sheet, TOP, with_count, self._calculator.ranges_are_free, items=scenario.settable
        )
        self._block, self._row = self._workings.block("Verdict"), panel.last_row
        self._findings = CountFindings(
            self._block, self._case(sheet.name, panel.cells), panel, scenario.settable
        )
        fill_count_sheet(Tools(book, self._calculator, self._workings), sheet, panel, self._findings)
        add_hint(sheet, USUAL_HINT)
        self._add_sampling()
        self._add_rules("Several actions, at the costs in the scenario file", scenario.rungs)
        self._add_rules("Other scenarios", scenario.variants)
        if scenario.words.note:
            sheet.put(self._row + 2, 1, scenario.words.note, "note")
        MODES[formulas].add_sheets(book)
        limits = dict(self._calculator.limits) | ({"Limits": _PLAIN_LIMITS} if formulas == "plain" else {})
        add_about(book, list(limits.items()), _METHOD, scenario.settable)
        for visible in [one for one in book.sheets if not one.hidden]:
            guard_copies(self._workings, visible)

    def _case(self, title: str, cells: Cells) -> CountCase:
        calculator = self._calculator
        if isinstance(calculator, CallCalculator):
            return CalledCountCase(calculator, calculator.workings.block(title), cells)
        return PlainCountCase(calculator.workings, title, cells)

    def _add_sampling(self) -> None:
        sheet, name, findings = self._sheet, self._scenario.amount_name, self._findings
        item = UNIT_COST if name == "size" else replace(UNIT_COST, label="Cost of a unit of exposure")
        currency = unit_of(item, self._panel.words)
        self._heading("How much to check")
        self._label(item.label, currency)
        unit_cost = entry(
            sheet, self._row, _VALUE, item, self._scenario.sampling.get("unit_cost"), "in_unit_cost"
        )

        def priced(value: Formula) -> Formula:
            return first_of(
                (is_blank(unit_cost), NO_VALUE), (is_allowed(item, unit_cost), value), otherwise=NA()
            )

        for key, label, value, form in (
            ("sample_cost", "This sample costs", priced(unit_cost * findings.sampled.amount), AUTO),
            ("sample_value", "This sample is worth", findings.case.sample_value(), AUTO),
            ("best_sample_size", f"The best {name}", priced(self._best_size(unit_cost)), WHOLE),
        ):
            self._label(label, currency if form == AUTO else None)
            sheet.put(self._row, _VALUE, findings.display.number(value), "result", form, f"out_{key}")

    def _best_size(self, unit_cost: Formula) -> Formula:
        if isinstance(self._findings.case, CalledCountCase):
            return self._findings.case.best_sample_size(unit_cost)
        unused = "count", "size", "exposure", "side"
        cells = [cell for name, cell in self._panel.cells.items() if name not in unused]
        current = Snapshot(self._workings.block("As at build time")).of([unit_cost, *cells])
        return IF(current, best_sample_size(self._scenario) or 0, "build again")

    def _add_rules(self, heading: str, variants: Sequence[Variant]) -> None:
        if variants:
            self._heading(heading)
        for variant in variants:
            cells = self._panel.cells | {name: term(value) for name, value in variant.changes.items()}
            wording = self._findings.wording._replace(amount=cells[self._scenario.amount_name])
            counts = wording.paying(self._case(variant.name, cells).limits, names_sample=True)
            self._row += 1
            self._sheet.band(self._row, 1, _VALUE - 1, variant.name, "label")
            self._sheet.band(self._row, _VALUE, _LAST, self._findings.display.number(counts), "label")

    def _heading(self, text: str) -> None:
        self._row += 2
        self._sheet.band(self._row, 1, _LAST, text, "header text")

    def _label(self, text: str, unit: Formula | None) -> None:
        """Start a row, and leave the cell for its value empty."""
        self._row += 1
        self._sheet.band(self._row, 1, _VALUE - 1, text, "label")
        self._sheet.band(self._row, _VALUE + 1, _LAST - 1, None, "label")
        self._sheet.put(self._row, _LAST, unit, "aside")
