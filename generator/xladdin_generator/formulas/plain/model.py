"""The inputs in standard errors, with blanks and mirrored inputs resolved."""

from typing import NamedTuple

from xladdin.advice.arithmetic import ENDLESS
from xladdin.functions.inputs import MODEL_INPUTS
from xladdin.model.verdict import RARE_SHARE
from xladdin_generator.formulas.plain.coefficient_loss import CoefficientLoss
from xladdin_generator.formulas.plain.curve_loss import CurveLoss
from xladdin_generator.formulas.plain.distributions import NORMAL_DF, for_tail, shape_of, tail_quantile
from xladdin_generator.formulas.plain.loss_protocol import HAIRLINE, LossShape
from xladdin_generator.formulas.plain.specification_loss import SpecificationLoss
from xladdin_generator.formulas.protocol import Cells, curve_rows, has_coefficients, stated_or
from xladdin_generator.formulas.workings import Block
from xladdin_generator.xlsx.formula import Formula, term
from xladdin_generator.xlsx.functions import ABS, AND, IF, ISNUMBER, MAX, MIN, NOT, OR, is_blank


class Faults(NamedTuple):
    """The prior's tail on one side."""

    share: Formula
    decay: Formula


class Model(NamedTuple):
    se: Formula
    df: Formula
    cost: Formula
    p_null: Formula
    edge: Formula
    shape: Formula
    thin: Formula
    """Whether the prior's tails are thinner than any Student likelihood."""
    cap: Formula
    right: Faults
    left: Faults
    loss: LossShape

    def side(self, sign: float) -> Faults:
        return self.right if sign > 0 else self.left

    def loss_at(self, theta: Formula) -> Formula:
        return MIN(self.cap, self.loss.at(theta))

    def losses_at(self, block: Block, theta: Formula) -> Formula:
        """At a column of θ. The cap gets no column, since LibreOffice spends its time on filling cells."""
        loss = block.stack("uncapped loss", self.loss.at(theta))
        return IF(self.cap < ENDLESS, IF(loss < self.cap, loss, self.cap), loss)

    def tail_density(self, theta: Formula) -> Formula:
        """The prior density given that something is wrong, which also runs on inside the band."""
        right, left = self.right, self.left
        decay = (theta > 0) * (right.decay - left.decay) + left.decay
        height = (theta > 0) * (right.share * right.decay - left.share * left.decay) + left.share * left.decay
        x = decay * ABS(ABS(theta) - self.edge)
        return height * for_tail(self.shape, lambda tail: tail.density(x))

    def is_rare(self, sign: float, distance: Formula) -> Formula:
        """Whether nearly all of the prior's faults on a side are smaller."""
        return (distance - self.edge) * self.side(sign).decay > tail_quantile(self.shape, term(RARE_SHARE))

    def ceiling(self, sign: float) -> Formula:
        return MIN(self.cap, self.loss.ceiling(sign))

    def is_costly(self, sign: float) -> Formula:
        """Whether a side has any positive loss."""
        return self.loss.ceiling(sign) > 0

    def is_infinite(self, sign: float, way: float) -> Formula:
        """Whether a side's prior expected loss is infinite: upward if `way` is 1, downward if it is −1."""
        heavy = NOT(self.thin)
        growth = way * self.side(sign).share * (1 - self.p_null) * self.loss.growth(sign)
        return AND(heavy, growth > 0, self.cap >= ENDLESS) if way > 0 else AND(heavy, growth > 0)

    def reaches(self, sign: float, level: Formula) -> Formula:
        """The distance at which a side's uncapped loss reaches `level`; 0 if it never does."""
        return IF(level < self.loss.ceiling(sign), self.loss.reaches(sign, level), 0)

    def kinks(self, sign: float) -> list[Formula]:
        """Single distances and columns of them, between which a side's loss is smooth outside the band."""
        return [self.reaches(sign, self.cap), *self.loss.bends(sign)]


def model_in(block: Block, cells: Cells) -> Model:
    def stated(name: str) -> Formula:
        return stated_or(cells[name], MODEL_INPUTS[name].default)

    se, df, let = cells["se"], cells["df"], block.let
    share = let("share, right", stated("share_right"))
    decay = let("decay, right", cells["decay"] * se)
    edge = let("edge of the band", MAX(stated("null_width") / 2 / se, HAIRLINE))
    shape = let("tail shape", shape_of(cells["prior"]))
    return Model(
        se,
        let("df, 0 if normal", IF(OR(is_blank(df), df > NORMAL_DF), 0, df)),
        cells["action_cost"],
        cells["p_null"],
        edge,
        shape,
        let("thin tails", for_tail(shape, lambda tail: tail.thin)),
        let("cap", IF(ISNUMBER(cells["loss_cap"]), cells["loss_cap"], ENDLESS)),
        Faults(share, decay),
        Faults(
            let("share, left", 1 - share),
            let("decay, left", IF(is_blank(cells["decay_left"]), decay, cells["decay_left"] * se)),
        ),
        _loss_in(block, cells, edge),
    )


def _loss_in(block: Block, cells: Cells, edge: Formula) -> LossShape:
    if has_coefficients(cells):
        return CoefficientLoss(block, cells, edge)
    return CurveLoss(block, cells) if curve_rows(cells) else SpecificationLoss(block, cells)
