"""Verdicts that the data do not bear out on a second look."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from xladdin.advice.words import DecisionKind
from xladdin.functions.declare import DECLARATIONS
from xladdin.inference.disagreement import split_is_off
from xladdin.inference.moments import Marks, sums
from xladdin.inference.noise import hides_a_costly_fault
from xladdin.inference.second_look import Doubt, noise_sentence
from xladdin.model.assessment import Assessment
from xladdin.model.verdict import Ground
from xladdin_generator.reports.arms import planned_shares
from xladdin_generator.reports.estimates import Estimates
from xladdin_generator.reports.observations import Observations
from xladdin_generator.reports.overturning import in_unit, overturned
from xladdin_generator.reports.raw_data import Basis
from xladdin_generator.reports.report_parts import parts_of
from xladdin_generator.reports.row_findings import NO_GROUND, of_rows, row_inputs
from xladdin_generator.reports.second_looks import (
    SecondLook,
    part_by_part,
    with_bounds_as_values,
    with_values_pulled_in,
    without_a_stray,
    without_wild_values,
)
from xladdin_generator.reports.settings import ReportScenario
from xladdin_generator.reports.sources import Reading
from xladdin_generator.reports.tally import Tally

MANY_DROPPED = 0.2
"""Above this share, and from two on, the cells that could not be used are too many to pass over."""


@np.errstate(all="ignore")
def doubts_about(reading: Reading, found: Assessment, scenario: ReportScenario) -> dict[int, Doubt]:
    """The first doubt about each row that has any. The details go into its notes."""
    tally, rows, basis = reading
    if basis is None:
        return {}
    doubts: dict[int, Doubt] = {}
    for doubt, marks in (
        (Doubt.DROPPED, many_dropped(rows, basis, tally)),
        (Doubt.DROPPED, _many_unlabelled(rows, tally)),
        (Doubt.SPLIT, _off_plan(rows, basis, tally)),
    ):
        doubts = dict.fromkeys(np.flatnonzero(marks & rows.usable).tolist(), doubt) | doubts
    looks = [look for look in _second_looks(reading, basis, found, scenario) if look.rows.size]
    for row, doubt in overturned(looks, rows, found, scenario):
        doubts.setdefault(row, doubt)
    if basis.samples and basis.control is None:
        undoubted = ~np.isin(np.arange(len(rows.labels)), [*doubts]) & (found.ground != NO_GROUND)
        noisy = _too_noisy(rows, basis, undoubted & (found.ground < Ground.IN_BAND), scenario)
        doubts |= dict.fromkeys(np.flatnonzero(noisy).tolist(), Doubt.SCATTER)
    return {row: doubt for row, doubt in doubts.items() if found.ground[row] != NO_GROUND}


def _second_looks(
    reading: Reading, basis: Basis, found: Assessment, scenario: ReportScenario
) -> Iterator[SecondLook]:
    rows = reading.rows
    if basis.samples:
        yield from without_wild_values(rows, basis, basis.samples)
    if basis.samples and basis.control is None:
        yield without_a_stray(rows, basis, basis.samples, found.ground == Ground.QUIET)
    if basis.samples and not basis.scatter:
        # Pulled in, the estimate is smaller and surer, so one that costs little cannot come to pay.
        costly = (found.ground == Ground.QUIET) & (found.loss_at_s > found.cost / 2)
        yield with_values_pulled_in(rows, basis, basis.samples, costly)
    if basis.samples and reading.tally.bounds:
        bounds = Observations.joined(reading.tally.bounds)
        yield with_bounds_as_values(rows, basis, bounds)
    if (named := parts_of(basis, reading.tally)) and named.parts.row.size:
        yield from part_by_part(rows, basis, named, scenario.kind is DecisionKind.FAULT)


def many_dropped(rows: Estimates, basis: Basis, tally: Tally) -> Marks:
    settings, dropped = tally.settings, tally.dropped
    if not dropped.any():
        return np.zeros(len(rows.labels), bool)
    cells = dropped + np.bincount(tally.observations.group, minlength=dropped.size)[: dropped.size]
    many = (2 * dropped >= cells) | ((dropped > MANY_DROPPED * cells) & (dropped > 1))
    if tally.dropped_sizes:
        lost = Observations.joined(tally.dropped_sizes)
        lost_items = sums(lost.value, lost.group, dropped.size)
        many |= (lost_items > 0) & (lost_items >= basis.moments.n[: dropped.size])
    group = basis.group
    if settings.control is not None and basis.control is not None:
        group = np.where(many[group], group, basis.control)
    advice = " If an empty cell means 0, write 0." if settings.has_control else ""
    rows.note(
        many[group],
        lambda row: (
            f"{dropped[group[row]]:,} of {cells[group[row]]:,} values were left out, and the rest may not "
            f"be like them.{advice}"
        ),
    )
    return many[group]


def _many_unlabelled(rows: Estimates, tally: Tally) -> Marks:
    """They could belong to any group."""
    count = tally.rows_unlabelled
    many = np.full(len(rows.labels), count > max(MANY_DROPPED * tally.rows_read, 1))
    rows.note(many, f"{count:,} rows have no label, and may belong here. Give each row its own label.")
    return many


def _off_plan(rows: Estimates, basis: Basis, tally: Tally) -> Marks:
    if basis.control is None or tally.settings.split is False or tally.settings.exposure:
        return np.zeros(len(rows.labels), bool)
    size, control_size = rows.figures["n_variant"], rows.figures["n_control"]
    share = planned_shares(rows, tally.settings)
    off = split_is_off(size, control_size, share)
    rows.note(
        off,
        lambda row: (
            f"The control has {control_size[row]:,.0f} and the variant {size[row]:,.0f}, too far for chance "
            f"from a split of {100 - 100 * share[row]:.3g} to {100 * share[row]:.3g}. Some may have been "
            "lost from one arm. If it was planned so, give split under [data], or split = false."
        ),
    )
    return off


def _too_noisy(rows: Estimates, basis: Basis, chosen: Marks, scenario: ReportScenario) -> Marks:
    sd = np.sqrt(basis.moments.variance) * abs(basis.comparison.factor)
    inputs = row_inputs(rows, scenario) | {"s": sd, "se": sd / np.sqrt(basis.moments.n)}
    (noisy,) = (
        of_rows(replace(DECLARATIONS["verdict"], body=hides_a_costly_fault), inputs, chosen & (sd > 0)) == 1
    )
    rows.note(noisy, lambda row: noise_sentence(in_unit(sd[row], rows, scenario)))
    return noisy
