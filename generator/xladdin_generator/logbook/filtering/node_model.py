"""One set of inputs, laid out on the nodes."""

from collections.abc import Sequence
from typing import NamedTuple

from xladdin.model.verdict import RARE_SHARE
from xladdin_generator.formulas.plain.distributions import tail_quantile
from xladdin_generator.formulas.plain.model import Model
from xladdin_generator.formulas.workings import Block
from xladdin_generator.logbook.filtering.nodes import LiveNodes
from xladdin_generator.xlsx.formula import Formula
from xladdin_generator.xlsx.functions import ABS, EXP, IF, MIN, SUM, SUMPRODUCT

# Keeps a fault far out in the prior's tail from having no weight at all.
FAINTEST = 1e-260


class Assumptions(NamedTuple):
    model: Model
    persistence: Formula


class NodeModel(NamedTuple):
    """From `theta` on, each field is a column with a row for each node."""

    model: Model
    persistence: Formula
    staying: Formula
    """The chance that a fault is still the same one at the next check."""
    rare_beyond: Sequence[Formula]
    """On the right and on the left, the distance that only `RARE_SHARE` of the faults pass."""
    theta: Formula
    inside: Formula
    outside: Formula
    fine: Formula
    """The prior of a fine process."""
    fresh: Formula
    """The chance of a new fault, times its prior."""
    prior: Formula
    loss: Formula
    settled_gain: Formula
    """What acting gains where that does not depend on the check's precision."""
    waiting_cost: Formula
    """What one more check's wait costs, where that is positive."""
    least_gains: Formula
    most_gains: Formula
    """These two are `gains` at the least and the greatest standard error of all checks."""

    def loss_at(self, theta: Formula) -> Formula:
        return self.model.loss_at(theta / self.model.se)

    def is_rare(self, theta: Formula) -> Formula:
        return ABS(theta) > IF(theta >= 0, *self.rare_beyond)

    def gains(self, se: Formula) -> Formula:
        """What acting gains, at a check with this standard error."""
        unnoticed = EXP(self.theta * self.theta * (-1 / se / se))
        return self.settled_gain + self.waiting_cost / (1 - self.staying * unnoticed)


def on_nodes(
    block: Block, nodes: LiveNodes, assumptions: Assumptions, errors: tuple[Formula, Formula]
) -> NodeModel:
    """`errors` are the least and the greatest standard error of all checks."""
    model, persistence = assumptions
    stack, let = block.stack, block.let
    theta = stack("θ, in the model's units", nodes.theta / model.se)
    inside = stack("inside the band", (ABS(theta) < model.edge) * 1)
    outside = stack("outside it", 1 - inside)
    fine = stack("fine", inside * nodes.weight / SUMPRODUCT(inside, nodes.weight))
    fresh, p_null, rare_beyond = _new_faults(block, model, theta, outside * nodes.weight / model.se)
    model = model._replace(p_null=p_null)
    loss = stack("loss", model.losses_at(block, theta))
    staying = let("fault stays", MIN(model.p_null * persistence, 1 - 1e-12))
    ending = 1 - staying
    bearable = let("loss worth waiting at", staying * SUMPRODUCT(fine, loss) + ending * model.cost)
    excess = stack("cost of waiting", outside * (loss - bearable))
    unbounded = NodeModel(
        model,
        persistence,
        staying,
        rare_beyond,
        nodes.theta,
        inside,
        outside,
        fine,
        fresh,
        stack("prior", fresh + model.p_null * fine),
        loss,
        stack("settled gain", inside * (loss - model.cost) + (excess < 0) * excess / ending),
        stack("positive cost of waiting", (excess > 0) * excess),
        excess,
        excess,
    )
    least, most = (stack("gains", unbounded.gains(se)) for se in errors)
    return unbounded._replace(least_gains=least, most_gains=most)


def _new_faults(
    block: Block, model: Model, theta: Formula, widths: Formula
) -> tuple[Formula, Formula, list[Formula]]:
    """The chance of a new fault at each node, the chance of none, and `rare_beyond`.

    A tail that is cut to possible rates keeps its share. A side that the null band fills has no faults, and
    with a target of 0 they all lie to the right.
    """
    density = block.stack("tails", widths * model.tail_density(theta))
    scales, shares, rare_beyond = [], [], []
    for side, on_side in (model.right, theta > 0), (model.left, theta < 0):
        mass = block.let("mass on the nodes", SUMPRODUCT(density * on_side))
        shares.append(block.let("share of the faults", IF(mass > 0, side.share, 0)))
        scales.append(on_side * block.let("share per mass", IF(mass > 0, side.share / mass, 0)))
        # The share of the whole tail that is rare, or impossible.
        beyond = 1 - IF(mass > 0, MIN(mass / side.share, 1), 1) * (1 - RARE_SHARE)
        distance = model.edge + tail_quantile(model.shape, block.let("share beyond", beyond)) / side.decay
        rare_beyond.append(block.let("rare beyond", model.se * distance))
    faulty = block.stack("faulty", (density + widths * FAINTEST) * (scales[0] + scales[1]))
    possible = (1 - model.p_null) * IF(MIN(theta) < 0, shares[0] + shares[1], 1)
    p_null = block.let("no new fault", model.p_null / (model.p_null + possible))
    return block.stack("new fault", faulty * ((1 - p_null) / SUM(faulty))), p_null, rare_beyond
