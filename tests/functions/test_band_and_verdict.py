from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

import xladdin
from support.direct import Direct
from support.draws import PAINT, scenarios


@pytest.mark.parametrize(
    ("ranges", "band"),
    [
        # Worked values from high-precision integration. α peaks inside the second range, at 3.39.
        ({"p_null": (0.2, 0.9)}, (0.00360524898, 0.0553162565)),
        ({"decay": (1, 9)}, (0.0135217643, 0.0238428152)),
        ({}, (0.0235731259209, 0.0235731259209)),
    ],
)
def test_paint_band(ranges, band):
    assert xladdin.alpha_band(ranges, **PAINT) == approx(band, rel=1e-7)


@settings(max_examples=25)
@given(
    scenarios(),
    st.sets(
        st.sampled_from(["se", "p_null", "decay", "null_width", "share_right", "action_cost"]),
        min_size=1,
        max_size=2,
    ),
)
def test_band_holds_a_fine_grid_and_no_more(inputs, names):
    inputs = {"null_width": 0.5, "share_right": 0.5} | inputs
    ranges = {
        name: (inputs[name] / 3, min(inputs[name] * 3, 1 if name in ("p_null", "share_right") else 99))
        for name in sorted(names)
    }
    grid = np.array(list(product(*(np.linspace(*ends, 40) for ends in ranges.values())))).T
    alphas = xladdin.implied_alpha(**inputs | dict(zip(ranges, grid, strict=True)))
    low, high = xladdin.alpha_band(ranges, **inputs)
    assert low <= alphas.min() * (1 + 1e-6)
    assert alphas.max() * (1 - 1e-6) <= high
    if alphas.min() > 0 and alphas.max() < 0.5:
        assert (low, high) == approx((alphas.min(), alphas.max()), rel=0.05)


def test_band_follows_a_slanting_ridge_to_its_end():
    inputs = {"se": 1, "df": 5, "action_cost": 96, "decay": 2.5e-5, "prior": "normal"}
    inputs |= {"p_null": 1 - 1e-9, "null_width": 0.065, "loss_linear": 0.17, "loss_fixed": 1}
    se, df = np.meshgrid(np.geomspace(1 / 30, 30, 12), np.geomspace(1, 150, 400))
    greatest = xladdin.implied_alpha(**inputs | {"se": se, "df": df}).max()
    _, high = xladdin.alpha_band({"df": (1, 150), "se": (1 / 30, 30)}, **inputs)
    assert high == approx(greatest, rel=0.01, abs=0)


def test_a_mirrored_input_moves_with_its_source():
    inputs = {"se": 0.1, "action_cost": 3, "p_null": 0.5, "decay": 4, "loss_linear": 20}
    ranges = {"decay": (1, 9), "loss_linear": (10, 30)}
    assert xladdin.alpha_band(ranges, **inputs, side="left") == approx(xladdin.alpha_band(ranges, **inputs))


def test_band_broadcasts():
    low, high = xladdin.alpha_band({"decay": (1, 9)}, **PAINT | {"action_cost": [[2], [3]], "df": [None, 3]})
    assert low.shape == high.shape == (2, 2)
    assert (low[1, 0], high[1, 0]) == approx((0.0135217643, 0.0238428152), rel=1e-7)


def test_verdict_follows_the_band():
    # The reference break-evens at p_null 0.2 and 0.9 are 0.15954 and 0.26870.
    found = xladdin.verdict(
        [0, 0.159, 0.16, 0.268, 0.269, -0.2, -0.5], **PAINT, ranges={"p_null": (0.2, 0.9)}
    )
    assert found.tolist() == ["ignore", "ignore", "think", "think", "act", "think", "act"]


def test_verdict_compares_on_the_s_scale_where_alpha_underflows():
    inputs = PAINT | {"se": 0.0001, "action_cost": 0.41}
    assert xladdin.verdict([0.0199, 0.02], **inputs).tolist() == ["ignore", "act"]


