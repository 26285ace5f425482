"""A scenario about a count against a target rate."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from math import inf
from typing import Any

from xladdin.advice.count_rules import CountWording
from xladdin.advice.wording import Wording
from xladdin.advice.words import DEFAULT_WORDS, DecisionKind, Words
from xladdin.errors import InputError, shown
from xladdin.functions.declare import DECLARATIONS
from xladdin.functions.inputs import MODEL_INPUTS, Domain, Input
from xladdin.model.ladder import thresholds
from xladdin_generator.scenario.checked_scenario import Inputs, Scenario, Variant
from xladdin_generator.scenario.further_tables import read_actions, read_sampling, with_main_action
from xladdin_generator.scenario.kinds import counts_against_target, data_in, kind_in
from xladdin_generator.scenario.loss_tables import check_one_loss
from xladdin_generator.scenario.model_tables import (
    BELONGS_ON_TOP,
    OF_A_COUNT,
    OVER_TIME,
    check_shares,
    checked_inputs,
    no_longer_mirrored,
    stated_inputs,
)
from xladdin_generator.scenario.tables import as_key, entries, table, text, within

# Each has its own solver in a workbook.
MOST_COUNT_VARIANTS = 50
_AMOUNTS = ("size", "exposure")
_OF_AN_ESTIMATE = ("s", "se", "df", "specification")
_EXAMPLES = {"size": 50, "exposure": 10, "target": 0.02}
_SHARE_OF_ITEMS = replace(OF_A_COUNT["target"], domain=Domain(0, 1, open_high=True), unit="0.02 is 2%")
_SIDES = {"right": "a higher rate", "left": "a lower rate"}


@dataclass(frozen=True)
class CountScenario(Scenario):
    """Its `model` has a `target`, and a `size` or an `exposure`."""

    count: float | None = None

    @property
    def amount_name(self) -> str:
        return "size" if "size" in self.model else "exposure"

    @property
    def settable(self) -> dict[str, Input]:
        inputs = DECLARATIONS["count_verdict"].inputs
        names = "count", self.amount_name, "target", *MODEL_INPUTS
        items = {name: inputs[name] for name in names if name in inputs}
        items = {
            name: replace(item, unit=item.unit.replace("{unit}", "rate")) for name, item in items.items()
        }
        target = _SHARE_OF_ITEMS if "size" in self.model else replace(items["target"], unit="{unit}")
        return items | {"target": target}

    @property
    def wording(self) -> Wording:
        return Wording.of(self.words, self.kind, 1 / self.model[self.amount_name])

    @property
    def count_wording(self) -> CountWording:
        amount, target = self.model[self.amount_name], self.model["target"]
        return CountWording(self.wording, amount, target, "exposure" in self.model)

    @property
    def rungs(self) -> list[Variant]:
        """Each action that can be best, from the mildest, with the cost of acting that gives its rule."""
        levels = thresholds([action.cost for action in self.actions], [one.share for one in self.actions])
        listed = sorted(zip(levels, self.actions, strict=True))
        return [Variant(action.name, {"action_cost": level}) for level, action in listed if level < inf]

    def changed(self, variant: Variant) -> "CountScenario":
        """It has no ranges, since its inputs may lie outside them."""
        model = self.model | variant.changes
        count = model.pop("count", self.count)
        words = replace(self.words, title=variant.name)
        return CountScenario(self.name, words, model, kind=self.kind, count=count)


def is_counted(top: Mapping[str, Any], changes: Inputs) -> bool:
    """With an `se` in its place, a count's rate is judged as any other estimate."""
    changed, model = {name for name in changes if changes[name] is not None}, _model(top)
    if changed & {"se", *OF_A_COUNT}:
        return bool(changed & OF_A_COUNT.keys())
    from_data = counts_against_target(top) and "se" not in model
    return from_data or "count" in top or bool(model.keys() & OF_A_COUNT.keys())


