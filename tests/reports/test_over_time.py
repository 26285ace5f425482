"""Reports with `time`. All data are simulated."""

import csv
import json
import re
from datetime import date, timedelta

import numpy as np
import openpyxl
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

import xladdin
from support.workbooks import assert_valid_open_xml
from xladdin_generator import report
from xladdin_generator.cli import main

MODEL = {"action_cost": 300, "p_null": 0.95, "decay": 0.5, "loss_linear": 60}
WORDS = {"unit": "g", "currency": "EUR", "action": "stop the line", "right": "overfilling"}
WEEKS = 30


def weights(shift=0.0, since=21, n=5, seed=1, line="A"):
    """A row for each reading, with an sd of 2."""
    week = np.repeat(np.arange(1, WEEKS + 1), n)
    weight = np.random.default_rng(seed).normal(500 + shift * (week >= since), 2).round(2)
    return pd.DataFrame({"line": line, "week": week, "weight": weight})


def scenario(model=MODEL, **data):
    return WORDS | {"model": model, "data": {"value": "weight", "time": "week", "target": 500} | data}


def counted(**data):
    settings = {"count": "leaks", "size": "cans", "time": "week", "target": 0.2} | data
    return {"model": MODEL | {"decay": 10, "loss_linear": 3000}, "data": settings}


def test_with_a_known_sd_the_table_is_the_monitor_of_the_means():
    data = weights(2.5).drop(index=[3, 4, 77])
    means, sizes = (data.groupby("week").weight.agg(how).to_numpy() for how in ("mean", "size"))
    ranges = {"p_null": [0.8, 0.99]}
    expected = xladdin.monitor(means - 500, 2 / np.sqrt(sizes), **MODEL, ranges=ranges)
    table = report(data, scenario(sd=2) | {"ranges": ranges}).table
    assert table["week"].tolist() == [str(week) for week in range(1, WEEKS + 1)]
    assert table["verdict"].tolist() == expected.verdict.tolist()
    assert table["expected_loss"] == pytest.approx(expected.expected_loss)


def test_the_first_page_says_who_since_when_by_how_much_and_at_what_cost():
    data = pd.concat([weights(seed=2), weights(4, line="B")])
    found = report(data, scenario(by="line"))
    off, fine = found.series
    assert found.headline == "Act now on line B: stop the line."
    assert (off.verdict, off.since, fine.verdict, fine.since) == ("act", "21", "ignore", "")
    assert off.off_by == pytest.approx(data.query("line == 'B' and week >= 21").weight.mean() - 500)
    assert off.wait_cost == pytest.approx(60 * off.off_by, rel=0.1)
    assert "overfilling" in off.headline
    assert "Since about week 21" in off.reason


def test_a_shortfall_is_still_told_in_the_users_units():
    (status,) = report(weights(-4), scenario(shortfall=True) | {"right": "underfilling"}).series
    assert "underfilling" in status.headline
    assert "below the target of 500.0 g" in status.reason


@pytest.mark.parametrize("n", [1, 5])
def test_neither_a_shift_nor_a_typing_error_inflates_the_sd(n):
    clean, data = weights(n=n, seed=2), weights(40, n=n, seed=2)
    data.loc[7, "weight"] = 5000
    steps = np.diff(clean.weight)
    usual = clean.groupby("week").weight.var().mean() if n > 1 else np.mean(steps**2) / 2
    assert report(clean, scenario()).table["sd"] == pytest.approx(np.sqrt(usual))
    assert report(data, scenario()).table["sd"] == pytest.approx(np.sqrt(usual), rel=0.1)


@pytest.mark.parametrize("known", [{}, {"sd": 2}])
@pytest.mark.parametrize(
    ("readings", "note"),
    [([480, 488, 496, 504, 512], "times the usual"), ([499, 500, 501, 502, 50], "value 50 ")],
)
def test_a_spread_far_above_the_usual_is_think(readings, note, known):
    data = weights()
    data.loc[data.week == WEEKS, "weight"] = readings
    found = report(data, scenario(**known))
    assert found.table["verdict"][-2:].tolist() == ["ignore", "think"]
    assert note in found.series[0].reason
    assert "scatter" in found.headline


def test_a_wide_spread_around_the_target_is_no_reason_to_act():
    data = weights()
    data.loc[data.week == WEEKS, "weight"] = [460, 540, 470, 530, 500]
    assert report(data, scenario(MODEL | {"p_null": 0.75, "loss_linear": 200})).series[0].verdict == "think"


