"""What each check's row says."""

from xladdin.model.verdict import VERDICTS, Ground
from xladdin_generator.formulas.workings import Block
from xladdin_generator.logbook.answers_sheet import Given
from xladdin_generator.logbook.contents import Measure, Setup
from xladdin_generator.logbook.filtering.tracking import EXACT, LIKELY, ROUGH, Tracked
from xladdin_generator.logbook.log_sheet import FIX, RowResults
from xladdin_generator.logbook.ordering import Row
from xladdin_generator.logbook.row_readings import RowFigures
from xladdin_generator.workbook.display import NO_VALUE, OUT_OF_RANGE
from xladdin_generator.workbook.sheet_arithmetic import SheetArithmetic
from xladdin_generator.xlsx.formula import Formula, Term, term
from xladdin_generator.xlsx.functions import (
    ABS,
    AND,
    CHOOSE,
    FIXED,
    IF,
    IFERROR,
    INT,
    ISNUMBER,
    NOT,
    OR,
    TRIM,
    first_of,
    is_blank,
)

UNSURE = "unsure"
# A fault with less chance than this is not named as the reason to act.
_POSSIBLE = 0.1


class Amounts:
    """Numbers as words of a sentence."""

    def __init__(self, block: Block, setup: Setup, given: Given) -> None:
        self._math, self._setup, self._words = SheetArithmetic(block), setup, given.words
        self.action_cost = given.runs[0].model.cost
        self.action_cost_in_words = block.let("cost of acting", self.money(self.action_cost))
        # Enough for three digits of a typical fault, which is the models' unit.
        self.level_decimals = self._math.decimals(given.runs[0].model.se)

    def rounded(self, value: Formula) -> Formula:
        return FIXED(value, self._math.decimals(value * 10))

    def money(self, value: Formula) -> Formula:
        return TRIM(self.rounded(value) & " " & self._words["currency"])

    def deviation(self, theta: Formula) -> Formula:
        """Such as: 4.2 g above target."""
        if self._setup.measure is Measure.COUNTS:
            size = self.rounded(100 * ABS(theta)) & " points"
        else:
            size = TRIM(self.rounded(ABS(theta)) & " " & self._words["unit"])
        above = theta < 0 if self._setup.shortfall else theta > 0
        return size & IF(above, " above target", " below target")


def row_results(
    row: Row, finding: RowFigures, outcome: Tracked, broken: Formula, amounts: Amounts
) -> RowResults:
    """`broken` is above 0 if this row or an earlier one of its line has a problem."""
    let = row.record.let
    judged = let("judged", AND(finding.seen, broken.equals(0)))
    ground = let("ground", IF(judged, IFERROR(outcome.ground, -1), 0))
    warned = term(finding.warning).differs("")
    verdict = first_of(
        (finding.problem.differs(""), FIX),
        (is_blank(finding.level), ""),
        (broken > 0, NO_VALUE),
        (finding.inconclusive, VERDICTS[Ground.IN_BAND]),
        (NOT(judged), NO_VALUE),
        (ground < 0, UNSURE),
        (AND(warned, ground.equals(Ground.QUIET)), VERDICTS[Ground.IN_BAND]),
        otherwise=CHOOSE(ground + 1, *VERDICTS),
    )
    acts = ground.equals(Ground.BEYOND_BAND)
    disbelieved = let("disbelieved", IF(acts, AND(outcome.is_rare, NOT(_is_likely(outcome))), False))
    fault = let("fault in words", _fault_in_words(row, finding, outcome, acts, disbelieved, amounts))
    why = first_of(
        (NOT(row.used), ""),
        (finding.problem.differs(""), finding.problem),
        (is_blank(finding.level), "No figures: a missed check."),
        (broken > 0, "First fix this line's earlier row."),
        (NOT(judged), finding.obstacle),
        (warned, finding.warning),
        (acts, fault),
        (NOT(_is_known(outcome)), "This or an earlier figure is far out. A typo?"),
        (ground < 0, "Too close to call for these formulas."),
        (ground.equals(Ground.IN_BAND), "Acting pays on some of your answers only."),
        (ground > Ground.QUIET, "Costly if real, but hard to believe. Check again."),
        otherwise=fault,
    )

    def figure(value: Formula, roughly: Term) -> Formula:
        accurate = first_of(
            # A Student likelihood takes so large a deviation for noise, which the verdict does not.
            (AND(disbelieved, outcome.only_alone), OUT_OF_RANGE),
            (outcome.accuracy.equals(EXACT), value),
            (outcome.accuracy.equals(ROUGH), "about " & term(roughly)),
            otherwise=OUT_OF_RANGE,
        )
        return IF(judged, IFERROR(accurate, OUT_OF_RANGE), "")

    return RowResults(
        let("verdict", verdict),
        let("why", why),
        finding.level,
        let("chance shown", figure(outcome.posterior_null, FIXED(100 * outcome.posterior_null, 0) & "%")),
        let("loss shown", figure(outcome.expected_loss, amounts.rounded(outcome.expected_loss))),
    )


def _is_known(outcome: Tracked) -> Formula:
    return IFERROR(outcome.accuracy <= ROUGH, False)


def _is_likely(outcome: Tracked) -> Formula:
    return IFERROR(AND(outcome.accuracy <= ROUGH, outcome.fault.chance > LIKELY), False)


def _fault_in_words(
    row: Row, finding: RowFigures, outcome: Tracked, acts: Formula, disbelieved: Formula, amounts: Amounts
) -> Formula:
    """Empty unless acting pays or a fault is likely. `disbelieved` is an "act" on a rare and unlikely one."""
    likely = _is_likely(outcome)
    by_itself = IF(acts, OR(disbelieved, NOT(_is_known(outcome)), outcome.only_alone), False)
    size = row.record.let("deviation named", IF(by_itself, finding.observation.s, outcome.fault.size))
    deviation = row.record.let("deviation in words", IF(OR(acts, likely), amounts.deviation(size), ""))
    return first_of(
        (NOT(acts), IF(likely, "Probably " & deviation & ". Leave it for now.", "")),
        (disbelieved, deviation & ": a typo, or another unit?"),
        (by_itself, "This check is " & deviation & "."),
        (likely, "Probably " & deviation & "."),
        (outcome.fault.chance > _POSSIBLE, "Possibly " & deviation & "."),
        otherwise="Probably fine, but acting costs less than the risk.",
    )


def costs_of_waiting(row: Row, outcome: Tracked, shown: RowResults, amounts: Amounts) -> Formula:
    """The sentence that follows an "act". It is empty if the loss is out of range."""
    loss = IF(outcome.only_alone, outcome.loss_if_real, shown.loss)
    loss = row.record.let("cost of waiting", IF(shown.verdict.equals("act"), loss, ""))
    cost = amounts.action_cost
    waiting = IF(outcome.only_alone, " If real, waiting", " Waiting") & " costs about " & amounts.money(loss)
    earned_back = IF(AND(loss > 0, loss < cost), ": earned back within " & -INT(-cost / loss) & " checks", "")
    sentence = (
        waiting & " at each check, acting " & amounts.action_cost_in_words & " once" & earned_back & "."
    )
    return IF(ISNUMBER(loss), sentence, "")