def test_beyond_a_student_window_the_verdict_stays_act():
    inputs = PAINT | {"df": 3, "decay": 9, "action_cost": 10}
    assert Direct(**inputs).expected_loss(5) < 10
    assert xladdin.verdict(5, **inputs) == "act"


def test_a_costly_estimate_on_a_side_that_never_pays_is_not_ignored():
    # The loss passes 11 at 0.358, where p is below 0.05.
    assert xladdin.verdict([0.35, 0.36], **PAINT | {"df": 3, "decay": 9, "action_cost": 11}).tolist() == [
        "ignore",
        "think",
    ]


def test_a_costly_estimate_that_the_prior_did_not_expect_is_not_ignored():
    inputs = PAINT | {"p_null": 0.9999}
    s = np.linspace(0.25, 0.35, 21)
    expected = ["think" if Direct(**inputs).chance_beyond(one) < 0.001 else "ignore" for one in s]
    assert set(expected) == {"think", "ignore"}
    assert xladdin.verdict(s, **inputs).tolist() == expected


def test_a_dip_at_a_narrow_band_in_a_wide_range():
    inputs = {
        "action_cost": 0.0843,
        "p_null": 0.86,
        "decay": 1.72,
        "prior": "cauchy",
        "loss_quadratic": 0.109,
    }
    inputs |= {"loss_cap": 0.2588}
    scanned = xladdin.implied_alpha(0.355, **inputs, null_width=np.linspace(0, 3, 3001)).min()
    ranges = {"se": (0.355, 1.58), "null_width": (0, 17.8)}
    assert xladdin.alpha_band(ranges, se=1, null_width=4, **inputs)[0] == approx(scanned, rel=1e-5)


def test_a_top_on_the_brink_of_a_window():
    inputs = {"se": 1, "action_cost": 51.9, "p_null": 0.22, "decay": 0.309, "loss_linear": 0.546}
    inputs |= {"loss_fixed": 0.767}
    scanned = xladdin.implied_alpha(**inputs, df=np.linspace(6.5, 10, 1001)).max()
    assert scanned <= xladdin.alpha_band({"df": (6.56, 49.8)}, **inputs, df=30)[1] < 1.5 * scanned


def test_a_costly_estimate_larger_than_nearly_all_faults_is_not_ignored():
    # One in 100 exponential faults lies beyond ln(100)/decay, here 1.151. The data are too noisy to tell.
    inputs = {"se": 2, "action_cost": 10, "p_null": 0.9, "decay": 4, "loss_linear": 20}
    assert xladdin.verdict([1.15, 1.16, -1.16], **inputs).tolist() == ["ignore", "think", "think"]
    assert xladdin.verdict(1.16, **inputs | {"action_cost": 24}) == "ignore"


@given(scenarios(), st.floats(-12, 12), st.sampled_from(["p_null", "decay", "action_cost", "se"]))
def test_adding_a_range_never_calms_a_verdict(inputs, s, name):
    ranges = {name: (inputs[name] / 3, min(inputs[name] * 3, 1 if name == "p_null" else 1e9))}
    if xladdin.verdict(s, **inputs) != "ignore":
        assert xladdin.verdict(s, **inputs, ranges=ranges) != "ignore"


def test_in_a_choice_the_harm_is_the_gain_negated_and_moves_with_it():
    inputs = {"se": 1, "action_cost": 0.1, "p_null": 0.5, "decay": 1, "loss_linear": 2, "loss_fixed": 1}
    gains = np.linspace(0.5, 8, 200)
    stated = xladdin.implied_alpha(
        **inputs | {"loss_linear": gains}, loss_left_linear=-gains, loss_left_fixed=-1
    )
    band = xladdin.alpha_band({"loss_linear": (0.5, 8)}, **inputs, kind="choice")
    assert band == approx((stated.min(), stated.max()), rel=1e-5)
    assert xladdin.verdict([-5, 5], **inputs, kind="choice").tolist() == ["ignore", "act"]
    with pytest.raises(xladdin.InputError, match="in a choice a left loss cannot be positive"):
        xladdin.implied_alpha(**inputs, kind="choice", loss_left_linear=4)
