import csv
import os
import shutil
import subprocess
import sys
from pathlib import Path
from random import Random
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import paths
from support.teaching import hand_in, key_rows
from support.workbooks import assert_sound, assert_stored_values_match
from xladdin import InputError
from xladdin_generator import exercises, load_scenario, mark
from xladdin_generator.cli import main
from xladdin_generator.marking.questions import questions_for

FORMAT_1 = paths.REFERENCE / "exercises_format_1"
QUESTIONS = {question.name: question for question in questions_for({})}


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    return exercises("paint", tmp_path_factory.mktemp("set") / "week", count=6)


@pytest.fixture(scope="module")
def right(made):
    return key_rows(made.key)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in").mkdir()
    return tmp_path / "in"


def totals(gradebook):
    return [result.total if result.marks else None for result in gradebook.results]


@pytest.mark.parametrize(
    "answer",
    [
        0.024,
        2.4,
        "0.024",
        "0,024",
        "2.4%",
        " 2,4\xa0%",
        ".024",
        "2.4E-2",
        "α = 2.4 per cent",
        "about 0.024.",
        "2.4 x 10^-2",
        "2,4×10⁻²",
        "P(H0) is 0.024",
    ],
)
def test_a_chance_in_any_spelling(answer):
    assert QUESTIONS["implied_alpha"].accepts(answer, 0.02357)


@pytest.mark.parametrize(
    "answer",
    [
        None,
        "",
        True,
        0.24,
        0.025,
        -0.024,
        "0.024%",
        "<0.024",
        "0.024 or 0.05",
        "0.0.24",
        "nan",
        "1e999",
        "240%",
    ],
)
def test_what_is_not_that_chance(answer):
    assert not QUESTIONS["implied_alpha"].accepts(answer, 0.02357)


@pytest.mark.parametrize(
    ("answer", "exact"),
    [
        ("−0,2 litre", -0.2),
        ("€3,05", 3.05),
        ("1.234,5", 1234.5),
        ("1 234.5", 1234.5),
        ("1,234", 1234),
        ("-€3", -3),
        ("BF10 1.6", 1.6),
        ("BF10 = 1,234", 1.234),
    ],
)
def test_amounts_with_units_signs_and_separators(answer, exact):
    assert QUESTIONS["expected_loss"].accepts(answer, exact)
    assert not QUESTIONS["expected_loss"].accepts(answer, -exact)


def test_a_verdict_is_one_word_and_hedging_gets_nothing():
    answers = ["act", " ACT. ", "Act: stop the line", "do not act", "act or think", "ignore", 1.0, None]
    assert [QUESTIONS["verdict"].accepts(answer, "act") for answer in answers] == [True] * 3 + [False] * 5
    assert QUESTIONS["verdict"].accepts("Ignore: do not act.", "ignore")
    answers = [
        "I would act",
        "My verdict is: act",
        "I would not act",
        "I would never act",
        "I'd think, or act",
    ]
    assert [QUESTIONS["verdict"].accepts(answer, "act") for answer in answers] == [True] * 2 + [False] * 3


@pytest.mark.parametrize(
    ("answer", "meant"),
    [
        ("I think we should act", ["act"]),
        ("I think ignore", ["ignore"]),
        ("Act, I think", ["act"]),
        ("I think", ["think"]),
        ("I think we should stop the line", []),
        ("Think, do not ignore", ["think"]),
        ("Act. No need to think", ["act"]),
        ("Do not ignore", []),
    ],
)
def test_an_opinion_or_a_denial_is_not_a_verdict(answer, meant):
    assert [own for own in ("act", "think", "ignore") if QUESTIONS["verdict"].accepts(answer, own)] == meant


@given(st.floats(1e-9, 1e12))
def test_the_exact_answer_is_right_at_any_tolerance(exact):
    assert QUESTIONS["s"]._replace(tolerance=0).accepts(exact, float(f"{exact:.6g}"))


@given(st.floats(1e-9, 1e12), st.sampled_from([".3g", ".3e", ",.12f"]), st.booleans())
def test_three_digits_are_enough_and_6_percent_off_is_not(exact, form, decimal_comma):
    swap = str.maketrans(".,", ",." if decimal_comma else ".,")
    assert QUESTIONS["s"].accepts(format(exact, form).translate(swap), exact)
    assert not QUESTIONS["s"].accepts(format(exact * 1.06, form).translate(swap), exact)