def test_a_slip_in_a_single_reading_is_named_and_stays_out_of_the_average():
    data = weights(-8, n=1)
    data.loc[27, "weight"] = 4950
    found = report(data, scenario())
    assert "4950" in found.table["note"][27]
    assert (found.series[0].since, found.series[0].off_by) == ("21", pytest.approx(-8, abs=1.5))
    assert report(data[:28], scenario()).series[0].off_by == pytest.approx(4450)


@pytest.mark.parametrize("since", [1, WEEKS])
def test_a_check_that_is_all_text_is_think(since, tmp_path):
    data = weights().astype({"weight": object})
    data.loc[data.week >= since, "weight"] = "<490"
    found = report(pd.concat([data, weights(line="B")]), scenario(by="line"), tmp_path / "out.xlsx")
    assert (found.series[0].name, found.series[0].verdict) == ("line A", "think")


def test_a_check_that_lost_many_cells_is_think_and_an_empty_one_is_missed():
    data = weights().astype({"weight": object})
    data.loc[[0, 1, 2], "weight"] = "<495"
    data.loc[data.week == WEEKS, "weight"] = None
    found = report(data, scenario())
    assert found.table["verdict"][[0, -1]].tolist() == ["think", ""]
    assert "no usable check after week 29" in found.series[0].remarks[0]


