"""The verdict on one check by itself, below which the verdict over time never falls."""

from collections.abc import Sequence

import numpy as np

from xladdin.model.verdict import HABITUAL_ALPHA, SURPRISING_CHANCE, Ground
from xladdin_generator.formulas.workings import Block
from xladdin_generator.logbook.filtering.chain import Belief
from xladdin_generator.logbook.filtering.check_evidence import CheckEvidence
from xladdin_generator.logbook.filtering.node_model import NodeModel
from xladdin_generator.logbook.filtering.records import Record
from xladdin_generator.xlsx.formula import Formula, Term, term
from xladdin_generator.xlsx.functions import (
    ABS,
    AND,
    IF,
    MAX,
    MMULT,
    NOT,
    OR,
    SUM,
    SUMPRODUCT,
    TRANSPOSE,
    first_of,
)


class SingleChecks:
    """The first of `runs` has the stated inputs."""

    def __init__(self, block: Block, runs: Sequence[NodeModel], corners: Sequence[NodeModel]) -> None:
        self._block, self._theta, self._stated = block, runs[0].theta, runs[0]
        self._runs, self._count = runs, len(runs) + len(corners)
        self._losses = [block.stack("positive loss", (on.loss > 0) * on.loss) for on in runs]
        gains = (on.prior * (on.loss - on.model.cost) for on in [*runs, *corners])
        self._gains, (self._stated_gains, *_) = block.side_by_side(
            **{f"gain {number}": own for number, own in enumerate(gains, 1)}
        )

    def ground(
        self, record: Record, observation: CheckEvidence, beliefs: Sequence[Belief], wanted: Term
    ) -> Formula:
        """A `Ground`. It is QUIET, at no cost in time, unless `wanted`."""
        model, s, let = self._stated.model, observation.s, record.let
        pays = SUM(self._pays(observation.likelihood(self._theta)))
        paying = let("runs that pay alone", IF(IF(wanted, self._may_pay(beliefs), False), pays, 0))
        costly = let(
            "costly, yet quiet",
            IF(wanted, AND(paying < self._count, self._stated.loss_at(s) > model.cost), False),
        )
        p = let("p", IF(costly, observation.chance_beyond(term(0)), 1))
        significant = p < HABITUAL_ALPHA
        most_nearer, stated_ever = self._probed(record, observation, significant)
        predictive = SUMPRODUCT(self._stated.prior, observation.chance_beyond(self._theta))
        surprising = IF(model.p_null * p < 2 * SURPRISING_CHANCE, predictive < SURPRISING_CHANCE, False)
        ground = first_of(
            (MAX(paying, most_nearer).equals(self._count), Ground.BEYOND_BAND),
            (MAX(paying, most_nearer) > 0, Ground.IN_BAND),
            (NOT(costly), Ground.QUIET),
            (AND(significant, NOT(stated_ever)), Ground.NEVER_PAYS),
            (surprising, Ground.SURPRISING),
            (self._stated.is_rare(s), Ground.RARE),
            otherwise=Ground.QUIET,
        )
        return let("ground alone", ground)

    def _may_pay(self, beliefs: Sequence[Belief]) -> Term:
        """Alone, the expected loss is at most that over time divided by the chance that nothing is wrong."""
        if self._count > len(beliefs):
            return True
        bounds = zip(self._runs, self._losses, beliefs, strict=True)
        return OR(*(own.mean(loss) > on.model.cost * own.posterior_null for on, loss, own in bounds))

    def _pays(self, likelihoods: Formula) -> Formula:
        """A row for each column of likelihoods and a column for each run: 1 where acting pays."""
        return (MMULT(TRANSPOSE(likelihoods), self._gains) > 0) * 1

    def _probed(self, record: Record, observation: CheckEvidence, wanted: Formula) -> tuple[Formula, Formula]:
        """The most runs that pay at a nearer result, and whether the stated inputs pay at any result."""
        distances, likelihoods = observation.probes(self._block, self._theta)
        pays = self._pays(likelihoods)
        ones = self._block.constants("each run", np.ones(self._count))
        nearer = MAX(TRANSPOSE(MMULT(pays, ones)) * (distances <= ABS(observation.s)))
        most = record.let("runs that pay nearer", IF(wanted, IF(observation.heavy, nearer, 0), 0))
        # A result so far out that its weights underflow to 0 counts as paying.
        ever = MAX(MMULT(TRANSPOSE(likelihoods), self._stated_gains)) >= 0
        return most, record.let("ever pays", IF(wanted, ever, True))
