"""The engine's findings for each usable row."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from xladdin.errors import InputError
from xladdin.functions.declare import DECLARATIONS, Declaration, Given
from xladdin.functions.inputs import MODEL_INPUTS, RANGES
from xladdin.inference.moments import Marks, Positions
from xladdin.model.assessment import Assessment, assessed
from xladdin.model.counting import as_estimate
from xladdin.model.many_estimates import rule_of_many
from xladdin.model.priors import TAILS
from xladdin.model.verdict import Ruling
from xladdin.numerics.lanes import FEW, portions
from xladdin.numerics.quadrature import Array
from xladdin_generator.reports.estimates import Estimates
from xladdin_generator.reports.settings import FROM_DATA, ReportScenario
from xladdin_generator.scenario.checked_scenario import Inputs
from xladdin_generator.text.progress import progress

# Rows that are judged together share their searches. With ranges they are slower, and progress should show.
_CHUNK, _CHUNK_WITH_RANGES = 60_000, 10_000
NO_GROUND = -1
NORMAL_FROM = 100_000
"""Beyond so many degrees of freedom the normal likelihood serves, and is far quicker."""


class Refusal(NamedTuple):
    row: int
    error: InputError
    reason: str


def assess(rows: Estimates, scenario: ReportScenario) -> Assessment:
    """A row whose own figures the engine refuses gets the reason as a note, and `NO_GROUND`."""
    results = np.full((len(Assessment._fields), len(rows.labels)), np.nan)
    results[0] = NO_GROUND
    declaration, inputs = _declaration(scenario, assessed), row_inputs(rows, scenario)
    chunks, refusals = list(_chunks(rows, rows.usable, scenario)), []
    for chosen, ranges in progress(chunks, "Deciding", len(chunks)):
        refusals += _fill(results, declaration, inputs | {"ranges": ranges}, chosen)
    if np.all(results[0] == NO_GROUND):
        _blame_the_scenario(declaration, rows, refusals, scenario)
    for row, _, reason in refusals:
        rows.notes[row].append(reason)
    found = Assessment(*results)
    money = ("expected_loss", "loss_at_s", "cost")
    return found._replace(**{name: getattr(found, name) * rows.loss_scale for name in money})


def rulings(rows: Estimates, chosen: Marks, scenario: ReportScenario) -> Ruling:
    """Only the verdicts of `assess`, which is quicker. A row that is not chosen has `NO_GROUND`."""
    results = np.full((len(Ruling._fields), len(rows.labels)), float(NO_GROUND))
    declaration = _declaration(scenario, lambda given: (*rule_of_many(given, given["ranges"]),))
    inputs = row_inputs(rows, scenario)
    for places, ranges in _chunks(rows, rows.usable & chosen, scenario):
        _fill(results, declaration, inputs | {"ranges": ranges}, places)
    return Ruling(*results)


def of_rows(declaration: Declaration, inputs: Inputs, chosen: Marks) -> Array:
    """A line for each of a function's results, with NaN for a row that is not chosen or is refused."""
    results = np.full((len(declaration.outputs), chosen.size), np.nan)
    places = np.flatnonzero(chosen)
    if places.size > FEW:
        _fill(results, declaration, inputs, places)
        return results
    for row in places:
        with suppress(InputError):
            results[:, row] = declaration.evaluate(some_rows(inputs, row))
    return results


def _fill(results: Array, declaration: Declaration, inputs: Inputs, chosen: Positions) -> list[Refusal]:
    refusals = []
    while chosen.size:
        try:
            results[:, chosen] = declaration.evaluate(some_rows(inputs, chosen))
            break
        except InputError as error:
            if error.faulty is None:
                raise
            places = np.flatnonzero(error.faulty).tolist()
            refusals += [Refusal(int(chosen[place]), error, error.reason(place)) for place in places]
            chosen = chosen[~error.faulty]
    return refusals


