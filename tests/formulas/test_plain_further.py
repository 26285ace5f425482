"""The further results in plain formulas against the engine: within 2%, or not given."""

from collections import Counter

import numpy as np
import pytest
from pytest import approx

import xladdin
from support.draws import PAINT, random_scenario
from support.plain import case_of
from xladdin.advice.arithmetic import ENDLESS
from xladdin_generator.formulas.protocol import Range
from xladdin_generator.xlsx.formula import term

DRAWS = 20


@pytest.fixture
def agrees():
    """Compares a formula with a call, and in the end requires that most formulas gave a result."""
    given = Counter()

    def check(formula, engine, slack=0.0):
        given[not np.isnan(formula.value)] += 1
        if not np.isnan(formula.value):
            assert formula.value == approx(min(engine(), ENDLESS), rel=0.02, abs=slack)

    with np.errstate(all="ignore"):
        yield check
    assert given[True] >= 0.8 * given.total()


def further_of(inputs, s=None):
    return case_of(inputs | {"s": s}).further(term(1))


@np.errstate(all="ignore")
def test_the_paint_examples_published_values():
    """From the independent integration in the model's description."""
    before, after = further_of(PAINT), further_of(PAINT, 0.18)
    assert before.sample_value(term(0.1)).value == approx(1.3255758, rel=1e-3)
    assert after.sample_value(term(0.1)).value == approx(0.623885, rel=1e-3)
    assert before.best_sample_size(term(0.2), term(0.01)).value == 11
    rescaled = further_of(PAINT | {"se": 1, "decay": 1}).rescaled(term(0.05), (0.5, 2, 4))
    assert [alpha.value for alpha in rescaled] == approx([0.189191413, 0.0138319866, 0.00413977917], rel=5e-3)


def test_another_sample(agrees):
    def compare(inputs, s, next_se, sd, unit_cost):
        further, slack = further_of(inputs, s), 1e-4 * inputs["action_cost"]
        agrees(
            further.sample_value(term(next_se)), lambda: xladdin.sample_value(next_se, s=s, **inputs), slack
        )
        size = further.best_sample_size(term(sd), term(unit_cost))
        agrees(size, lambda: xladdin.best_sample_size(sd, unit_cost, s=s, **inputs), slack=1)

    random = np.random.default_rng(3)
    for draw in range(DRAWS):
        s, next_se, sd = random.uniform(-5, 5), np.exp(random.uniform(-3, 1)), random.uniform(1, 6)
        compare(random_scenario(random), s if draw % 3 else None, next_se, sd, 10 ** random.uniform(-5, -1.5))


@pytest.mark.parametrize("name", ["action_cost", "decay", "se", "null_width"])
def test_one_input_over_a_range(agrees, name):
    def compare(inputs, ends, wide):
        sweep = further_of(inputs).sweep(name, Range(*map(term, ends)), wide)
        for end, alpha in enumerate(sweep.alpha_band()):
            agrees(alpha, lambda end=end: xladdin.alpha_band({name: ends}, **inputs)[end])
        s = 1.05 * xladdin.breakeven_s(**inputs)
        if wide and np.isfinite(s):
            agrees(sweep.tipping_point(term(s)), lambda: xladdin.tipping_point(s, name, *ends, **inputs))

    random = np.random.default_rng(5)
    for draw in range(DRAWS // 2):
        inputs, factor = {"null_width": 1.0} | random_scenario(random), 5 if draw % 2 else 2
        compare(inputs, (inputs[name] / factor, inputs[name] * factor), wide=factor > 2)


@np.errstate(all="ignore")
def test_a_break_even_that_moves_out_of_reach_is_no_tipping_point():
    inputs = {"se": 1, "df": 4.67, "action_cost": 0.37, "p_null": 0.5, "decay": 2.59, "decay_left": 0.023}
    inputs |= {"share_right": 0.029, "loss_fixed": 0.074, "loss_linear": 1}
    assert xladdin.tipping_point(20.57, "se", 0.21, 1.42, **inputs) == np.inf
    flip = further_of(inputs).sweep("se", Range(term(0.21), term(1.42)), wide=True).tipping_point(term(20.57))
    assert not flip.value < ENDLESS


@np.errstate(all="ignore")
def test_a_search_that_has_hit_the_tipping_point_stays_there():
    inputs = PAINT | {"df": 10}
    sweep = further_of(inputs).sweep("null_width", Range(term(0), term(0.1)), wide=True)
    for s in np.linspace(0.199, 0.201, 9):
        exact = xladdin.tipping_point(s, "null_width", 0, 0.1, **inputs)
        assert sweep.tipping_point(term(s)).value == approx(exact, rel=0.02)
