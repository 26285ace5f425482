"""Typing into a log in LibreOffice. Expected values come from `xladdin.monitor` and `count_monitor`."""

import numpy as np
import pytest

import xladdin
from support.logs import MODEL, SCENARIO, assert_shows, close_to, engine, month, shown
from support.paths import ROOT
from xladdin_generator import log

ROWS = 45
TYPED = "Log!F4"


@pytest.fixture(scope="module")
def empty_log(tmp_path_factory):
    return log(SCENARIO, output=tmp_path_factory.mktemp("log") / "log.xlsx", rows=ROWS)


@pytest.fixture
def filled(calc, empty_log):
    """The rows that were pasted into a log just opened, whose stored results Calc still trusts."""
    rows = month()
    calc.open(empty_log, recalculate=False).paste(TYPED, rows)
    return rows


def lines(calc):
    return {name: (verdict, advice) for name, _, verdict, advice in calc["log_now"] if verdict}


def test_a_pasted_block_of_interleaved_lines(calc, filled):
    expected = engine(filled)
    assert {"act", "ignore"} <= {verdict for verdict, *_ in expected}
    assert_shows(calc, [*expected, None])
    assert calc["log_headline"] == "Act now: stop the line (B)."
    assert [*lines(calc)] == ["B", "A", "C"]
    assert "g below target. Off since" in lines(calc)["B"][1]
    assert calc["log_notice"] == ""


def test_the_first_edit_after_opening_may_be_an_answer(calc, filled, tmp_path):
    calc.save(tmp_path / "saved.xlsx")
    carried = log(tmp_path / "saved.xlsx", output=tmp_path / "carried.xlsx", rows=ROWS)
    calc.open(carried, recalculate=False).set({"in_action_cost": 5000})
    assert_shows(calc, engine(filled, MODEL | {"action_cost": 5000}))


def test_actions_missed_checks_blank_rows_and_uneven_samples(calc, filled):
    filled[19][0], filled[22][0] = "no", "yes"
    filled[7][3:] = [None] * 5
    filled[9] = [None] * 8
    filled[13][4:7] = [None] * 3
    calc.paste(TYPED, filled)
    assert_shows(calc, engine(filled))


@pytest.mark.parametrize(
    ("column", "ascending", "said"),
    [(6, False, "Act now"), (7, True, "Act now"), (8, True, "Fix the Log"), (0, True, "Fix the Log")],
)
def test_sorting_changes_no_rows_result(calc, filled, column, ascending, said):
    calc.sort("Log!A4:AH39", column, ascending)
    rows = [[cell or None for cell in row] for row in calc["Log!F4:M39"]]
    assert rows != filled
    assert_shows(calc, engine(rows))
    assert calc["log_headline"].startswith(said)


def test_deleting_clearing_and_moving_rows(calc, filled):
    calc.delete("Log!A4:A5")
    calc.clear("Log!F10:AH12")
    calc.move("Log!F20:AH20", "Log!F40")
    rows = [*filled[2:], *[[None] * 8] * 3]
    rows[6:9] = [[None] * 8] * 3
    rows[16], rows[36] = rows[36], rows[16]
    assert_shows(calc, engine(rows))


@pytest.mark.parametrize("row", [4, 20])
def test_an_inserted_row_counts_and_is_said_to_lack_formulas(calc, filled, row):
    calc.insert(f"Log!A{row}")
    new = [None, 1, "D", 490, 491, 489, 492, 490]
    calc.paste(f"Log!F{row}", [new])
    assert lines(calc)["D"][0] == "act"
    assert f"Row {row} of the Log has lost its formulas" in calc["log_notice"]
    expected = engine([*filled, new])[:-1]
    assert_shows(calc, expected if row == 4 else [*expected[:16], None, *expected[16:]])


def test_a_verdict_that_was_typed_over_is_pointed_out(calc, filled):
    calc.set({"Log!A38": "ignore"})
    assert "Row 38" in calc["log_notice"]
    assert "Row 38" in calc["Log!A2"]
    assert lines(calc)["B"][0] == "act"


@pytest.mark.parametrize(
    ("cell", "content", "said"),
    [
        ("J11", "5O1.2", "not a number"),
        ("J11", "501.2", "not a number"),
        ("AH11", 499, "too many readings"),
        ("F11", "perhaps", "yes, no or nothing"),
        ("G11", 2, "Row 8 has the same line and time"),
        ("G11", "Monday", "Not read as a date"),
        ("G11", "16.11.2026", "Not read as a date. Type dates like 2026-11-16."),
        ("G11", "week 3", "Time unlike row 5's"),
        ("G11", None, "Give the time"),
    ],
)
def test_a_bad_cell_is_named_and_stops_only_its_own_line(calc, filled, cell, content, said):
    calc.set({f"Log!{cell}": content})
    verdict, advice = lines(calc)["B"]
    assert (verdict, said in advice, "row 11" in advice) == ("fix", True, True)
    for row, found, expected in zip(filled[7:], shown(calc, 36)[7:], engine(filled)[7:], strict=True):
        assert found[0] in ("fix", "–") if row[2] == "B" else found == close_to(*expected)


