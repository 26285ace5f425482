"""Which verdicts a second look overturns, and what the notes say of it."""

from collections.abc import Iterator

import numpy as np

from xladdin.advice.words import DecisionKind
from xladdin.functions.declare import DECLARATIONS
from xladdin.inference.choices import NO_LEADER, leaders
from xladdin.inference.moments import Positions
from xladdin.inference.second_look import Doubt, Opinion, finding_sentence, overturns
from xladdin.model.assessment import Assessment
from xladdin.model.verdict import VERDICTS, Ruling
from xladdin.numerics.quadrature import Array
from xladdin_generator.reports.choosing import tests_of
from xladdin_generator.reports.estimates import Estimates
from xladdin_generator.reports.row_findings import NORMAL_FROM, of_rows, row_inputs, rulings
from xladdin_generator.reports.second_looks import SecondLook
from xladdin_generator.reports.settings import ReportScenario
from xladdin_generator.text.number_formats import amount

# A look that moves an estimate by more standard errors is told, even if the verdict stands.
_FAR = 2


def overturned(
    looks: list[SecondLook], rows: Estimates, found: Assessment, scenario: ReportScenario
) -> Iterator[tuple[int, Doubt]]:
    """Each row with the first look that overturns its verdict, or gives its test another winner."""
    settled: set[int] = set()
    for look in looks:
        others = rows.with_figures(look.rows, look.figures)
        before, after = _opinion(found, look.rows), _second_opinion(look, others, found, settled, scenario)
        counts = (after.verdict != "") & ~((before.verdict == "ignore") & look.spares_ignore)
        differs = counts & overturns(before, after, look.only_alarms)
        told, replaced = differs, {}
        if not look.only_alarms:
            moved = abs(others.figures["s"] - rows.figures["s"][look.rows]) / rows.figures["se"][look.rows]
            replaced = dict(_replaced_winners(look, rows, others, found, scenario))
            told = differs | (counts & (moved > _FAR)) | np.isin(np.arange(moved.size), [*replaced])
        for at in np.flatnonzero(told).tolist():
            row, estimate = int(look.rows[at]), in_unit(look.figures["s"][at], rows, scenario)
            if row not in settled:
                rows.notes[row].append(finding_sentence(look.opening(at), estimate, after.verdict[at]))
                if differs[at]:
                    settled.add(row)
                    yield row, look.doubt
        for at, (winner, rival) in replaced.items():
            source = "Then" if look.rows[at] == winner else "Read as its note says,"
            rows.notes[winner].append(f"{source} {rows.labels[rival][-1]} is expected to gain the most.")
            yield winner, look.doubt


def _second_opinion(
    look: SecondLook, others: Estimates, found: Assessment, settled: set[int], scenario: ReportScenario
) -> Opinion:
    wanted = ~np.isin(look.rows, [*settled])
    if look.only_alarms and not scenario.data.is_counted:
        # The normal likelihood trusts an estimate most, and quickly rules out those far from paying.
        wanted &= _expected_loss(others, scenario, normal_from=0) > found.cost[look.rows] / 2
    # An alarm goes by the stated inputs, or adding a range would silence it.
    ruling = rulings(others, wanted, scenario._replace(ranges={}) if look.only_alarms else scenario)
    return _opinion(ruling, slice(None))


def _replaced_winners(
    look: SecondLook, rows: Estimates, others: Estimates, found: Assessment, scenario: ReportScenario
) -> Iterator[tuple[int, tuple[int, int]]]:
    """Each place in the look at which one variant overtakes a winner, with the rows of winner and rival."""
    if scenario.kind is not DecisionKind.CHOICE or not scenario.data.arm:
        return
    tests, gain = tests_of(rows), found.expected_loss - found.cost
    if np.bincount(tests).max() == 1:
        return
    winners = leaders(gain, gain > 0, tests)[look.rows]
    gain[look.rows] = _expected_loss(others, scenario) - found.cost[look.rows]
    rivals = leaders(gain, gain > 0, tests)[look.rows]
    replaced = (winners != rivals) & (winners != NO_LEADER) & (rivals != NO_LEADER)
    for at in np.flatnonzero(replaced & ((look.rows == winners) | (look.rows == rivals))).tolist():
        yield at, (int(winners[at]), int(rivals[at]))


def _expected_loss(rows: Estimates, scenario: ReportScenario, normal_from: float = NORMAL_FROM) -> Array:
    (loss,) = of_rows(DECLARATIONS["expected_loss"], row_inputs(rows, scenario, normal_from), rows.usable)
    return loss * rows.loss_scale


def _opinion(found: Assessment | Ruling, rows: Positions | slice) -> Opinion:
    """The verdict is empty where there is `NO_GROUND`."""
    return Opinion(np.array([*VERDICTS, ""])[found.ground[rows].astype(int)], found.direction[rows])


def in_unit(deviation: float, rows: Estimates, scenario: ReportScenario) -> str:
    if rows.are_rates:
        return f"{amount(100 * float(deviation))} points"
    return f"{amount(float(deviation))} {scenario.words.unit}".rstrip()
