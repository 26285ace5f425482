"""The filter: belief about θ, carried from each check to the next.

A check's posterior is one array formula. LibreOffice spends its time on filling the cells of arrays, so
nothing else has a cell for each node and check, but for a likelihood that many runs share.
"""

from collections.abc import Sequence
from typing import NamedTuple

from xladdin_generator.logbook.filtering.check_evidence import CheckEvidence
from xladdin_generator.logbook.filtering.node_model import NodeModel
from xladdin_generator.logbook.filtering.records import Record, Records
from xladdin_generator.xlsx.book import Book, Sheet
from xladdin_generator.xlsx.formula import Formula, Term, term
from xladdin_generator.xlsx.functions import IF, SUM, SUMPRODUCT, first_of

YES, NO, UNRECORDED = 1, 0, -1
# Where the prior rules a result out, this leaves the belief as it was.
_LEAST_LIKELIHOOD = 1e-300
_LEAST_RUNS_THAT_SHARE = 5


class LiveCheck(NamedTuple):
    """A series' checks follow one another, in order of time."""

    used: Term
    """False for a spare row."""
    first: Term
    """Whether a series starts here."""
    seen: Term
    """False for a missed check, and for a spare row."""
    observation: CheckEvidence
    acted: Formula
    """YES, NO or UNRECORDED."""


class Belief(NamedTuple):
    """After one check."""

    weights: Formula
    total: Formula
    posterior_null: Formula
    gain: Formula
    """The lasting loss less the cost of acting, or a bound on it that lies nearer to 0. 0 if missed."""
    carried: Formula
    """The share of the faults that is still there at the next check."""

    def mean(self, *factors: Formula) -> Formula:
        return SUMPRODUCT(self.weights, *factors) / self.total


def likelihoods_on(book: Book, theta: Formula, checks: Sequence[LiveCheck], runs: int) -> list[Formula]:
    """Each check's, on the nodes. It gets cells only if so many runs share it that this saves time."""
    formulas = [
        IF(check.seen, check.observation.likelihood(theta) + _LEAST_LIKELIHOOD, 1) for check in checks
    ]
    if runs < _LEAST_RUNS_THAT_SHARE:
        return formulas
    sheet = book.add("Likelihoods", hidden=True, stores_results=False)
    return [sheet.put(1, column, own.filling(theta.value.shape)) for column, own in enumerate(formulas, 1)]


def run_filter(
    posteriors: Sheet,
    records: Records,
    on: NodeModel,
    checks: Sequence[LiveCheck],
    likelihoods: Sequence[Formula],
) -> list[Belief]:
    """`posteriors` gets a column for each check."""
    beliefs = [Belief(on.fine, term(1), term(1), term(0), term(0))]
    for column, (record, check, likelihood) in enumerate(
        zip(records.rows, checks, likelihoods, strict=True), 1
    ):
        posterior = IF(check.used, _forecast(record, on, beliefs[-1], check) * likelihood, 0)
        weights = posteriors.put(1, column, posterior.filling(on.theta.value.shape))
        beliefs.append(_belief(record, on, weights, check))
    return beliefs[1:]


def _forecast(record: Record, on: NodeModel, last: Belief, check: LiveCheck) -> Formula:
    carried = record.let("faults brought forward", IF(check.first, 0, last.carried))
    # With nothing carried, an error in an earlier check or another series does not come along.
    fine = on.model.p_null * (1 - carried + carried * last.posterior_null)
    kept = last.weights * on.outside * (on.model.p_null * carried / last.total)
    return IF(carried > 0, kept + on.fresh + on.fine * fine, on.prior)


def _belief(record: Record, on: NodeModel, weights: Formula, check: LiveCheck) -> Belief:
    let = record.let
    total = let("total", IF(check.used, SUM(weights), 1))
    null = let("nothing wrong", IF(check.used, SUMPRODUCT(weights, on.inside) / total, 1))
    most = let("most gain", IF(check.seen, SUMPRODUCT(weights, on.most_gains) / total, 0))
    least = let("least gain", IF(most > 0, SUMPRODUCT(weights, on.least_gains) / total, 0))
    exact = SUMPRODUCT(weights, on.gains(check.observation.se)) / total
    gain = let("gain", first_of((least > 0, least), (most <= 0, most), otherwise=exact))
    left = first_of((check.acted.equals(YES), 0), (check.acted.equals(NO), 1), (gain > 0, 0.5), otherwise=1)
    return Belief(weights, total, null, gain, let("faults carried", on.persistence * left))
