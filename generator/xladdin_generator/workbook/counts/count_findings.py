"""The rule and the verdict of a count's input cells, and their sentences."""

from collections.abc import Mapping

from xladdin.advice.arithmetic import ENDLESS
from xladdin.advice.count_rules import CountRule, CountWording, JudgedCount, Limits
from xladdin.advice.wording import Wording
from xladdin.functions.inputs import Input
from xladdin.model.problem import SIGNS
from xladdin.model.verdict import RARE_SHARE
from xladdin_generator.formulas.counts.count_cases import CountCase
from xladdin_generator.formulas.counts.rate_grid import share_of_tail
from xladdin_generator.formulas.counts.sampled import Sampled, sampled_in
from xladdin_generator.formulas.fields import input_problem, problems_of_ranges
from xladdin_generator.formulas.plain.model import Model, model_in
from xladdin_generator.formulas.protocol import Band, End, Evidence, stated_or
from xladdin_generator.formulas.ruling import LiveRuling
from xladdin_generator.formulas.workings import Block
from xladdin_generator.workbook.display import NO_VALUE, display_for
from xladdin_generator.workbook.inputs_panel import Panel
from xladdin_generator.workbook.sheet_arithmetic import SheetArithmetic
from xladdin_generator.xlsx.formula import Formula, Term
from xladdin_generator.xlsx.functions import ABS, AND, IF, IFERROR, INT, OR, first_of, is_blank


class CountFindings:
    """Until a count is given, `count` is the nearest to the target."""

    def __init__(self, block: Block, case: CountCase, panel: Panel, items: Mapping[str, Input]) -> None:
        self.case, cells = case, panel.cells
        self.sampled = sampled = sampled_in(block, cells)
        self.model = model_in(block, sampled.as_estimate(cells))
        self.display = display_for(
            block,
            input_problem(items, cells),
            _sample_problem(panel, items),
            *problems_of_ranges(items, cells, panel.ranges),
            self.model.loss.problem,
        )
        wording = Wording(SheetArithmetic(block), panel.kind, panel.words, 0)
        self.wording = CountWording(wording, sampled.amount, sampled.target, "exposure" in cells)
        self.rule = CountRule(case.limits, *case.bands(panel.ranges))
        self.unobserved = block.let("no count", is_blank(cells["count"]))
        self.count = block.let("count", stated_or(cells["count"], INT(sampled.usual + 0.5)))
        self.evidence = case.evidence(self.count)
        self.ruling = _CountRuling(block, self.model, sampled, self.rule, self.evidence, self.count)

    def alpha(self, limits: Limits, sign: float) -> Formula:
        return self.sampled.beyond(sign, limits[sign], self.sampled.target)

    def observed(self, value: Term) -> Formula:
        """A result that needs a count, as it is shown."""
        return self.display.number(IF(self.unobserved, NO_VALUE, value))

    def sentences(self, no_result: tuple[str, str]) -> tuple[Formula, Formula]:
        """The headline and the reason, as they are shown."""
        ruling, problem = self.ruling, self.display.problem
        judged = JudgedCount(
            self.count, ruling.ground, ruling.direction, ruling.p, ruling.loss_at_s, self.model.cost
        )
        headline, reason = self.wording.advise(judged, self.rule)
        return (
            first_of(
                (problem.differs(""), "No verdict: check the inputs."),
                (self.unobserved, "No count yet: type the count that you found, to get a verdict."),
                otherwise=IFERROR(headline, no_result[0]),
            ),
            first_of(
                (problem.differs(""), problem),
                (self.unobserved, "The rule below holds for any sample like this one."),
                otherwise=IFERROR(reason, no_result[1]),
            ),
        )


class _CountRuling(LiveRuling):
    def __init__(
        self,
        block: Block,
        model: Model,
        sampled: Sampled,
        rule: CountRule,
        evidence: Evidence,
        count: Formula,
    ) -> None:
        self._sampled, self._count = sampled, count

        def end(limits: Limits, sign: float) -> End:
            """As a deviation, half a count short of the first that pays. The ruling reads no α."""
            limit = limits[sign]
            deviation = (limit - 0.5) / sampled.amount - sign * sampled.target
            return End(block.let("break-even", IF(ABS(limit) < ENDLESS, deviation, limit)), limit)

        ends = {sign: end(rule.stated, sign) for sign in SIGNS.values()}
        bands = {sign: Band(end(rule.think, sign), end(rule.act, sign)) for sign in SIGNS.values()}
        s = block.let("deviation", count / sampled.amount - sampled.target)
        super().__init__(block, model, ends, bands, evidence, s, reach=0)

    def _p_value(self, direction: Formula, z: Formula) -> Formula:
        right, left = (
            self._sampled.beyond(sign, sign * self._count, self._sampled.target) for sign in (1, -1)
        )
        return IF(direction > 0, right, left)

    def _is_rare(self, z: Formula) -> Formula:
        right, left = (
            share_of_tail(self._model, sign, ABS(z))
            > (1 - RARE_SHARE) * share_of_tail(self._model, sign, self._sampled.room(sign))
            for sign in SIGNS.values()
        )
        return IF(z > 0, right, left)


def _sample_problem(panel: Panel, items: Mapping[str, Input]) -> Formula:
    """What is wrong with cells that each hold an allowed number or nothing."""
    cells, stated = panel.cells, [name for name in ("size", "exposure", "target") if name in items]
    count, target = stated_or(cells["count"], 0), cells["target"]
    edge, share = stated_or(cells["null_width"], 0) / 2, stated_or(cells["share_right"], 0.5)
    cases = [
        (is_blank(cells[name]), f"{items[name].label} must be {items[name].allowed}.") for name in stated
    ]
    cases.append((count.differs(INT(count)), "The count must be a whole number."))
    no_right = AND(share.equals(0), target > 0)
    if "size" in cells:
        size, no_right = cells["size"], OR(no_right, edge >= 1 - target)
        cases += [
            (size.differs(INT(size)), "The sample size must be a whole number."),
            (count > size, "The count cannot exceed the sample size."),
        ]
    no_left = OR(edge >= target, share.equals(1))
    cases.append((AND(no_right, no_left), "The null band leaves no possible rate for a fault. Narrow it."))
    return first_of(*cases, otherwise="")
