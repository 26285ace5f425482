"""Tables as people save them. Each untidy file must read like the clean one."""

import csv
import io
from datetime import date
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from xladdin import InputError
from xladdin.functions.inputs import LARGEST
from xladdin.numerals import readings
from xladdin_generator.tabular import delimited
from xladdin_generator.tabular.archives import check_archive
from xladdin_generator.tabular.cells import arrow_strings, texts
from xladdin_generator.tabular.numbers import NumberReader
from xladdin_generator.tabular.opening import open_table, read_text_table

CLEAN = "line,net weight\nCafé,1.5\n007,1234.25\n1E5,-3\n"


def read(path, **options):
    table = open_table(path, ["line", "net weight"], **options)
    reader, rows = NumberReader(None, table.separator), []
    line, weight = positions = table.position("line"), table.position("net weight")
    for batch in table.batches(positions):
        (numbers,) = reader.read([batch.columns[weight]], batch.rows)
        rows += zip(texts(batch.columns[line]).to_pylist(), numbers.values.tolist(), strict=True)
    return rows


def saved(folder, text, encoding="utf-8", name="data.csv"):
    (folder / name).write_bytes(text.encode(encoding))
    return folder / name


def workbook(folder, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(folder / "data.xlsx")
    return folder / "data.xlsx"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r").rstrip(),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ";").replace(".", ","),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Weights, by line; March\n\n" + CLEAN.replace("\n007", "\n\n,\n007") + ",\n\n",
        ",,\n,Title,\n" + "".join(f",{line}\n" for line in CLEAN.splitlines()),
        ' LINE , Net_Weight \n Café , 1.5\n"007", "1,234.25"\n1E5\xa0,-3,,\n',
        'line;net weight;remark\nCafé;1,5 €;"two\nlines"\n007;1.234,25\n1E5;-3;12" pipe\n',
    ],
)
def test_untidy_files_read_like_the_clean_one(tmp_path, text, encoding):
    assert read(saved(tmp_path, text, encoding)) == [("Café", 1.5), ("007", 1234.25), ("1E5", -3)]


def test_an_accent_far_into_a_windows_file(tmp_path, monkeypatch):
    monkeypatch.setattr(delimited, "_BLOCK", 64)
    for encoding in "cp1252", "utf-8", "utf-16":
        assert read(saved(tmp_path, "line,net weight\n" + "a,1\n" * 99 + "é,2\n", encoding))[-1] == ("é", 2)


def test_a_named_encoding(tmp_path):
    path = saved(tmp_path, "line,net weight\nŁódź,1\n", "cp1250")
    assert read(path, encoding="windows-1250") == [("Łódź", 1)]
    for encoding, message in ("utf-8", "Not all of it"), ("klingon", "must be a name"):
        with pytest.raises(InputError, match=message):
            read(path, encoding=encoding)


def test_a_lone_column_of_decimal_commas(tmp_path):
    assert read_text_table(saved(tmp_path, "weight\n1,5\n2,5\n"), ["weight"]).rows == {2: ["1,5"], 3: ["2,5"]}


@given(
    st.lists(st.lists(st.text('ab ,;"\né', max_size=4), min_size=3, max_size=3), max_size=30),
    st.sampled_from(",;\t"),
    st.integers(24, 200),
)
def test_what_the_csv_module_writes_comes_back_at_any_block_size(tmp_path_factory, rows, separator, block):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([["x", "y", "z"], *rows])
    path = saved(tmp_path_factory.getbasetemp(), text.getvalue())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(delimited, "_BLOCK", block)
        found = read_text_table(path, ["x", "y", "z"])
    trimmed = {number: [cell.strip() for cell in row] for number, row in enumerate(rows, 2)}
    assert found.rows == {number: row for number, row in trimmed.items() if any(row)}


def numbers(cells, mark=None, separator=",", target=None):
    reader = NumberReader(mark, separator, target=target)
    return reader.read([arrow_strings(cells)], np.arange(2, len(cells) + 2))[0].values.tolist()


@given(st.lists(st.floats(-1e12, 1e12), min_size=1, max_size=8), st.sampled_from([".,", ",.", ", ", ".'"]))
def test_numbers_with_any_marks(values, marks):
    cells = [f"{value:,.2f}".translate(str.maketrans(".,", marks)) for value in values]
    assert numbers(cells, separator=";") == [float(f"{value:.2f}") for value in values]


@pytest.mark.parametrize(
    ("cells", "separator"),
    [
        (["1,234", "12"], ","),
        (["1,234"], ";"),
        (["1.234"], ";"),
        (["1.234", "987"], "\t"),
        (["74.030"] * 9 + ["74,5"], ","),
    ],
)
def test_an_ambiguous_number_names_its_row_and_the_setting(cells, separator):
    with pytest.raises(InputError, match=f"Row 2 has '{cells[0]}', which is ambiguous.*decimal = "):
        numbers(cells, separator=separator)


