"""Where a line stands after each of its rows."""

from collections.abc import Sequence
from typing import NamedTuple

from xladdin_generator.logbook.filtering.chain import UNRECORDED, YES
from xladdin_generator.logbook.filtering.tracking import LIKELY, Tracked
from xladdin_generator.logbook.log_sheet import RowResults
from xladdin_generator.logbook.ordering import Row
from xladdin_generator.logbook.results import Amounts, costs_of_waiting, row_results
from xladdin_generator.logbook.row_readings import RowFigures
from xladdin_generator.xlsx.formula import Formula, term
from xladdin_generator.xlsx.functions import AND, IF, IFERROR, NOT, OR, first_of, is_blank


class Landmarks(NamedTuple):
    """Rows of the line so far, each as its place among the checks, or 0 if there is none."""

    broken: Formula
    """The first with a problem."""
    misplaced: Formula
    """One that stands below the next in time, unless the line runs from the newest down."""
    latest: Formula
    """The latest with figures."""
    acted: Formula
    """An action since then."""
    off_since: Formula
    """From this one on, a fault on the present side has been likelier than not."""
    unanswered: Formula
    """The latest "act" since the last yes or no under "Acted?"."""


class Standing(NamedTuple):
    """After one row, or the ranges that hold this for all rows."""

    shown: RowResults
    costs: Formula
    """After an "act", a sentence on what waiting and acting cost."""
    landmarks: Landmarks


def standings(
    rows: Sequence[Row], findings: Sequence[RowFigures], outcomes: Sequence[Tracked], amounts: Amounts
) -> list[Standing]:
    results: list[Standing] = []
    last, last_side = Landmarks(*[term(0)] * len(Landmarks._fields)), term(0)
    checks = zip(rows, findings, outcomes, _misplaced(rows), strict=True)
    for place, (row, finding, outcome, misplaced) in enumerate(checks, 1):
        let = row.record.let
        before = Landmarks(*(IF(row.first, 0, cell) for cell in last))
        own_problem = IF(is_blank(finding.problem), 0, place)
        broken = let("first broken", IF(before.broken > 0, last.broken, own_problem))
        has_figures = finding.level.differs("")
        latest = let("latest", IF(has_figures, place, before.latest))
        acted = let("acted at", IF(row.acted.equals(YES), place, IF(has_figures, 0, before.acted)))
        likely_side = IFERROR(IF(outcome.fault.chance > LIKELY, outcome.fault.side, 0), 0)
        side = let("side that is off", IF(finding.seen, likely_side, IF(row.first, 0, last_side)))
        goes_on = AND(side.equals(last_side), last.acted.equals(0), before.off_since > 0)
        off_since = first_of((side.equals(0), 0), (goes_on, last.off_since), otherwise=finding.seen * place)
        shown = row_results(row, finding, outcome, broken, amounts)
        acts = shown.verdict.equals("act")
        costs = let("costs", IF(acts, costs_of_waiting(row, outcome, shown, amounts), ""))
        open_act = IF(acts, place, before.unanswered)
        unanswered = let("unanswered", IF(row.acted.equals(UNRECORDED), open_act, 0))
        last = Landmarks(broken, misplaced, latest, acted, let("off since", off_since), unanswered)
        last_side = side
        results.append(Standing(shown, costs, last))
    return results


def _misplaced(rows: Sequence[Row]) -> list[Formula]:
    """A line's rows may run either way in time, but not both ways. Two rows alone must run forward."""
    cells, rises, step_back = [], term(False), term(0)
    for place, (earlier, row) in enumerate(zip([rows[0], *rows[:-1]], rows, strict=True), 1):
        let = row.record.let
        rises = let("times rise", AND(NOT(row.first), OR(rises, row.number > earlier.number)))
        step_back = let("step back", IF(row.first, 0, IF(row.number < earlier.number, place - 1, step_back)))
        cells.append(let("misplaced", IF(OR(rises, earlier.first), step_back, 0)))
    return cells
