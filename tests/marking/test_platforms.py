"""The round trip with Moodle and Canvas. The files are made here, after the two systems' source code."""

import csv
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from support.teaching import hand_in, key_rows
from xladdin import InputError
from xladdin_generator import exercises, mark
from xladdin_generator.cli import main
from xladdin_generator.marking import submissions

MOODLE = (
    '\ufeffIdentifier,"Full name","Email address",Status,Grade,"Maximum grade","Feedback comments"\n'
    '"Participant 501","Zoë Example",zoe@example.org,Submitted,,100.00,"=1+1, and\nmore"\n'
    '"Participant 502","Bo Sample",bo@example.org,Submitted,,100.00,\n'
    '"Participant 503","Cy Absent",cy@example.org,"No submission",,100.00,007\n'
)
GERMAN = (
    "ID,Vollständiger Name,Status,Bewertung,Bestwertung,Bewertung kann geändert werden\n"
    'Teilnehmer/in501,Zoë Example,,,"18,00",Ja\nTeilnehmer/in502,Bo Sample,,,"18,00",Ja\n'
)
CANVAS = (
    "Student,ID,SIS Login ID,Section,Quiz (11),Week 1 (12),Current Score\r\n"
    ",,,,Manual Posting,,\r\n"
    "    Points Possible,,,,5.00,4.50,(read only)\r\n"
    '"Example, Zoë",21,zoe,S1,4.00,,80.00\r\n"Sample, Bo",22,bo,S1,EX,,\r\n"Student, Test",99,abc,S1,,,\r\n'
)
MOODLE_NAMES = ["Zoë Example_501_assignsubmission_file/a.xlsx", "Bo Sample_502_assignsubmission_file_b.xlsx"]


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(text):
    Path("list.csv").write_bytes(text.encode())
    return "list.csv"