def test_the_setting_or_other_cells_resolve_it():
    assert (numbers(["1,234"], ","), numbers(["1,234"], ".")) == ([1.234], [1234])
    assert numbers(["1,234", "0,5"]) == [1.234, 0.5]
    assert numbers(["1,234", "1,234,567"]) == [1234, 1234567]
    assert numbers(["1.234", "5%", "−2e3"]) == [1.234, 0.05, -2000]


@pytest.mark.parametrize("separator", [",", "\t", ""])
def test_the_target_shows_whether_a_point_may_part_thousands(separator):
    assert numbers(["74.030", "74"], separator=separator, target=74) == [74.03, 74]
    with pytest.raises(InputError, match=r"Row 3 has '1\.002', which is ambiguous.*decimal = "):
        numbers(["998", "1.002"], separator=separator, target=1000)


@given(st.text("0125.,-+ e%$()'", max_size=7))
def test_a_column_is_read_by_the_grammar_of_single_cells(text):
    read = {number for mark in ".," for number in numbers([text], mark) if not np.isnan(number)}
    assert read == {number for number in readings(text) if abs(number) <= LARGEST}


def test_negative_amounts():
    assert numbers(["-$3.50", "$-1", "($2.25)", "(4 €)", "−7"]) == [-3.5, -1, -2.25, -4, -7]
    assert numbers(["1.5", "0.25-"]) == [1.5, -0.25]


def test_text_is_no_number():
    assert np.isnan(numbers(["1.5", "2.5", "nan", "inf", "1e99", "0x10", "1.2.3", "3,5", "12 kg"])[2:]).all()


def test_a_table_anywhere_on_any_sheet(tmp_path):
    rows = [[], [None, "Title"], [None, "Line", "Net weight"], [None, "007", 1.5], [], [None, 7, "2,5"]]
    path = workbook(tmp_path, Notes=[["Read me"]], Data=[*rows, [None, date(2024, 1, 31), 3]])
    assert read(path) == [("007", 1.5), ("7", 2.5), ("2024-01-31", 3)]
    assert list(read_text_table(path, ["line"]).rows) == [4, 6, 7]


def test_a_label_keeps_the_zeros_of_its_format(tmp_path):
    book = openpyxl.load_workbook(
        path := workbook(tmp_path, Data=[[None, "line", "net weight"], [None, 7, 8]])
    )
    book["Data"]["B2"].number_format = book["Data"]["C2"].number_format = "000"
    book.save(path)
    assert read(path) == [("007", 8)]


def test_rival_sheets_need_a_choice(tmp_path):
    path = workbook(tmp_path, May=[["line", "net weight"], ["a", 1]], June=[["line", "net weight"], ["a", 2]])
    assert read(path, sheet="june") == [("a", 2)]
    with pytest.raises(InputError, match='sheet = "May"'):
        read(path)
    with pytest.raises(InputError, match="Unknown sheet"):
        read(path, sheet="July")


def test_workbooks_too_large_to_hold_are_refused(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD900000"] = "line"
    book.save(path := tmp_path / "far.xlsx")
    with pytest.raises(InputError, match="column XFD and row 900,000"):
        read(path)
    with ZipFile(path, "a", ZIP_DEFLATED) as archive:
        archive.writestr("padding", bytes(3_000_000))
    with pytest.raises(InputError, match="unpacks to 3 MB"):
        check_archive(path, 2_000_000)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("data.csv", "\n\n", "nothing in it"),
        ("data.csv", "line,net weigth\n", "Did you mean 'net weigth'"),
        ("data.csv", "line,net weight,net weight\n", "2 columns are called"),
        ("data.csv", "line,net weight\na,1\nb,74,03\n", "Row 3 has 3 cells"),
        ("data.csv", 'line,net weight,note\na,1,"oops\nb,2,\n', "Row 2 has a cell that does not end"),
        (
            "data.csv",
            'line,net weight,note\na,1,"oops\nb,2,\nc,3,"ok"\n',
            "Row 2 has a cell that does not end",
        ),
        ("data.csv", 'line,net weight,note\na,1,ok\nb,2,"\nc,3,"\n', "Row 3 has a cell that does not end"),
        ("data.csv", "line,net weight\na,1\nline,net weight,note\nb,2,\n", "Row 3 has 3 cells"),
        ("data.csv", "PK\3\4\0\0", "not plain text"),
        ("data.xlsx", CLEAN, "not an .xlsx"),
        ("data.xls", CLEAN, "Save it as .xlsx"),
    ],
)
def test_unreadable_files_name_the_cause(tmp_path, name, text, message):
    with pytest.raises(InputError, match=message):
        read(saved(tmp_path, text, name=name))
