"""Faults and choices: what each implies about the left loss, in every command."""

import pytest
from pytest import approx

from support.direct import Direct
from support.workbooks import stored
from xladdin import InputError, sample_value
from xladdin_generator import build, load_scenario, report, solve
from xladdin_generator.cli.solution_text import summary

CLEAR_LOSER = {"s": -0.0068, "se": 0.0015}
ARMS = {"count": "orders", "size": "visitors", "arm": "version", "control": "current"}
GAINS = {"action_cost": 3000, "p_null": 0.6, "decay": 200, "loss_linear": 4e6}
IN_WORDS = {
    "something_is_wrong": "4 in 10",
    "large_deviation": 0.012,
    "large_deviation_is": "unlikely",
    "being_off_costs": [[0.01, 40000]],
    "being_off_left_costs": [[0.01, 60000]],
    "acting_costs": 3000,
}


@pytest.fixture
def lost_test(tmp_path):
    path = tmp_path / "data.csv"
    path.write_text("version,visitors,orders\ncurrent,10000,500\nb,10000,380\n")
    return path


def test_a_clear_loser_is_not_shipped(tmp_path):
    observed = solve("ab-test", CLEAR_LOSER).observed
    direct = Direct(**GAINS, se=0.0015, loss_left_linear=-4e6)
    assert (observed.verdict, observed.expected_loss) == ("ignore", approx(direct.expected_loss(-0.0068)))
    path = build("ab-test", tmp_path / "test.xlsx", changes=CLEAR_LOSER)
    assert stored(path, "out_verdict") == "ignore"
    assert (
        stored(path, "out_headline") == observed.headline == "Ignore: do not ship the variant: it does harm."
    )


def test_a_left_cost_in_plain_words_is_a_harm(lost_test):
    scenario = {"data": ARMS, "plain": IN_WORDS}
    assert load_scenario(scenario, {"se": 0.003}).model["loss_left_linear"] == -6e6
    assert report(lost_test, scenario).rows[0]["verdict"] == "ignore"


def test_a_positive_left_loss_in_a_choice_is_refused(lost_test):
    scenario = {"data": ARMS, "model": GAINS | {"loss_left_linear": 4e6}}
    for command in lambda: report(lost_test, scenario), lambda: solve(scenario, CLEAR_LOSER):
        with pytest.raises(InputError, match="in a choice a left loss cannot be positive"):
            command()


@pytest.mark.parametrize(
    ("top", "kind", "verdict"),
    [
        ({}, "fault", "act"),
        ({"kind": " Choice"}, "choice", "ignore"),
        ({"data": ARMS}, "choice", "ignore"),
        ({"data": ARMS, "kind": "fault"}, "fault", "act"),
        ({"data": {"count": "defects", "target": 0.02}}, "fault", "ignore"),
    ],
)
def test_the_left_side_follows_the_kind_and_the_data(top, kind, verdict):
    solution = solve(top | {"model": GAINS}, CLEAR_LOSER)
    assert (solution.scenario.kind, solution.observed.verdict) == (kind, verdict)


def test_an_unknown_kind_is_refused():
    with pytest.raises(InputError, match="Did you mean 'choice'"):
        load_scenario({"kind": "choise", "model": GAINS}, CLEAR_LOSER)


def test_before_a_test_solve_gives_its_best_size():
    plan = {"data": ARMS, "model": GAINS, "sampling": {"base_rate": 0.05, "unit_cost": 0.02}}
    solution = solve(plan)
    size = solution.price.best_sample_size
    # The variance of a difference between two rates of 5%, each from half of the visitors.
    assert solution.scenario.model["se"] ** 2 == approx(2 * 0.05 * 0.95 / (size / 2))

    def net_value(n):
        return sample_value((4 * 0.05 * 0.95 / n) ** 0.5, **GAINS, loss_left_linear=-4e6) - 0.02 * n

    assert net_value(size) > max(net_value(0.9 * size), net_value(1.1 * size))
    assert f"{size:,} visitors in all" in summary(solution).split("\n")[2]


@pytest.mark.parametrize(("key", "remedy"), [("kind", "file."), ("acting_costs", "or set action_cost.")])
def test_what_only_a_file_can_state_is_not_called_unknown(key, remedy):
    with pytest.raises(InputError, match=f"{key} is not an input that can be set.*{remedy}"):
        load_scenario("plant", {key: 1})


def test_another_look_at_a_clear_loser_is_worth_next_to_nothing():
    assert "is worth next to nothing." in summary(solve("ab-test", CLEAR_LOSER))


def test_a_shortfall_is_too_low_in_every_command(tmp_path):
    data = {"value": "weight", "target": 500, "shortfall": True, "percent": True}
    scenario = {"s": 0.02, "data": data, "model": GAINS | {"se": 0.001}}
    observed = solve(scenario).observed
    assert observed.headline == "Act: take action. The data point to a value that is too low."
    assert observed.reason.startswith("The estimate, 0.02000 %")
    assert stored(build(scenario, tmp_path / "book.xlsx"), "out_headline") == observed.headline


@pytest.mark.parametrize("columns", [{"count": ["a", "b"]}, {"mean": ["a", "b"], "sd": ["sd_a", "sd_b"]}])
def test_arms_side_by_side_are_a_choice_in_every_command(columns):
    scenario = {"data": columns | {"size": ["n_a", "n_b"]}, "model": GAINS}
    assert solve(scenario, CLEAR_LOSER).observed.headline == "Ignore: do not switch: it does harm."


def test_a_range_on_one_left_loss_of_a_count_leaves_the_others_as_they_were():
    model = {"size": 50, "target": 0.3, "action_cost": 20, "p_null": 0.5, "decay": 10}
    scenario = {"kind": "choice", "count": 12, "model": model | {"loss_linear": 100, "loss_quadratic": 9000}}
    ranged = scenario | {"ranges": {"loss_left_linear": [-200, -50]}}
    assert solve(ranged).observed.expected_loss == approx(solve(scenario).observed.expected_loss)


def test_a_tipping_point_stands_beside_the_default_of_an_input_that_was_left_out():
    model = {"se": 1, "action_cost": 250, "p_null": 0.75, "decay": 0.4, "loss_linear": 400}
    solution = solve({"s": 1.95, "model": model, "ranges": {"share_right": [0.2, 0.9]}})
    assert "you stated 0.5." in summary(solution)