@pytest.mark.parametrize("form", ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d %b %Y"])
def test_shuffled_dates_give_what_numbers_give(form, tmp_path):
    data = weights(2.5)
    days = [date(2025, 10, 6) + timedelta(weeks=week) for week in data.week]
    # A few rows spell their date in another way.
    spelt = [day.strftime(form if row % 7 else "%B %d, %Y") for row, day in enumerate(days)]
    data.assign(week=spelt).sample(frac=1, random_state=0).to_csv(tmp_path / "data.csv", index=False)
    found, expected = (report(own, scenario()).table for own in (tmp_path / "data.csv", data))
    assert found["lasting_loss"] == pytest.approx(expected["lasting_loss"])


def test_labels_keep_the_order_of_the_file():
    data = weights(4)
    table = report(data.assign(week=[f"W{(week + 40) % 52}" for week in data.week]), scenario()).table
    assert table["verdict"].tolist() == report(data, scenario()).table["verdict"].tolist()


def test_a_recorded_action_ends_the_fault():
    data = weights(4, since=11)
    data["stopped"] = np.where(data.index == 104, "Yes", "no")
    found = report(data, scenario(acted="stopped", sd=2))
    means = data.groupby("week").weight.mean().to_numpy() - 500
    expected = xladdin.monitor(means, 2 / 5**0.5, **MODEL, acted=np.arange(WEEKS) == 20)
    assert found.table["lasting_loss"] == pytest.approx(expected.lasting_loss)
    assert found.series[0].since == "22"
    assert report(data[:105], scenario(acted="stopped")).headline == "Someone acted at week 21."


def test_counts_and_a_lasting_improvement():
    leaks = np.random.default_rng(3).binomial(50, np.repeat([0.2, 0.07], 15))
    data = pd.DataFrame({"week": range(1, WEEKS + 1), "leaks": leaks, "cans": 50})
    found = report(data, counted())
    expected = xladdin.count_monitor(leaks, 50, 0.2, **counted()["model"])
    assert found.table["lasting_loss"] == pytest.approx(expected.lasting_loss)
    assert re.match("A lasting improvement. Since about week 1[567] ", found.series[0].remarks[0])
    assert not report(data[:15], counted()).series[0].remarks


def test_a_drift_that_costs_nothing_yet_is_no_improvement():
    model = MODEL | {"loss_linear": None, "loss_curve": [[10, 0], [11, 500]]}
    assert not report(weights(3, since=11), scenario(model)).series[0].remarks


def test_each_series_may_have_its_own_cost():
    data = pd.concat([weights(2).assign(action_cost=1e6), weights(2, line="B").assign(action_cost=100)])
    found = report(data, scenario(by="line"))
    assert [(own.name, own.verdict) for own in found.series] == [("line B", "act"), ("line A", "ignore")]


def test_faults_that_heal():
    healing = MODEL | {"persistence": 0}
    expected = report(weights(2), scenario(healing, time=None, by="week", sd=2))
    table = report(weights(2), scenario(healing, sd=2) | {"ranges": {"persistence": [0, 0]}}).table
    assert sorted(table["lasting_loss"]) == pytest.approx(sorted(expected.table["expected_loss"]))


def test_ready_estimates():
    data = pd.DataFrame({"week": [3, 1, 2], "s": [2.5, 0.2, 2.0], "se": [1.0, 1.0, 0.5]})
    table = report(data, {"model": MODEL, "data": {"time": "week"}}).table
    expected = xladdin.monitor([0.2, 2.0, 2.5], [1.0, 0.5, 1.0], **MODEL)
    assert table["lasting_loss"] == pytest.approx(expected.lasting_loss)


def test_readings_without_scatter_get_no_verdict():
    (status,) = report(weights().assign(weight=501), scenario()).series
    assert status.verdict == ""
    assert "Give sd" in status.reason


@pytest.mark.parametrize(
    ("data", "settings", "message"),
    [
        (weights().assign(week=["01/02/2025", "01/03/2025"] * 75), scenario(), "time_order"),
        (weights().assign(stopped="perhaps"), scenario(acted="stopped"), "stopped is 'perhaps' in row"),
        (weights().assign(week=lambda own: (own.week - 1) % 12 + 1), scenario(), "starts again in row 61"),
        (weights(), scenario() | {"kind": "choice"}, "not over time"),
        (weights().assign(week=lambda own: own.week.where(own.index % 5 == 0)), scenario(), "week is empty"),
        (weights().assign(action_cost=lambda own: own.week), scenario(), "action_cost changes"),
        (
            pd.DataFrame({"week": range(8), "leaks": range(8), "cans": range(50, 450, 50)}),
            counted(),
            "running",
        ),
    ],
)
def test_what_would_mislead_stops(data, settings, message):
    with pytest.raises(xladdin.InputError, match=message):
        report(data, settings)


@pytest.mark.parametrize(("column", "suggested"), [("week", True), ("machine", False)])
def test_a_report_without_time_suggests_it(column, suggested):
    data = weights().rename(columns={"week": column})
    remarks = report(data, scenario(time=None, by=column)).remarks
    assert any(f'time = "{column}"' in remark for remark in remarks) == suggested


def test_the_files_and_the_terminal(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    data = pd.concat([weights(), weights(4, line="=B1")])
    data.assign(stopped=np.where(data.week % 12, "", "x")).to_csv("data.csv", index=False)
    lines = [
        "[data]",
        'value = "weight"',
        'by = "line"',
        'time = "week"',
        'acted = "stopped"',
        "target = 500",
    ]
    lines += ["[model]", *(f"{name} = {value}" for name, value in MODEL.items())]
    (tmp_path / "data.toml").write_text("\n".join(lines))
    assert main(["report", "data.csv"]) == main(["report", "data.csv", "-o", "out.csv"]) == 0
    assert "Since about week 25" in capsys.readouterr().out
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    assert (len(rows), rows[-1]["week"], rows[-1]["verdict"]) == (2 * WEEKS, "30", "act")
    assert_valid_open_xml(tmp_path / "data-report.xlsx")
    book = openpyxl.load_workbook("data-report.xlsx")
    assert book["Report"]["A2"].value.startswith("Act now on =B1")
    assert not [cell for sheet in book for row in sheet for cell in row if cell.data_type == "f"]
    names = [[series.tx.v for series in chart.series] for chart in book["Charts"]._charts]
    assert len(names) == 2
    assert {"Target", "Someone acted", "Act", "Ignore"} <= set(names[0])


@pytest.mark.parametrize("spelt", [int, "W{}".format, lambda week: date(2025, 1, 1) + timedelta(weeks=week)])
def test_a_web_page_a_plot_and_json_say_the_same(spelt, tmp_path):
    data = pd.concat([weights(), weights(4, line="<b>$x$"), weights(line="C").assign(weight=None)])
    found = report(data.assign(week=data.week.map(spelt)), scenario(by="line"), tmp_path / "out.html")
    page, off = BeautifulSoup((tmp_path / "out.html").read_text("utf-8"), "html.parser"), found.series[0]
    assert page.select_one(".headline").text == found.headline == "Act now on <b>$x$: stop the line."
    assert off.reason in page.text
    assert (len(page.select("figure svg")), len(page.select("tbody")), page.b) == (2, 3, None)
    checks = found.plot().axes[0].lines[0]
    assert checks.get_ydata() == pytest.approx(weights(4).groupby("week").weight.mean().to_numpy())
    first, _, last = json.loads(json.dumps(found.as_dict(), allow_nan=False))["series"]
    assert (first["since"], first["wait_cost"], last["off_by"]) == (str(spelt(21)), off.wait_cost, None)


def test_a_digit_too_many_in_a_size_does_not_clear_a_faulty_line():
    def now(count, size):
        checks = pd.DataFrame({"week": range(8), "bad": [14] * 7 + [count], "seen": [200] * 7 + [size]})
        model = {"action_cost": 1500, "p_null": 0.9, "decay": 50, "loss_linear": 400_000}
        data = {"count": "bad", "size": "seen", "target": 0.02, "time": "week"}
        return report(checks, {"model": model, "data": data}).series[0]

    assert (now(14, 2000).verdict, now(14, 2000).headline[-26:]) == ("think", " the size may be mistyped.")
    assert now(140, 2000).verdict == "act"
    assert now(30, 2000).verdict == "ignore"


@pytest.mark.parametrize("times", [[51, 52, 1, 2], [49, 50, 2, 3], [30, 31, 1, 2], [48, 52, 1, 49]])
def test_numbers_that_start_again_are_not_sorted(times):
    data = pd.DataFrame({"week": times, "weight": [500, 500, 520, 520]})
    with pytest.raises(xladdin.InputError, match="starts again"):
        report(data, scenario(sd=1))
    assert report(data, scenario(sd=1, time_order="file")).series[0].verdict == "act"


def test_a_late_row_or_a_line_that_started_earlier_is_no_new_year():
    data = pd.DataFrame({"line": [*"AABBBBB"], "week": [51, 52, 1, 3, 9, 52, 2], "weight": 500})
    table = report(data, scenario(by="line", sd=1)).table
    assert table["week"].tolist() == ["51", "52", "1", "2", "3", "9", "52"]


@pytest.mark.parametrize("column", ["line", "week"])
def test_an_estimate_without_its_label_is_listed(column):
    data = pd.DataFrame({"line": "A", "week": ["1", "2", "3"], "s": [0.1, 9.0, 0.2], "se": 1.0})
    settings = {"model": MODEL, "data": {"time": "week", "by": "line"}}
    data.loc[1, column] = ""
    found = report(data, settings)
    assert (found.rows_left_out, [*map(str, found.omissions)]) == (1, [f"{column} is empty in row 2."])
    with pytest.raises(xladdin.InputError, match=f"{column} is empty"):
        report(data.assign(**{column: ""}), settings)


@pytest.mark.parametrize("shortfall", [False, True])
@pytest.mark.parametrize(("cell", "verdict"), [("<400", "think"), ("<499", "ignore"), ("lost", "ignore")])
def test_a_verdict_that_hangs_on_a_bound_is_think(cell, verdict, shortfall):
    data = weights().astype({"weight": object})
    data.loc[len(data) - 1, "weight"] = cell
    (status,) = report(data, scenario(shortfall=shortfall)).series
    assert (status.verdict, "only a bound" in status.headline) == (verdict, verdict == "think")


def test_actions_as_pandas_saves_them(tmp_path):
    data = weights(4).assign(stopped=[np.nan] * 100 + [0.0] * 49 + [1.0])
    data.to_csv(tmp_path / "data.csv", index=False)
    assert report(tmp_path / "data.csv", scenario(acted="stopped")).headline == "Someone acted at week 30."


def leaking(leaks, **changes):
    data = pd.DataFrame({"week": range(1, len(leaks) + 1), "leaks": leaks, "cans": 200})
    model = {"action_cost": 300, "p_null": 0.9, "decay": 50, "loss_linear": 400_000} | changes
    return report(data, counted(target=0.02) | {"model": model}).series[0]


def test_a_bad_check_after_a_good_run_is_told_on_the_side_that_costs():
    status = leaking([1, 0, 1, 2, 0, 1, 1, 0, 7])
    assert status.headline == "Act: take action. The data point to a value that is too high."
    assert (status.since, status.off_by) == ("9", pytest.approx(100 * 7 / 200 - 2))


@given(st.lists(st.integers(0, 12), min_size=1, max_size=12), st.sampled_from([3, 300]))
def test_a_run_starts_and_lies_on_the_side_that_costs(leaks, cost):
    status = leaking(leaks, action_cost=cost)
    assert "too low" not in status.headline
    if status.since:
        assert min(status.off_by, leaks[int(status.since) - 1] - 4) > 0


def test_a_mistyped_size_is_no_evidence_for_the_checks_after_it():
    typed = pd.DataFrame({"week": range(6), "leaks": [4, 3, 5, 4, 4, 7], "cans": [200] * 4 + [2000, 200]})
    model = {"action_cost": 900, "p_null": 0.9, "decay": 50, "loss_linear": 400_000}
    table = report(typed, counted(target=0.02) | {"model": model}).table
    missed = xladdin.count_monitor([4, 3, 5, 4, np.nan, 7], 200, 0.02, **model)
    assert table["verdict"][4] == "think"
    assert table["lasting_loss"][5] == pytest.approx(missed.lasting_loss[5])
