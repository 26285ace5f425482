"""Moodle's grading worksheet and Canvas's gradebook export, with one column filled in."""

import codecs
import csv
import io
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from xladdin.errors import InputError, shown, unknown
from xladdin.numerals import readings
from xladdin_generator.marking.gradebook import Result
from xladdin_generator.marking.platforms import PARTICIPANT, name_letters, uploader_of
from xladdin_generator.marking.saved_sheets import file_content
from xladdin_generator.scenario.tables import within

_ASSIGNMENT = re.compile(r"(.*) \((\d+)\)", re.DOTALL)
_MAXIMUM = re.compile(r"\d+[.,]\d\d+")
_MOODLE_MARKS = ("grade", "maximum grade")
_EXCUSED = "EX"


@dataclass
class GradeList:
    platform: str
    content: bytes
    separator: str
    rows: list[list[str]]
    students: dict[str, list[str]]
    """The students' rows, by Moodle's number of the participant or Canvas's ID."""
    column: int
    """Where the grades go."""
    maximum: str

    def numbers_of(self, results: Sequence[Result]) -> dict[str, str]:
        """By code, the number of the student's row: from who handed the file in, else by ID, else by name."""
        by_id, by_name = defaultdict(set), defaultdict(set)
        for number, row in self.students.items():
            cells = [cell for name, cell in zip(self.rows[0], row, strict=False) if not _holds_marks(name)]
            for cell in cells:
                by_id[cell.strip().casefold()].add(number)
            # A name may stand in two columns.
            for name in *cells, *map("".join, pairwise(cells)):
                by_name[name_letters(name)].add(number)
        numbers = {}
        for result in results:
            student, uploader = result.student, uploader_of(result.file)
            uploaded = {uploader.number} if uploader and uploader.platform == self.platform else set()
            named = by_name[name_letters(student.name)]
            # A short ID may also stand in another column, on someone else's row.
            identified = by_id[student.id.casefold()] if student.id else set()
            options = uploaded & self.students.keys(), identified & named, named, identified
            if found := next((own for own in options if len(own) == 1), None):
                (numbers[student.code],) = found
        claims = Counter(numbers.values())
        return {code: number for code, number in numbers.items() if claims[number] == 1}

    def filled(self, totals: dict[str, float], full_marks: float) -> bytes:
        """The file with these totals, by the students' numbers, scaled to the assignment's maximum."""
        maximum = min(readings(self.maximum), default=0) or full_marks
        mark = "," if re.search(r",\d\d?$", self.maximum) else "."
        for number, total in totals.items():
            if (row := self.students[number])[self.column] != _EXCUSED:
                row[self.column] = f"{total / full_marks * maximum:.2f}".replace(".", mark)
        text = io.StringIO(newline="")
        ending = "\r\n" if b"\r\n" in self.content else "\n"
        csv.writer(text, delimiter=self.separator, lineterminator=ending).writerows(self.rows)
        start = codecs.BOM_UTF8 if self.content.startswith(codecs.BOM_UTF8) else b""
        return start + text.getvalue().encode(errors="surrogateescape")


def read_grade_list(path: Path, assignment: str | None) -> GradeList:
    """`assignment` is the name or number of a column of Canvas's."""
    with within(path):
        content = file_content(path)
        # Bytes that are not UTF-8 pass through as they are.
        text = content.decode("utf-8-sig", "surrogateescape")
        separator = max(",;\t", key=lambda own: len(_rows(text.partition("\n")[0], own)[0]))
        rows = _rows(text, separator)
        header = [cell.strip() for cell in rows[0]]
        whole = [row for row in rows[1:] if len(row) >= max(len(header), 3) and any(row)]
        keys = [*map(str.casefold, header)]
        points = [row for row in whole if "points possible" in (cell.strip().casefold() for cell in row)]
        if "id" in keys and points:
            column = _canvas_column(header, assignment)
            students = {number: row for row in whole if (number := row[keys.index("id")].strip())}
            return GradeList("Canvas", content, separator, rows, students, column, points[0][column])
        who = keys.index("identifier") if "identifier" in keys else 0
        students = {found[1]: row for row in whole if (found := PARTICIPANT.fullmatch(row[who].strip()))}
        if not students:
            raise InputError(
                "This is neither Moodle's grading worksheet nor Canvas's gradebook export. Give the CSV file "
                "as it was downloaded."
            )
        column, of_maximum = _moodle_columns(keys, [*students.values()])
        maximum = next(iter(students.values()))[of_maximum]
        return GradeList("Moodle", content, separator, rows, students, column, maximum)


def _holds_marks(heading: str) -> bool:
    """A mark of 12 must not be taken for the ID 12."""
    return heading.strip().casefold() in _MOODLE_MARKS or bool(_ASSIGNMENT.fullmatch(heading.strip()))


def _rows(text: str, separator: str) -> list[list[str]]:
    try:
        return [*csv.reader(io.StringIO(text, newline=""), delimiter=separator)] or [[]]
    except csv.Error as error:
        raise InputError(f"This is no CSV file ({error}). Give the file as it was downloaded.") from None


def _canvas_column(header: list[str], wanted: str | None) -> int:
    found = {column: own for column, name in enumerate(header) if (own := _ASSIGNMENT.fullmatch(name))}
    chosen = [
        column
        for column, own in found.items()
        if wanted is None or wanted.strip().casefold() in (own[0].casefold(), own[1].casefold(), own[2])
    ]
    names = [own[0] for own in found.values()]
    if not names:
        raise InputError("It has no assignment. Create one in Canvas, and export the gradebook again.")
    if not chosen:
        raise unknown("assignment", wanted, names)
    if len(chosen) > 1:
        options = ", ".join(shown(header[column]) for column in chosen)
        raise InputError(f"Say with --assignment which column takes the marks: {options}.")
    return chosen[0]


def _moodle_columns(keys: list[str], students: list[list[str]]) -> tuple[int, int]:
    """Those of the grades and of their maximum.

    In another language than English, the maximum's is the last to hold one amount for all students, and the
    grades stand before it.
    """
    grade, maximum = _MOODLE_MARKS
    if grade in keys and maximum in keys:
        return keys.index(grade), keys.index(maximum)
    for column in reversed(range(2, len(keys))):
        first, *others = {row[column].strip() for row in students}
        grades = filter(None, (row[column - 1].strip() for row in students))
        if _MAXIMUM.fullmatch(first) and not others and all(map(readings, grades)):
            return column - 1, column
    raise InputError(
        "Its first row has no columns Grade and Maximum grade. Give the file as it was downloaded, and in "
        "Moodle grade the assignment in points, not on a scale."
    )
