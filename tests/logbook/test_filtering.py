"""The filter's formulas, by their own values, against the reference figures and the engine."""

import json

import numpy as np
import pytest

import xladdin
from support.paths import REFERENCE
from xladdin.functions.inputs import MODEL_INPUTS
from xladdin.model.verdict import VERDICTS
from xladdin_generator.formulas.protocol import Range
from xladdin_generator.formulas.workings import Workings
from xladdin_generator.logbook.filtering.chain import UNRECORDED, LiveCheck
from xladdin_generator.logbook.filtering.check_evidence import Events, FaultyItems, Mean
from xladdin_generator.logbook.filtering.tracking import EXACT, track
from xladdin_generator.logbook.filtering.variations import variations
from xladdin_generator.xlsx.book import Book

CASES = json.loads((REFERENCE / "monitor.json").read_text())
FIGURES = ("posterior_null", "expected_loss", "lasting_loss")


@np.errstate(all="ignore")
def tracked(inputs, ranges=None):
    book = Book("Filter")
    workings = Workings(book, "Inputs", stores_results=True)
    block = workings.block("Inputs")
    stated = ({"loss_left_linear": 0} if "count" in inputs else {}) | inputs | {"se": None}
    cells = {name: block.let(name, stated.get(name)) for name in [*MODEL_INPUTS, "persistence"]}
    ends = {name: Range(*(block.let(name, end) for end in pair)) for name, pair in (ranges or {}).items()}
    runs, corners = variations(workings, cells, ends)
    if "s" in inputs:
        kind, limits, data = Mean, None, (inputs["s"], inputs["se"], inputs.get("df", 0))
    else:
        kind, size = (FaultyItems, inputs["size"]) if "size" in inputs else (Events, inputs["exposure"])
        data = inputs["count"], size, inputs["target"]
        limits = -inputs["target"], 1 - inputs["target"] if kind is FaultyItems else 1e300
    rows = np.column_stack(np.broadcast_arrays(*data)).astype(float).tolist()
    checks = [
        LiveCheck(
            used=True,
            first=number == 0,
            seen=True,
            observation=kind(*(block.let("figure", figure) for figure in row)),
            acted=block.let("acted", UNRECORDED if acted is None else int(acted)),
        )
        for number, (row, acted) in enumerate(zip(rows, inputs.get("acted", [None] * len(rows)), strict=True))
    ]
    outcomes = track(book, runs, checks, limits, corners)
    keys = ("ground", "accuracy", *FIGURES)
    return {key: np.array([getattr(own, key).value for own in outcomes]) for key in keys}


def assert_right_or_says_so(inputs, ranges=None):
    """Returns the share of the checks whose figures are exact."""
    found = tracked(inputs, ranges)
    expected = (xladdin.monitor if "s" in inputs else xladdin.count_monitor)(**inputs, ranges=ranges)
    exact, told = found["accuracy"] == EXACT, found["ground"] >= 0
    assert found["posterior_null"][exact] == pytest.approx(expected.posterior_null[exact], rel=0.01, abs=1e-5)
    assert found["expected_loss"][exact] == pytest.approx(expected.expected_loss[exact], rel=0.01)
    assert [VERDICTS[int(ground)] for ground in found["ground"][told]] == expected.verdict[told].tolist()
    return exact.mean()


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_the_reference_cases(case):
    found = tracked(case["inputs"])
    assert np.all(found["accuracy"] == EXACT)
    for name in FIGURES:
        assert found[name] == pytest.approx(case[name], rel=0.01)


@pytest.mark.parametrize("seed", range(12))
def test_random_processes_agree_with_the_engine(seed):
    random = np.random.default_rng(seed)
    fault, p_null = np.exp(random.uniform(-0.7, 2)), random.uniform(0.8, 0.98)
    se = np.sqrt(5 / random.choice([2, 5, 10], 40))
    inputs = {
        "s": np.repeat(random.laplace(0, fault, 5) * (random.random(5) < 0.6), 8)
        + se * random.normal(size=40),
        "se": se,
        "acted": random.choice([None, False, True], 40, p=[0.6, 0.3, 0.1]).tolist(),
        "p_null": p_null,
        "decay": 1 / fault,
        "prior": ("exponential", "normal", "cauchy")[seed % 3],
        "null_width": random.choice([0, 0.6]),
        "loss_linear": 100 / fault,
        "action_cost": np.exp(random.uniform(3, 6.5)),
    }
    inputs |= [{}, {"df": 4}, {"loss_cap": 250, "persistence": 0.7}, {"loss_fixed": 40, "df": 30}][seed % 4]
    ranges = [None, {"p_null": (p_null - 0.1, 0.99)}, {"null_width": (0, 1)}][seed // 4]
    assert assert_right_or_says_so(inputs, ranges) > 0.9


_PLAIN = {"se": 1, "p_null": 0.9, "decay": 0.5, "loss_linear": 100, "action_cost": 300}


@pytest.mark.parametrize(
    ("changes", "verdict"),
    [
        ({"s": [0, 0, 60]}, "act"),
        ({"s": [0, 0, -5000]}, "act"),
        ({"s": [0, 0, 400], "df": 4}, "act"),
        ({"s": [0, 0, 400], "df": 4, "action_cost": 3000}, "think"),
        ({"s": [0, 0, 3.2], "decay": 6}, "think"),
    ],
)
def test_the_verdict_is_never_weaker_than_that_on_the_check_alone(changes, verdict):
    assert VERDICTS[int(tracked(_PLAIN | changes)["ground"][-1])] == verdict
    assert_right_or_says_so(_PLAIN | changes)


def test_alone_several_ranges_move_together():
    """After each action the belief starts afresh, so the check alone often decides."""
    inputs = _PLAIN | {"s": np.linspace(-6, 6, 49), "acted": [True] * 49, "persistence": 0.3}
    ranges = {"p_null": (0.6, 0.97), "action_cost": (120, 500), "loss_linear": (70, 200), "decay": (0.3, 1)}
    assert assert_right_or_says_so(inputs, ranges) == 1


def test_a_typing_error_far_out_leaves_the_other_checks_exact():
    assert assert_right_or_says_so(_PLAIN | {"s": [0.3, 2, 2.5, -1, 1, 4500, 0.5, 2]}) == pytest.approx(7 / 8)


def test_a_fault_that_nobody_fixes_is_followed_for_250_checks():
    s = 3.3 + np.random.default_rng(0).normal(size=250)
    assert assert_right_or_says_so(_PLAIN | {"s": s, "p_null": 0.99, "acted": [False] * 250}) == 1


@pytest.mark.parametrize("target", [0, 0.002, 0.02])
@pytest.mark.parametrize("out_of", ["size", "exposure"])
def test_counts_at_the_ends_of_what_is_possible(target, out_of):
    model = {"p_null": 0.9, "decay": 20, "loss_linear": 9000, "action_cost": 500, "target": target}
    model["null_width"] = 0.01
    counts = {"count": [0, 0, 1, 0, 4, 0, 50, 0, 1], out_of: [50] * 8 + [3]}
    assert assert_right_or_says_so(model | counts) > 0.7


def test_a_costly_count_at_the_least_possible_rate_is_think():
    model = {
        "p_null": 0.95,
        "decay": 50,
        "loss_linear": 15_000,
        "loss_left_linear": 90_000,
        "action_cost": 900,
    }
    inputs = model | {"count": [0, 1], "exposure": [50, 50], "target": 0.02}
    assert [VERDICTS[int(ground)] for ground in tracked(inputs)["ground"]] == ["think", "ignore"]
    assert_right_or_says_so(inputs)