def count_scenario(name: str, top: Mapping[str, Any], changes: Inputs, words: Words) -> CountScenario:
    sample = _sample(top, changes)
    others = {key: value for key, value in changes.items() if key not in OF_A_COUNT}
    # Without [data] no left loss is filled in, and the count functions need none.
    without_data = {key: value for key, value in top.items() if key != "data"}
    inputs, stated_ranges, answers = stated_inputs(without_data, {"s": top.get("s")} | others)
    inputs = sample | {key: value for key, value in inputs.items() if key not in OVER_TIME}
    stated_ranges = {key: ends for key, ends in stated_ranges.items() if key not in OVER_TIME}
    _check(inputs)
    if "size" in inputs:
        check_shares(inputs, answers)
    with within("[ranges]"):
        checked = _check(inputs, ranges=stated_ranges)
    ranges = checked["ranges"]
    inputs |= no_longer_mirrored(checked)
    listed = entries(top.get("scenarios", []), "scenarios", MOST_COUNT_VARIANTS)
    variants = tuple(_variant(number, entry, inputs) for number, entry in enumerate(listed, 1))
    actions = read_actions(top.get("actions", []))
    count = inputs.pop("count", None)
    return CountScenario(
        name,
        _of_rates(words),
        inputs,
        ranges=ranges,
        variants=variants,
        answers=answers,
        actions=with_main_action(actions, words.action, inputs["action_cost"], "action_cost" in changes),
        sampling=read_sampling(top.get("sampling", {}), has_data=True),
        kind=kind_in(top),
        count=count,
    )


def _model(top: Mapping[str, Any]) -> Inputs:
    model = top.get("model")
    return {as_key(key): value for key, value in model.items()} if isinstance(model, Mapping) else {}


def _sample(top: Mapping[str, Any], changes: Inputs) -> Inputs:
    """The count, the target and the size or exposure. A change outranks `[model]`, and that `[data]`."""
    data = data_in(top) if "count" in data_in(top) else {}
    if "shortfall" in data:
        raise InputError(
            "[data]: With shortfall the count is of sound items, but this command counts faulty ones. "
            "Remove shortfall, and give the share of faulty items as the target."
        )
    with within("[model]"):
        model = checked_inputs({key: value for key, value in _model(top).items() if key in OF_A_COUNT})
    stated = data | {"count": top.get("count")}
    for layer in model, changes:
        if any(layer.get(name) for name in _AMOUNTS):
            stated |= dict.fromkeys(_AMOUNTS)
        stated |= layer
    sample = {name: stated[name] for name in OF_A_COUNT if stated.get(name) is not None}
    for name in "target", "exposure" if "exposure" in sample else "size":
        remedy = f"Add --set {name}={_EXAMPLES[name]}, with your own {name}, or state it under [model]."
        if name not in sample:
            other = " For faults per unit, give an exposure in its place." if name == "size" else ""
            raise InputError(f"{name} is missing. {remedy}{other}")
        if isinstance(sample[name], str):
            raise InputError(
                f"{name} is the column {shown(sample[name])}, but one number is needed. {remedy}"
            )
    return checked_inputs(sample)


def _check(inputs: Inputs, **more: Any) -> Inputs:
    for name in filter(inputs.__contains__, _OF_AN_ESTIMATE):
        remedy = "Give count in its place." if name == "s" else "Remove it."
        raise InputError(
            f"{name} is for measurements, but a size, exposure or target means a count. {remedy}"
        )
    check_one_loss(inputs)
    return DECLARATIONS["count_verdict"].checked({"count": 0} | inputs | more)


def _variant(number: int, entry: Any, inputs: Inputs) -> Variant:
    with within(f"[[scenarios]] entry {number}"):
        keys = table(entry, ["name", *OF_A_COUNT, *MODEL_INPUTS], BELONGS_ON_TOP)
        name = text("name", keys.pop("name", "")) or f"Scenario {number}"
        changes = checked_inputs(keys)
        _check(inputs | changes)
    return Variant(name, changes)


def _of_rates(words: Words) -> Words:
    """The usual words for a side speak of a value."""
    usual = DEFAULT_WORDS[DecisionKind.FAULT]
    return replace(
        words, **{side: own for side, own in _SIDES.items() if getattr(words, side) == getattr(usual, side)}
    )
