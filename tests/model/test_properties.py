"""What must hold for any scenario."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx, mark

import xladdin
from support.draws import PARTS, as_columns, in_units, random_scenario, scenarios

sides = st.sampled_from(["left", "right"])
scales = st.floats(-6, 6).map(lambda power: 10**power)


@given(scenarios(), sides, scales, scales)
def test_units_do_not_matter(inputs, side, length, money):
    scaled = in_units(inputs, length, money)
    assert xladdin.implied_alpha(**scaled, side=side) == approx(
        xladdin.implied_alpha(**inputs, side=side), rel=1e-7
    )
    assert xladdin.expected_loss(2 * length, **scaled) == approx(
        money * xladdin.expected_loss(2, **inputs), rel=1e-9
    )


@given(scenarios(wide=True))
def test_the_sides_mirror(inputs):
    own_left = any(name.startswith("loss_left") for name in inputs)
    mirrored = inputs | {
        "decay": inputs.get("decay_left", inputs["decay"]),
        "decay_left": inputs["decay"],
        "share_right": 1 - inputs.get("share_right", 0.5),
    }
    for part in PARTS if own_left else ():
        mirrored[f"loss_{part}"] = inputs.get(f"loss_left_{part}", 0)
        mirrored[f"loss_left_{part}"] = inputs.get(f"loss_{part}", 0)
    assert xladdin.breakeven_s(**mirrored, side="left") == approx(
        -xladdin.breakeven_s(**inputs), rel=1e-8, abs=1e-8
    )


@given(scenarios(), sides)
def test_a_dearer_action_never_raises_alpha(inputs, side):
    costs = inputs["action_cost"] * np.array([1, 1.1, 2, 10])
    alphas = xladdin.implied_alpha(**inputs | {"action_cost": costs}, side=side)
    assert np.all(np.diff(alphas) <= 1e-12)


@settings(max_examples=15)
@given(st.lists(st.tuples(scenarios(wide=True), sides, st.floats(-30, 30)), min_size=1, max_size=12))
def test_an_array_call_equals_the_scalar_calls(drawn):
    rules = [inputs | {"side": side} for inputs, side, _ in drawn]
    observed = [inputs | {"s": s} for inputs, _, s in drawn]
    for name, listed in {
        "breakeven_s": rules,
        "implied_alpha": rules,
        "expected_loss": observed,
        "posterior_null": observed,
        "bayes_factor": observed,
        "verdict": observed,
    }.items():
        function = getattr(xladdin, name)
        alone = [function(**inputs) for inputs in listed]
        assert function(**as_columns(listed)).tolist() == (
            alone if name == "verdict" else approx(alone, rel=1e-9)
        )


@mark.parametrize("df", [None, 1, 3, 12, 1000])
@mark.parametrize("prior", ["exponential", "normal", "cauchy"])
def test_many_scenarios_at_once_equal_each_alone(prior, df):
    """Many and one are integrated on different nodes, so each checks the other."""
    random = np.random.default_rng(7)
    listed = [
        random_scenario(random, wide=index % 3 == 0) | {"prior": prior, "df": df} for index in range(60)
    ]
    for function, own, count in (
        (xladdin.breakeven_s, {}, 60),
        (xladdin.rescale_alpha, {"alpha": 0.05, "factor": 1.5}, 12),
        (xladdin.alpha_regret, {"alpha": 0.05}, 8),
        (xladdin.sample_value, {"s": 1.5, "next_se": 0.8}, 8),
    ):
        alone = [function(**own, **inputs) for inputs in listed[:count]]
        assert function(**own, **as_columns(listed[:count])).tolist() == approx(alone, rel=1e-8, abs=1e-12)
