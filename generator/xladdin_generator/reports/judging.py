"""From the estimates to the ranked table."""

from typing import Any, NamedTuple

import numpy as np

from xladdin.advice.words import DecisionKind
from xladdin.inference.second_look import Doubt
from xladdin.model.assessment import Assessment
from xladdin_generator.reports.choosing import add_posterior, note_more_data, pick_winners, weigh_more_data
from xladdin_generator.reports.doubts import doubts_about
from xladdin_generator.reports.estimates import Estimates
from xladdin_generator.reports.finished_report import RANKING
from xladdin_generator.reports.row_findings import assess
from xladdin_generator.reports.row_verdicts import (
    Decisions,
    acts_on_a_mirrored_loss,
    check_mirrored,
    first_decisions,
)
from xladdin_generator.reports.settings import ReportScenario
from xladdin_generator.reports.sources import Reading


class Judged(NamedTuple):
    table: dict[str, Any]
    """An array for each column, in rank order. The first columns are the groups' labels."""
    remarks: list[str]


@np.errstate(all="ignore")
def judge(reading: Reading, scenario: ReportScenario) -> Judged:
    rows = reading.rows
    found = assess(rows, scenario)
    doubts = doubts_about(reading, found, scenario)
    doubted = np.isin(np.arange(len(rows.labels)), [*doubts])
    decisions = first_decisions(rows, found, scenario, doubted)
    headlines = {doubt: doubt.headline(scenario.words.action) for doubt in Doubt}
    for row, doubt in doubts.items():
        decisions.change(row, "think", headlines[doubt])
    if scenario.kind is DecisionKind.CHOICE and not scenario.data.is_counted:
        add_posterior(rows, found, decisions, scenario)
        weigh_more_data(rows, decisions, doubted, scenario)
        if scenario.data.arm:
            pick_winners(rows, found, decisions, doubted, scenario)
        note_more_data(rows, decisions)
    mirrored = acts_on_a_mirrored_loss(rows, decisions.verdict, found, scenario)
    remarks = check_mirrored(rows, mirrored, scenario)
    return Judged(_ranked_table(rows, found, decisions, reading.tally.groups.names), remarks)


def _ranked_table(
    rows: Estimates, found: Assessment, decisions: Decisions, names: list[str]
) -> dict[str, Any]:
    verdict, figures = decisions.verdict, rows.figures

    def either(condition: Any, yes: str, no: str) -> Any:
        return np.array(["", no, yes], object)[(verdict != "") * (1 + condition)]

    habit = either(found.habit_acts == 1, "act", "ignore")
    columns = {
        "n": figures["n"],
        "s": figures["s"],
        "se": figures["se"],
        "df": np.where(np.isinf(figures["df"]), np.nan, figures["df"]),
        "p": found.p,
        "alpha": found.alpha,
        "expected_loss": found.expected_loss,
        "verdict": verdict,
        "note": rows.note_column(),
        "loss_at_s": found.loss_at_s,
        "action_cost": found.cost,
        "breakeven_left": found.breakeven_left,
        "breakeven_right": found.breakeven_right,
        "verdict_side": either(found.direction > 0, "right", "left"),
        "five_percent_rule": habit,
        "five_percent_differs": either(habit != verdict, "yes", "no"),
    }
    columns |= {name: values for name, values in figures.items() if name not in columns}
    columns |= decisions.figures | {"decision": decisions.sentence}
    labels = rows.label_columns(names, columns)
    severity = np.select([verdict == name for name in RANKING], list(range(len(RANKING))))
    order = np.lexsort((-found.expected_loss, -found.loss_at_s, severity))
    return {name: values[order] for name, values in (labels | columns).items()}
