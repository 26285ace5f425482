"""Writing, carrying over and reporting on logs."""

import csv
from datetime import datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest

import xladdin
from support.logs import MODEL, SCENARIO, assert_shows, close_to, engine, month
from support.paths import REFERENCE, ROOT
from support.workbooks import assert_sound, assert_stored_values_match, stored
from xladdin.errors import InputError
from xladdin.inference.usual_spread import usual_spread
from xladdin_generator import log, report
from xladdin_generator.cli.program import main
from xladdin_generator.logbook.reading import read_log

# All are in Excel 2003.
LOOKUPS = """
AVERAGE CHIINV COLUMNS COUNT COUNTA COUNTIF DATE DAY DEVSQ FIND LARGE LEFT LEN MEDIAN MID MONTH POISSON RANK
RIGHT ROW SUBSTITUTE SUMIF UPPER VALUE YEAR
"""
COLUMNS = {"value": "weight", "time": "week", "by": "line", "acted": "stopped"}
WITH_DATA = SCENARIO | {"data": SCENARIO["data"] | COLUMNS}
FORMAT_1 = REFERENCE / "log_format_1.xlsx"


def as_csv(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        long = [(*row[:3], value) for row in rows for value in row[3:]]
        csv.writer(file).writerows([("stopped", "week", "line", "weight"), *long])
    return path


def results(path, count):
    sheet = openpyxl.load_workbook(path, data_only=True, read_only=True)["Log"]
    return [[row[0], row[3], row[4]] for row in sheet.iter_rows(4, 3 + count, values_only=True)]


def reported(path, **more):
    table = report(path, **more).table
    columns = (table[name] for name in ("verdict", "posterior_null", "expected_loss"))
    return dict(zip(zip(table["line"], table["time"], strict=True), zip(*columns, strict=True), strict=True))


def edited(path, changes):
    book = openpyxl.load_workbook(path)
    for place, value in changes.items():
        sheet, address = (
            next(book.defined_names[place].destinations) if "!" not in place else place.split("!")
        )
        book[sheet][address] = value
    book.save(copy := path.with_stem("edited"))
    return copy


@pytest.fixture(scope="module")
def rows():
    rows = month()
    rows[19][0], rows[22][0] = "no", "yes"
    return rows


@pytest.fixture(scope="module")
def filled(tmp_path_factory, rows):
    folder = tmp_path_factory.mktemp("filled")
    return log(WITH_DATA, as_csv(folder / "weights.csv", rows), folder / "log.xlsx", rows=40)


def test_a_filled_log_stores_the_engines_results(filled, rows, calc):
    assert results(filled, len(rows)) == [close_to(*own) for own in engine(rows)]
    assert_sound(filled, LOOKUPS.split())
    assert_stored_values_match(filled, calc)


@pytest.mark.parametrize("name", ["readings-log", "counts-log"])
def test_the_ready_made_logs(name, tmp_path):
    assert (
        main(["log", str(ROOT / "templates" / f"{name}.toml"), "-o", str(path := tmp_path / "log.xlsx")]) == 0
    )
    assert stored(path, "log_headline").startswith("No checks yet")
    assert not read_log(path).entries


@pytest.mark.parametrize("readings", [5, 1])
def test_an_unknown_spread_is_estimated_for_each_line(tmp_path, readings):
    rows = [row[: 3 + readings] for row in month()]
    scenario = WITH_DATA | {"data": COLUMNS | {"target": 500}}
    path = log(scenario, as_csv(tmp_path / "weights.csv", rows), tmp_path / "log.xlsx", rows=40)
    values = np.array([row[3:] for row in rows[1::3]])
    variance = values.var(axis=1) * readings / max(readings - 1, 1)
    sd, df, _ = usual_spread(np.full(12, readings), values.mean(axis=1), variance)
    expected = xladdin.monitor(s=values.mean(axis=1) - 500, se=sd / readings**0.5, df=df, **MODEL)
    assert results(path, 36)[1::3] == [close_to(*own) for own in zip(*expected[:3], strict=True)]


def test_a_report_on_a_log_agrees_with_it_also_on_warnings(tmp_path):
    rows = month()
    rows[9][4], rows[11][3:], rows[30][3:] = 5003, [485, 515, 492, 508, 500], [440, 520, 470, 505, 455]
    scenario = WITH_DATA | {"data": COLUMNS | {"target": 500}}
    path = log(scenario, as_csv(tmp_path / "weights.csv", rows), tmp_path / "log.xlsx", rows=40)
    found, in_report = results(path, 36), reported(path)
    assert found == [close_to(*in_report[line, str(week)]) for _, week, line, *_ in rows]
    assert found[9][0] == found[11][0] == found[30][0] == "think"


def test_a_report_takes_the_answers_as_they_were_last_typed_or_a_scenarios(filled, rows):
    expected = [close_to(*own) for own in engine(rows, MODEL | {"action_cost": 4000})]
    dearer = WITH_DATA | {"model": MODEL | {"action_cost": 4000}}
    for found in reported(edited(filled, {"in_action_cost": 4000})), reported(filled, scenario=dearer):
        assert [[*found[line, str(week)]] for _, week, line, *_ in rows] == expected


def test_a_log_is_carried_into_a_longer_one_and_stays_untouched(filled, tmp_path):
    typed = {"Log!J5": "=oops", "Log!AH6": "new filler", "Log!G60": 13, "word_unit": "ml", "log_sd": None}
    old = edited(filled, typed)
    before = old.read_bytes()
    new = log(old, output=tmp_path / "new.xlsx", rows=60)
    assert old.read_bytes() == before
    assert read_log(new).scenario == read_log(old).scenario
    assert [*read_log(new).entries.values()] == [*read_log(old).entries.values()]
    assert results(new, 2)[1][0] == "fix"
    with pytest.raises(InputError, match="where the entries come from"):
        log(old, output=old, force=True)
    with pytest.raises(InputError, match="someone's work"):
        log(SCENARIO, output=new)


_BELIEFS = {name: MODEL[name] for name in ("p_null", "action_cost", "decay")}
_LIMITS = {"lower": 491, "upper": 512, "target": 500, "sd": 3, "items": 4000, "cost_per_item": 4}
_CURVE = [(-4, 2000), (-4, 300), (-1, 0), (6, 400)]
_LEFT_RANGES = {"decay_left": (0.1, 1), "loss_left_linear": (20, 400)}


@pytest.mark.parametrize(
    ("tables", "inputs"),
    [
        ({"model": _BELIEFS, "specification": _LIMITS}, _BELIEFS | {"specification": _LIMITS}),
        ({"model": _BELIEFS | {"loss_curve": _CURVE}}, _BELIEFS | {"loss_curve": _CURVE}),
        ({"ranges": _LEFT_RANGES}, MODEL | {"ranges": _LEFT_RANGES}),
        ({"model": MODEL | {"persistence": 0.6}}, MODEL | {"persistence": 0.6}),
    ],
)
def test_other_models_are_live_and_are_carried_over(tables, inputs, filled, rows, calc, tmp_path):
    first = log(WITH_DATA | tables, filled, tmp_path / "first.xlsx", rows=40)
    assert_shows(calc.open(log(first, output=tmp_path / "second.xlsx", rows=40)), engine(rows, inputs))


def test_a_log_of_format_1_still_opens(tmp_path):
    """It was filled and saved in LibreOffice, with simulated readings. Never write this file again."""
    old = read_log(FORMAT_1)
    assert len(old.entries) == 36
    assert old.entries[4][:2] == (datetime(2026, 1, 5), "Line A")
    assert old.scenario["plain"]["being_off_costs"] == [[3, 400], [6, 1200]]
    then = [close_to(*own) for own in results(FORMAT_1, 36)]
    assert results(log(FORMAT_1, output=tmp_path / "new.xlsx", rows=40), 36) == then
    assert sorted(own[0] for own in reported(FORMAT_1).values()) == sorted(own[0] for own in then)


def test_labels_that_hold_no_order_are_numbered_and_kept(tmp_path):
    rows = [[None, name, "=A1", 500, 501, "n/a", 499, 502, 500] for name in ("Nov", "Dec", "Jan")]
    path = log(WITH_DATA, as_csv(tmp_path / "weights.csv", rows), tmp_path / "log.xlsx", rows=5)
    time, line, _, _, remark = read_log(path).entries[6]
    assert (time, line) == (3, "=A1")
    assert remark.startswith("Jan") and "n/a" in remark


@pytest.mark.parametrize(
    ("changes", "more", "said"),
    [
        ({"kind": "choice"}, {}, "no log"),
        ({"data": {"target": "norm"}}, {}, "one target"),
        ({"model": {"p_null": 0.9}}, {}, "is missing"),
        ({}, {"rows": 2001}, "from 1 to 2,000"),
        ({}, {"data": FORMAT_1, "rows": 30}, "from 36"),
        (
            {"data": {"count": "k", "target": 0.1}, "model": MODEL | {"null_width": 0}},
            {"data": FORMAT_1},
            "holds readings",
        ),
        ({}, {"data": "fill-weights"}, "column of times"),
    ],
)
def test_bad_input_is_refused_and_writes_nothing(tmp_path, changes, more, said):
    with pytest.raises(InputError, match=said):
        log(SCENARIO | changes, output=tmp_path / "log.xlsx", **more)
    assert not [*tmp_path.iterdir()]


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"log_format": 2}, "Upgrade"),
        ({"Log!G3": None}, "deleted or changed"),
        ({"log_target": "x"}, "number"),
        ({"log_target": None}, "no target"),
    ],
)
def test_a_damaged_or_later_log_is_refused(filled, changes, said):
    with pytest.raises(InputError, match=said):
        report(edited(filled, changes))


@pytest.mark.parametrize("seed", range(3))
def test_a_report_on_a_log_of_counts_doubts_the_same_sizes(tmp_path, seed):
    random = np.random.default_rng(seed)
    sizes = random.choice([150, 200, 1500], 24, p=[0.3, 0.5, 0.2])
    typed = sizes * random.choice([1, 10], 24, p=[0.8, 0.2])
    table = {
        "week": np.arange(24) // 2,
        "line": ["A", "B"] * 12,
        "k": random.binomial(sizes, 0.03),
        "n": typed,
    }
    data = {"count": "k", "size": "n", "target": 0.02, "time": "week", "by": "line"}
    model = MODEL | {"decay": 30, "null_width": 0.004, "loss_linear": 30_000}
    path = log({"data": data, "model": model}, pd.DataFrame(table), tmp_path / "log.xlsx", rows=24)
    in_report = reported(path)
    verdicts = [
        in_report[line, str(week)][0] for week, line in zip(table["week"], table["line"], strict=True)
    ]
    assert [verdict for verdict, *_ in results(path, 24)] == verdicts
    assert "think" in verdicts
