"""From a scenario file, a template's name or a dict to a checked `Scenario`."""

import os
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from itertools import product
from math import sqrt
from pathlib import Path
from typing import Any, TypeAlias

from xladdin.advice.answers import STATES
from xladdin.errors import InputError, unknown
from xladdin.functions.declare import DECLARATIONS
from xladdin.functions.inputs import ANY_NUMBER, Input
from xladdin.functions.plain_words import KEYS, LOSS_TABLES, single
from xladdin.functions.sampling import best_sample_size
from xladdin_generator.files.writing import StrPath
from xladdin_generator.scenario.checked_scenario import Inputs, Scenario, Variant
from xladdin_generator.scenario.counted import count_scenario, is_counted
from xladdin_generator.scenario.further_tables import (
    read_actions,
    read_sampling,
    read_two_way,
    with_main_action,
)
from xladdin_generator.scenario.kinds import WORDS, data_in, kind_in, words_in
from xladdin_generator.scenario.loss_tables import check_one_loss
from xladdin_generator.scenario.model_tables import (
    BELONGS_IN_MODEL,
    BELONGS_ON_TOP,
    OF_A_COUNT,
    OVER_TIME,
    SETTABLE,
    checked_inputs,
    no_longer_mirrored,
    stated_inputs,
)
from xladdin_generator.scenario.spans import axis_values
from xladdin_generator.scenario.tables import as_key, entries, table, text, within
from xladdin_generator.scenario.templates import template_names, template_path

Source: TypeAlias = StrPath | Mapping[str, Any] | Scenario

LARGEST_FILE = 1_000_000
MOST_VARIANTS = 200
PRINTED_KEYS = ("breakeven_s", "implied_alpha", "posterior_null", "bayes_factor")

_TABLES = (
    *("model", "plain", "specification", "ranges", "scenarios"),
    *("actions", "sampling", "two_way", "data", "exercises"),
)
_TOP_KEYS = [*WORDS, "kind", "s", "count", "table_notes", *_TABLES]
_FILE_ONLY = {*WORDS, "kind", *KEYS, *LOSS_TABLES}


def load_scenario(source: Source, changes: Mapping[str, Any] | None = None) -> Scenario:
    """Read and check a scenario. `changes` replaces inputs of `[model]`, `s` or `count`; None removes one."""
    if isinstance(source, Scenario):
        if changes:
            raise InputError("Give the changes to load_scenario, with the scenario's file.")
        return source
    for key in _FILE_ONLY.intersection(map(as_key, changes or {})):
        inputs = f", or set {' or '.join(STATES[key])}" if key in STATES else ""
        raise InputError(f"{key} is not an input that can be set. Change it in the scenario file{inputs}.")
    # Names of a count are known but not suggested, or "cost" would lead to "count".
    known = [*SETTABLE, *(key for key in map(as_key, changes or {}) if key in OF_A_COUNT)]
    changed = checked_inputs(table(changes or {}, known))
    with scenario_file(source) as (path, top):
        if is_counted(top, changed):
            return count_scenario(path.stem, top, changed, words_in(top))
        return _scenario(path.stem, top, changed)


@contextmanager
def scenario_file(source: StrPath | Mapping[str, Any]) -> Iterator[tuple[Path, dict[str, Any]]]:
    """A scenario's path and top-level keys. Errors raised meanwhile name the file."""
    if isinstance(source, Mapping):
        yield Path("scenario.toml"), table(source, _TOP_KEYS, BELONGS_IN_MODEL)
        return
    path = _locate(Path(source))
    with within(source):
        yield path, table(_read(path), _TOP_KEYS, BELONGS_IN_MODEL)


def _locate(path: Path) -> Path:
    for candidate in path, Path(f"{path}.toml"):
        # A template's name wins over a guessed ending, so that it means the same in every folder.
        if os.path.isfile(candidate):  # noqa: PTH113 (Path.is_file raises on a name that is too long)
            return candidate
        if str(path).lower() in template_names():
            return template_path(str(path))
    if path.suffix or len(path.parts) != 1:
        raise InputError(
            f"There is no file {path}. Check its name and folder, or start one with: xladdin new"
        )
    raise unknown("scenario file or template", str(path), template_names())


