"""The exact filter: after each check, the posterior of the deviation given all checks so far."""

from typing import Any, NamedTuple

import numpy as np

from xladdin.errors import InputError
from xladdin.model.monitoring.cuts import divided, first_cuts, with_crossings
from xladdin.model.monitoring.evidence import Evidence
from xladdin.model.monitoring.process import RULE, Nodes, Process
from xladdin.model.monitoring.recursion import CheckBlock, LogRecursion, PlainRecursion, Underflow
from xladdin.numerics.lanes import portions, take
from xladdin.numerics.quadrature import Array

# Checks times panels, in one series. This takes about a minute.
MOST_WORK = 200_000_000
# Series share their nodes, up to this many series and this many cuts.
_MOST_SERIES, _MOST_SHARED_CUTS = 128, 100
# In checks: a stretch, its early start, and the last part of that, where it must agree to this share.
_STRETCH, _LEAD, _SEAM, _AGREEMENT = 500, 100, 10, 1e-5
# Checks are taken in blocks of about this many likelihoods, which stay in the processor's cache.
_BLOCK = 160_000
# A panel is divided if its estimated error exceeds this. True errors are some hundred times smaller.
_TOLERANCE = 1e-3
# Against the cost of acting, a loss this small needs no relative accuracy.
_NEGLIGIBLE = 1e-5
# Rounding hides what happens within this share of a deviation.
_FINEST = 1e-7
# If a panel so many typical faults out has more than this share of the prior's loss, that loss has no end.
_FAR, _ENDLESS = 1e6, 1e-4


class Track(NamedTuple):
    """A row for each check and a column for each series."""

    posterior_null: Array
    expected_loss: Array
    gain: Array
    """The lasting loss minus the cost of acting."""


