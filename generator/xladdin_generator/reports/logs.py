"""Writing a log from a scenario, from data or from an earlier log."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import xladdin
from xladdin.advice.words import DecisionKind
from xladdin.errors import InputError
from xladdin.functions.inputs import LEFT_LOSSES, RIGHT_LOSSES
from xladdin.model.band import Ranges
from xladdin_generator.files.writing import StrPath
from xladdin_generator.logbook.assembly import log_book
from xladdin_generator.logbook.contents import MOST_ROWS, Entry, Measure, Setup, is_log
from xladdin_generator.logbook.reading import read_log
from xladdin_generator.reports.log_entries import entries_of
from xladdin_generator.reports.log_source import FIGURE_COLUMNS
from xladdin_generator.reports.settings import FROM_DATA, DataSettings, ReportScenario
from xladdin_generator.reports.settings_reading import load_report_scenario
from xladdin_generator.reports.sources import Data, ScenarioSource, locate
from xladdin_generator.scenario.checked_scenario import Inputs
from xladdin_generator.scenario.kinds import data_in, kind_in
from xladdin_generator.scenario.loading import scenario_file
from xladdin_generator.scenario.model_tables import stated_inputs
from xladdin_generator.scenario.tables import within
from xladdin_generator.xlsx.package import to_parts
from xladdin_generator.xlsx.saving import KEPT_PROPERTY, save, workbook_path

LEAST_ROWS, _LEAST_ROOM = 250, 50


def log(
    scenario: ScenarioSource,
    data: Any = None,
    output: StrPath | None = None,
    rows: int | None = None,
    force: bool = False,
) -> Path:
    """Write a log workbook, and return its path.

    `scenario` is a scenario file, a template, a dict, or an earlier log, whose answers and entries are then
    carried over. `data` is a table or an earlier log to take the entries from. It has at least `rows` rows.
    """
    old = Path(scenario) if not isinstance(scenario, Mapping) and is_log(Path(scenario)) else None
    source = locate(old if data is None else data)
    if old:
        with within(old):
            stored = read_log(old)
            top = stored.scenario | {"data": stored.scenario["data"] | FIGURE_COLUMNS[stored.measure]}
            loaded, setup = _setup(top)
        name = f"{old.stem}-new"
    elif str(scenario).lower().endswith(".xlsx"):
        raise InputError(
            f"{scenario} is no log, or does not exist. Give a scenario first, and data after --data."
        )
    else:
        with scenario_file(scenario) as (path, top):
            loaded, setup = _setup(top)
        name = path.stem if path.stem.endswith("log") else f"{path.stem}-log"
    target = workbook_path(output or f"{name}.xlsx", force)
    for kept in filter(None, (old, source.path)):
        if target.exists() and kept.exists() and target.samefile(kept):
            raise InputError(f"{target} is where the entries come from. Choose another name for the new log.")
    entries = [] if source.content is None else _entries(source, loaded, setup.measure)
    book = log_book(setup, entries, _row_count(rows, len(entries)))
    if entries and source.path and is_log(source.path):
        # The old log may be gone by the time that a command would replace this one.
        book.properties |= KEPT_PROPERTY
    save(target, to_parts(book))
    return target


def _setup(top: Mapping[str, Any]) -> tuple[ReportScenario, Setup]:
    if kind_in(top) is DecisionKind.CHOICE:
        raise InputError("A choice is made once, not over time, so it has no log. Use xladdin build.")
    if data_in(top).keys().isdisjoint(("value", "count", "mean")):
        top = {**top, "data": {**data_in(top), **FIGURE_COLUMNS[Measure.READINGS]}}
    loaded = load_report_scenario(top)
    data = loaded.data
    _check_data(data)
    if data.shortfall and "specification" in top:
        raise InputError("In a log, the limits say which side costs. Remove shortfall from [data].")
    measure = Measure.READINGS if data.value else Measure.EVENTS if data.exposure else Measure.COUNTS
    ranges = loaded.ranges | loaded.ranges_over_time
    model = _sheet_inputs(loaded.model | loaded.model_over_time, ranges, counted=bool(data.count))
    target, sd = (own if isinstance(own, float) else None for own in (data.target, data.sd))
    setup = Setup(loaded.words, measure, target, sd, data.shortfall, model, ranges, stated_inputs(top, {})[2])
    _check_model(setup)
    return loaded, setup


def _sheet_inputs(stated: Inputs, ranges: Ranges, counted: bool) -> Inputs:
    """The inputs that get a cell. One that has a range needs a value of its own, and mirrors no other."""
    model = {name: value for name, value in stated.items() if name not in FROM_DATA}
    if "decay_left" in ranges:
        model.setdefault("decay_left", model.get("decay"))
    if not ranges.keys().isdisjoint(LEFT_LOSSES):
        mirrored = model.keys().isdisjoint(LEFT_LOSSES)
        sources = zip(LEFT_LOSSES, RIGHT_LOSSES, strict=True)
        return {left: model.get(right, 0.0) if mirrored else 0.0 for left, right in sources} | model
    if counted and not any(map(model.get, LEFT_LOSSES)):
        # The sheet applies a count's default itself, so that a cost for the low side can be typed later.
        return {name: value for name, value in model.items() if name not in LEFT_LOSSES}
    return model


def _check_data(data: DataSettings) -> None:
    for key in "target", "sd":
        if isinstance(getattr(data, key), str) and not data.mean:
            raise InputError(f"[data]: {key} names a column, but a log has one {key}. Give a number.")
    for key in "mean", "percent":
        if getattr(data, key):
            raise InputError(f"[data]: a log takes readings or counts as they are, and no {key}. Remove it.")


def _check_model(setup: Setup) -> None:
    """Refuse what the engine would refuse."""
    if setup.measure is Measure.READINGS:
        xladdin.monitor(s=0, se=1 / setup.model.get("decay", 1), ranges=setup.ranges, **setup.model)
    else:
        out_of: Inputs = {"size" if setup.measure is Measure.COUNTS else "exposure": 1}
        xladdin.count_monitor(count=0, target=setup.target, ranges=setup.ranges, **out_of, **setup.model)


def _entries(source: Data, loaded: ReportScenario, measure: Measure) -> Sequence[Entry]:
    if not (source.path and is_log(source.path)):
        return entries_of(source, loaded)
    with within(source.path):
        stored = read_log(source.path)
        if stored.measure is not measure:
            raise InputError(f"This log holds {stored.measure}, but the scenario is for {measure}.")
    return [*stored.entries.values()]


def _row_count(asked: int | None, filled: int) -> int:
    if filled > MOST_ROWS:
        raise InputError(f"There are {filled:,} checks, and a log holds {MOST_ROWS:,}. Keep only the latest.")
    if asked is None:
        return max(LEAST_ROWS, min(filled + _LEAST_ROOM, MOST_ROWS))
    least = max(filled, 1)
    if type(asked) is not int or not least <= asked <= MOST_ROWS:
        raise InputError(f"rows is {asked!r}, but must be a whole number from {least:,} to {MOST_ROWS:,}.")
    return asked
