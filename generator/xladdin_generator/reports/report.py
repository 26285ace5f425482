"""From data and a scenario to a ranked list of decisions."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from xladdin.advice.words import DecisionKind
from xladdin.errors import InputError
from xladdin_generator.files.writing import StrPath
from xladdin_generator.reports.finished_report import Report
from xladdin_generator.reports.judging import judge
from xladdin_generator.reports.log_source import from_log
from xladdin_generator.reports.output import check_room, report_path, write_report
from xladdin_generator.reports.over_time.suggestion import suggest_time
from xladdin_generator.reports.over_time.timed_report import timed_report
from xladdin_generator.reports.settings import ReportScenario
from xladdin_generator.reports.settings_reading import load_report_scenario
from xladdin_generator.reports.sources import Data, ScenarioSource, locate, read_estimates
from xladdin_generator.scenario.tables import within


def report(
    data: Any,
    scenario: ScenarioSource | None = None,
    output: StrPath | None = None,
    changes: Mapping[str, Any] | None = None,
    force: bool = False,
) -> Report:
    """Judge each group in a CSV, TSV or xlsx file or a DataFrame, and write any `output`.

    That ends in .xlsx, .csv or .html. Without a `scenario`, the .toml file of the data's name is used.
    `changes` replaces inputs of `[model]`. Only `force` replaces a file that is not an unedited report.
    """
    source, scenario = from_log(locate(data), scenario)
    scenario = source.own_scenario() if scenario is None else scenario
    if scenario is None:
        raise InputError(
            "The report needs a scenario. Give --scenario, or start one: xladdin new fill-weights"
        )
    loaded = load_report_scenario(scenario, changes)
    path = None if output is None else report_path(Path(output), source.path, force)
    result = timed_report(source, loaded) if loaded.data.time else _ranked_report(source, loaded, path)
    if path:
        write_report(result, path)
    return replace(result, path=path)


def _ranked_report(source: Data, scenario: ReportScenario, path: Path | None) -> Report:
    reading = read_estimates(source, scenario)
    tally, rows = reading.tally, reading.rows
    if path:
        check_room(path, len(rows.labels))
    with within(scenario.source):
        table, remarks = judge(reading, scenario)
    if scenario.kind is DecisionKind.FAULT and not scenario.data.arm:
        remarks += suggest_time(scenario.data.by, rows.labels)
    return Report.of(source, scenario, tally, rows, table, remarks)
