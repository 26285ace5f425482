"""A filled log as the data, and the scenario, of a report."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from datetime import datetime, timedelta
from itertools import pairwise
from typing import Any

import numpy as np

from xladdin.errors import InputError
from xladdin_generator.logbook.contents import (
    DAY_ZERO,
    FIGURE_HEADINGS,
    FIRST_DATE,
    LAST_DATE,
    PUT_IN_ORDER,
    Entry,
    Measure,
    StoredLog,
    Typed,
    is_log,
    label_parts,
)
from xladdin_generator.reports.sources import Data, ScenarioSource
from xladdin_generator.scenario.kinds import data_in
from xladdin_generator.scenario.loading import scenario_file
from xladdin_generator.scenario.tables import within
from xladdin_generator.tabular.table import Batch, Table

FIGURE_COLUMNS: dict[Measure, dict[str, Any]] = {
    Measure.READINGS: {"value": "reading"},
    Measure.COUNTS: dict(zip(("count", "size"), FIGURE_HEADINGS[Measure.COUNTS], strict=True)),
    Measure.EVENTS: dict(zip(("count", "exposure"), FIGURE_HEADINGS[Measure.EVENTS], strict=True)),
}


def from_log(source: Data, scenario: ScenarioSource | None) -> tuple[Data, ScenarioSource | None]:
    """The arguments as they are, unless `source` is a log. A `scenario` then replaces the log's answers."""
    if not (source.path and is_log(source.path)):
        return source, scenario
    # Only a log needs openpyxl and the sheets' layout.
    from xladdin_generator.logbook.reading import read_log

    with within(source.path):
        stored = read_log(source.path)
        checks = _checks(stored)
    top, settings = stored.scenario, stored.scenario["data"]
    if scenario is not None:
        with scenario_file(scenario) as (_, top):
            stated = data_in(top)
        settings = (
            settings | {"shortfall": False} | {key: stated[key] for key in stated.keys() & settings.keys()}
        )
    if settings["target"] is None:
        raise InputError(f"{source.path} has no target. Give it on the sheet Answers.")
    named = any(entry.line is not None for entry in checks.values())
    columns = FIGURE_COLUMNS[stored.measure]
    settings = settings | columns | {"time": "time", "acted": "acted", "by": ["line"] if named else []}
    # Every row of a log is a check of its own, whatever its figures add up to.
    settings |= {"keep_totals": True} | ({"cumulative": False} if "size" in columns else {})
    numbers, rows = zip(*_rows(checks, stored.measure), strict=True)
    cells: Any = [["" if cell is None else cell for cell in column] for column in zip(*rows, strict=True)]
    batch = Batch(np.array(numbers), cells, 1.0)
    table = Table(["time", "line", "acted", *columns.values()], lambda _: iter([batch]), sheet="Log")
    return source._replace(content=table), {**top, "data": settings}


def _rows(checks: Mapping[int, Entry], measure: Measure) -> Iterator[tuple[int, tuple[Typed, ...]]]:
    """Each reading gets a row of its own, so that a sample's unused cells are not reported as empty."""
    for number, (time, line, figures, acted, _) in checks.items():
        if measure is Measure.READINGS:
            readings: list[Typed] = [cell for cell in figures if cell is not None]
            yield from ((number, (time, line, acted, reading)) for reading in readings or [None])
        else:
            yield number, (time, line, acted, *figures)


def _checks(stored: StoredLog) -> dict[int, Entry]:
    """The rows that the Log's formulas take for checks, by their number, with labels in the same order."""
    named = any(entry.line is not None for entry in stored.entries.values())
    checks = {
        row: entry
        for row, entry in stored.entries.items()
        if _has_content(entry) or (entry.time is not None and (entry.line is not None or not named))
    }
    if not any(map(_has_content, checks.values())):
        raise InputError("The log is empty. Type some checks on its sheet Log, and save it.")
    if any(isinstance(entry.time, datetime) for entry in checks.values()):
        return {row: entry._replace(time=_as_date(entry.time)) for row, entry in checks.items()}
    _check_no_restart(checks)
    return dict(sorted(checks.items(), key=lambda check: _time_number(check[1].time) or 0))


def _check_no_restart(checks: Mapping[int, Entry]) -> None:
    """Sorting would hide week 1 before week 52. Many steps back come from a sort by something else."""
    lines = defaultdict(list)
    for row, (time, line, *_) in checks.items():
        if (number := _time_number(time)) is not None:
            lines[str(line).upper()].append((number, row))
    for times in lines.values():
        steps_back = [(above[1], below[1]) for above, below in pairwise(times) if below < above]
        if len(steps_back) == 1 and times[-1] < max(times):
            above, below = steps_back[0]
            raise InputError(
                f"The time in row {below} of the Log is before that in row {above}. {PUT_IN_ORDER}"
            )


def _has_content(entry: Entry) -> bool:
    return any(cell is not None for cell in (entry.acted, *entry.figures))


def _as_date(time: Any) -> Any:
    """A date in a cell that has lost its format is a number."""
    return DAY_ZERO + timedelta(time) if isinstance(time, float) and FIRST_DATE <= time <= LAST_DATE else time


def _time_number(time: Typed) -> float | None:
    """The number by which the Log's formulas order a time that is no date."""
    if isinstance(time, str):
        return label_parts(time)[1]
    return time if isinstance(time, float) else None