def _read(path: Path) -> dict[str, Any]:
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise InputError(f"A scenario file holds at most {LARGEST_FILE:,} bytes. Is this the right file?")
        # Text pasted from a web page or from Word brings no-break spaces.
        return tomllib.loads(path.read_text(encoding="utf-8-sig").replace("\xa0", " "))
    except OSError as error:
        raise InputError(f"Cannot read it: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError("This is not UTF-8 text. Save the scenario again with the encoding UTF-8.") from None
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise InputError(
            f'This is not valid TOML: {error}. Write each line as name = 0.25 or name = "text", '
            "with a decimal point and straight quotes."
        ) from None


def _scenario(name: str, top: Mapping[str, Any], changes: Inputs) -> Scenario:
    inputs, stated_ranges, answers = stated_inputs(top, checked_inputs({"s": top.get("s")}) | changes)
    for key in OVER_TIME:
        inputs.pop(key, None)
        stated_ranges.pop(key, None)
    sampling = read_sampling(top.get("sampling", {}), "data" in top)
    is_plan = "sd" in sampling and inputs.keys().isdisjoint(("s", "se"))
    if is_plan:
        inputs["se"] = _planned_se(inputs, sampling)
    if "data" in top and "se" not in inputs:
        raise InputError("Its se comes from [data]. Use it with xladdin report, or add --set se=VALUE.")
    _check(inputs)
    with within("[ranges]"):
        checked = _check(inputs, ranges=stated_ranges)
    ranges = checked["ranges"]
    inputs |= no_longer_mirrored(checked)
    listed = entries(top.get("scenarios", []), "scenarios", MOST_VARIANTS)
    variants = tuple(_variant(number, entry, inputs) for number, entry in enumerate(listed, 1))
    notes = top.get("table_notes", [])
    notes = tuple(text("table_notes", note) for note in (notes if isinstance(notes, list) else [notes]))
    s = inputs.pop("s", None)
    actions = read_actions(top.get("actions", []))
    words = words_in(top)
    actions = with_main_action(actions, words.action, inputs["action_cost"], "action_cost" in changes)
    scenario = Scenario(name, words, inputs, s, ranges, variants, notes, answers, actions, sampling)
    axes = read_two_way(top.get("two_way", {}))
    with within("[two_way]"):
        axes = {key: values or axis_values(scenario, key) for key, values in axes.items()}
        for corner in product(*((min(values), max(values)) for values in axes.values())):
            _check(inputs | dict(zip(axes, corner, strict=True)))
    with within("[plain]"):
        for case in (*answers.would_act_at, *answers.would_not_act_at):
            _check(inputs, s=case)
    return replace(
        scenario,
        two_way=axes,
        exercises=top.get("exercises", {}),
        kind=kind_in(top),
        data=data_in(top),
        is_plan=is_plan,
    )


def _planned_se(inputs: Inputs, sampling: Inputs) -> float:
    size = best_sample_size(sampling["sd"], sampling["unit_cost"], **inputs)
    if size == 0:
        raise InputError(
            "No sample is worth its unit_cost, so there is no size to plan for. Give se instead."
        )
    return sampling["sd"] / sqrt(size)


def _check(inputs: Inputs, **more: Any) -> Inputs:
    check_one_loss(inputs)
    return DECLARATIONS["verdict"].checked({"s": 0.0} | inputs | more)


def _variant(number: int, entry: Any, inputs: Inputs) -> Variant:
    with within(f"[[scenarios]] entry {number}"):
        keys = table(entry, ["name", "table", "printed", *SETTABLE], BELONGS_ON_TOP)
        name = text("name", keys.pop("name", "")) or f"Scenario {number}"
        heading = text("table", keys.pop("table", ""))
        printed = {
            key: _printed(key, value) for key, value in table(keys.pop("printed", {}), PRINTED_KEYS).items()
        }
        changes = checked_inputs(keys)
        _check(inputs | changes)
    return Variant(name, changes, heading, printed)


def _printed(key: str, value: Any) -> float | str:
    if type(value) is int:
        return single(Input(key, "", "", ANY_NUMBER), value)
    return value if type(value) is float else text(key, value)