@given(st.text("0123456789.,-+e% '=x٣", max_size=12))
def test_any_text_is_right_or_wrong(text):
    assert QUESTIONS["p"].accepts(text, 0.3) in (True, False)


def test_a_class_with_every_kind_of_trouble(made, right, folder, calc):
    files = made.files
    hand_in(files[0], folder / "upload 1" / "renamed.xlsx", right[0])
    hand_in(
        files[1],
        folder / "b.xlsx",
        right[1] | {"p": f"{right[1]['p']:.5f}".replace(".", ","), "se": "=", "s": 9},
    )
    os.utime(hand_in(files[2], folder / "old.xlsx", right[2]), (1e9, 1e9))
    os.utime(hand_in(files[2], folder / "new.xlsx", right[2] | {"verdict": "maybe"}), (1.1e9, 1.1e9))
    shutil.copy(files[2], folder / "untouched.xlsx")
    shutil.copy(files[3], folder)
    (folder / "cut.xlsx").write_bytes(files[4].read_bytes()[:2000])
    (folder / "essay.pdf").write_bytes(b"%PDF-1.4")
    (folder / "~$b.xlsx").write_bytes(b"lock")
    shutil.copy(FORMAT_1 / "returned" / "returned.xlsx", folder / "last year.xlsx")
    openpyxl.Workbook().save(folder / "other.xlsx")

    gradebook = mark(folder, made.key, "marks.xlsx")
    assert totals(gradebook) == [9, 7, 8, 0, None, None]
    assert [(problem.kind, problem.file or problem.student) for problem in gradebook.problems] == [
        ("duplicate", "old.xlsx"),
        ("duplicate", "untouched.xlsx"),
        ("foreign", "last year.xlsx"),
        ("foreign", "other.xlsx"),
        ("unclear", "new.xlsx"),
        ("unreadable", "cut.xlsx"),
        ("unreadable", "essay.pdf"),
        ("missing", "Student 0005"),
        ("missing", "Student 0006"),
    ]
    assert_sound(gradebook.path)
    assert_stored_values_match(gradebook.path, calc)
    assert calc["Marks!C3:M3"] == [["marked", 0, 0, *[1] * 7, 7]]
    assert [row[0] for row in calc["Marks!C4:C6"]] == ["duplicate", "empty", "missing"]
    assert len(calc.sheet("Problems")) == 1 + len(gradebook.problems)
    calc.set({"Marks!D3": 0.5, "Marks!E6": 1})
    assert (calc["Marks!M3"], calc["Marks!M6"], calc["Marks!M7"] or None) == (7.5, 1, None)
    answers = openpyxl.load_workbook(gradebook.path)["Answers"]
    flagged = [cell.coordinate for row in answers for cell in row if cell.style == "xladdin warning"]
    assert flagged == ["B3", "D3", "R4"]


def test_other_sheets_and_scribbles_cost_no_marks(made, right, folder):
    def scribble(sheet):
        sheet.cell(sheet.max_row - 8, 14, "Q2")
        sheet.parent.create_sheet("Notes", 0)["A1"] = "Your answer"

    def keep_last_weeks(sheet):
        sheet.parent.copy_worksheet(sheet)
        sheet["F3"] = "X1-AAAAAAAAAA"

    hand_in(made.files[0], folder / "a.xlsx", right[0], scribble)
    hand_in(made.files[1], folder / "b.xlsx", right[1], keep_last_weeks)
    renamed = folder / f"lms_{right[2]['Code'].lower()}_attempt_1.xlsx"
    hand_in(made.files[2], renamed, right[2], lambda sheet: sheet.delete_rows(3))
    assert totals(mark(folder, made.key, "marks.xlsx"))[:3] == [9, 9, 9]


def test_namesakes_are_told_apart_and_long_paths_fit_the_page(folder):
    Path("class.csv").write_text("Name,ID\nAnn Lee,1\nAnn Lee,2\nBo Wu,3\n")
    made = exercises("paint", "set", roster="class.csv")
    hand_in(made.files[0], folder / ("long " * 40) / "a.xlsx", {})
    gradebook = mark(folder, made.key)
    assert [problem.student for problem in gradebook.problems] == ["Ann Lee (2)", "Bo Wu"]
    sheet = openpyxl.load_workbook(gradebook.path)["Marks"]
    assert sheet.page_setup.fitToWidth is None and sheet["O2"].alignment.wrap_text
    assert sheet.row_dimensions[2].height > 40


