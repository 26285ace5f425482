"""The model read back in sentences, and held against decisions that the user is sure of."""

from dataclasses import replace

from xladdin.advice.read_back import outside_limits, read_back
from xladdin.functions.inputs import MODEL_INPUTS, Input, S
from xladdin_generator.formulas.fields import blank_or, entry
from xladdin_generator.formulas.plain.specification_loss import SpecificationLoss
from xladdin_generator.solving.further_text import stretches_text
from xladdin_generator.solving.reverse_check import reverse_check, sure_cases
from xladdin_generator.workbook.display import NO_VALUE
from xladdin_generator.workbook.further.answer_cells import AnswerCells
from xladdin_generator.workbook.further.frame import Context, FurtherPage
from xladdin_generator.xlsx.book import Area, Sheet
from xladdin_generator.xlsx.formula import Formula, Term
from xladdin_generator.xlsx.functions import AND, IF, IFERROR, ISNUMBER, NOT, TRIM, first_of, is_blank
from xladdin_generator.xlsx.theme import AUTO

_DECISION = Input(
    "decision", "You would", "What you are sure you would do.", kind="choice", choices=("act", "not act")
)
_ELSEWHERE = "The estimate, its standard error and any input that is not here are on the Decision sheet."
_ONLY_AS_BUILT = "This table is for the inputs that the file came with. It goes away once you change one."
_UNLINKED = "A number typed on the Decision sheet has replaced one of these answers."


def fill_in_words(
    context: Context, sheet: Sheet, answers: AnswerCells | None, best_action: Formula | None
) -> None:
    findings, last = context.findings, len(sheet.widths)
    page = FurtherPage(context, sheet, f"{context.scenario.words.title}, in words")
    headline, reason = findings.sentences
    sheet.band(5, 1, last, findings.explanation, "note")
    sheet.heights[5] = 16.5
    if answers:
        sheet.band(6, 1, last, "Your answers", "header")
        answers.add_units(context.panel.words)
        page.row = answers.row
        named = {f"in_{name}": cell for name, cell in context.panel.cells.items()}
        named |= {
            f"{end}_{name}": getattr(ends, end)
            for name, ends in context.panel.ranges.items()
            for end in ends._fields
        }
        linked = AND(*(named[name].equals(value) for name, value in answers.inputs.items()))
        replaced = context.tools.book.define("out_answer_replaced", page.block.let("replaced", NOT(linked)))
        page.row += 1
        sheet.band(page.row, 1, last, IF(replaced, _UNLINKED, _ELSEWHERE), "note")
        sheet.highlight(Area(page.row, 1, page.row, last), replaced, "warning")
        page.problem = IF(is_blank(answers.problem), findings.display.problem, answers.problem)
    page.header("What the model says. Is this what you mean?", until=last)
    for sentence in [*read_back(findings.wording, findings.stated_model), *_outside_limits(page)]:
        page.row += 1
        sheet.band(page.row, 1, last, IF(is_blank(findings.display.problem), sentence, NO_VALUE), "label")
    if sure_cases(context.scenario):
        _agreeing_values(page, _sure_decisions(page))
    page.banner(headline, reason if best_action is None else best_action & " See the Actions sheet.", "words")


def _outside_limits(page: FurtherPage) -> list[Formula]:
    findings = page.context.findings
    loss, se = findings.model.loss, findings.model.se
    if not isinstance(loss, SpecificationLoss):
        return []
    ends = {sign: end.outward for sign, end in findings.case.ends.items()}
    sentences = outside_limits(findings.wording, lambda deviation: loss.share_outside(deviation / se), ends)
    return [IFERROR(sentence, "") for sentence in sentences]


def _sure_decisions(page: FurtherPage) -> list[Formula]:
    """Returns the yellow cells."""
    scenario, findings, sheet, cells = page.context.scenario, page.context.findings, page.sheet, []
    page.header("Decisions that you are sure of", "Estimate", "You would", None, "The model")
    for s, acts in sure_cases(scenario):
        page.label("At an estimate of")
        estimate = entry(sheet, page.row, 2, replace(S, label="Estimate"), s)
        decision = entry(sheet, page.row, 3, _DECISION, "act" if acts else "not act")
        agrees = findings.passes(findings.case.ends, estimate).equals(TRIM(decision).equals("act"))
        sheet.put(page.row, 4, None, "label")
        outcome = first_of(
            (NOT(ISNUMBER(estimate)), NO_VALUE),
            # The rule rests on the standard error, which doubtful readings spoil.
            (NOT(is_blank(findings.doubt)), "see Readings"),
            (agrees, "agrees"),
            otherwise="disagrees",
        )
        shown = page.live(5, outcome, "General")
        sheet.highlight(Area(page.row, 5, page.row, 5), shown.equals("disagrees"), "warning")
        cells += [estimate, decision]
    return cells


def _agreeing_values(page: FurtherPage, decisions: list[Formula]) -> None:
    """No cell function gives these, so they are computed at build time, and shown until an input changes."""
    sheet, inputs = page.sheet, page.context.panel.cells
    check = reverse_check(page.context.scenario)
    assert check is not None
    used = [cell for name, cell in inputs.items() if name not in ("s", "side")]
    unchanged = page.context.snapshot.of([*used, *decisions])
    current = page.context.tools.book.define("out_sure_values_hold", unchanged)

    def add_row(label: Term, stated: Term, values: Term, style: str) -> None:
        page.row += 1
        sheet.put(page.row, 1, IF(current, label, ""))
        sheet.put(page.row, 2, IF(current, stated, ""), "number", AUTO)
        sheet.put(page.row, 3, IF(current, values, ""))
        sheet.highlight(Area(page.row, 1, page.row, 5), current, style)

    page.row += 1
    add_row("Changing one input, it agrees with all of them", "Stated", "At", "header")
    for name, stretches in check.agreeing_values.items():
        add_row(MODEL_INPUTS[name].label, blank_or(inputs[name]), stretches_text(stretches), "built")
    sheet.put(page.row + 1, 1, IF(current, _ONLY_AS_BUILT, ""), "note")
