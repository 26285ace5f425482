"""The verdict of one set of input cells, and its sentences."""

from collections.abc import Mapping
from functools import cached_property

from xladdin.advice.read_back import StatedModel, explanation
from xladdin.advice.verdicts import Finding, advise
from xladdin.advice.wording import Wording
from xladdin.advice.words import DecisionKind
from xladdin.model.verdict import VERDICTS
from xladdin_generator.formulas.fields import input_problem, problems_of_ranges
from xladdin_generator.formulas.plain.model import Model, model_in
from xladdin_generator.formulas.protocol import Band, Calculator, Case, End, end_on_side, stated_or
from xladdin_generator.formulas.ruling import LiveRuling
from xladdin_generator.formulas.workings import Block
from xladdin_generator.scenario.model_tables import SETTABLE
from xladdin_generator.text import phrases
from xladdin_generator.workbook.display import NO_VALUE, display_for
from xladdin_generator.workbook.inputs_panel import Panel
from xladdin_generator.workbook.sheet_arithmetic import SheetArithmetic
from xladdin_generator.xlsx.formula import Formula, Term, term
from xladdin_generator.xlsx.functions import AND, CHOOSE, IF, IFERROR, NOT, TRIM, first_of, is_blank


def reported_end(
    block: Block, cells: Mapping[str, Formula], ends: Mapping[float, End]
) -> tuple[End, Formula]:
    """The end on the side that the `side` input asks for, and that side's sign."""
    sign = block.let("reported side", IF(TRIM(cells["side"]).equals("left"), -1, 1))
    return End(*(block.let("reported", part) for part in end_on_side(sign, ends))), sign


class Findings:
    """Everything that a decision sheet reports. Until an estimate is given, `s` is 0."""

    def __init__(self, block: Block, calculator: Calculator, title: str, panel: Panel) -> None:
        self.block, self.words, cells = block, panel.words, panel.cells
        self._cells, self._no_result = cells, calculator.no_result
        self.model: Model = model_in(block, cells)
        self.display = display_for(
            block,
            # A bad answer in plain words comes first, since it spoils the inputs that it gives.
            panel.problem,
            input_problem(SETTABLE, cells),
            *problems_of_ranges(SETTABLE, cells, panel.ranges),
            self.model.loss.problem,
        )
        self.case: Case = calculator.case(title, cells)
        math = SheetArithmetic(block)
        self.decimals = block.let("decimals", math.decimals(self.model.se))
        self.wording = Wording(math, panel.kind, panel.words, self.decimals)
        self.deviation, self.money = self.wording.deviation, self.wording.money
        self.unobserved = block.let("no estimate", is_blank(cells["s"]))
        self.s = block.let("estimate", stated_or(cells["s"], 0))
        self.evidence = self.case.evidence(self.s)
        ends = self.case.ends
        self.bands = (
            self.case.bands(panel.ranges)
            if panel.ranges
            else {sign: Band(end, end) for sign, end in ends.items()}
        )
        self.reported, self.reported_sign = reported_end(block, cells, ends)
        ruling = LiveRuling(block, self.model, ends, self.bands, self.evidence, self.s, calculator.reach)
        self.ruling, self.passes = ruling, ruling.passes
        self.ground, self.direction, self.p = ruling.ground, ruling.direction, ruling.p
        self._finding = Finding(
            ruling.ground,
            ruling.direction,
            self.s,
            ruling.p,
            ruling.eager,
            ruling.reluctant,
            ruling.loss_at_s,
            self.model.cost,
        )
        # The readings can give a headline of their own, which makes the verdict "think", and a remark.
        self.doubt, self._remark = (
            panel.readings.doubts(self.wording, self.model, self._finding)
            if panel.readings
            else (term(""), term(""))
        )

    def observed(self, value: Term) -> Formula:
        """A result that needs an estimate, as it is shown."""
        return self.display.number(IF(self.unobserved, NO_VALUE, value))

    @property
    def verdict(self) -> Formula:
        return IF(is_blank(self.doubt), CHOOSE(self.ground + 1, *VERDICTS), "think")

    @cached_property
    def stated_model(self) -> StatedModel:
        cells, model = self._cells, self.model
        return StatedModel(
            p_null=model.p_null,
            edge=self.block.let("edge", stated_or(cells["null_width"], 0) / 2),
            share_right=model.right.share,
            decays={1: cells["decay"], -1: stated_or(cells["decay_left"], cells["decay"])},
            prior=cells["prior"],
            cost=model.cost,
            loss_at=lambda deviation: model.loss_at(self.block.let("deviation", deviation / model.se)),
        )

    @cached_property
    def sentences(self) -> tuple[Formula, Formula]:
        """The headline and the reason, as they are shown."""
        mirrored = self.wording.kind is DecisionKind.FAULT and self.model.loss.left_is_mirrored
        headline, reason = advise(self.wording, self._finding, mirrored)
        faulty, unobserved = self.display.problem.differs(""), self.unobserved
        return (
            first_of(
                (faulty, "No verdict: check the inputs."),
                (unobserved, phrases.NO_ESTIMATE),
                (NOT(is_blank(self.doubt)), self.doubt),
                otherwise=IFERROR(headline, self._no_result[0]),
            ),
            first_of(
                (faulty, self.display.problem),
                (unobserved, "The rule below holds for any estimate."),
                (NOT(is_blank(self.doubt)), self._remark),
                otherwise=IFERROR(self.block.let("reason", reason), self._no_result[1]),
            ),
        )

    @cached_property
    def explanation(self) -> Formula:
        """Why the verdict is to act although the figures look calm, or empty text."""
        evidence = self.evidence
        why = explanation(
            self.wording, self.stated_model, self._finding, evidence.posterior_null, evidence.expected_loss
        )
        has_verdict = AND(is_blank(self.display.problem), NOT(self.unobserved))
        return self.block.let(
            "explanation",
            IF(AND(has_verdict, is_blank(self.doubt)), TRIM(self._remark & " " & IFERROR(why, "")), ""),
        )
