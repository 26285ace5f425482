"""Reading a scenario for a report, and checking its `[data]` table."""

from collections.abc import Mapping
from dataclasses import fields, replace
from math import nextafter
from typing import Any

from xladdin.advice.words import DecisionKind
from xladdin.errors import InputError, shown
from xladdin.functions.counts import EXPOSURE, SIZE, TARGET
from xladdin.functions.inputs import MODEL_INPUTS, OPEN_PROBABILITY, POSITIVE, Input
from xladdin.functions.plain_words import single
from xladdin.numerals import MARKS
from xladdin_generator.files.writing import StrPath
from xladdin_generator.reports.settings import FROM_DATA, DataSettings, Kind, ReportScenario
from xladdin_generator.scenario.further_tables import read_sampling
from xladdin_generator.scenario.kinds import kind_in, words_in
from xladdin_generator.scenario.loading import scenario_file
from xladdin_generator.scenario.model_tables import OVER_TIME, checked_inputs, stated_inputs
from xladdin_generator.scenario.tables import table, text, within
from xladdin_generator.tabular.cells import as_text, folded
from xladdin_generator.tabular.table import name_key

_NUMBERS = {
    item.name: item
    for item in (
        SIZE,
        EXPOSURE,
        Input("costs_at_target", "Costs at target", "The target for which the losses are stated.", POSITIVE),
        Input("sd", "Standard deviation", "The known scatter of one measurement.", POSITIVE),
        Input("target", "Target", "What a measurement should be."),
        Input("confidence", "Confidence", "The level of the interval.", OPEN_PROBABILITY),
    )
}
_SHARE = Input("a share in split", "Share", "An arm's planned share of the items.", POSITIVE)
_ELSEWHERE = {"kind": "to the top of the file", "unit_cost": "under [sampling]"}
_FLAGS = ("shortfall", "pooled", "keep_totals", "hidden_rows", "cumulative", "ratio", "percent")
_SIDE_BY_SIDE = ("count", "size", "exposure", "mean", "sd", "variance")
_OF_SUMMARIES = ("s", "se", "df", "low", "high", "p", "ratio")
# Each key needs one of those beside it.
_NEEDS = {
    "size": ("count", "mean"),
    "mean": ("size",),
    "sd": ("value", "mean"),
    "variance": ("mean",),
    "pooled": ("value", "mean"),
    "control": ("arm",),
    "cumulative": ("size", "exposure"),
    "exposure": ("count",),
    "percent": ("target", "value"),
    "costs_at_target": ("percent",),
    "low": ("high",),
    "high": ("low",),
    "confidence": ("low",),
    "acted": ("time",),
    "time_order": ("time",),
}
_RIVALS = (
    *(("value", "count"), ("value", "mean"), ("count", "mean"), ("sd", "variance"), ("arm", "target")),
    *(("se", "low"), ("se", "p"), ("low", "p"), ("ratio", "target")),
    *(("size", "exposure"), ("percent", "count"), ("percent", "arm")),
    *((key, other) for key in ("value", "count", "mean", "control") for other in _OF_SUMMARIES),
)


def load_report_scenario(
    source: StrPath | Mapping[str, Any], changes: Mapping[str, Any] | None = None
) -> ReportScenario:
    """`changes` replaces inputs of `[model]`; None removes one."""
    changed = checked_inputs(table(changes or {}, [*MODEL_INPUTS, *OVER_TIME]))
    with scenario_file(source) as (path, top):
        with within("[data]"):
            settings = _settings(top.get("data", {}))
        model, ranges, _ = stated_inputs(top, changed)
        if "specification" in model and settings.target is None and not settings.has_control:
            settings = replace(settings, target=model["specification"]["target"])
        for name in ranges.keys() & FROM_DATA:
            raise InputError(f"[ranges]: {name} comes from the data, so it cannot have a range. Remove it.")
        unit_cost = read_sampling(top.get("sampling", {}), has_data=True).get("unit_cost")
        words, kind = words_in(top), kind_in(top)
        if settings.time:
            _check_over_time(settings, kind)
        timed = [{name: own.pop(name) for name in OVER_TIME if name in own} for own in (model, ranges)]
        return ReportScenario(
            path.name, words, kind, model, ranges, settings, top, changed, unit_cost, *timed
        )


def _settings(content: Any) -> DataSettings:
    keys = [item.name for item in fields(DataSettings)][:-1]
    stated = table(content, keys, dict.fromkeys(MODEL_INPUTS, "under [model]") | _ELSEWHERE)
    stated = {key: value for key, value in stated.items() if value is not None}
    pairs = {key: _pair(key, stated[key]) for key in _SIDE_BY_SIDE if _is_list(stated.get(key))}
    stated |= {key: variant for key, (_, variant) in pairs.items()}
    numbers = _NUMBERS | ({"target": TARGET} if "count" in stated else {})
    settings = DataSettings(**{key: _setting(key, value, numbers.get(key)) for key, value in stated.items()})
    settings = replace(settings, control_columns={key: control for key, (control, _) in pairs.items()})
    if time := settings.time:
        settings = replace(settings, by=tuple(own for own in settings.by if name_key(own) != name_key(time)))
    switched_on = {key for key in stated if getattr(settings, key) is not False}
    _check_together(switched_on)
    _check_arms(settings, switched_on)
    _check_columns(settings)
    _check_counts(settings)
    return settings


