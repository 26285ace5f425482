"""A decision sheet: the verdict, beside the inputs, the results and the pictures."""

from collections.abc import Mapping
from typing import NamedTuple

from xladdin.advice.verdicts import LABELS
from xladdin.advice.words import DecisionKind
from xladdin_generator.formulas.protocol import Calculator, Evidence
from xladdin_generator.formulas.workings import Workings
from xladdin_generator.workbook import inputs_panel
from xladdin_generator.workbook.copies import UNSEEN
from xladdin_generator.workbook.display import Display
from xladdin_generator.workbook.findings import Findings
from xladdin_generator.workbook.inputs_panel import Panel
from xladdin_generator.workbook.pictures import Pictures
from xladdin_generator.xlsx.book import Area, Book, Sheet
from xladdin_generator.xlsx.formula import Formula, Term
from xladdin_generator.xlsx.functions import AND, IF, NOT, is_blank
from xladdin_generator.xlsx.theme import AUTO, PROBABILITY

TOP = 6
_WIDTHS = (*inputs_panel.WIDTHS, 2, 23, 12, 12, 2, 29, 12)
RULE, EVIDENCE, LAST = 8, 12, 13
CHART_ROWS = 16
USUAL_HINT = "Change the yellow boxes. Select one to read what it means."


class Tools(NamedTuple):
    """What all of a workbook's sheets share."""

    book: Book
    calculator: Calculator
    workings: Workings
    """For the verdicts and the charts' data."""


class ResultRow(NamedTuple):
    label: Term
    value: Formula
    number_format: str


def add_hint(sheet: Sheet, hint: Term, style: str = "note") -> None:
    sheet.put(4, 1, hint, style)


def decision_frame(book: Book, name: str, title: str) -> Sheet:
    sheet = book.add(name, _WIDTHS, one_page=True)
    sheet.put(1, 1, title, "title")
    sheet.heights |= {1: 27, 2: 30, 3: 21}
    return sheet


def fill_decision(tools: Tools, sheet: Sheet, panel: Panel, note: str, named: bool) -> Findings:
    """Add all but the inputs and the hint. On the main sheet, which is `named`, each result gets its name."""
    findings = Findings(tools.workings.block(f"{sheet.name}: verdict"), tools.calculator, sheet.name, panel)
    headline, reason = findings.sentences
    sheet.band(2, 1, LAST, headline, "verdict", "out_headline" if named else None)
    sheet.band(3, 1, LAST, reason, "reason", "out_reason" if named else None)
    sheet.band(5, 1, LAST, findings.explanation, "text", "out_explanation" if named else None)
    ends = [end.outward for sign, band in findings.bands.items() for end in (findings.case.ends[sign], *band)]
    add_checks(sheet, findings.display, *ends, findings.evidence.expected_loss, findings.ground)
    results = _rule_table(sheet, findings, bool(panel.ranges)) | _estimate_table(sheet, findings)
    for name, cell in results.items() if named else ():
        tools.book.define(f"out_{name}", cell)
    pictures = Pictures(tools.workings.block(f"{sheet.name}: pictures"), findings)
    first = TOP + 9
    second = max(first + CHART_ROWS + 1, panel.last_row + 2)
    sheet.charts += [
        (Area(first, RULE, second - 2, LAST), pictures.losses()),
        (Area(second, 1, second + CHART_ROWS - 1, RULE - 2), pictures.beliefs()),
        (Area(second, RULE, second + CHART_ROWS - 1, LAST), pictures.p_values()),
    ]
    if note:
        sheet.put(second + CHART_ROWS, 1, note, "note")
    return findings


def add_checks(sheet: Sheet, display: Display, *results: Formula) -> None:
    solved = display.solved(*results)
    status = IF(solved, "Checks: all passed", "Checks: some results are out of range. See the About sheet.")
    valid = is_blank(display.problem)
    sheet.band(4, RULE, LAST, IF(valid, status, "Checks: an input is not valid"), "note")
    failed = sheet.put(1, RULE, 1 * NOT(AND(valid, solved)), number_format=UNSEEN)
    sheet.highlight(Area(4, RULE, 4, LAST), failed.equals(1), "warning")


def _rule_table(sheet: Sheet, findings: Findings, banded: bool) -> dict[str, Formula]:
    display = findings.display
    rows = [
        ("breakeven_s", "Break-even", AUTO, "key result"),
        ("implied_alpha", "Implied α", PROBABILITY, "key result"),
    ]
    if banded:
        rows += [
            ("think_beyond", "Think beyond", AUTO, "result"),
            ("act_beyond", "Act beyond", AUTO, "result"),
            ("alpha_high", "Think if p is below α⁺", PROBABILITY, "result"),
            ("alpha_low", "Act if p is below α⁻", PROBABILITY, "result"),
        ]
    sheet.put(TOP, RULE, "Your rule", "header")
    sheet.row(TOP, RULE + 1, ["Left", "Right"], "header number")
    for row, (_, label, _, _) in enumerate(rows, TOP + 1):
        sheet.put(row, RULE, label, "label")
    results = {}
    for column, (side, sign) in enumerate((("left", -1), ("right", 1)), RULE + 1):
        stated, band = findings.case.ends[sign], findings.bands[sign]
        values = [display.breakeven(stated, sign), display.alpha(stated)]
        values += [*(display.breakeven(end, sign) for end in band), *map(display.alpha, band)]
        for row, ((name, _, number_format, style), value) in enumerate(
            zip(rows, values, strict=False), TOP + 1
        ):
            results[f"{name}_{side}"] = sheet.put(row, column, value, style, number_format)
    return results


def _estimate_table(sheet: Sheet, findings: Findings) -> dict[str, Formula]:
    display, end, sign = findings.display, findings.reported, findings.reported_sign
    side = IF(sign > 0, "right", "left")
    rows = evidence_rows(findings.wording.kind, findings.verdict, findings.p, findings.evidence, display)
    rows = {name: row._replace(value=findings.observed(row.value)) for name, row in rows.items()}
    rows["breakeven_s"] = ResultRow("Break-even, " & side, display.breakeven(end, sign), AUTO)
    rows["implied_alpha"] = ResultRow("Implied α, " & side, display.alpha(end), PROBABILITY)
    return evidence_table(sheet, "Your estimate", rows)


def evidence_rows(
    kind: DecisionKind, verdict: Formula, p: Formula, evidence: Evidence, display: Display
) -> dict[str, ResultRow]:
    """The results that need an estimate or a count."""
    labels = LABELS[kind]
    return {
        "verdict": ResultRow("Verdict", verdict, "General"),
        "p": ResultRow("p-value, one-sided", p, PROBABILITY),
        "expected_loss": ResultRow(labels["expected_loss"], evidence.expected_loss, AUTO),
        "posterior_null": ResultRow(
            f"{labels['posterior_null']}, P(H0)", evidence.posterior_null, PROBABILITY
        ),
        "bayes_factor": ResultRow("Bayes factor, BF10", display.bayes_factor(evidence), AUTO),
    }


def evidence_table(sheet: Sheet, heading: str, rows: Mapping[str, ResultRow]) -> dict[str, Formula]:
    sheet.band(TOP, EVIDENCE, LAST, heading, "header")
    results = {}
    for row, (name, (label, value, form)) in enumerate(rows.items(), TOP + 1):
        sheet.put(row, EVIDENCE, label, "label")
        results[name] = sheet.put(row, LAST, value, "key result" if name == "verdict" else "result", form)
    return results
