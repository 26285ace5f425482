"""From checks to verdicts over time."""

from collections.abc import Sequence
from typing import NamedTuple

from xladdin.advice.arithmetic import ENDLESS
from xladdin.model.problem import SIGNS
from xladdin.model.verdict import Ground
from xladdin_generator.formulas.plain.distributions import tail_quantile
from xladdin_generator.formulas.plain.model import Model
from xladdin_generator.formulas.workings import Block, Workings
from xladdin_generator.logbook.filtering.chain import Belief, LiveCheck, likelihoods_on, run_filter
from xladdin_generator.logbook.filtering.node_model import FAINTEST, Assumptions, NodeModel, on_nodes
from xladdin_generator.logbook.filtering.nodes import Sighting, nodes_for
from xladdin_generator.logbook.filtering.records import Record, Records, span
from xladdin_generator.logbook.filtering.single_checks import SingleChecks
from xladdin_generator.xlsx.book import Book
from xladdin_generator.xlsx.formula import Formula, Term, term
from xladdin_generator.xlsx.functions import ABS, AND, IF, IFERROR, MAX, MIN, NOT, OR, SUMPRODUCT, first_of

EXACT, ROUGH, UNKNOWN = 0, 1, 2
LIKELY = 0.5
# An entry takes a time in proportion to the panels and the runs.
_PANELS_OF_ONE_RUN, _PANELS = 32, 19
# The nodes are too coarse once two random draws from the faults' posterior hit the same one this often.
_MOST_CONCENTRATION = 0.38
# Rough figures still give a verdict if the lasting loss is this many times the cost, or the cost of it.
_CLEAR_MARGIN = 1.25
# Less evidence than these comes from the floor under the prior, or from that under the likelihood.
_FLOOR_OF_PRIOR, _FLOOR_OF_LIKELIHOOD = FAINTEST * 1e10, FAINTEST * 1e-20


class SuspectedFault(NamedTuple):
    """All are 0 unless acting pays or something is likely to be wrong."""

    side: Formula
    """1 or −1: the costlier side where acting pays, and elsewhere the likelier one."""
    chance: Formula
    """Of a fault on that side."""
    size: Formula
    """The expected deviation, given such a fault."""


class Tracked(NamedTuple):
    """Of one check. It means nothing where the check was missed."""

    ground: Formula
    """A `Ground`, or −1 if the verdict cannot be told."""
    accuracy: Formula
    """EXACT if the figures are within 1% of the engine's, else ROUGH or UNKNOWN."""
    posterior_null: Formula
    expected_loss: Formula
    lasting_loss: Formula
    """It has no cell until it is given one."""
    fault: SuspectedFault
    only_alone: Formula
    """Whether acting, if it pays, does so only by this check alone. This and the next two have no cell."""
    is_rare: Formula
    """Whether nearly all faults are smaller than the check's estimate."""
    loss_if_real: Formula


def track(
    book: Book,
    runs: Sequence[Assumptions],
    checks: Sequence[LiveCheck],
    limits: tuple[Term, Term] | None = None,
    corners: Sequence[Assumptions] = (),
) -> list[Tracked]:
    """Add the rule's workings to `book`, on hidden sheets without stored results.

    `runs` and `corners` are as in `Variations`. `limits` are those of θ, if it is a rate's.
    """
    workings = Workings(book, "Nodes", stores_results=False)
    block, records = workings.block("Nodes"), Records(book, "Verdicts", len(checks))
    sightings = [_sighting(record, check) for record, check in zip(records.rows, checks, strict=True)]
    panels = _PANELS_OF_ONE_RUN if len(runs) == 1 else _PANELS
    nodes = nodes_for(block, runs[0].model, sightings, _kinks(runs), limits, panels)
    errors = _standard_errors(block, records, checks)
    likelihoods = likelihoods_on(book, nodes.theta, checks, len(runs))
    models, filtered = [], []
    for number, run in enumerate(runs, 1):
        own = workings.block(f"Run {number}")
        models.append(on_nodes(own, nodes, run, errors))
        posteriors = book.add(f"Posteriors {number}", hidden=True, stores_results=False)
        beliefs = Records(book, f"Beliefs {number}", len(checks))
        filtered.append(run_filter(posteriors, beliefs, models[-1], checks, likelihoods))
    at_corners = [on_nodes(workings.block("Corner"), nodes, corner, errors) for corner in corners]
    alone, stated = SingleChecks(block, models, at_corners), models[0]
    sides = _Sides(block, stated)
    reach = block.let("reach of the prior", _reach(stated.model))
    outcomes, doubt = [], term(EXACT)
    for record, check, *after in zip(records.rows, checks, *filtered, strict=True):
        belief, let = after[0], record.let
        accuracy = _accuracy(record, stated, check, belief, doubt, reach)
        doubt = let("doubt carried", IF(AND(accuracy.equals(UNKNOWN), belief.carried > 0), UNKNOWN, EXACT))
        ground = _ground(record, alone, models, check, after, accuracy)
        outcomes.append(
            Tracked(
                ground,
                accuracy,
                belief.posterior_null,
                let("expected loss", IF(check.seen, belief.mean(stated.loss), 0)),
                stated.model.cost + belief.mean(stated.gains(check.observation.se)),
                sides.suspected(record, belief, check.seen, ground.equals(Ground.BEYOND_BAND)),
                IFERROR(belief.gain <= 0, True),
                stated.is_rare(check.observation.s),
                stated.loss_at(check.observation.s),
            )
        )
    return outcomes


