"""The further sheets in LibreOffice Calc, against the engine."""

from math import inf

import pytest
from pytest import approx

import xladdin
from support.draws import PAINT
from support.workbooks import assert_sound, assert_stored_values_match, stored
from xladdin.functions.inputs import MODEL_INPUTS
from xladdin_generator import build, load_scenario, solve
from xladdin_generator.cli.solution_text import summary
from xladdin_generator.scenario.templates import template_path
from xladdin_generator.solving.further import best_action

SOLVED = ("out_alpha_regret", "out_sample_value", "out_best_sample_size", "out_tipping_p_null")


@pytest.fixture(scope="module")
def plant(tmp_path_factory):
    return build("plant", tmp_path_factory.mktemp("plant") / "plant.xlsx")


def column(rows, index=0):
    return [row[index] for row in rows]


def test_the_workbook_is_sound_and_opens_on_the_answers(plant, calc):
    assert_sound(plant)
    assert_stored_values_match(plant, calc)
    assert set(solve("plant").read_back) <= set(column(calc.sheet("In words")))


@pytest.mark.parametrize("formulas", ["plain", "addin"])
def test_stored_results_are_the_engines(formulas, tmp_path):
    path, solution = build("plant", tmp_path / "plant.xlsx", formulas), solve("plant")
    habit, price = solution.habit, solution.price
    expected = [
        habit.alpha_regret,
        price.sample_value,
        price.best_sample_size,
        price.tipping_points["p_null"],
    ]
    expected += [habit.extra_cost, habit.implied_cost, price.think_chance]
    names = (*SOLVED, "out_habit_cost", "out_implied_cost", "out_think_chance")
    found = [stored(path, name) for name in names]
    assert found[:4] == approx(expected[:4], rel=0.02 if formulas == "plain" else 1e-4)
    assert found[4:] == approx(expected[4:], rel=1e-4)


@pytest.mark.parametrize("prior", ["exponential", "normal", "cauchy"])
@pytest.mark.parametrize("second_cost", [1500, 700])
def test_answers_drive_the_inputs(plant, calc, prior, second_cost):
    calc.open(plant, recalculate=False)
    calc.set(
        {
            "answer_something_is_wrong": 5,
            "answer_large_deviation_is": "very unlikely",
            "answer_being_off_costs_2": second_cost,
            "in_prior": prior,
        }
    )
    answers = {
        "something_is_wrong": "1 in 5",
        "large_deviation": 8,
        "large_deviation_is": "very unlikely",
        "on_target_within": 0.5,
    }
    answers |= {"being_off_costs": [[3, 400], [6, second_cost]], "acting_costs": 350}
    model = load_scenario({"model": {"se": 1.5, "prior": prior}, "plain": answers}).model
    assert {name: calc[f"in_{name}"] for name in model} == approx(model)
    assert calc["out_implied_alpha"] == approx(xladdin.implied_alpha(**model), rel=1e-4)


def test_contradicting_answers_give_no_verdict(plant, calc):
    calc.open(plant, recalculate=False).set({"answer_being_off_costs_2": 100})
    assert "contradict each other" in calc["In words!A3"]
    assert calc["out_verdict"] == "check inputs"


def test_a_typed_input_that_replaces_an_answer_is_flagged(plant, calc):
    calc.open(plant, recalculate=False).set({"in_action_cost": 1})
    assert any("has replaced one of these answers" in text for text in column(calc.sheet("In words")))


def test_a_typing_error_in_the_readings_changes_no_answer(plant, calc):
    calc.open(plant, recalculate=False).set({"in_target": 500, "in_right_is": "above"})
    calc.paste("in_readings", [[490], [491], [489], [49.04]])
    sure = [row[4] for row in calc.sheet("In words") if row[0] == "At an estimate of"]
    assert sure == ["see Readings"] * 2
    assert any("up to 0.50 g either way" in text for text in column(calc.sheet("In words")))
    assert set(solve("plant").read_back) <= set(column(calc.sheet("In words")))


def test_a_stale_number_is_never_shown(plant, calc):
    def two_way():
        return [row[1:] for row in calc.sheet("What matters")[-10:-3]]

    calc.open(plant, recalculate=False)
    before = two_way()
    assert "Decay, right" in column(calc.sheet("In words"))
    for name, value in ("in_df", 9), ("in_loss_left_linear", 0):
        calc.set({name: value})
        assert "Decay, right" not in column(calc.sheet("In words"))
        assert {cell for row in two_way() for cell in row} == {"out of date"}
        calc.set({name: None})
        assert two_way() == before


