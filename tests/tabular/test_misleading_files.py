"""Files that hold something other than they seem to. The expected figures are those of the rows as shown."""

from zipfile import ZipFile

import openpyxl
import pytest

from xladdin import InputError
from xladdin_generator import report

MODEL = {"action_cost": 250, "p_null": 0.75, "decay": 0.4, "loss_linear": 400}
FIRST_TABLE = "supplier,inspected,defects\nA,400,20\nB,400,7\n"


def weighed(path, target=500, unit="g", **data):
    data |= {"value": "weight", "by": "line", "target": target}
    return report(path, {"unit": unit, "model": MODEL, "data": data})


def counted(folder, text):
    (folder / "data.csv").write_text(text)
    data = {"count": "defects", "size": "inspected", "by": "supplier", "target": 0.02}
    return report(folder / "data.csv", {"model": MODEL, "data": data})


def workbook(folder, weights, number_format="General", hidden=()):
    book = openpyxl.Workbook()
    book.active.append(["line", "weight"])
    for weight in weights:
        book.active.append(["A", weight])
        book.active.cell(book.active.max_row, 2).number_format = number_format
    for row in hidden:
        book.active.row_dimensions[row].hidden = True
    book.save(folder / "data.xlsx")
    return folder / "data.xlsx"


@pytest.fixture(params=["typed", "formatted"])
def percentages(request, tmp_path):
    if request.param == "formatted":
        return workbook(tmp_path, [0.951, 0.948, 0.952, 0.949], "0.00%")
    (tmp_path / "data.csv").write_text(
        "line,weight,p_null\nA,95.1%,80%\nA,94.8 %,80%\nA,95.2,80%\nA,94.9%,80%"
    )
    return tmp_path / "data.csv"


def test_percentages_are_in_the_unit_percent(percentages):
    (row,) = weighed(percentages, 95, "%").rows
    assert (row["s"], row["verdict"]) == (pytest.approx(0, abs=1e-12), "ignore")


@pytest.mark.parametrize(("target", "unit", "remedy"), [(95, "", "set unit"), (0.95, "%", "remove unit")])
def test_percentages_on_another_scale_than_the_target_stop(percentages, target, unit, remedy):
    with pytest.raises(InputError, match=f"Row 2 has 95.1%.*{remedy}"):
        weighed(percentages, target, unit)


@pytest.mark.parametrize(
    "second",
    [
        "\nsupplier,ordered,returned\nA,5000,3",
        "supplier,ordered,returned\nA,5000,3",
        "\nReturns\nvendor,ordered,returned\nA,5000,3",
        "Returns\nvendor,ordered,returned\nA,5000,3",
        "\nvendor,price\nA,5000",
        "\nsupplier,2023,2024\nA,5000,3",
        "\nsupplier,inspected,returned\nA,5000,3",
    ],
)
def test_a_second_table_stops(tmp_path, second):
    with pytest.raises(InputError, match="second"):
        counted(tmp_path, FIRST_TABLE + second)


@pytest.mark.parametrize(
    "rest",
    [
        "\nC,n/a,n/a\nD,400,1",
        "\nA,closed,closed\nD,400,1",
        "D,400,1\n\nMade by,Quality,Lab",
        f"\n{FIRST_TABLE}",
    ],
)
def test_gaps_and_footers_are_no_second_table(tmp_path, rest):
    assert counted(tmp_path, FIRST_TABLE + rest).rows_used >= 3


def test_hidden_rows_need_the_setting(tmp_path):
    path = workbook(tmp_path, [494, 495, 496, 507, 508], hidden=[5, 6, 20])
    with pytest.raises(InputError, match=r"Row 5 is hidden.*hidden_rows = true"):
        weighed(path)
    assert [weighed(path, hidden_rows=count).rows[0]["mean"] for count in (False, True)] == [495, 500]


def test_hidden_empty_rows_raise_no_question(tmp_path):
    assert weighed(workbook(tmp_path, [494, 495], hidden=[20])).rows_used == 2