class _Sides:
    """The two sides are kept apart, since a mean over both may lie where no fault does."""

    def __init__(self, block: Block, on: NodeModel) -> None:
        self._theta = on.theta
        self._right = block.stack("fault on the right", on.outside * (on.theta > 0))
        self._left = block.stack("fault on the left", on.outside - self._right)
        self._signs = block.stack("side of the fault", self._right - self._left)
        self._signed_loss = block.stack("loss, by side", self._signs * on.loss)

    def suspected(self, record: Record, belief: Belief, seen: Term, acts: Formula) -> SuspectedFault:
        wanted = AND(seen, OR(acts, belief.posterior_null < LIKELY))
        leaning = IF(acts, belief.mean(self._signed_loss), belief.mean(self._signs))
        side = record.let("side of the fault", IF(wanted, IF(leaning > 0, 1, -1), 0))

        def on_side(*factors: Formula) -> Formula:
            right, left = (belief.mean(own, *factors) for own in (self._right, self._left))
            return first_of((side > 0, right), (side < 0, left), otherwise=0)

        chance = record.let("its chance", on_side())
        return SuspectedFault(
            side, chance, record.let("its size", IF(chance > 0, on_side(self._theta) / chance, 0))
        )


def _sighting(record: Record, check: LiveCheck) -> Sighting:
    observation = check.observation
    return Sighting(
        record.let("estimate", IF(check.seen, observation.s, 0)),
        record.let("precision", IF(check.seen, 1 / observation.width**2, 0)),
        record.let("heavy tails", IF(check.seen, observation.heavy, False) * 1),
    )


def _standard_errors(block: Block, records: Records, checks: Sequence[LiveCheck]) -> tuple[Formula, Formula]:
    """The least and the greatest."""
    rows = zip(records.rows, checks, strict=True)
    each = span([row.let("standard error", IF(own.seen, own.observation.se, 0)) for row, own in rows])
    least = block.let("least standard error", MIN(each + (each <= 0) * ENDLESS))
    return least, block.let("greatest standard error", MAX(each, 1e-100))


def _kinks(runs: Sequence[Assumptions]) -> list[Formula]:
    """Each costs a panel, so only those count that the inputs have when the workbook is built."""
    stated = runs[0].model
    distances = [(sign, kink) for sign in SIGNS.values() for kink in stated.loss.bends(sign)]
    edges = {run.model.edge.value: run.model.edge for run in reversed(runs)}
    distances += [(sign, edge) for sign in SIGNS.values() for edge in edges.values()]
    if stated.cap.value < ENDLESS:
        distances += [(sign, stated.reaches(sign, stated.cap)) for sign in SIGNS.values()]
    return [sign * stated.se * distance for sign, distance in distances]


def _reach(model: Model) -> Formula:
    """The distance at which the prior meets its floor."""
    scale_lengths = tail_quantile(model.shape, term(_FLOOR_OF_PRIOR))
    return model.se * (model.edge + scale_lengths / MAX(model.right.decay, model.left.decay))


def _accuracy(
    record: Record, on: NodeModel, check: LiveCheck, belief: Belief, doubt: Formula, reach: Formula
) -> Formula:
    heavy, faulty = check.observation.heavy, IF(check.seen, 1 - belief.posterior_null, 0)
    mass = belief.total * faulty
    # Squaring the weights themselves could underflow.
    squares = SUMPRODUCT(belief.weights / mass, belief.weights, on.outside) / mass
    concentration = record.let("concentration", IF(faulty > 1e-9, squares, 0))
    accuracy = first_of(
        (IF(check.first, False, doubt.equals(UNKNOWN)), UNKNOWN),
        (belief.total < IF(heavy, _FLOOR_OF_PRIOR, _FLOOR_OF_LIKELIHOOD), UNKNOWN),
        (AND(check.seen, NOT(heavy), ABS(check.observation.s) > reach), ROUGH),
        (concentration > _MOST_CONCENTRATION, ROUGH),
        otherwise=EXACT,
    )
    return record.let("accuracy", accuracy)


def _ground(
    record: Record,
    alone: SingleChecks,
    models: Sequence[NodeModel],
    check: LiveCheck,
    beliefs: Sequence[Belief],
    accuracy: Formula,
) -> Formula:
    gains, costs = [belief.gain for belief in beliefs], [on.model.cost for on in models]
    clear = [
        OR(gain > cost * (_CLEAR_MARGIN - 1), gain < cost * (1 / _CLEAR_MARGIN - 1))
        for gain, cost in zip(gains, costs, strict=True)
    ]
    lasting = first_of(
        (OR(accuracy.equals(UNKNOWN), AND(accuracy.equals(ROUGH), NOT(AND(*clear)))), -1),
        (MIN(*gains) > 0, Ground.BEYOND_BAND),
        (MAX(*gains) > 0, Ground.IN_BAND),
        otherwise=Ground.QUIET,
    )
    lasting = record.let("ground over time", lasting)
    single = alone.ground(record, check.observation, beliefs, AND(check.seen, lasting < Ground.BEYOND_BAND))
    return record.let("ground", IF(AND(lasting < 0, single < Ground.BEYOND_BAND), -1, MAX(lasting, single)))
