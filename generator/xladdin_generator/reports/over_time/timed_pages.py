"""What a reader is shown of a report over time, in a workbook, a web page or a notebook."""

from typing import Any

import numpy as np

from xladdin.functions.inputs import PERSISTENCE
from xladdin_generator.documents.content import Document, ListedColumn, Listing, Plot, Section, Trace
from xladdin_generator.reports.assumptions import Facts, appendix
from xladdin_generator.reports.over_time.status import SeriesStatus, Timeline
from xladdin_generator.reports.over_time.timed_report import TimedReport
from xladdin_generator.text.number_formats import with_unit
from xladdin_generator.text.phrases import named

MOST_CHARTS, MOST_POINTS, _MOST_NOTES = 100, 500, 10
# Act has a diamond, so that colour is not the only signal.
_MARKS = {"ignore": "ignore", "think": "think", "act": "threshold"}
_READING = (
    (
        "Verdict",
        "Belief in a fault carries from check to check. Act if the lasting loss exceeds the cost of acting "
        "at the stated inputs and at each end of each range, think if it does at some, and else ignore. No "
        "verdict is weaker than on that check alone, and a spread far above the usual is never ignored.",
    ),
    (
        "Lasting loss",
        "It counts what a fault goes on costing until it ends or comes to light. It is an index found by "
        "reasoning and simulation, not a proved optimum.",
    ),
    (
        "Acted",
        "Yes ends any fault. Where it is empty and acting paid, a fault is taken to be gone half the time.",
    ),
    ("p and α", "One-sided, and of each check alone, as is verdict_alone."),
    ("Changes", "The figures are not live. Change the scenario or the data, and run the report again."),
)


def timed_document(report: TimedReport, most_series: int) -> Document:
    """One series needs no list, so its section is the whole front page."""
    if len(report.series) == 1:
        only = _series_section(report.series[0], report)
        sections = [only._replace(paragraphs=[*only.paragraphs, *report.advice])]
    else:
        charted = [own for own in report.series[: min(most_series, MOST_CHARTS)] if _has_levels(own)]
        sections = [_all_series(report, most_series), *(_series_section(own, report) for own in charted)]
    return Document(report.scenario.words.title, sections, appendix(report, how_to_read_series(report)))


def how_to_read_series(report: TimedReport) -> Facts:
    stays = report.scenario.model_over_time.get("persistence", PERSISTENCE.default)
    return [(PERSISTENCE.label, f"{stays:g}. {PERSISTENCE.help}"), *_READING]


def _series_section(status: SeriesStatus, report: TimedReport) -> Section:
    time_column = report.scenario.data.time or ""
    plot = _plot(status, time_column) if _has_levels(status) else None
    timeline, paragraphs = status.timeline, [status.reason, *status.remarks]
    # The note on the last check is among the paragraphs.
    noted: Any = np.flatnonzero(timeline.note[:-1] != "")[-_MOST_NOTES:] if status.verdict else []
    notes = [(named(time_column, timeline.written[check]), timeline.note[check]) for check in noted]
    return Section(status.name, status.headline, _look(status), paragraphs, plot, facts=notes)


def _has_levels(status: SeriesStatus) -> bool:
    return not np.isnan(status.timeline.level).all()


def _look(status: SeriesStatus) -> str:
    return status.verdict if status.verdict in _MARKS else ""


def _all_series(report: TimedReport, most_series: int) -> Section:
    listed, paragraphs = report.series[:most_series], [*report.advice]
    for most, what in (most_series, "in the list"), (MOST_CHARTS, "charted"):
        if len(report.series) > most <= most_series:
            paragraphs.append(f"Of the {len(report.series):,} series, the {most:,} most urgent are {what}.")
    unit, currency = "points" if listed[0].unit == "%" else listed[0].unit, report.scenario.words.currency
    columns = [
        ListedColumn(" · ".join(report.labels[:-1]), [own.name for own in listed]),
        ListedColumn("Last check", [own.latest for own in listed]),
        ListedColumn("Off since about", [own.since for own in listed]),
        ListedColumn.of_numbers(with_unit("Off by", unit), [own.off_by for own in listed], digits=2),
        ListedColumn.of_numbers(
            with_unit("Each check's wait costs", currency), [own.wait_cost for own in listed]
        ),
    ]
    verdicts = ListedColumn("Verdict", [own.verdict or "no verdict" for own in listed])
    sentences = ListedColumn(
        "Decision", [" ".join([own.headline, own.reason, *own.remarks]) for own in listed]
    )
    listing = Listing(columns, verdicts, [*map(_look, listed)], [sentences])
    return Section(headline=report.headline, look=_look(listed[0]), paragraphs=paragraphs, listing=listing)


def _plot(status: SeriesStatus, time_column: str) -> Plot:
    end = np.flatnonzero(~np.isnan(status.timeline.level))[-1] + 1
    timeline = status.timeline.part(slice(max(end - MOST_POINTS, 0), None))
    title = status.name or "Each check against the target"
    title += f": the last {MOST_POINTS} checks" if end > MOST_POINTS else ""
    names = timeline.written if isinstance(timeline.times[0], str) else []
    x = np.arange(float(len(names))) if names else np.array(timeline.times)
    traces = [trace for trace in _traces(timeline, x) if len(trace.x)]
    return Plot(title, time_column, with_unit(status.quantity, status.unit), traces, x_names=names)


def _traces(timeline: Timeline, x: Any) -> list[Trace]:
    level, judged, recent = timeline.level, ~np.isnan(timeline.level), ~np.isnan(timeline.recent)
    recent &= recent.sum() > 1
    heights, actions = [level[judged], timeline.target[judged]], x[timeline.acted == 1]
    uprights = np.tile([np.min(heights), np.max(heights), np.nan], actions.size)
    traces = [
        Trace("", x, level, "context"),
        Trace("Target", x[judged], timeline.target[judged], "second"),
        Trace("Average while off", x[recent], timeline.recent[recent], "observed"),
        Trace("Someone acted", actions.repeat(3), uprights, "marker"),
    ]
    for verdict, look in _MARKS.items():
        chosen = judged & (timeline.verdict == verdict)
        traces.append(Trace(verdict.capitalize(), x[chosen], level[chosen], look, points=True))
    return traces