@pytest.mark.parametrize("stored", [b"<v></v>", b"<v>0</v>", b""])
def test_a_formula_without_a_result_is_neither_empty_nor_zero(tmp_path, stored):
    with ZipFile(workbook(tmp_path, [500, "=494+0", 501, "=495+0"])) as saved:
        parts = {name: saved.read(name) for name in saved.namelist()}
    with ZipFile(tmp_path / "data.xlsx", "w") as changed:
        for name, part in parts.items():
            changed.writestr(name, part.replace(b"<v />", b"<v></v>").replace(b"<v></v>", stored))
    result = weighed(tmp_path / "data.xlsx")
    assert [(own.row, own.cell) for own in result.omissions] == [
        (row, "formula with no saved result") for row in (3, 5)
    ]
    assert result.rows[0]["mean"] == 500.5


@pytest.mark.parametrize("remark", ["above average", "average", "max"])
def test_a_comma_in_a_remark_replaces_no_cell(tmp_path, remark):
    (tmp_path / "data.csv").write_text(f"line,weight,remark\nA,500,ok\nA,499,ok\nA,501,heavy, {remark}\n")
    with pytest.raises(InputError, match="Row 4 has 4 cells"):
        weighed(tmp_path / "data.csv")


def test_last_years_figures_are_no_prior(tmp_path):
    (tmp_path / "data.csv").write_text("line,weight,Prior (year)\nA,490,501\nA,491,502\nA,490.5,500\n")
    assert weighed(tmp_path / "data.csv").rows[0]["verdict"] == "act"


@pytest.mark.parametrize(("stated", "s"), [({"target": 490}, [2, 1]), ({}, [501, 492])])
def test_a_column_of_targets_replaces_the_one_stated_for_summaries(tmp_path, stated, s):
    (tmp_path / "data.csv").write_text("s,se,target\n501,1,500\n492,1,\n")
    assert report(tmp_path / "data.csv", {"model": MODEL, "data": stated}).table["s"].tolist() == s


@pytest.mark.parametrize(("yes", "no"), [("ja", "nein"), ("Yes", "No"), ("1.0", "0.0")])
def test_arms_and_outcomes_in_other_spellings(tmp_path, yes, no):
    (tmp_path / "data.csv").write_text("arm,bought\n" + f"0.0,{no}\n0.0,{yes}\n1.0,{yes}\n1.0,{yes}\n" * 10)
    data = {"count": "bought", "arm": "arm", "control": 0, "split": {"0": 1, "1": 1}}
    assert report(tmp_path / "data.csv", {"model": MODEL, "data": data}).table["s"].tolist() == [0.5]


def test_a_stray_cell_matters_only_on_a_sheet_that_is_read(tmp_path):
    book = openpyxl.load_workbook(path := workbook(tmp_path, [490, 491]))
    book.create_sheet("Old")["CV500000"] = "x"
    book.save(path)
    with pytest.raises(InputError, match="The sheet 'Old' reaches"):
        weighed(path)
    assert weighed(path, sheet="Sheet").table["s"].tolist() == [-9.5]


@pytest.mark.parametrize("units", [",grams", "-,(g)", "name,[g/m2]", "A,g"])
def test_a_row_of_units_changes_nothing(tmp_path, units):
    lines = "A,500\nA,501\nA,499\nB,490\nB,491\nB,489\n"
    (tmp_path / "clean.csv").write_text(f"line,weight\n{lines}")
    (tmp_path / "units.csv").write_text(f"line,weight\n{units}\n{lines}")
    found = weighed(tmp_path / "units.csv")
    assert found.rows == weighed(tmp_path / "clean.csv").rows
    assert [*map(str, found.omissions)] == ["Row 2 gives the units, and was left out."]


@pytest.mark.parametrize("first", ["A,n/a", ",<490"])
def test_a_first_row_that_only_lacks_its_figure_is_no_row_of_units(tmp_path, first):
    (tmp_path / "data.csv").write_text(f"line,weight\n{first}\nA,500\nA,501\nA,499\n")
    assert "is not a number" in {own.fault for own in weighed(tmp_path / "data.csv").omissions}
