"""A table of data as the entries of a log."""

import numpy as np

from xladdin.errors import InputError, shown
from xladdin_generator.logbook.contents import MOST_READINGS, Entry, label_parts
from xladdin_generator.reports.omissions import Fault
from xladdin_generator.reports.over_time.sequencing import Checks, read_checks
from xladdin_generator.reports.settings import ReportScenario
from xladdin_generator.reports.sources import Data
from xladdin_generator.scenario.tables import within

_ACTED = {1.0: "yes", 0.0: "no"}


def entries_of(source: Data, scenario: ReportScenario) -> list[Entry]:
    """The lines' checks interleaved by time. What could not be used is named in a check's remark."""
    if not scenario.data.time:
        raise InputError('To fill a log, name the column of times under [data], like time = "week".')
    checks = read_checks(source, scenario)
    with within(source.path or source.name):
        _check_nothing_is_lost(checks)
        figures = _figures(checks, counted=scenario.data.is_counted)
    entries = []
    for series in checks.series:
        times = checks.times[series]
        renumbered = isinstance(times[0], str) and not _are_numbered([*map(str, times)])
        for number, check in enumerate(range(series.start, series.stop), 1):
            *names, written = checks.rows.labels[check]
            remark = " ".join([*([written] if renumbered else []), *checks.rows.notes.get(check, [])])
            time = float(number) if renumbered else checks.times[check]
            acted = _ACTED.get(float(checks.acted[check]))
            entry = Entry(time, " · ".join(names) or None, figures[check], acted, remark or None)
            entries.append((number if isinstance(times[0], str) else time, entry))
    return [entry for _, entry in sorted(entries, key=lambda pair: pair[0])]


def _check_nothing_is_lost(checks: Checks) -> None:
    tally = checks.tally
    for omission in tally.omissions.listed():
        if omission.fault == Fault.EMPTY and omission.column in tally.settings.labels:
            raise InputError(f"{omission} Fill it in, or delete that row.")
    for check in np.flatnonzero(checks.incomplete).tolist():
        notes = " ".join(checks.rows.notes[check])
        raise InputError(f"Much of {_name(checks, check)} cannot be used. {notes} Correct that first.")
    if tally.constants:
        columns = ", ".join(own.column for own in tally.constants.values())
        raise InputError(f"All lines of a log share their answers, but the data have their own: {columns}.")


def _figures(checks: Checks, counted: bool) -> list[tuple[float, ...]]:
    assert checks.basis is not None
    sizes, observed = checks.basis.moments.n, checks.basis.observations
    if counted:
        counts = np.round(sizes * checks.basis.moments.mean)
        return [
            (count, size) if size else () for count, size in zip(counts.tolist(), sizes.tolist(), strict=True)
        ]
    for check in np.flatnonzero(sizes > MOST_READINGS).tolist():
        raise InputError(
            f"{_name(checks, check)} has {sizes[check]:,.0f} readings, and a row of the log holds "
            f"{MOST_READINGS}. Use xladdin report."
        )
    order = np.lexsort((observed.row, observed.group))
    values = np.split(
        observed.value[order], np.searchsorted(observed.group[order], np.arange(sizes.size) + 1)
    )
    return [tuple(own.tolist()) for own in values[:-1]]


def _name(checks: Checks, check: int) -> str:
    return f"the check {shown(' · '.join(checks.rows.labels[check]))}"


def _are_numbered(labels: list[str]) -> bool:
    """Whether the log can tell the labels' order from the labels, as from "week 9" and "week 10"."""
    stems, numbers = zip(*map(label_parts, labels), strict=True)
    return len({*stems}) == 1 and None not in numbers and [*numbers] == sorted({*numbers})