def _blame_the_scenario(
    declaration: Declaration, rows: Estimates, refusals: list[Refusal], scenario: ReportScenario
) -> None:
    """Where no row could be judged, refuse a scenario that is wrong whatever the data."""
    if not rows.constants.keys().isdisjoint(MODEL_INPUTS.keys() - FROM_DATA):
        # The data's columns complete the scenario, so only a row can show what is wrong with it.
        for refusal in refusals:
            raise refusal.error
        return
    model: Inputs = _stated(scenario) | {"ranges": scenario.ranges}
    counted, estimated = {"count": 0, "size": 1, "target": 0.5}, {"s": 0, "se": 1 / model.get("decay", 1)}
    if scenario.data.exposure:
        counted = {"count": 0, "exposure": model.get("decay", 1), "target": model.get("null_width", 0)}
    declaration.checked(model | (counted if scenario.data.is_counted else estimated))


def row_inputs(rows: Estimates, scenario: ReportScenario, normal_from: float = NORMAL_FROM) -> Inputs:
    """The scenario's inputs, with an array for each that the data set."""
    inputs, figures = _stated(scenario), rows.figures
    for name in rows.constants.keys() & MODEL_INPUTS.keys() - set(FROM_DATA):
        if name == "prior":
            shapes = np.array([*TAILS, inputs.get(name)], object)
            inputs[name] = shapes[np.nan_to_num(rows.constants[name], nan=-1).astype(int)]
        else:
            inputs[name] = np.ma.masked_invalid(rows.setting(name, inputs.get(name)))
    if scenario.data.costs_at_target and "action_cost" in inputs:
        # Dividing the cost serves for a loss of any shape. `assess` scales the money back.
        inputs["action_cost"] = inputs["action_cost"] / rows.loss_scale
    if not scenario.data.is_counted:
        df = np.where(figures["df"] > normal_from, np.inf, figures["df"])
        return inputs | {"s": figures["s"], "se": figures["se"], "df": df}
    count, size, target = figures["count"], figures["n"], figures["target"]
    if scenario.data.exposure:
        return inputs | {"count": count, "exposure": size, "target": target}
    if scenario.data.shortfall:
        count, target = size - count, 1 - target
    return inputs | {"count": count, "size": size, "target": target}


def some_rows(inputs: Inputs, chosen: Any) -> Inputs:
    return {name: value[chosen] if isinstance(value, np.ndarray) else value for name, value in inputs.items()}


def _stated(scenario: ReportScenario) -> Inputs:
    return {name: value for name, value in scenario.model.items() if name not in FROM_DATA}


def row_ranges(rows: Estimates, row: int, scenario: ReportScenario) -> Inputs:
    """An input that the row sets for itself is certain there. A cost is scaled as in `row_inputs`."""
    certain = {name for name, values in rows.constants.items() if not np.isnan(values[row])}
    ranges = {name: ends for name, ends in scenario.ranges.items() if name not in certain}
    if "action_cost" in ranges and rows.loss_scale[row] != 1:
        ranges["action_cost"] = [end / rows.loss_scale[row] for end in RANGES.check(ranges)["action_cost"]]
    return ranges


def _chunks(rows: Estimates, wanted: Marks, scenario: ReportScenario) -> Iterator[tuple[Any, Inputs]]:
    """The wanted rows, in chunks that share their `row_ranges`."""
    kinds = np.zeros(len(rows.labels), int)
    for bit, name in enumerate(name for name in scenario.ranges if name in rows.constants):
        kinds += ~np.isnan(rows.constants[name]) << bit
    for kind in set(kinds[wanted].tolist()):
        alike = np.flatnonzero(wanted & (kinds == kind))
        # Rows with like figures share most of the search for their break-evens.
        alike = alike[np.lexsort((rows.figures["se"][alike], rows.figures["df"][alike]))]
        scales = rows.loss_scale[alike]
        is_scaled = "action_cost" in row_ranges(rows, alike[0], scenario)
        for chosen in (alike[scales == scale] for scale in np.unique(scales)) if is_scaled else [alike]:
            ranges = row_ranges(rows, chosen[0], scenario)
            size = _CHUNK_WITH_RANGES if ranges else _CHUNK
            yield from ((chosen[own], ranges) for own in portions(chosen.size, size))


def _declaration(scenario: ReportScenario, body: Callable[[Given], Any]) -> Declaration:
    """The verdict function's checks and batching, around another body."""
    if scenario.data.is_counted:
        return replace(
            DECLARATIONS["count_verdict"], body=lambda given: body(as_estimate(given)), block=_CHUNK
        )
    return replace(DECLARATIONS["verdict"], body=body, block=_CHUNK)
