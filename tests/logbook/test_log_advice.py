"""What the ready-made logs say in LibreOffice of untidy entries, beside a report on the same rows."""

import pytest

import xladdin
from support.paths import ROOT
from xladdin_generator import log, report

GOOD, SHORT, IN_KG = [501, 498, 502, 499], [496, 494, 497, 493], [0.501, 0.499, 0.502, 0.498]
# 2026-12-21, 2026-12-28 and 2026-01-04.
WRONG_YEAR = [46377, 46384, 46026]


@pytest.fixture(scope="module")
def empty_logs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("logs")
    return {
        name: log(ROOT / "templates" / f"{name}-log.toml", output=folder / f"{name}.xlsx", rows=12)
        for name in ("readings", "counts")
    }


@pytest.fixture
def typed(calc, empty_logs, tmp_path):
    """Types one unnamed line's checks, and returns the saved log."""

    def type_in(name, figures, times=None, **answers):
        calc.open(empty_logs[name], recalculate=False).set(answers)
        times = times or range(1, len(figures) + 1)
        calc.paste("log_time", [[time, None, *own] for time, own in zip(times, figures, strict=True)])
        calc.save(tmp_path / "saved.xlsx")
        return tmp_path / "saved.xlsx"

    return type_in


def verdicts(calc):
    return [verdict for (verdict,) in calc["log_verdict"] if verdict]


def advice(calc):
    return calc["log_now"][0][3]


@pytest.mark.parametrize(
    "times", [["week 51", "week 52", "week 1", "week 2"], [11, 12, 1], ["W52", "W1"], WRONG_YEAR]
)
def test_times_that_step_back_never_let_the_line_carry_on(calc, typed, times):
    path = typed("readings", [GOOD] * (len(times) - 1) + [SHORT], times)
    assert calc["log_headline"] == "Fix the Log first."
    assert advice(calc).startswith(f"The time in row {3 + len(times)} of the Log is before that in row 4.")
    assert "out of order" in calc["Log!A2"]
    with pytest.raises(xladdin.InputError, match="is before that in row"):
        report(path)


def test_a_report_stops_at_a_date_of_the_wrong_year(calc, typed):
    path = typed("readings", [GOOD] * 3 + [SHORT], ["2026-12-14", "2026-12-21", "2026-12-28", "2026-01-04"])
    assert calc["log_headline"] == "Fix the Log first."
    with pytest.raises(xladdin.InputError, match="2026-01-04"):
        report(path)


def test_the_newest_check_may_stand_on_top(calc, typed):
    path = typed("readings", [SHORT, GOOD, GOOD], ["week 3", "week 2", "week 1"])
    assert calc["log_headline"] == "Act now: stop the line."
    assert report(path).series[0].verdict == "act"


@pytest.mark.parametrize("time", ["16.11.2026", "16/11/26", "2026/11/16", "7 Dec"])
def test_a_date_that_stayed_text_is_refused_from_the_first_row(calc, typed, time):
    typed("readings", [GOOD], [time])
    assert advice(calc) == "Fix row 4 of the Log. Not read as a date. Type dates like 2026-11-16."


def test_a_mistyped_size_is_think_and_no_evidence(calc, typed):
    counts = [[4, 200], [3, 200], [5, 200], [4, 200], [4, 2000], [7, 200]]
    path = typed("counts", counts)
    assert verdicts(calc) == ["ignore"] * 4 + ["think", "ignore"]
    assert report(path).table["verdict"].tolist() == verdicts(calc)
    assert "“Out of”" in calc["Log!B8"]
    last_row = calc["Log!D9:E9"]
    calc.clear("Log!I8:J8")
    assert calc["Log!D9:E9"] == last_row


def test_a_large_sample_with_a_count_to_match_is_not_doubted(calc, typed):
    typed("counts", [[4, 200], [3, 200], [40, 2000]])
    assert verdicts(calc) == ["ignore"] * 3


def test_readings_in_another_unit_show_no_figures_against_their_verdict(calc, typed):
    [status] = report(typed("readings", [GOOD] * 4 + [IN_KG])).series
    assert calc["Log!A8:E8"] == [
        ["act", "500 g below target: a typo, or another unit?", 0.5, "out of range", "out of range"]
    ]
    assert f"If real, waiting costs about {status.wait_cost:,.0f} EUR" in advice(calc)


def test_off_since_starts_again_when_the_side_changes(calc, typed):
    high = [504, 502, 505, 503]
    [status] = report(typed("readings", [high] * 3 + [SHORT] * 2, answer_acting_costs=3000)).series
    assert "above target" in calc["Log!B6"]
    assert f"below target. Off since {status.since}." in advice(calc)
    assert status.since == "4"


def test_a_bad_count_after_good_ones_is_not_off_since_them(calc, typed):
    typed("counts", [[count, 200] for count in (1, 0, 1, 2, 0, 1, 1, 0, 7)])
    assert "points above target. Waiting" in advice(calc)


def test_a_stop_that_costs_more_than_one_wait_says_when_it_is_earned_back(calc, typed):
    [status] = report(typed("readings", [GOOD, GOOD, SHORT])).series
    assert "earned back within 2 checks." in status.reason
    assert advice(calc).endswith("900 EUR once: earned back within 2 checks.")


def test_the_means_get_the_decimals_that_a_typical_fault_needs(calc, typed):
    typed("readings", [GOOD])
    assert calc["log_decimals"] == 2
    calc.set({"answer_on_target_within": 0.005, "answer_large_deviation": 0.08})
    assert calc["log_decimals"] == 4


def test_a_cheap_stop_names_no_fault_that_is_not_there(calc, typed):
    typed("readings", [GOOD] * 3, answer_acting_costs=10)
    assert advice(calc).startswith("Stop the line. Probably fine, but acting costs less than the risk.")
