"""A prior fitted to a file of past estimates or raw data."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from xladdin.errors import InputError
from xladdin.functions.counts import count_bayes_factor
from xladdin.functions.decisions import bayes_factor
from xladdin.functions.history import SHAPE_INPUTS, check_history
from xladdin.inference.wild import wild_estimates
from xladdin.model.history import PriorFit, fit_prior
from xladdin.numerics.quadrature import Array
from xladdin_generator.reports.estimates import Estimates
from xladdin_generator.reports.omissions import Fault
from xladdin_generator.reports.row_findings import row_inputs, some_rows
from xladdin_generator.reports.settings_reading import load_report_scenario
from xladdin_generator.reports.sources import ScenarioSource, locate, read_estimates
from xladdin_generator.scenario.checked_scenario import Inputs
from xladdin_generator.scenario.tables import within

# An expected count that is as good as none.
_HAIRLINE = 1e-9
_TAKEN = {*SHAPE_INPUTS, "s", "se", "df", "count", "size", "exposure", "target"}


@dataclass(frozen=True)
class History:
    fit: PriorFit
    estimates: int
    left_out: int
    """How many groups gave no estimate, or a wild one."""
    notes: list[str]
    """What was wrong with the data."""

    @property
    def model(self) -> dict[str, float]:
        return {"p_null": self.fit.p_null, "decay": self.fit.decay}

    @property
    def ranges(self) -> dict[str, tuple[float, float]]:
        fit = self.fit
        return {"p_null": (fit.p_null_low, fit.p_null_high), "decay": (fit.decay_low, fit.decay_high)}

    @property
    def identified(self) -> bool:
        return self.fit.identified

    def as_dict(self) -> dict[str, Any]:
        counts = {"estimates": self.estimates, "left_out": self.left_out, "notes": self.notes}
        return {**self.model, "ranges": self.ranges, "identified": self.identified, **counts}


def fit_history(data: Any, scenario: ScenarioSource | None = None) -> History:
    """Fit `p_null` and `decay` to the groups in a file or DataFrame.

    The scenario gives `[data]` and the prior's shape. With none, each row holds an s and its se.
    """
    source = locate(data)
    loaded = load_report_scenario(scenario or source.own_scenario() or {})
    if loaded.data.time:
        # Each check is one past estimate.
        loaded = loaded._replace(data=replace(loaded.data, by=loaded.data.labels, time=None))
    tally, rows, _ = read_estimates(source, loaded)
    s, se = rows.figures["s"], rows.figures["se"]
    if loaded.data.is_counted:
        # Here it only sets the scale, and at a target of 0 it would be 0.
        se = np.maximum(se, 1 / np.where(rows.usable, rows.figures["n"], 1))
    rows.block(
        ~(se > 0) | (rows.figures["df"] < 1), "An estimate needs an se above 0 and a df of at least 1."
    )
    notes = _leave_out_wild(rows, se, tally.groups.names)
    notes += dict.fromkeys(sentence for sentences in rows.notes.values() for sentence in sentences)
    notes += [str(own) for own in tally.omissions.listed() if own.fault == Fault.TOTAL] + tally.remarks
    used = np.flatnonzero(rows.usable)
    inputs = some_rows({name: own for name, own in row_inputs(rows, loaded).items() if name in _TAKEN}, used)
    if loaded.data.is_counted:
        inputs = _with_finite_evidence(inputs)
    evidence = count_bayes_factor if loaded.data.is_counted else bayes_factor
    with within(source.path or source.name):
        try:
            check_history(s[used], se[used])
        except InputError as error:
            raise InputError(" ".join([str(error), *notes[:1]])) from None
        fit = fit_prior(lambda decay: evidence(**inputs, decay=decay, log=True), s[used], se[used])
    return History(fit, used.size, len(rows.labels) - used.size, notes)


def _with_finite_evidence(inputs: Inputs) -> Inputs:
    """Against a target of 0 any count has an infinite Bayes factor, whatever the decay. A hairline tells."""
    at_zero, amount = inputs["target"] == 0, inputs["size" if "size" in inputs else "exposure"]
    if not at_zero.any():
        return inputs
    share = np.ma.where(at_zero, 1.0, inputs.get("share_right", np.ma.masked))
    return inputs | {"target": np.where(at_zero, _HAIRLINE / amount, inputs["target"]), "share_right": share}


def _leave_out_wild(rows: Estimates, se: Array, names: list[str]) -> list[str]:
    """Returns a note on each."""
    usable, s = np.flatnonzero(rows.usable), rows.figures["s"]
    wild = usable[wild_estimates(s[usable], se[usable])]
    rows.usable[wild] = False
    places = (", ".join(map(" ".join, zip(names, rows.labels[row], strict=True))) for row in wild)
    return [
        f"The estimate {s[row]:.10g} ({place}) is far beyond all the others, and was left out."
        for row, place in zip(wild, places, strict=True)
    ]
