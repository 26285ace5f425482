"""From a table's groups to series of checks in the order of time."""

from collections import defaultdict
from datetime import datetime
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from xladdin.errors import InputError, shown
from xladdin.inference.accumulation import look_like_running_totals
from xladdin.inference.moments import Marks, Positions
from xladdin.numerics.quadrature import Array
from xladdin_generator.reports.doubts import MANY_DROPPED, many_dropped
from xladdin_generator.reports.estimates import Estimates
from xladdin_generator.reports.observations import Observations
from xladdin_generator.reports.omissions import MOST_LISTED, Fault
from xladdin_generator.reports.raw_data import Basis
from xladdin_generator.reports.settings import ReportScenario
from xladdin_generator.reports.sources import Data, read_estimates
from xladdin_generator.reports.tally import Tally
from xladdin_generator.scenario.tables import within
from xladdin_generator.tabular.cells import folded
from xladdin_generator.tabular.times import Time, check_no_restart, read_times

# Weekdays, months, hours and weeks.
_CALENDAR_ROUNDS = (5, 6, 7, 12, 24, 52, 53)


class Checks(NamedTuple):
    """An entry for each check: series after series, each in the order of time."""

    tally: Tally
    rows: Estimates
    """The last of a check's labels is its time, as it was written. A missed check is not usable."""
    basis: Basis | None
    """None for summaries. Its groups are the checks."""
    series: list[slice]
    times: list[Time]
    acted: Array
    incomplete: Marks
    """Where many cells could not be used."""
    bounds: Observations | None = None
    """The cells such as <490, with that number as their value. Its groups are the checks."""


@np.errstate(all="ignore")
def read_checks(data: Data, scenario: ReportScenario) -> Checks:
    tally, groups, basis = read_estimates(data, scenario)
    incomplete = _incomplete(groups, basis, tally)
    with within(data.path or data.name):
        _check_labelled(tally)
        series, times = _in_order(groups, scenario)
        members = [own for checks in series for own in checks.values()]
        check_of = np.full(len(groups.labels), len(members))
        for check, own in enumerate(members):
            check_of[own] = check
        acted = np.full(len(members) + 1, np.nan)
        np.fmax.at(acted, check_of, tally.actions.of_groups(len(groups.labels)))
        firsts = np.array([max(own, key=groups.usable.item) for own in members])
        rows = groups.with_figures(firsts, {})
        rows.usable = groups.usable[firsts]
        for group, sentences in groups.notes.items():
            if check_of[group] < len(members):
                rows.notes[int(check_of[group])] += sentences
        lengths = [*map(len, series)]
        spans = [slice(*ends) for ends in pairwise(np.cumsum([0, *lengths]).tolist())]
        if basis:
            basis = _regrouped(basis, check_of, firsts)
            if not isinstance(times[0], datetime):
                _check_one_round(basis.observations, spans, scenario.data.time)
            _check_not_running(rows, np.repeat(np.arange(len(series)), lengths), scenario)
        elif repeated := [own[1] for own in members if len(own) > 1]:
            raise InputError(
                f"{shown(' · '.join(groups.labels[repeated[0]]))} has more than one estimate. "
                "Give one for each time, or name the column that tells them apart in by."
            )
    bounds = _bounds(tally, check_of, len(members))
    return Checks(tally, rows, basis, spans, times, acted[:-1], incomplete[firsts], bounds)


def _bounds(tally: Tally, check_of: Positions, count: int) -> Observations | None:
    if not tally.bounds:
        return None
    bounds = Observations.joined(tally.bounds)
    bounds = bounds._replace(group=check_of[bounds.group]).at(check_of[bounds.group] < count)
    return bounds if bounds.group.size else None


def _incomplete(groups: Estimates, basis: Basis | None, tally: Tally) -> Marks:
    """Empty cells alone make a missed check, but text such as <490 may be the worst result of all."""
    has_text = np.isin(np.arange(len(groups.labels)), tally.omissions.groups_with(Fault.TEXT))
    return np.where(groups.usable, many_dropped(groups, basis, tally) if basis else False, has_text)


def _check_labelled(tally: Tally) -> None:
    """Some sheets give the time only beside a sample's first reading."""
    for column in tally.settings.labels:
        rows = [
            own.row for own in tally.omissions.listed() if (own.column, own.fault) == (column, Fault.EMPTY)
        ]
        if len(rows) > max(min(MANY_DROPPED * tally.rows_read, MOST_LISTED - 1), 1):
            raise InputError(
                f"{column} is empty in many rows, from row {rows[0]} on. Fill it in on every row."
            )


def _in_order(groups: Estimates, scenario: ReportScenario) -> tuple[list[dict[Any, list[int]]], list[Time]]:
    """For each series, the groups at each time, which may have several spellings; and all those times."""
    settings = scenario.data
    labelled = [(group, label) for group, label in enumerate(groups.labels) if all(label)]
    texts = [*dict.fromkeys(label[-1] for _, label in labelled)]
    time_of = dict(zip(texts, read_times(settings.time or "", texts, settings.time_order), strict=True))
    found: defaultdict[Any, defaultdict[Any, list[int]]] = defaultdict(lambda: defaultdict(list))
    for group, label in labelled:
        found[tuple(map(folded, label[:-1]))][time_of[label[-1]]].append(group)
    if isinstance(time_of[texts[0]], float):
        for checks in found.values():
            check_no_restart(settings.time or "", [*checks])
    ranked = not isinstance(time_of[texts[0]], str)
    series = [dict(sorted(checks.items()) if ranked else checks) for checks in found.values()]
    return series, [time for checks in series for time in checks]


def _regrouped(basis: Basis, check_of: Positions, firsts: Positions) -> Basis:
    observed, count = basis.observations, firsts.size
    merges = np.count_nonzero(check_of < count) > count
    moments = (
        basis.moments.merged(check_of, count + 1).at(slice(count)) if merges else basis.moments.at(firsts)
    )
    observed = observed._replace(group=check_of[observed.group])
    return Basis(observed, moments, None, None, basis.comparison.at(firsts), np.arange(count), None)


def _check_one_round(observed: Observations, spans: list[slice], column: str | None) -> None:
    """Week 1 of this year and week 1 of the last are not one check."""
    ordered = observed.at(np.argsort(observed.row, kind="stable"))
    for span in spans:
        if (length := span.stop - span.start) not in _CALENDAR_ROUNDS:
            continue
        own = ordered.at((ordered.group >= span.start) & (ordered.group < span.stop))
        turns = own.at(np.diff(own.group, prepend=-1) != 0)
        if turns.group.size > length and np.array_equal(turns.group[length:], turns.group[:-length]):
            raise InputError(
                f"{column} starts again in row {turns.row[length]}, as in a new year or week. Give dates or, "
                f"if rows with the same {column} are one check, sort them by it."
            )


def _check_not_running(rows: Estimates, owners: Positions, scenario: ReportScenario) -> None:
    settings, usable = scenario.data, rows.usable
    totals = [rows.figures[name][usable] for name in ("n", "count") if name in rows.figures]
    asked = settings.cumulative is None and isinstance(settings.amount, str)
    if asked and look_like_running_totals(totals, owners[usable], owners[-1] + 1):
        raise InputError(
            f"{settings.amount} looks like a running total, so each check would count earlier ones again. "
            "Give each check's own figures or, if these are, set cumulative = false under [data]."
        )
