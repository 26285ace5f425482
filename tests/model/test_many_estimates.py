"""The shortcuts for arrays, against direct integration and against one call for each estimate."""

import numpy as np
import pytest
from hypothesis import assume, given, settings
from pytest import approx

import xladdin
from support.direct import Direct
from support.draws import scenarios
from xladdin.functions.declare import DECLARATIONS
from xladdin.model.breakeven import _surely_pays_beyond
from xladdin.model.many_estimates import Breakevens, rule_of_many
from xladdin.model.problem import problem_from
from xladdin.model.verdict import VERDICTS
from xladdin.numerics.lanes import spread

MODEL = {"action_cost": 3, "p_null": 0.5, "decay": 4, "loss_linear": 20}


def checked(**inputs):
    return DECLARATIONS["verdict"].checked({"s": 0, "se": 1, "df": 5} | inputs)


@settings(max_examples=40)
@given(scenarios())
@np.errstate(all="ignore")
def test_acting_pays_wherever_the_bound_says_so(inputs):
    inputs = {"df": 4.0} | inputs
    bound = _surely_pays_beyond(problem_from(checked(**inputs)), 1.0)
    assume(bound < 100)
    for s in bound * np.array([1, 1.3, 2, 5]):
        assert Direct(**inputs).expected_loss(s) > inputs["action_cost"]


@pytest.mark.parametrize("left", [{}, {"loss_left_linear": 5}])
@np.errstate(all="ignore")
def test_verdicts_from_polynomials_are_those_of_the_function(left):
    random = np.random.default_rng(8)
    data = {
        "s": random.normal(0, 1.5, 6000),
        "se": random.uniform(0.1, 1.2, 6000),
        "df": np.tile([4.0, 9], 3000),
    }
    ruling = rule_of_many(spread(checked(**MODEL, **left), np.zeros(6000, int)) | data, {})
    found = np.array(VERDICTS)[ruling.ground.astype(int)]
    assert found.tolist() == xladdin.verdict(**data, **MODEL, **left).tolist()
    assert set(found) == {"act", "think", "ignore"}


@np.errstate(all="ignore")
def test_the_mirrored_breakeven_is_the_one_that_a_search_finds():
    inputs = {"se": 1, "df": 1, "action_cost": 16.9, "p_null": 0.09, "decay": 0.5, "loss_linear": 3}
    inputs |= {"loss_fixed": 12, "loss_cap": 30}
    costs = np.linspace(14, 19, 60)
    given = spread(checked(**inputs), np.zeros(60, int)) | {"action_cost": costs}
    left = xladdin.breakeven_s(**inputs | {"action_cost": costs}, side="left")
    assert -Breakevens.of(given).left == approx(left)


@pytest.mark.parametrize("df", [np.inf, 10, 200])
@pytest.mark.parametrize("side", ["left", "right"])
def test_shared_nodes_reach_across_a_wide_null_band(df, side):
    inputs = {"se": 1, "p_null": 0.5, "decay": 0.3, "prior": "cauchy", "df": df, "loss_linear": 1}
    widths, costs = (own.ravel() for own in np.meshgrid([6, 12, 24, 39], [0.9, 1.2, 2, 4]))
    found = xladdin.breakeven_s(null_width=widths, action_cost=costs, side=side, **inputs)
    for s, width, cost in zip(found, widths, costs, strict=True):
        if np.isfinite(s):
            assert Direct(null_width=width, **inputs).expected_loss(s) == approx(cost, rel=1e-8)
    assert np.isfinite(found).sum() > 10


@pytest.mark.parametrize("df", [np.inf, 139])
@pytest.mark.parametrize("width", [1e3, 3e5, 1e8])
def test_a_narrow_quiet_stretch_is_found_in_a_very_wide_band(df, width):
    inputs = {"se": 1, "action_cost": 36, "p_null": 0.13, "decay": 50, "df": df, "null_width": width}
    inputs |= {"loss_left_linear": 3, "loss_quadratic": 8.6e9}
    # Well left of 0 the prior is flat and the loss is 3 for each unit, so it equals the cost at −12.
    assert xladdin.breakeven_s(side="left", **inputs) == approx(-12)
