"""A report with `time`: a row for each check, and where each series stands now."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from xladdin.advice.verdicts import MIRRORED
from xladdin.inference.second_look import Doubt, listed
from xladdin.model.assessment import Assessment
from xladdin.model.monitoring.monitored import Monitored
from xladdin_generator.documents.content import Document
from xladdin_generator.reports.finished_report import Report
from xladdin_generator.reports.over_time.check_estimates import estimate_checks
from xladdin_generator.reports.over_time.following import follow, hangs_on_bounds, harmless_sides
from xladdin_generator.reports.over_time.levels import levels_of
from xladdin_generator.reports.over_time.sequencing import Checks, read_checks
from xladdin_generator.reports.over_time.status import (
    URGENCY,
    SeriesStatus,
    Timeline,
    status_now,
)
from xladdin_generator.reports.row_findings import NO_GROUND, assess
from xladdin_generator.reports.row_verdicts import acts_on_a_mirrored_loss, first_decisions
from xladdin_generator.reports.settings import ReportScenario
from xladdin_generator.reports.sources import Data
from xladdin_generator.scenario.tables import within
from xladdin_generator.text.phrases import named

_SCATTERED = "the readings scatter far more than usual"
_ODD_SIZE = "the size may be mistyped"
_HEADLINES = {
    "act": "Act now on {series}: {action}.",
    "think": "No series clearly calls for action now. Think about {series}.",
    "": "There is no verdict for {series}. No other series calls for action now.",
}
_LONGEST_LIST = 60


@dataclass(frozen=True, repr=False)
class TimedReport(Report):
    """Its `table` runs series by series, in the order of time. The last of its `labels` is the time."""

    series: list[SeriesStatus] = field(default_factory=list)
    """The most urgent first."""

    @property
    def headline(self) -> str:
        if len(self.series) == 1:
            return self.series[0].headline
        for verdict, sentence in _HEADLINES.items():
            if names := [own.name for own in self.series if own.verdict == verdict]:
                named_all = len(listed(names)) <= _LONGEST_LIST
                some = listed(names) if named_all else f"{len(names):,} of {len(self.series):,} series"
                return sentence.format(series=some, action=self.scenario.words.action)
        return f"None of the {len(self.series):,} series calls for action now."

    def document(self, most_rows: int) -> Document:
        from xladdin_generator.reports.over_time.timed_pages import timed_document

        return timed_document(self, most_rows)

    def plot(self, most_series: int = 6) -> Any:
        """The charts of the most urgent series, as a matplotlib figure."""
        from xladdin_generator.documents.plotting import figure

        return figure(self.document(most_series).plots)

    def as_dict(self) -> dict[str, Any]:
        series = [
            {
                name: value if value == value else None
                for name, value in vars(own).items()
                if name != "timeline"
            }
            for own in self.series
        ]
        return super().as_dict() | {"headline": self.headline, "series": series}


@np.errstate(all="ignore")
def timed_report(data: Data, scenario: ReportScenario) -> TimedReport:
    checks = read_checks(data, scenario)
    tally, rows = checks.tally, checks.rows
    scattered = estimate_checks(checks, scenario.data)
    for span in checks.series:
        # A series has one loss, also where its target moves.
        rows.loss_scale[span] = np.median(rows.loss_scale[span])
    with within(scenario.source):
        alone = assess(rows, scenario)
        rows.usable &= alone.ground != NO_GROUND
        found = follow(checks, scenario)
        bounded = hangs_on_bounds(checks, found.verdict, scenario)
    unsure = (scattered.any_way & (found.verdict != "act")) | scattered.hiding_mean
    found.verdict[unsure | bounded | checks.incomplete] = "think"
    reasons = [Doubt.DROPPED, Doubt.BOUNDS, _ODD_SIZE if scenario.data.count else _SCATTERED]
    doubts = np.select([checks.incomplete, bounded, scattered.any_way], reasons, "")
    table = _table(checks, alone, found, scenario)
    series = _statuses(checks, table, doubts, scenario)
    mirrored = acts_on_a_mirrored_loss(rows, table["verdict"], alone, scenario)
    labels = rows.label_columns(tally.groups.names, table)
    is_mirrored_now = any(mirrored[span.stop - 1] for span in checks.series)
    remarks = [MIRRORED.format(**vars(scenario.words))] if is_mirrored_now else []
    return replace(TimedReport.of(data, scenario, tally, rows, labels | table, remarks), series=series)


def _table(checks: Checks, alone: Assessment, found: Monitored, scenario: ReportScenario) -> dict[str, Any]:
    """`p`, `alpha` and `verdict_alone` are those of each check by itself."""
    rows, figures = checks.rows, checks.rows.figures
    verdict_alone = first_decisions(rows, alone, scenario).verdict
    columns = {
        **{name: figures[name] for name in ("n", "s", "se")},
        "df": np.where(np.isinf(figures["df"]), np.nan, figures["df"]),
        "p": alone.p,
        "alpha": alone.alpha,
        "expected_loss": found.expected_loss,
        "verdict": found.verdict,
        "note": rows.note_column(),
        "posterior_null": found.posterior_null,
        "lasting_loss": found.lasting_loss,
        "action_cost": alone.cost,
        "loss_at_s": alone.loss_at_s,
        "verdict_alone": verdict_alone,
        "acted": np.array(["no", "yes", ""], object)[np.nan_to_num(checks.acted, nan=2).astype(int)],
    }
    return columns | {name: values for name, values in figures.items() if name not in columns}


def _statuses(
    checks: Checks, table: dict[str, Any], doubts: Any, scenario: ReportScenario
) -> list[SeriesStatus]:
    quantity, unit, level, target = levels_of(checks.rows, scenario)
    level, written = np.where(checks.rows.usable, level, np.nan), [own[-1] for own in checks.rows.labels]
    whole = Timeline(
        checks.times, written, level, target, table["verdict"], table["note"], checks.acted, np.nan * level
    )
    statuses = []
    for span, harmless in zip(checks.series, harmless_sides(checks, scenario), strict=True):
        name = " · ".join(map(named, scenario.data.by, checks.rows.labels[span.start]))
        blank = SeriesStatus(name, quantity, unit, whole.part(span))
        own = {column: values[span] for column, values in table.items()}
        statuses.append(status_now(blank, own, doubts[span], harmless, scenario))
    return sorted(statuses, key=lambda own: (URGENCY.index(own.verdict), -np.nan_to_num(own.wait_cost)))
