"""What a choice adds to its verdicts: one winner for each test, and whether to keep it running."""

import numpy as np

from xladdin.functions.declare import DECLARATIONS
from xladdin.inference.choices import NO_LEADER, leaders
from xladdin.inference.moments import Marks, Positions
from xladdin.model.assessment import Assessment
from xladdin.model.verdict import Ground
from xladdin_generator.reports.estimates import Estimates
from xladdin_generator.reports.row_findings import of_rows, row_inputs
from xladdin_generator.reports.row_verdicts import Decisions
from xladdin_generator.reports.settings import ReportScenario

# These figures are shown to three digits, which so many degrees of freedom hardly move.
_NORMAL_FROM = 1_000
_POSTERIOR_COLUMNS = {
    "posterior_mean": ["posterior_mean"],
    "posterior_interval": ["posterior_low", "posterior_high"],
    "posterior_chance": ["chance_better"],
}


def add_posterior(rows: Estimates, found: Assessment, decisions: Decisions, scenario: ReportScenario) -> None:
    """How large the difference is likely to be, how likely it is to be a gain, and what acting earns."""
    inputs, decided = row_inputs(rows, scenario, _NORMAL_FROM), decisions.verdict != ""
    for function, names in _POSTERIOR_COLUMNS.items():
        decisions.figures |= dict(zip(names, of_rows(DECLARATIONS[function], inputs, decided), strict=True))
    decisions.figures["net_gain"] = found.expected_loss - found.cost


def tests_of(rows: Estimates) -> Positions:
    """The number of each variant's test."""
    numbers: dict[tuple[str, ...], int] = {}
    return np.array([numbers.setdefault(label[:-1], len(numbers)) for label in rows.labels])


def pick_winners(
    rows: Estimates, found: Assessment, decisions: Decisions, doubted: Marks, scenario: ReportScenario
) -> None:
    """Only one variant can take the control's place: the one with the greatest expected gain."""
    verdict, action = decisions.verdict, scenario.words.action
    candidates = (verdict == "act") | (verdict == "think")
    leader = leaders(found.expected_loss - found.cost, candidates, tests_of(rows))
    behind = (verdict != "") & (leader != NO_LEADER) & (leader != np.arange(leader.size))
    # A row whose data or prior are in doubt is not beaten by a figure that rests on them.
    comparable = ~doubted & ((found.ground >= Ground.IN_BAND) | (found.ground == Ground.QUIET))
    beaten_by = np.full(leader.size, "", object)
    for row in np.flatnonzero(behind).tolist():
        name, wins = rows.labels[leader[row]][-1], verdict[leader[row]] == "act"
        if wins and comparable[row]:
            beaten_by[row] = name
            rows.notes[row].append(f"Beaten by {name}, which has a greater expected gain.")
            if verdict[row] != "ignore":
                decisions.change(row, "ignore", f"Ignore: do not {action}: {name} is expected to gain more.")
        elif verdict[row] == "act":
            rows.notes[row].append(f"{name} has a greater expected gain, but is in doubt. Settle that first.")
            decisions.change(row, "think", f"Think before you {action}: {name} may gain more.")
    decisions.figures["beaten_by"] = beaten_by


def weigh_more_data(rows: Estimates, decisions: Decisions, settled: Marks, scenario: ReportScenario) -> None:
    """With a `unit_cost`, a row that is not `settled` is *think* while more data are worth their cost."""
    inputs, n, se = row_inputs(rows, scenario, _NORMAL_FROM), rows.figures["n"], rows.figures["se"]
    decided = decisions.verdict != ""
    (value,) = of_rows(DECLARATIONS["sample_value"], inputs | {"next_se": se}, decided)
    decisions.figures["value_of_more_data"] = value * rows.loss_scale
    if scenario.unit_cost is None:
        return
    rows.note(decided & np.isnan(n), "Without its n, it is unknown whether more data are worth their cost.")
    sampling = {"sd": se * np.sqrt(n), "unit_cost": scenario.unit_cost / rows.loss_scale}
    (more,) = of_rows(DECLARATIONS["best_sample_size"], inputs | sampling, decided & ~settled & (n > 0))
    decisions.figures["more_n"] = more
    for row in np.flatnonzero(more > 0).tolist():
        decisions.change(
            row, "think", f"Think before you {scenario.words.action}: keep running, for {_more(more[row])}."
        )


def note_more_data(rows: Estimates, decisions: Decisions) -> None:
    """Once the winners are known, since a beaten variant needs no more data."""
    if (more := decisions.figures.get("more_n")) is not None:
        more[(more > 0) & (decisions.verdict == "ignore")] = 0
        sentence = "Keep running: {}, in both arms together, are worth more than they cost."
        rows.note(more > 0, lambda row: sentence.format(_more(more[row])))


def _more(count: float) -> str:
    return f"{count:,.0f} more visitors"