def test_marking_loads_neither_pyarrow_nor_the_drawing(made, folder):
    script = "import sys, xladdin_generator as g; g.mark(*sys.argv[1:]); print(*sys.modules)"
    command = [sys.executable, "-c", script, made.folder, made.key, "marks.xlsx"]
    loaded = subprocess.check_output(command, text=True).split()
    assert "python_calamine" in loaded and not {"pyarrow", "xladdin_generator.marking.drawing"} & {*loaded}


def test_files_saved_again_by_other_programs(made, right, folder, tmp_path, calc):
    calc.open(made.files[0]).set({f"answer_{name}": right[0][name] for name in QUESTIONS})
    calc.save(folder / "calc.xlsx")
    filled = [hand_in(made.files[i], tmp_path / f"{i}.xlsx", right[i] | {"p": "0%"}) for i in (1, 2, 3)]
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    for file, kind in (filled[0], "ods"), (filled[1], "xls"):
        command = ["soffice", "--headless", profile, "--convert-to", kind, "--outdir", folder, file]
        subprocess.run(command, check=True, capture_output=True)
    pd.read_excel(filled[2], header=None, engine="openpyxl").to_excel(folder / "pandas.xlsx")

    def rearrange(sheet):
        next(cell for cell in sheet["C"] if cell.value == "Your answer").value = "YOUR ANSWER "
        sheet.insert_rows(10, 3)
        sheet.insert_cols(2)
        sheet.title = "Mine"
        sheet.parent.create_sheet("Scribbles", 0)["A1"] = "Q1"

    hand_in(made.files[4], folder / "no ending", right[4], rearrange)
    hand_in(made.files[5], folder / made.files[5].name, right[5], lambda sheet: sheet.delete_rows(3))
    gradebook = mark(folder, made.key, "marks.xlsx")
    assert (gradebook.problems, totals(gradebook)) == ([], [9, 8, 8, 8, 9, 9])


def test_damaged_and_huge_files_never_stop_the_run(made, right, folder):
    random, whole = Random(1), made.files[0].read_bytes()
    for number in range(60):
        content = bytearray(whole)
        content[random.randrange(len(whole))] ^= 0xFF
        (folder / f"{number}.xlsx").write_bytes(content)
    with ZipFile(folder / "bomb.xlsx", "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", bytes(60_000_000))
    hand_in(made.files[1], folder / "stray.xlsx", {}, lambda sheet: sheet.cell(1_000_000, 16_000, "x"))
    (folder / os.fsdecode(b"caf\xe9.txt")).touch()
    hand_in(made.files[3], folder / "no labels.xlsx", right[3], lambda sheet: sheet.delete_cols(1))
    (folder / "gone.xlsx").symlink_to("nowhere")
    os.mkfifo(folder / "pipe.xlsx")
    hand_in(made.files[2], folder / "good.xlsx", right[2])
    gradebook = mark(folder, made.key, "marks.xlsx")
    unreadable = {problem.file for problem in gradebook.problems if problem.kind == "unreadable"}
    assert unreadable > {"bomb.xlsx", "stray.xlsx", "gone.xlsx", "pipe.xlsx", "caf?.txt", "no labels.xlsx"}
    assert totals(gradebook)[2] == 9


def test_the_scenario_sets_the_marks_and_the_key_can_change_them(folder):
    options = {"tolerance": 0.01, "marks": {"verdict": 3, "bayes_factor": 0}}
    made = exercises({"model": load_scenario("paint").model, "exercises": options}, "set", count=1)
    (row,) = key_rows(made.key)
    hand_in(made.files[0], folder / "a.xlsx", row | {"s": row["s"] * 1.02})
    gradebook = mark(folder, made.key, "marks.xlsx")
    assert (totals(gradebook), gradebook.full_marks) == ([9], 10)
    key = openpyxl.load_workbook(made.key)
    key["Questions"]["F2"] = 0.03
    key["Questions"]["E3"] = 0
    key["Questions"]["A4"] = "q3 "
    key.save(made.key)
    assert totals(mark(folder, made.key, "marks.xlsx")) == [9]
    assert [cell.value for cell in openpyxl.load_workbook("marks.xlsx")["Questions"]["E"][1:]] == [1] * 8


