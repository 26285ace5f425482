"""Each series through the monitor."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from xladdin.functions.declare import DECLARATIONS
from xladdin.functions.monitoring import count_monitor, monitor
from xladdin.inference.moments import Marks, sizes, sums
from xladdin.model.counting import as_estimate, is_count
from xladdin.model.monitoring.monitored import Monitored
from xladdin.model.problem import SIGNS, problem_from
from xladdin_generator.reports.over_time.sequencing import Checks
from xladdin_generator.reports.row_findings import row_inputs, row_ranges, some_rows
from xladdin_generator.reports.settings import ReportScenario
from xladdin_generator.scenario.tables import within
from xladdin_generator.text.progress import progress


def follow(checks: Checks, scenario: ReportScenario) -> Monitored:
    """An entry for each check. A series without a usable one has no figures."""
    rows, inputs = checks.rows, row_inputs(checks.rows, scenario) | scenario.model_over_time
    function, data = (count_monitor, "count") if "count" in inputs else (monitor, "s")
    found = Monitored(np.full(len(rows.labels), "", object), *np.full((3, len(rows.labels)), np.nan))
    for span in progress(checks.series, "Following", len(checks.series)):
        usable = rows.usable[span]
        if not usable.any():
            continue
        # A missed check takes the inputs of the check before it.
        sources = span.start + np.maximum.accumulate(
            np.where(usable, np.arange(usable.size), usable.argmax())
        )
        own = some_rows(inputs, sources)
        own[data] = np.where(usable, own[data], np.nan)
        ranges = row_ranges(rows, sources[0], scenario) | scenario.ranges_over_time
        with within(" · ".join(rows.labels[span.start][:-1]) or "Over time"):
            parts = function(**own, acted=checks.acted[span], ranges=ranges)
        for whole, part in zip(found, parts, strict=True):
            whole[span] = part
    return found._replace(
        expected_loss=found.expected_loss * rows.loss_scale, lasting_loss=found.lasting_loss * rows.loss_scale
    )


def hangs_on_bounds(checks: Checks, verdict: Any, scenario: ReportScenario) -> Marks:
    """The checks with another verdict once each cell such as <490 is taken as that value. Adds a note."""
    rows, bounds, count = checks.rows, checks.bounds, len(checks.rows.labels)
    if bounds is None or checks.basis is None:
        return np.zeros(count, bool)
    n, mean, s, se = (rows.figures[name] for name in ("n", "mean", "s", "se"))
    with_bounds = n + sizes(bounds.group, count)
    shift = sums(bounds.value - mean[bounds.group], bounds.group, count) / with_bounds
    figures = {"s": s + shift * checks.basis.comparison.factor, "se": se * np.sqrt(n / with_bounds)}
    others = rows.with_figures(np.arange(count), figures)
    others.usable = rows.usable
    second = follow(checks._replace(rows=others), scenario).verdict
    rows.note(second != verdict, lambda row: f"With each bound taken as the value, it is {second[row]}.")
    return second != verdict


def harmless_sides(checks: Checks, scenario: ReportScenario) -> Iterator[tuple[float, ...]]:
    """For each series, the signs of the deviations that cost nothing, however large."""
    inputs, usable = row_inputs(checks.rows, scenario), checks.rows.usable
    declaration = DECLARATIONS["count_verdict" if "count" in inputs else "verdict"]
    for span in checks.series:
        if not usable[span].any():
            yield ()
            continue
        row = some_rows(inputs, span.start + usable[span].argmax())
        given = declaration.checked({name: own for name, own in row.items() if own is not np.ma.masked})
        problem = problem_from(as_estimate(given) if is_count(given) else given)
        yield tuple(sign for sign in SIGNS.values() if not problem.side(sign).loss.positive())