def test_names_and_times_as_people_type_them(calc, filled):
    spellings = {"A": ["A*", "a* "], "B": ["Aß", " aß"], "C": [7, "7"]}
    times = {"A": "week {}", "B": "2026-01-{:02}", "C": "{}"}
    calc.paste(
        TYPED,
        [
            [None, times[line].format(week), spellings[line][week % 2], *rest]
            for _, week, line, *rest in filled
        ],
    )
    assert_shows(calc, engine(filled))
    assert len(lines(calc)) == 3


def test_a_wild_value_is_left_out_and_named(calc, filled):
    calc.set({"Log!K37": 5003})
    filled[33][5] = None
    _, *figures = engine(filled)[33]
    assert shown(calc, 36)[33] == close_to("think", *figures)
    assert "5003" in lines(calc)["A"][1]


def test_readings_that_scatter_far_more_than_usual_are_think(calc, filled):
    calc.paste("Log!I37", [[485, 515, 492, 508, 500]])
    assert lines(calc)["A"] == (
        "think",
        "Look into row 37 of the Log. The readings scatter far more than usual.",
    )


@pytest.mark.parametrize(
    ("damage", "said"),
    [
        (lambda calc: calc.delete("Log!A3"), "deleted or moved"),
        (lambda calc: calc.delete("Log!H1", "Columns"), "deleted or moved"),
        (lambda calc: calc.sort("Log!A3:AH39", 6), "deleted or moved"),
        (lambda calc: calc.paste("Log!G70", [[13, "A", 500]]), "outside the log's rows"),
        (lambda calc: calc.set({"log_target": "five"}), "“Target” must be a number"),
        (lambda calc: calc.set({"in_p_null": None}), "On the sheet Answers"),
    ],
)
def test_damage_is_named_and_leaves_no_verdict(calc, filled, damage, said):
    damage(calc)
    assert said in calc["log_headline"]
    assert not {"act", "think", "ignore"} & {cell for (cell,) in calc["Log!A1:A50"]}
    assert lines(calc) == {}


def test_unused_columns_of_readings_may_be_deleted(calc, filled):
    calc.delete("Log!N1:AG1", "Columns")
    assert_shows(calc, engine(filled))


def test_the_chart_follows_the_line_that_is_picked(calc, filled):
    for picked, line in (None, "B"), ("c", "C"):
        calc.set({"log_picked": picked})
        header, *points = calc.sheet("Chart")
        means = [np.mean(row[3:]) for row in filled if row[2] == line]
        assert [point[header.index("level")] for point in points[:12]] == pytest.approx(means)


def test_ranges_give_think(calc, tmp_path):
    ranges = {"p_null": [0.7, 0.99], "action_cost": [400, 2500]}
    calc.open(log(SCENARIO | {"ranges": ranges}, output=tmp_path / "log.xlsx", rows=ROWS), recalculate=False)
    calc.paste(TYPED, month())
    expected = engine(month(), MODEL | {"ranges": ranges})
    assert "think" in {verdict for verdict, *_ in expected}
    assert_shows(calc, expected)


def test_counts(calc, tmp_path):
    model = MODEL | {"decay": 30, "null_width": 0.004, "loss_linear": 30_000}
    scenario = {"data": {"count": "leaks", "size": "cans", "target": 0.02}, "model": model}
    counts, sizes = [3, 0, 6, 9, None, 14, 2, 200], [200, 150, 200, 180, 200, 220, 90, 200]
    calc.open(log(scenario, output=tmp_path / "log.xlsx", rows=10), recalculate=False)
    calc.paste(
        "log_time", [[day, None, *pair] for day, pair in enumerate(zip(counts, sizes, strict=True), 1)]
    )
    expected = xladdin.count_monitor(count=counts, size=sizes, target=0.02, **model)
    assert_shows(calc, [row if row[0] else None for row in zip(*expected[:3], strict=True)][:-1])
    assert calc["log_headline"] == "Act now: take action."
    calc.set({"log_count": 300})
    assert "“Faulty” is larger than “Out of”" in lines(calc)[""][1]


def test_an_act_is_followed_up(calc, filled):
    calc.paste("Log!G40", [[13, "B", 500, 501, 502, 500, 503]])
    assert lines(calc)["B"] == ("ignore", "Carry on. Did you act after row 38 of the Log? Say so there.")
    calc.set({"Log!F38": "Yes"})
    assert lines(calc)["B"] == ("ignore", "Carry on.")
    calc.clear("Log!F40:AH40")
    assert lines(calc)["B"][0] == "done"


def test_percentage_points_pasted_for_a_share_are_refused(calc, tmp_path):
    path = log(ROOT / "templates" / "counts-log.toml", output=tmp_path / "log.xlsx", rows=5)
    calc.open(path, recalculate=False).set({"answer_large_deviation": 5})
    assert "below 100%" in calc["log_headline"]
    assert "below 100%" in calc["Answers!A3"]