def test_a_key_and_a_file_of_format_1_are_still_marked(folder, capsys):
    """The stored files never change. Seven answers are right; Q4 is wrong and Q6 is blank."""
    arguments = ["mark", str(FORMAT_1 / "returned"), "--key", str(FORMAT_1 / "key.xlsx"), "-o", "marks.csv"]
    assert main(arguments) == 0
    assert "Missing: 1\n  =Second" in capsys.readouterr().out
    header, first, second = csv.reader(Path("marks.csv").read_text(encoding="utf-8-sig").splitlines())
    assert header[3:13] == [*(f"Q{number}" for number in range(1, 10)), "Total"]
    assert first[:3] == ["Élève un", "001", "marked"]
    assert [float(field) for field in first[3:13]] == [1, 1, 1, 0, 1, 0, 1, 1, 1, 7]
    assert second[:4] == ["'=Second", "002", "missing", ""]


def test_marking_again_replaces_a_csv_gradebook_unless_it_was_edited(folder):
    arguments = ["mark", str(FORMAT_1 / "returned"), "--key", str(FORMAT_1 / "key.xlsx"), "-o", "marks.csv"]
    assert [main(arguments), main(arguments)] == [0, 0]
    Path("marks.csv").write_text("my own marks")
    assert (main(arguments), Path("marks.csv").read_text()) == (2, "my own marks")


@pytest.mark.parametrize(
    ("sheet", "address", "value", "message"),
    [
        ("About", "B2", 3, "format 3.*Update"),
        ("Questions", "E2", "two", "question Q1: marks"),
        ("Answers", "E3", None, "Student 0002: s is"),
        ("Answers", "C1", "Other", "not an answer key.*no column 'Code'"),
        ("Answers", "C2", None, "Student 0001: Its code is ''"),
        ("Questions", "A2", "First", "label must be"),
        ("Questions", "A3", "Q1", "Label 'Q1' on 2 rows"),
        ("Questions", "B3", "s", "Name 's' on 2 rows"),
        ("Given", "C1", "Other", "has lost some of its numbers"),
    ],
)
def test_a_key_that_cannot_be_used_says_why(made, folder, sheet, address, value, message):
    key = openpyxl.load_workbook(made.key)
    key[sheet][address] = value
    key.save("key.xlsx")
    with pytest.raises(InputError, match=message):
        mark(folder, "key.xlsx")
    assert not Path("key-gradebook.xlsx").exists()


def test_the_gradebook_replaces_neither_the_key_nor_a_teachers_changes(made, folder):
    with pytest.raises(InputError, match="is the answer key"):
        mark(folder, made.key, made.key, force=True)
    with pytest.raises(InputError, match="is the answer key"):
        mark(folder, made.key, made.key)
    path = mark(folder, made.key).path
    assert path == mark(folder, made.key).path == made.key.with_name("week-gradebook.xlsx")
    openpyxl.load_workbook(path).save(path)
    with pytest.raises(InputError, match="someone's work"):
        mark(folder, made.key)


def test_the_exercises_own_action_is_act_and_an_unclear_verdict_is_listed(tmp_path):
    made = exercises("paint", tmp_path / "set", count=6)
    in_words = {
        "act": ["Stop and  recalibrate", "I would stop and recalibrate."],
        "think": ["Think about whether to stop and recalibrate", "stop and recalibrate"],
        "ignore": ["don't act", "Ignore: no need to stop and recalibrate."],
    }
    for file, row in zip(made.files, key_rows(made.key), strict=True):
        hand_in(file, tmp_path / "in" / file.name, row | {"verdict": in_words[row["verdict"]].pop()})
    gradebook = mark(tmp_path / "in", made.key)
    marks = {result.given["verdict"]: result.marks["verdict"] for result in gradebook.results}
    assert {answer for answer in marks if not marks[answer]} == {"stop and recalibrate", "don't act"}
    ((kind, _, _, detail),) = gradebook.problems
    assert (kind, detail.split(",")[0]) == ("unclear", 'Q9 is "don\'t act"')
