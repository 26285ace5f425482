"""Each check's estimate, by the usual spread of its series, and the checks whose readings look wrong."""

from typing import NamedTuple

import numpy as np

from xladdin.inference.comparisons import OutcomeKind
from xladdin.inference.moments import Marks, Moments
from xladdin.inference.samples import Samples
from xladdin.inference.scatter import Scatter, wild_limit
from xladdin.inference.second_look import wild_values_sentence
from xladdin.inference.usual_spread import CLEAR_Z, is_far_above, usual_spread
from xladdin.numerics.quadrature import Array
from xladdin_generator.logbook.contents import WILD_SIZE, WILD_SIZE_COUNT
from xladdin_generator.reports.estimates import Estimates
from xladdin_generator.reports.over_time.runs import lone_jumps
from xladdin_generator.reports.over_time.sequencing import Checks
from xladdin_generator.reports.percent import known_sd
from xladdin_generator.reports.raw_data import Basis
from xladdin_generator.reports.second_looks import wild_value_sentences
from xladdin_generator.reports.settings import DataSettings

_SD_SOURCES = {True: "the spread within its checks", False: "the moving ranges between its checks"}


class Scattered(NamedTuple):
    any_way: Marks
    """The checks with a wild value or size, or a spread far above the usual."""
    hiding_mean: Marks
    """Those whose spread leaves it open whether their mean is off at all."""


@np.errstate(all="ignore")
def estimate_checks(checks: Checks, settings: DataSettings) -> Scattered:
    """Completes the figures of `checks.rows`."""
    rows, basis = checks.rows, checks.basis
    scattered = np.zeros(len(rows.labels), bool)
    if basis is None:
        return Scattered(scattered, scattered)
    moments = basis.moments
    if basis.comparison.outcome is not OutcomeKind.MEASUREMENT:
        rows.figures |= basis.figures(basis.group, moments, None) | {"rate": moments.mean}
        return Scattered(_wild_sizes(checks), scattered)
    sd, df = _known_sd(rows, settings) if settings.known_sd else _estimated_sd(checks, moments)
    scattered = is_far_above(moments.variance, moments.df, sd)
    times_usual = np.sqrt(moments.variance) / sd
    rows.note(scattered, lambda row: f"The spread is {times_usual[row]:.1f} times the usual.")
    if settings.value:
        moments = _without_wild_values(rows, basis, Scatter(sd * sd, np.inf))
        scattered |= moments.n < basis.moments.n
    # The usual sd would overstate what the mean of a scattered check says.
    widened = is_far_above(moments.variance, moments.df, sd)
    variance = np.where(widened, moments.variance, sd * sd)
    s, se, _ = basis.comparison._replace(scatter=Scatter(variance, np.inf)).estimate(moments, None)
    rows.figures |= {"n": moments.n, "mean": moments.mean, "s": s, "se": se, "df": df, "sd": sd}
    _note_lone_jumps(checks)
    return Scattered(scattered & rows.usable, widened & rows.usable & (abs(s) <= CLEAR_Z * se))


def _wild_sizes(checks: Checks) -> Marks:
    """A digit too many in a size makes the usual count look like a very good rate."""
    rows, wild = checks.rows, np.zeros(len(checks.rows.labels), bool)
    for span in checks.series:
        usable = span.start + np.flatnonzero(rows.usable[span])
        if usable.size > 2:
            size, count = rows.figures["n"][usable], rows.figures["count"][usable]
            usual_count = count[size <= np.median(size)].max()
            wild[usable] = (size >= WILD_SIZE * np.median(size)) & (count < WILD_SIZE_COUNT * usual_count)
    rows.block(wild, "The size is far above the usual, yet the count is not. It is left out: is it a typo?")
    return wild


def _note_lone_jumps(checks: Checks) -> None:
    """A single reading has no others in its sample to show it wild, and may be a real fault, so it counts."""
    rows, figures = checks.rows, checks.rows.figures
    jumped = np.zeros(len(rows.labels), bool)
    for span in checks.series:
        usable = span.start + np.flatnonzero(rows.usable[span])
        jumped[usable] = lone_jumps(figures["s"][usable] / figures["se"][usable])
    rows.note(jumped & (figures["n"] == 1), lambda row: wild_values_sentence([figures["mean"][row]]))


def _known_sd(rows: Estimates, settings: DataSettings) -> tuple[Array, Array]:
    sd = known_sd(rows, settings)
    rows.block(~(sd > 0), "The known sd is empty, or not above 0.")
    rows.method = "The sd is known, so the likelihood is normal."
    return sd, np.full(sd.size, np.inf)


def _estimated_sd(checks: Checks, moments: Moments) -> tuple[Array, Array]:
    rows, sources = checks.rows, set()
    sd, df = np.empty((2, len(rows.labels)))
    for span in checks.series:
        own = moments.at(span).at(rows.usable[span])
        sd[span], df[span], within_checks = usual_spread(own.n, own.mean, own.variance)
        sources.add(_SD_SOURCES[within_checks])
    rows.block(np.isnan(sd), "The readings of this series show no scatter to judge them by. Give sd.")
    rows.method = (
        f"Each series' sd is estimated from {' or '.join(sorted(sources))}, without those far above the "
        "usual, so the likelihood is Student."
    )
    return sd, df


def _without_wild_values(rows: Estimates, basis: Basis, scatter: Scatter) -> Moments:
    samples = Samples(basis.observations.value, basis.observations.group, len(rows.labels))
    limit = wild_limit(samples, scatter)
    for row, sentence in wild_value_sentences(basis, samples, limit).items():
        rows.notes[row].append(f"{sentence} The mean is that of the others.")
    return samples.within(limit)