def _is_list(value: Any) -> bool:
    return isinstance(value, list | tuple)


def _pair(key: str, names: Any) -> tuple[str, str]:
    if len(names) != 2:
        raise InputError(f"{key} is {shown(names)}, but a list holds the control's column and the variant's.")
    return text(key, names[0]), text(key, names[1])


def _setting(key: str, value: Any, number: Input | None) -> Any:
    if key in ("value", "by"):
        return tuple(text(key, name) for name in (value if _is_list(value) else [value]))
    if key in _FLAGS:
        if not isinstance(value, bool):
            raise InputError(f"{key} is {shown(value)}, but must be true or false, with no quotes.")
        return value
    if key == "split":
        return _split(value)
    if key in ("control", "sheet"):
        return as_text(value)
    if key == "decimal" and value not in tuple(MARKS):
        raise InputError(f'decimal is {shown(value)}, but must be "." or ",".')
    names_column = isinstance(value, str) and key in ("size", "exposure", "sd", "target")
    return single(number, value) if number and not names_column else text(key, value)


def _split(value: Any) -> bool | tuple[float, float] | dict[str, float]:
    if isinstance(value, bool):
        return value
    if isinstance(value, Mapping):
        return {folded(as_text(arm)): single(_SHARE, share) for arm, share in value.items()}
    if _is_list(value) and len(value) == 2:
        return single(_SHARE, value[0]), single(_SHARE, value[1])
    raise InputError(
        f"split is {shown(value)}, but must be false or give each arm's planned share, "
        "like split = { current = 0.9, new = 0.1 }."
    )


def _check_together(stated: set[str]) -> None:
    for key, needed in _NEEDS.items():
        if key in stated and stated.isdisjoint(needed):
            raise InputError(f"{key} goes with {' or '.join(needed)}. Give that too, or remove {key}.")
    for key, other in (*_RIVALS, *([("sd", "pooled")] if "value" in stated else [])):
        if key in stated and other in stated:
            raise InputError(f"{key} and {other} do not go together. Remove one.")


def _check_arms(settings: DataSettings, stated: set[str]) -> None:
    if settings.control_columns:
        for key in settings.total_columns.keys() - settings.control_columns.keys():
            raise InputError(f"The arms stand side by side, so {key} needs two columns too: control first.")
        for key in stated & {"control", "target", "value"}:
            raise InputError(f"The arms stand side by side, so {key} has no job. Remove it.")
        if isinstance(settings.split, Mapping):
            raise InputError("The arms stand side by side, so split is a list: control first, as [0.9, 0.1].")
    elif settings.arm and settings.control is None and settings.kind is not Kind.SUMMARIES:
        raise InputError("arm goes with control. Give control too, or remove arm.")
    if "split" in stated and not settings.has_control:
        raise InputError("split goes with arm and control. Give them too, or remove split.")
    if settings.arm and len(settings.value) > 1:
        raise InputError(
            f"value names {len(settings.value)} columns, but a test with an arm compares one metric, and "
            "several would be pooled. Name one in value, and run the report again for each other."
        )


def _check_counts(settings: DataSettings) -> None:
    if settings.is_counted and settings.exposure and settings.shortfall:
        raise InputError(
            "shortfall does not go with an exposure. If too few events are the fault, give a left loss."
        )
    if settings.count and not settings.exposure and isinstance(settings.target, float):
        highest = 1 if settings.shortfall else nextafter(1, 0)
        if settings.target > highest:
            raise InputError(
                f"target is {shown(settings.target)}, but a share of the items must be below 1, such as "
                "0.05. For faults per unit, give an exposure in place of the size."
            )


def _check_over_time(settings: DataSettings, kind: DecisionKind) -> None:
    if kind is DecisionKind.CHOICE or settings.arm or settings.has_control:
        raise InputError("[data] has time, but a choice is made once, not over time. Remove time.")
    if settings.cumulative:
        raise InputError("[data] has time, so rows cannot be cumulative. Give each check its own figures.")


def _check_columns(settings: DataSettings) -> None:
    if settings.mean and not (settings.variance or isinstance(settings.sd, str)):
        raise InputError("mean goes with the column of each row's scatter. Name it in sd or variance.")
    keys = [*map(name_key, settings.columns)]
    for name in settings.columns:
        if keys.count(name_key(name)) > 1:
            raise InputError(f"The column {shown(name)} is named twice. Give it one job.")