@pytest.mark.parametrize("change", [{"se": 0.06, "action_cost": 4}, {"s": -0.22, "df": 5, "decay_left": 6}])
def test_think_habit_and_the_tornado_follow_an_edit_and_the_verdicts_side(calc, tmp_path, change):
    scenario = {"s": 0.2, "model": PAINT, "ranges": {"p_null": [0.2, 0.9]}, "scenarios": [{}]}
    path = build(scenario | {"sampling": {"sd": 0.2, "unit_cost": 0.002}}, tmp_path / "live.xlsx")
    calc.open(path, recalculate=False).set({f"in_{name}": value for name, value in change.items()})
    model = PAINT | change
    s = model.pop("s", 0.2)
    side = "right" if s > 0 else "left"
    expected = [
        xladdin.alpha_regret(0.05, **model, side=side),
        xladdin.sample_value(model["se"], s=s, **model),
        xladdin.best_sample_size(0.2, 0.002, s=s, **model),
        xladdin.tipping_point(s, "p_null", 0.2, 0.9, **model),
    ]
    flip = expected.pop()
    assert [calc[name] for name in SOLVED[:3]] == approx(expected, rel=0.02)
    assert calc["out_tipping_p_null"] == (approx(flip, rel=0.02) if flip < inf else "not in this range")
    names = {item.label: name for name, item in MODEL_INPUTS.items()}
    bars = [row for row in calc.sheet("What matters")[:-11] if row[0] in names]
    assert len(bars) == 8
    for label, low, high, least, greatest, *_ in bars:
        band = xladdin.alpha_band({names[label]: (low, high)}, **model, side=side)
        assert (least, greatest) == approx(band, rel=0.02)
    assert all(f"(the {side} side)" in calc[f"{sheet}!A3"] for sheet in ("Habit", "What matters"))


@pytest.mark.parametrize(
    "change", [{}, {"action_cost": 12}, {"df": 3.5}, {"side": "left", "prior": "cauchy"}, {"loss_cap": 2.5}]
)
def test_the_cost_of_habit_is_live(calc, tmp_path, change):
    calc.open(build({"model": PAINT, "scenarios": [{}]}, tmp_path / "habit.xlsx"), recalculate=False)
    calc.set({f"in_{name}": value for name, value in change.items()} | {"in_alpha": 0.06})
    inputs = PAINT | change
    habit, own = xladdin.alpha_regret([0.06, xladdin.implied_alpha(**inputs)], **inputs)
    assert calc["out_habit_cost"] == approx(habit - own, rel=1e-4)
    assert calc["out_implied_cost"] == approx(xladdin.implied_cost(0.06, **inputs), rel=1e-4)
    assert calc["out_habit"].startswith("Testing at 6% costs you")


def test_an_infinite_cost_of_habit_gets_no_number(tmp_path):
    scenario = {"model": PAINT | {"prior": "cauchy", "loss_left_linear": -20, "side": "left"}}
    assert stored(build(scenario, tmp_path / "endless.xlsx"), "out_habit_cost") == "–"
    assert "no finite expected cost" in summary(solve(scenario))


def test_the_ladder_is_live(calc, tmp_path):
    ladder = tmp_path / "ladder.toml"
    head, actions = template_path("plant").read_text("utf-8").split("compare them.\n")
    ladder.write_text(head + "\n" + actions.replace("#", ""), "utf-8")
    assert_sound(build(ladder, tmp_path / "ladder.xlsx"))
    calc.open(tmp_path / "ladder.xlsx", recalculate=False)
    for s in 1, -4.2, 6:
        calc.set({"in_s": s})
        assert (best_action(solve(ladder).ladder, s) or "do nothing") in calc["out_best_action"]
        assert calc["Decision!A4"].startswith(calc["out_best_action"])
    # At 200 the third action lies between the others: it passes the first at an expected loss of 110/0.3.
    calc.set({"Actions!B10": 200})
    assert column(calc["Actions!D8:D10"]) == approx([180, 750, 110 / 0.3])
    model = load_scenario("plant").model
    assert calc["Actions!H10"] == approx(
        xladdin.implied_alpha(**model | {"action_cost": 110 / 0.3}), rel=1e-4
    )
    calc.set({"answer_acting_costs": 120})
    assert calc["Actions!B9"] == 120