def cells(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return [*csv.reader(file)]


def submitted(made, names):
    """A zip file in which the first student has 9 marks, and the second 8."""
    with ZipFile("in.zip", "w") as archive:
        for name, file, row, slip in zip(
            names, made.files, key_rows(made.key), [{}, {"p": None}], strict=False
        ):
            archive.write(hand_in(file, Path("filled.xlsx"), row | slip), name)
    return "in.zip"


def participants(path):
    """As Moodle's is_valid_filename_for_import reads each name."""
    with ZipFile(path) as archive:
        parts = [name.split("_", 4) for name in archive.namelist()]
    assert {tuple(own[2:4]) for own in parts} == {("assignsubmission", "file")}
    return {own[1]: own[4].split("-")[0] for own in parts}


def test_the_round_trip_with_moodle():
    for _ in range(2):
        assert main(["exercises", "paint", "--roster", saved(MOODLE), "-o", "set", "--moodle"]) == 0
    assert participants("set-moodle.zip") == {"501": "Zoe", "502": "Bo", "503": "Cy"}
    submitted(exercises("paint", "set", roster="list.csv"), MOODLE_NAMES)
    assert (
        main(["mark", "in.zip", "--key", "set-key.xlsx", "--grades", "list.csv", "--feedback", "back.zip"])
        == 0
    )
    expected = cells("list.csv")
    expected[1][4], expected[2][4] = "100.00", "88.89"
    assert cells("list-marked.csv") == expected
    assert participants("back.zip") == {"501": "Zoe", "502": "Bo"}


def test_a_numbered_class_and_a_worksheet_in_another_language():
    made = exercises("paint", "set", count=2)
    gradebook = mark(submitted(made, MOODLE_NAMES[::-1]), made.key, grades=saved(GERMAN))
    assert [row[3] for row in cells(gradebook.grades)[1:]] == ["16,00", "18,00"]


@pytest.mark.parametrize(
    "names", [["examplezoë_21_7_a.xlsx", "samplebo_LATE_22_8_b.xlsx"], ["a.xlsx", "b.xlsx"]]
)
def test_the_round_trip_with_canvas(names):
    made = exercises("paint", "set", roster=saved(CANVAS))
    with pytest.raises(InputError, match=r"--assignment.*Quiz \(11\)"):
        mark(submitted(made, names), made.key, grades="list.csv")
    gradebook = mark("in.zip", made.key, grades="list.csv", assignment="week 1")
    assert gradebook.grades.read_bytes().decode() == CANVAS.replace("4.00,,", "4.00,4.50,").replace(
        "EX,,", "EX,4.00,"
    )


def test_a_student_who_is_not_on_the_list_is_named():
    made = exercises("paint", "set", count=1)
    gradebook = mark(submitted(made, ["a.xlsx"]), made.key, grades=saved(MOODLE))
    assert [problem.kind for problem in gradebook.problems] == ["unmatched"]
    assert cells(gradebook.grades) == cells("list.csv")


def test_someone_elses_exercise_counts_for_neither():
    made = exercises("paint", "set", roster=saved(MOODLE))
    gradebook = mark(submitted(made, MOODLE_NAMES[1:]), made.key)
    assert (gradebook.problems[0][:2], gradebook.handed_in) == (("copied", "Bo Sample"), [])


def test_a_zip_file_is_never_unpacked_and_has_limits(tmp_path, monkeypatch):
    made = exercises("paint", "set", count=2)
    with ZipFile("in.zip", "w", ZIP_DEFLATED) as archive:
        archive.writestr("../outside.xlsx", made.files[0].read_bytes())
        archive.writestr("__MACOSX/._a.xlsx", b"")
        archive.writestr("large.xlsx", bytes(51_000_000))
    before = {*tmp_path.parent.rglob("outside*"), *tmp_path.iterdir()}
    gradebook = mark("in.zip", made.key)
    assert {*tmp_path.parent.rglob("outside*"), *tmp_path.iterdir()} - before == {gradebook.path.resolve()}
    assert [problem.kind for problem in gradebook.problems] == ["unreadable", "missing"]
    monkeypatch.setattr(submissions, "_MOST_UNPACKED", 1_000)
    with pytest.raises(InputError, match="unpacks to more than"):
        mark("in.zip", made.key)


@pytest.mark.parametrize(
    ("options", "message"),
    [({"feedback": "back.zip"}, "no Moodle number"), ({"grades": "list.csv"}, "neither")],
)
def test_what_cannot_go_back_is_refused_before_anything_is_written(options, message):
    made = exercises("paint", "set", roster=saved("Name\nAda Example\n"))
    with pytest.raises(InputError, match=message):
        mark(made.folder, made.key, **options)
    assert not Path("set-gradebook.xlsx").exists()


@pytest.mark.parametrize("text", ["Name\nAda Example\n", "Username,Name,Group\nuser12,Ada Example,A\n"])
def test_only_moodles_own_numbers_address_its_zip(text):
    with pytest.raises(InputError, match=r"grading worksheet|Maximum grade"):
        exercises("paint", "set", roster=saved(text), moodle=True)


def test_canvas_in_another_letter_case_has_the_same_students():
    usual = exercises("paint", "usual", roster=saved(CANVAS))
    made = exercises("paint", "set", roster=saved(CANVAS.lower()))
    assert len(made.files) == len(usual.files)
    assert mark(made.folder, made.key, grades="list.csv", assignment="week 1").grades.exists()


def reordered(text, order):
    rows = cells(saved(text))
    with Path("list.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([row[column] for column in order] for row in rows)
    return "list.csv"


@pytest.mark.parametrize("order", [range(6, -1, -1), (0, 4, 1, 5, 2, 3, 6), (5, 2, 6, 0, 3, 1, 4)])
@pytest.mark.parametrize(
    ("text", "column", "marks"), [(MOODLE, 4, {1: "100.00", 2: "88.89"}), (CANVAS, 5, {3: "4.50", 4: "4.00"})]
)
def test_columns_in_another_order_get_the_same_marks(text, column, marks, order):
    made = exercises("paint", "set", roster=saved(text))
    grades = reordered(text, order)
    expected = cells(grades)
    for row, total in marks.items():
        expected[row][order.index(column)] = total
    gradebook = mark(submitted(made, ["a.xlsx", "b.xlsx"]), made.key, grades=grades, assignment="Week 1")
    assert cells(gradebook.grades) == expected


def test_marks_never_replace_the_names_of_a_reordered_worksheet_in_another_language():
    made = exercises("paint", "set", count=2)
    with pytest.raises(InputError, match="as it was downloaded"):
        mark(submitted(made, MOODLE_NAMES), made.key, grades=reordered(GERMAN, (0, 3, 1, 4, 2, 5)))
