"""What a scenario's `kind` and `[data]` imply about its words and its left loss, in every command."""

from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any

from xladdin.advice.words import DEFAULT_WORDS, DecisionKind, Words
from xladdin.errors import unknown
from xladdin.functions.inputs import LEFT_LOSSES
from xladdin_generator.scenario.checked_scenario import Inputs
from xladdin_generator.scenario.tables import as_key, text

WORDS = [item.name for item in fields(Words)]


def kind_in(top: Mapping[str, Any]) -> DecisionKind:
    """The stated kind. Otherwise a test of arms is a choice, and all else is a fault."""
    if "kind" not in top:
        return DecisionKind.CHOICE if _has_arms(data_in(top)) else DecisionKind.FAULT
    name = text("kind", top["kind"]).lower()
    if name not in list(DecisionKind):
        raise unknown("kind", top["kind"], [kind.value for kind in DecisionKind])
    return DecisionKind(name)


def words_in(top: Mapping[str, Any]) -> Words:
    kind, data = kind_in(top), data_in(top)
    usual = DEFAULT_WORDS[kind]
    stated = {key: words for key in WORDS if (words := text(key, top.get(key, "")))}
    if "shortfall" in data and kind is DecisionKind.FAULT:
        usual = replace(usual, right=usual.left, left=usual.right)
    if "percent" in data:
        usual = replace(usual, unit="%")
    return replace(usual, **stated)


def counts_against_target(top: Mapping[str, Any]) -> bool:
    data = data_in(top)
    return "count" in data and not _has_arms(data)


def _has_arms(data: Mapping[str, Any]) -> bool:
    """They are told apart by a column, or stand side by side in a column each."""
    return "arm" in data or any(isinstance(data.get(key), list | tuple) for key in ("count", "mean"))


def with_left_default(top: Mapping[str, Any], inputs: Inputs) -> Inputs:
    """The inputs with what stands for a left loss that is not stated, unless that is the mirrored one."""
    if kind_in(top) is DecisionKind.CHOICE:
        return inputs | {"kind": DecisionKind.CHOICE.value}
    if not counts_against_target(top):
        return inputs
    # A rate below its target costs nothing.
    if curve := inputs.get("loss_curve"):
        is_stated = curve[0][0] < 0
        return inputs if is_stated else inputs | {"loss_curve": [(-curve[-1][0] or -1.0, 0.0), *curve]}
    return inputs | {"loss_left_linear": 0.0} if inputs.keys().isdisjoint(LEFT_LOSSES) else inputs


def data_in(top: Mapping[str, Any]) -> dict[str, Any]:
    """What `[data]` states. Reports check it."""
    data = top.get("data")
    stated = data.items() if isinstance(data, Mapping) else ()
    return {as_key(key): value for key, value in stated if value is not None and value is not False}
