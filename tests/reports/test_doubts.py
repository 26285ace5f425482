"""Verdicts that must not stand on a second look at the data. All data are made up or simulated."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import xladdin
from xladdin import InputError
from xladdin_generator import report

PLAIN = {"something_is_wrong": "1 month in 10", "large_deviation": 8, "large_deviation_is": "unlikely"}
PLAIN |= {"being_off_costs": [[3, 400], [6, 1200]], "acting_costs": 350}
TEST = {"action_cost": 3000, "p_null": 0.6, "decay": 200, "loss_linear": 4e6}
REVENUE = TEST | {"decay": 2, "loss_linear": 40_000}
DEFECTS = {"action_cost": 1500, "p_null": 0.7, "decay": 50, "share_right": 0.8, "loss_linear": 4e5}
ARMS = {"arm": "version", "control": "old"}


def weighed(lines, ranges=None, **data):
    frame = pd.DataFrame([(line, x) for line, own in lines.items() for x in own], columns=["line", "x"])
    data = {"value": "x", "by": "line", "target": 500} | data
    rows = report(frame, {"unit": "g", "plain": PLAIN, "ranges": ranges or {}, "data": data}).rows
    return {row["line"]: row for row in rows}


def by_day(old, new, columns=("day", "version", "n", "k"), **data):
    """Each arm is a list of (visitors, orders)."""
    rows = [(day, "old", *own) for day, own in enumerate(old)] + [
        (day, "new", *own) for day, own in enumerate(new)
    ]
    frame = pd.DataFrame(rows, columns=["day", "version", "n", "k"])[list(columns)]
    return report(frame, {"model": TEST, "data": {"count": "k", "size": "n"} | ARMS | data}).rows[0]


def by_visitor(old, new, **columns):
    frame = pd.DataFrame({"version": ["old"] * len(old) + ["new"] * len(new), "x": [*old, *new]} | columns)
    return report(frame, {"model": REVENUE, "data": {"value": "x"} | ARMS}).rows[0]


def revenue(seed, buying, visitors=2000):
    random = np.random.default_rng(seed)
    return (random.random(visitors) < buying) * random.lognormal(3, 0.5, visitors)


@pytest.mark.parametrize(
    ("values", "named", "rest_say"),
    [
        ([490, 491, 489, 49.04], "49.04", "-10 g, which says act"),
        ([490, 491, 489, 490.4, 0, 0, 490.2, 489.5, 491, 490], "0 (row 5) and 0 (row 6)", "act"),
        ([493, 494, 492, 520], "520", "-7 g, which says act"),
        ([490] * 9 + [49], "49", "-10 g, which says act"),
        ([495, 496, 494, 495, 496, 494, 530], "530", "-5 g, which says act"),
        ([500.2, 499.8, 500, 5000], "5000", "ignore"),
    ],
)
def test_wild_values_are_named_with_what_the_rest_say(values, named, rest_say):
    row = weighed({"A": values})["A"]
    assert (row["verdict"], row["mean"]) == ("think", pytest.approx(np.mean(values)))
    assert named in row["note"]
    assert rest_say in row["note"]


def test_a_verdict_that_does_not_hang_on_a_wild_value_stands():
    row = weighed({"A": [490, 491, 489, 490.4] * 10 + [480]})["A"]
    assert (row["verdict"], "480" in row["note"]) == ("act", True)


@pytest.mark.parametrize(
    "values", [[250, 400, 420], [450, 470], [468, 531, 472, 526, 465, 529, 481, 519, 470]]
)
@pytest.mark.parametrize("ranges", [None, {"p_null": [0.75, 0.95]}])
def test_a_huge_scatter_is_not_ignored(values, ranges):
    row = weighed({"A": values}, ranges)["A"]
    assert (row["verdict"], bool(row["note"])) == ("think", True)


@pytest.mark.parametrize("n", [2, 3, 10])
@pytest.mark.parametrize("scatter", [{"pooled": True}, {"sd": 1}])
def test_a_slip_in_one_group_spares_the_others(n, scatter):
    random = np.random.default_rng(n)
    lines = {line: random.normal(mean, 1, n) for line, mean in zip("ABCD", (490, 500, 490, 500), strict=True)}
    clean = weighed(lines, **scatter)
    lines["B"][0] = 5000
    rows = weighed(lines, **scatter)
    assert [rows[line]["verdict"] for line in "ABCD"] == ["act", "think", "act", "ignore"]
    assert rows["A"]["se"] == pytest.approx(clean["A"]["se"], rel=0.4)


@settings(max_examples=12, derandomize=True, deadline=None, phases=[Phase.generate])
@given(st.integers(0, 10_000), st.integers(2, 12), st.sampled_from([{}, {"pooled": True}, {"sd": 1}]))
def test_moving_values_to_the_costly_side_never_turns_act_into_ignore(seed, n, scatter):
    random = np.random.default_rng(seed)
    sides = random.choice([-1, 1], (30, 1))
    near = random.uniform(2, 9, (30, 1)) + random.normal(size=(30, n)) * random.uniform(0.2, 2, (30, 1))
    # A pooled sd rests on most groups being sound.
    moved = (random.random((30, n)) < 0.3) & (random.random((30, 1)) < (0.3 if "pooled" in scatter else 1))
    far = near + moved * 10 ** random.uniform(0, 3, (30, 1))
    before, after = (weighed(dict(enumerate(500 + sides * own)), **scatter) for own in (near, far))
    acting = [line for line, row in before.items() if row["verdict"] == "act"]
    assert acting
    assert "ignore" not in {after[line]["verdict"] for line in acting}


@settings(max_examples=8, derandomize=True, deadline=None, phases=[Phase.generate])
@given(st.integers(0, 10_000), st.sampled_from([{"p_null": [0.5, 0.97]}, {"action_cost": [100, 900]}]))
def test_adding_a_range_never_calms_a_verdict_to_ignore(seed, ranges):
    random = np.random.default_rng(seed)
    values = 500 + random.normal(0, 4, (30, 1)) + random.standard_cauchy((30, 5))
    before, after = (weighed(dict(enumerate(values)), own) for own in (None, ranges))
    assert [
        line for line, row in after.items() if row["verdict"] == "ignore" != before[line]["verdict"]
    ] == []


def test_simulated_clean_weights_keep_their_verdicts():
    random = np.random.default_rng(0)
    values = 500 + (random.random((400, 1)) < 0.25) * random.laplace(0, 3, (400, 1))
    frame = pd.DataFrame(values + random.normal(0, 2.5, (400, 5)), columns=list("abcde"))
    model = {"action_cost": 350, "p_null": 0.75, "decay": 0.3, "loss_linear": 130}
    table = report(frame, {"model": model, "data": {"value": list("abcde"), "target": 500}}).table
    assert np.mean(table["verdict"] != xladdin.verdict(table["s"], table["se"], df=4, **model)) < 0.02


def test_two_large_orders_do_not_ship_a_worse_variant():
    row = by_visitor(revenue(1, 0.1, 1000), [2500, 2500, *revenue(2, 0.07, 998)])
    assert (row["verdict"], "2500 (row 1001) and 2500" in row["note"]) == ("think", True)


def test_a_slip_in_the_control_does_not_hide_a_winner():
    old, new = revenue(1, 0.1), revenue(2, 0.16)
    assert by_visitor(old, new)["verdict"] == "act"
    assert by_visitor([9999, *old[1:]], new)["verdict"] == "think"


@pytest.mark.parametrize(
    ("columns", "named"), [(("day", "version", "n", "k"), "day 5"), (("version", "n", "k"), "row 12")]
)
def test_one_odd_day_is_named(columns, named):
    old = [(5000, k) for k in (250, 255, 248, 251, 260, 247)]
    row = by_day(old, [(5000, k) for k in (245, 250, 246, 240, 252, 600)], columns)
    assert (row["verdict"], named in row["note"]) == ("think", True)


def three_arms(slip=None):
    """Simulated. B converts 6.8% and C 6.2%, against 5%; `slip` replaces one day of one arm."""
    orders = {"old": 250, "B": 340, "C": 310}
    days = {(day, arm): (5000, count + day) for day in range(10) for arm, count in orders.items()}
    lines = [(*key, *figures) for key, figures in (days | (slip or {})).items()]
    data = {"count": "k", "size": "n", "arm": "version", "control": "old"}
    model = {"action_cost": 3000, "p_null": 0.6, "decay": 200, "loss_linear": 4e6}
    result = report(pd.DataFrame(lines, columns=["day", "version", "n", "k"]), {"model": model, "data": data})
    return {row["version"]: row for row in result.rows}


@pytest.mark.parametrize("slip", [{(3, "C"): (5000, 3130)}, {(3, "B"): (5000, 3)}])
def test_one_slip_does_not_pick_the_winner(slip):
    assert [three_arms()[arm]["verdict"] for arm in "BC"] == ["act", "ignore"]
    rows = three_arms(slip)
    assert [rows[arm]["verdict"] for arm in "BC"] == ["think", "think"]
    assert "B is expected to gain the most" in rows["C"]["note"]
    assert "day 3" in rows[next(iter(slip))[1]]["note"]


def test_a_slip_that_only_inflates_the_gain_is_named():
    row = three_arms({(3, "B"): (5000, 3430)})["B"]
    # Each other day has 90 more orders in 5,000.
    assert (row["verdict"], "day 3" in row["note"], "1.8 points" in row["note"]) == ("act", True, True)


def test_days_that_agree_are_added_up():
    row = by_day([(5000, 250), (2000, 300), (5000, 240)], [(5000, 330), (2000, 340), (5000, 310)])
    assert (row["verdict"], row["note"], row["s"]) == ("act", "", pytest.approx(190 / 12_000))


def test_a_shifting_split_is_judged_like_for_like():
    row = by_day([(20_000, 400), (1000, 100)], [(1000, 15), (20_000, 1700)])
    # The days' differences are −0.5 and −1.5 points, with equal weights.
    assert (row["verdict"], "-1 points, which says ignore" in row["note"]) == ("think", True)


def test_an_odd_day_among_single_visitors():
    old, new = revenue(1, 0.1, 6000), np.append(revenue(2, 0.09, 5000), revenue(3, 0.5, 1000))
    assert by_visitor(old, new)["verdict"] == "act"
    row = by_visitor(old, new, order_date=np.tile(np.repeat(list("abcdef"), 1000), 2))
    assert (row["verdict"], "order_date f" in row["note"]) == ("think", True)


@pytest.mark.parametrize("counts", [[2, 1, 3, 2, 60], [1] * 40 + [30]])
def test_one_bad_delivery_neither_decides_nor_drowns(counts):
    data = {"count": "k", "size": 100, "target": 0.02}
    (row,) = report(pd.DataFrame({"k": counts}), {"model": DEFECTS, "data": data}).rows
    assert (row["verdict"], f"row {len(counts)}" in row["note"]) == ("think", True)


@pytest.mark.parametrize(
    ("split", "verdict"),
    [(True, "think"), (False, "act"), ({"Old": 5, "new": 4}, "act"), ([0.9, 0.1], "think")],
)
def test_the_split_is_held_to_its_plan(split, verdict):
    row = by_day([(10_000, 500)], [(8000, 500)], split=split)
    assert (row["verdict"], "split" in row["note"]) == (verdict, verdict == "think")


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize("days", [range(3, 7), range(10, 15), range(30, 44)])
def test_running_totals_stop_and_then_count_once(days, step):
    old, new = ([(2000 * day, rate * day) for day in days][::step] for rate in (80, 83))
    with pytest.raises(InputError, match="cumulative"):
        by_day(old, new)
    assert by_day(old, new, cumulative=True)["n"] == 4000 * days[-1]
    assert by_day(old, new, cumulative=False)["n"] == 4000 * sum(days)


def test_many_dropped_cells():
    rows = weighed({"A": [499, 500, "<490", "<490", 501, "<490"], "B": [499, 500, 501, 500, 499, "x"]})
    assert (rows["A"]["verdict"], rows["B"]["verdict"]) == ("think", "ignore")
    assert "3 of 6 values" in rows["A"]["note"]
    blank = by_visitor(*(np.where(own > 0, own, np.nan) for own in (revenue(1, 0.1), revenue(2, 0.1))))
    assert (blank["verdict"], "write 0" in blank["note"]) == ("think", True)


def test_too_small_a_sample_is_called_that():
    data = {"count": "k", "size": "n", "by": "n2", "target": 0.02}
    frame = pd.DataFrame({"n2": ["A", "B"], "n": [5, 20], "k": 0})
    rows = report(frame, {"model": DEFECTS, "ranges": {"p_null": [0.5, 0.85]}, "data": data}).rows
    assert {row["decision"] for row in rows} == {
        "Think before you take action: the sample is too small to tell."
    }


def test_a_variant_that_started_late_is_compared_on_its_own_days():
    frame = pd.DataFrame({"day": [1, 2, 2], "version": ["old", "old", "new"], "n": [1e4, 1e4, 2e4]})
    data = {"count": "k", "size": "n"} | ARMS
    (row,) = report(frame.assign(k=[200, 600, 1200]), {"model": TEST, "data": data}).rows
    assert (row["verdict"], "the estimate is 0 points" in row["note"]) == ("think", True)


def test_days_of_arms_without_a_partner():
    frame = pd.DataFrame({"test": list("xxyy"), "day": [1, 2] * 2, "version": ["old"] * 2 + ["new"] * 2})
    data = {"count": "k", "size": 100, "by": "test"} | ARMS
    assert report(frame.assign(k=5), {"model": TEST, "data": data}).counts["no verdict"] == 2


@pytest.mark.parametrize("scatter", [{}, {"pooled": True}])
def test_one_value_farther_out_does_not_calm_a_verdict(scatter):
    near, far = (weighed({"A": [496, 497, 496.5, last]}, **scatter)["A"] for last in (496.2, 490))
    assert (near["verdict"], far["verdict"]) == ("act", "think")


def test_a_value_too_large_to_judge_is_still_named():
    row = weighed({"A": [490, 491, 489, 8712345678906]})["A"]
    assert (row["verdict"], "typing error in row 4" in row["note"]) == ("", True)


def from_text(tmp_path, text, model=DEFECTS, top=None, **data):
    (tmp_path / "data.csv").write_text(text.replace("|", "\n"))
    data = data or {"count": "k", "size": "n", "by": "g", "target": 0.02}
    return report(tmp_path / "data.csv", {"model": model, "data": data} | (top or {})).rows[0]


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("g,n,k|A,200,14|A,2000,13|A,200,15", "row 3"),
        ("g,n,k|A,5000,n/a|A,100,1|A,110,2|A,100,1", "left out"),
        ("g,n,k|A,200,2|,200,20|,200,22|B,200,3|,200,2", "3 rows have no label"),
    ],
)
def test_untidy_counts_are_not_ignored(tmp_path, text, named):
    row = from_text(tmp_path, text)
    assert (row["verdict"], named in row["note"]) == ("think", True)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("g,n,k|A,210,5|A,600,16|A,200,5|A,190,6|B,220,7|B,600,18|B,200,6|B,180,5", "Row 3 .* keep_totals"),
        ("g,n,k|A,600,25|A,100,4|A,420,17|A,210,9|A,490,21|A,310,12", "cumulative"),
        ("g,n,k|A,400,20|B,400,7||Last year|g,n,k|A,4000,40", "second table"),
        ("g,n,k|A,400,20|B,400,7||Returns|A,4000,40", "second table"),
        ("g,n,k|A,400,20|B,400,7|vendor,ordered,returned|A,4000,40", "second table"),
        ("g,n,k|A,10.000,5|B,10.000,9", "decimal"),
    ],
)
def test_counts_that_may_mean_something_else_stop(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        from_text(tmp_path, text)


def test_measurements_on_another_scale_than_their_target_stop(tmp_path):
    with pytest.raises(InputError, match="decimal"):
        from_text(tmp_path, "x,t|1.002,1000|1.004,1000", value="x", target="t")
    with pytest.raises(InputError, match="looks like a share"):
        from_text(tmp_path, "x|0.951|0.948", top={"unit": "%"}, value="x", target=95)


@pytest.mark.parametrize(
    ("means", "sds"), [([494] * 4, [2, 2, 200, 2]), ([494, 494, 524, 494, 494], [2] * 5)]
)
def test_a_slip_in_a_row_of_means(means, sds):
    data = {"size": "n", "mean": "m", "sd": "sd", "target": 500}
    (row,) = report(pd.DataFrame({"n": 10, "m": means, "sd": sds}), {"plain": PLAIN, "data": data}).rows
    assert (row["verdict"], "row 3" in row["note"]) == ("think", True)


def test_cells_that_give_a_bound_count_in_a_second_look():
    row = weighed({"A": [499, 500, 501, 500, 500.5] * 17 + ["<450"] * 15})["A"]
    assert (row["verdict"], "-7.415 g" in row["note"]) == ("think", True)


@pytest.mark.parametrize(
    ("values", "scatter"),
    [([507.4, 487.3, 491.5, 485.9, 487, 487.6], {}), ([507.7, 495.1, 492, 495.7, 496.9], {"sd": 1.5})],
)
def test_one_value_on_the_other_side_does_not_cancel_a_fault(values, scatter):
    row = weighed({"A": values}, **scatter)["A"]
    assert (row["verdict"], f"{np.mean(values[1:]) - 500:.4g} g, which says act" in row["note"]) == (
        "think",
        True,
    )


def test_a_shortfall_is_called_too_low():
    assert "too low" in weighed({"A": [490, 491, 489, 490.4]}, shortfall=True)["A"]["decision"]


@settings(max_examples=60)
@given(st.integers(0, 2**32), st.sampled_from([{}, {"sd": 1.0}]))
def test_decide_takes_the_same_second_looks_as_a_report(seed, spread):
    random = np.random.default_rng(seed)
    values = 500 + random.normal(0, 1.5) + random.standard_t(1.5, random.integers(2, 12))
    in_report = weighed({"A": values}, keep_totals=True, **spread)["A"]["verdict"]
    assert xladdin.decide(values, 500, PLAIN | spread)[0] == in_report