def track(process: Process, seen: Evidence, acted: Array) -> Track:
    """`acted` is 1, 0, or NaN for a blank."""
    series = acted.shape[1]
    if series <= _MOST_SERIES:
        cuts = first_cuts(process, seen)
        if len(cuts) <= _MOST_SHARED_CUTS:
            return _resolved(process, seen, acted, cuts)
    if series == 1:
        return _in_stretches(process, seen, acted)
    halves = np.s_[:, : series // 2], np.s_[:, series // 2 :]
    return Track(*np.concatenate([track(process, *take((seen, acted), half)) for half in halves], axis=2))


def _in_stretches(process: Process, seen: Evidence, acted: Array) -> Track:
    """One series that ranges widely, with nodes of its own for each stretch, so that the work stays linear.

    Large jumps soon wipe out the past. So a stretch starts afresh a little early, and stands if it comes to
    agree with the one before. If not, that one runs on to twice its length.
    """

    def between(start: int, end: int) -> Array:
        own, recorded = take((seen, acted), slice(start, end))
        return np.array(_resolved(process, own, recorded, first_cuts(process, own)))

    result, origin, done = np.empty((3, *acted.shape)), 0, _STRETCH
    result[:, :done] = between(0, done)
    while done < len(acted):
        end = done + _STRETCH
        part = between(done - _LEAD, end)
        # Only the losses can tell: the chance of the null may have underflowed.
        if np.allclose(part[1:, _LEAD - _SEAM : _LEAD], result[1:, done - _SEAM : done], _AGREEMENT, 0):
            origin = done - _LEAD
        else:
            end = 2 * done - origin
            part = between(origin, end)
        result[:, done:end], done = part[:, done - origin :], end
    return Track(*result)


def _resolved(process: Process, seen: Evidence, acted: Array, cuts: Array) -> Track:
    """The track. Series whose posteriors a panel does not resolve run again, with that panel divided."""
    if len(cuts) * len(acted) > MOST_WORK:
        raise InputError(
            f"These {len(acted):,} checks lie thousands of standard errors apart, which is too much to "
            "follow. Check that the standard error is in the data's unit, or give fewer checks."
        )
    band = process.band(cuts)
    bearable_loss = process.bearable_loss(band)
    faults = process.faults(with_crossings(cuts, process, bearable_loss))
    run = _Run(process, band, faults, bearable_loss, seen, acted)
    try:
        result, rough = run.through(PlainRecursion)
    except Underflow:
        result, rough = run.through(LogRecursion)
    panels = np.concatenate([band.panels, faults.panels])
    rough &= panels[:, 1] - panels[:, 0] > _FINEST * abs(panels[:, 0])
    if rough.any():
        again, finer = np.s_[:, rough.any(axis=1)], divided(cuts, panels[rough.any(axis=0)])
        for whole, part in zip(result, _resolved(process, *take((seen, acted), again), finer), strict=True):
            whole[again] = part
    return result


class _Run(NamedTuple):
    process: Process
    band: Nodes
    faults: Nodes
    bearable_loss: float
    seen: Evidence
    acted: Array

    def through(self, arithmetic: type[PlainRecursion | LogRecursion]) -> tuple[Track, Any]:
        """The track, and for each series and panel whether the panel was too wide."""
        process, band, faults, _, seen, acted = self
        recursion, rough = arithmetic(process, band, faults, seen), np.False_
        result = Track(*np.empty((3, *acted.shape)))
        length = max(_BLOCK // (acted.shape[1] * (band.theta.size + faults.theta.size)), 1)
        for rows in portions(len(acted), length):
            in_band, outside, result.gain[rows] = recursion.advance(self._block(rows))
            result.posterior_null[rows] = np.minimum(in_band.sum(axis=-1), 1)
            result.expected_loss[rows] = loss = in_band @ band.loss + outside @ faults.loss
            unit = abs(loss) + _NEGLIGIBLE * process.cost
            rough = rough | np.hstack([_is_rough(band, in_band, unit), _is_rough(faults, outside, unit)])
        if seen.missed.any() and (endless := _endless_loss(process, faults)):
            result.expected_loss[seen.missed] = result.gain[seen.missed] = endless
        return result, rough

    def _block(self, rows: slice) -> CheckBlock:
        seen = take(self.seen, rows)
        band, faults = (seen.log_likelihood(nodes.theta) for nodes in (self.band, self.faults))
        band[seen.missed] = faults[seen.missed] = 0
        se, row = np.unique(seen.se, return_inverse=True)
        gains = self.process.gains(self.faults, self.bearable_loss, se)
        # Nobody recorded whether the advice was followed, so half of the faults may be gone.
        blank = np.isnan(self.acted[rows])
        removed = np.where(blank, 0, self.acted[rows])
        return CheckBlock(
            band, faults, gains, row.reshape(blank.shape), 1 - removed, 0.5 * (blank & ~seen.missed)
        )


def _is_rough(nodes: Nodes, posterior: Array, loss_unit: Array) -> Any:
    """For each series and panel, whether the panel's part of a posterior is both ragged and of some weight.

    The two highest Legendre terms of a bell curve, as a share of its mass, are about the fourth root of the
    error of its integral.
    """
    order, panels = len(RULE.nodes), len(nodes.panels)
    sums = RULE.weights / RULE.weights[0] @ posterior.reshape(-1, order).T
    mass, odd, even = sums.reshape(3, *loss_unit.shape, panels)
    raggedness = np.square((odd * odd + even * even) / (mass * mass + 1e-100))
    stake = 1 + abs(nodes.loss).reshape(panels, order).max(axis=1) / loss_unit[..., None]
    return np.any(raggedness * mass * stake > _TOLERANCE, axis=0)


def _endless_loss(process: Process, faults: Nodes) -> float:
    """The prior mean loss if it is infinite, as with Cauchy tails and a loss without a cap; else 0."""
    losses = (np.exp(faults.log_weight) * faults.loss).reshape(-1, len(RULE.nodes)).sum(axis=1)
    far = abs(faults.panels).min(axis=1) > process.edge + _FAR * max(process.typical_faults())
    return sum(np.inf * np.sign(own) for own in losses[far] if abs(own) > _ENDLESS * abs(losses).sum())
