"""The decision sheet for a count: the verdict and the rule, beside the inputs and the pictures."""

from xladdin.model.verdict import VERDICTS
from xladdin_generator.formulas.protocol import End
from xladdin_generator.workbook.counts.count_findings import CountFindings
from xladdin_generator.workbook.counts.count_pictures import CountPictures
from xladdin_generator.workbook.decision import (
    CHART_ROWS,
    LAST,
    RULE,
    TOP,
    ResultRow,
    Tools,
    add_checks,
    evidence_rows,
    evidence_table,
)
from xladdin_generator.workbook.inputs_panel import Panel
from xladdin_generator.xlsx.book import Area, Sheet
from xladdin_generator.xlsx.formula import Formula
from xladdin_generator.xlsx.functions import CHOOSE, IF, IFERROR, TRIM, is_blank
from xladdin_generator.xlsx.theme import PROBABILITY

WHOLE = "#,##0"


def fill_count_sheet(tools: Tools, sheet: Sheet, panel: Panel, findings: CountFindings) -> None:
    """Add the sentences, the results and the pictures."""
    headline, reason = findings.sentences(tools.calculator.no_result)
    rule = IFERROR(findings.wording.rule_sentences(findings.rule), "")
    sheet.band(2, 1, LAST, headline, "verdict", "out_headline")
    sheet.band(3, 1, LAST, reason, "reason", "out_reason")
    sheet.band(5, 1, LAST, IF(is_blank(findings.display.problem), rule, ""), "heading", "out_rule")
    sheet.heights[5] = 24
    evidence, limits = findings.evidence, [limit for own in findings.rule for limit in own.values()]
    add_checks(sheet, findings.display, *limits, evidence.expected_loss, findings.ruling.ground)
    _count_table(sheet, findings, panel, _rule_table(sheet, findings))
    pictures = CountPictures(tools.workings.block("Pictures"), findings)
    first = TOP + 9
    for top, chart in (first, pictures.chances()), (first + CHART_ROWS + 1, pictures.losses()):
        sheet.charts.append((Area(top, RULE, top + CHART_ROWS - 1, LAST), chart))


def _rule_table(sheet: Sheet, findings: CountFindings) -> dict[str, Formula]:
    display, (stated, think, act) = findings.display, findings.rule
    rows = [
        ("count_breakeven", "Break-even count", stated, WHOLE),
        ("count_alpha", "Implied α", stated, PROBABILITY),
        ("think_from", "Think from", think, WHOLE),
        ("act_from", "Act from", act, WHOLE),
        ("alpha_high", "Think if p is at most α⁺", think, PROBABILITY),
        ("alpha_low", "Act if p is at most α⁻", act, PROBABILITY),
    ]
    sheet.put(TOP, RULE, "Your rule", "header")
    sheet.row(TOP, RULE + 1, ["Left: few", "Right: many"], "header number")
    results = {}
    for row, (name, label, limits, form) in enumerate(rows, TOP + 1):
        sheet.put(row, RULE, label, "label")
        style = "key result" if limits is stated else "result"
        for column, (side, sign) in enumerate((("left", -1), ("right", 1)), RULE + 1):
            end = End(limits[sign], findings.alpha(limits, sign))
            value = display.breakeven(end, sign) if form == WHOLE else display.alpha(end)
            results[f"{name}_{side}"] = sheet.put(row, column, value, style, form, f"out_{name}_{side}")
    return results


def _count_table(sheet: Sheet, findings: CountFindings, panel: Panel, rule: dict[str, Formula]) -> None:
    on_left = TRIM(panel.cells["side"]).equals("left")
    side = IF(on_left, "left", "right")

    def reported(name: str) -> Formula:
        return IF(on_left, rule[f"{name}_left"], rule[f"{name}_right"])

    verdict = CHOOSE(findings.ruling.ground + 1, *VERDICTS)
    rows = evidence_rows(panel.kind, verdict, findings.ruling.p, findings.evidence, findings.display)
    rows = {name: row._replace(value=findings.observed(row.value)) for name, row in rows.items()}
    rows["count_breakeven"] = ResultRow("Break-even count, " & side, reported("count_breakeven"), WHOLE)
    rows["count_alpha"] = ResultRow("Implied α, " & side, reported("count_alpha"), PROBABILITY)
    for name, cell in evidence_table(sheet, "Your count", rows).items():
        sheet.book.define(f"out_{name}", cell)
