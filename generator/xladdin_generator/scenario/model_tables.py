"""The model's inputs and ranges, from `[model]`, `[ranges]` and the tables that stand in for them."""

from collections.abc import Mapping
from dataclasses import replace
from math import inf, isnan
from typing import Any

from xladdin.advice.answers import COST_KEYS, STATES, Answers
from xladdin.errors import InputError
from xladdin.functions.counts import COUNT, EXPOSURE, SIZE, TARGET
from xladdin.functions.inputs import LEFT_LOSSES, MODEL_INPUTS, PERSISTENCE, S
from xladdin.functions.plain_words import (
    KEYS,
    Answered,
    inputs_from_answers,
    refuse_twice_stated,
    single,
    with_answered_ranges,
)
from xladdin.model.band import unmirrored
from xladdin.model.ladder import thresholds
from xladdin_generator.scenario.checked_scenario import Inputs
from xladdin_generator.scenario.further_tables import read_actions
from xladdin_generator.scenario.kinds import WORDS, data_in, kind_in, with_left_default
from xladdin_generator.scenario.loss_tables import check_one_loss, curve_points, specification_in
from xladdin_generator.scenario.tables import table, within

SETTABLE = {"s": S, **MODEL_INPUTS}
OVER_TIME = {PERSISTENCE.name: PERSISTENCE}
"""Inputs that only a series of checks has a use for."""
OF_A_COUNT = {item.name: item for item in (COUNT, SIZE, EXPOSURE, TARGET)}
"""Inputs that describe one counted sample. Data bring their own."""
_STATED = SETTABLE | OVER_TIME | OF_A_COUNT
BELONGS_ON_TOP = dict.fromkeys([*WORDS, "kind", "s"], "to the top of the file, above [model]")
BELONGS_IN_MODEL = dict.fromkeys([*MODEL_INPUTS, *OVER_TIME, *OF_A_COUNT, "loss_curve"], "under [model]")


def checked_inputs(stated: Mapping[str, Any]) -> Inputs:
    """Each input checked by itself. None stands for one that is to be left out."""
    return {key: None if value is None else single(_STATED[key], value) for key, value in stated.items()}


def stated_inputs(top: Mapping[str, Any], changes: Inputs) -> tuple[Inputs, dict[str, Any], Answers]:
    """The inputs, their ranges and the answers behind them. Nothing yet shows that the model is complete."""
    kind = kind_in(top)
    with within("[model]"):
        model = table(top.get("model", {}), BELONGS_IN_MODEL, BELONGS_ON_TOP)
        model = {key: value for key, value in model.items() if key not in OF_A_COUNT}
        curve = model.pop("loss_curve", None)
        stated = checked_inputs(model) | ({} if curve is None else {"loss_curve": curve_points(curve)})
    if "specification" in top:
        stated["specification"] = specification_in(top["specification"], data_in(top))
    with within("[ranges]"):
        ranges = table(top.get("ranges", {}), [*MODEL_INPUTS, *OVER_TIME], BELONGS_ON_TOP)
    with within("[plain]"):
        said = table(top.get("plain", {}), KEYS, BELONGS_IN_MODEL)
        refuse_twice_stated(said, stated)
        answered = inputs_from_answers(said, stated | changes, kind)
        ranges = with_answered_ranges(ranges, answered.ranges)
    answers = _with_inputs_of_their_own(answered, changes)
    inputs = answered.inputs | stated | changes
    if "action_cost" not in inputs and (actions := read_actions(top.get("actions", []))):
        # To act is to take the action that the scenario names, or else the mildest that is ever best.
        named = [action for action in actions if action.is_called(top.get("action"))] or actions
        inputs["action_cost"] = min(thresholds([a.cost for a in named], [a.share for a in named]))
        if inputs["action_cost"] == inf:
            raise InputError("No action removes any of the loss. Give one a share above 0.")
    # An infinite df or loss_cap is the same as none.
    inputs = {key: value for key, value in inputs.items() if value not in (None, inf)}
    check_one_loss(inputs)
    if "count" in data_in(top) and "exposure" not in data_in(top):
        check_shares(inputs, answered.answers)
    return with_left_default(top, inputs), ranges, answers


def no_longer_mirrored(checked: Inputs) -> Inputs:
    """The values of the inputs that stop following the other side, since they have a range of their own."""
    filled = unmirrored(checked, checked["ranges"])
    return {
        name: float(filled[name])
        for name in ("decay_left", *LEFT_LOSSES)
        if isnan(checked[name]) and not isnan(filled[name])
    }


def check_shares(inputs: Inputs, answers: Answers) -> None:
    """A share cannot be off by more than 1, so such a deviation was typed in percentage points."""
    stated = {key: getattr(answers, key) or () for key in COST_KEYS} | {
        "loss_curve": inputs.get("loss_curve", ())
    }
    deviations = [(key, deviation) for key, points in stated.items() for deviation, _ in points]
    for key, deviation in ("large_deviation", answers.large_deviation or 0), *deviations:
        # A curve may well end at 1.
        if abs(deviation) > 1 or (deviation == 1 and key != "loss_curve"):
            raise InputError(
                f"{key} has a deviation of {deviation:g}, but a share of the items cannot be that far off. "
                f"For percentage points, write {deviation / 100:g}."
            )


def _with_inputs_of_their_own(answered: Answered, changes: Inputs) -> Answers:
    """The answers but for those that a change overrules, and costs that have become a curve."""
    answers = answered.answers
    overruled = [key for key, names in STATES.items() if not changes.keys().isdisjoint(names)]
    if "loss_curve" in answered.inputs:
        overruled += COST_KEYS
    if answers.something_is_wrong is None or "something_is_wrong" in overruled:
        overruled += ["wrong_at_least", "wrong_at_most"]
    blanks: dict[str, Any] = dict.fromkeys(overruled)
    return replace(answers, **blanks)
