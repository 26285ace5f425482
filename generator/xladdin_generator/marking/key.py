"""The answer key: a workbook that a teacher can read, and from which the marking works."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from xladdin.advice.words import Words
from xladdin.errors import InputError, shown
from xladdin.functions.inputs import ANY_NUMBER, Input
from xladdin.functions.plain_words import single
from xladdin.numerals import readings
from xladdin_generator.marking.listing import Field, add_listing, text_field
from xladdin_generator.marking.questions import (
    CHANCE,
    CODE,
    KINDS,
    LABEL,
    MARKS,
    TOLERANCE,
    VERDICT,
    Question,
)
from xladdin_generator.marking.roster import MOST_STUDENTS
from xladdin_generator.marking.saved_sheets import file_content, saved_sheets
from xladdin_generator.marking.setting_records import setting_in, setting_record
from xladdin_generator.marking.spellings import VERDICTS
from xladdin_generator.marking.variation import Setting
from xladdin_generator.scenario.tables import within
from xladdin_generator.xlsx.book import Book
from xladdin_generator.xlsx.saving import KEPT_PROPERTY
from xladdin_generator.xlsx.theme import AUTO

if TYPE_CHECKING:
    from xladdin_generator.marking.drawing import Exercise

_FORMAT, _LOWEST_HEADER = 2, 50
_WHO = ("Student", "ID", "Code", "File")
_QUESTION = ("Label", "Name", "Question", "Kind", "Marks", "Tolerance")
_WORDS = ("title", "action", "unit", "currency")
_ADVICE = "Keep this file from the students. You may change marks, tolerances, answers and students' names."
_REMEDY = "The key is the file ending in -key.xlsx that xladdin exercises wrote."


class KeyEntry(NamedTuple):
    name: str
    id: str
    answers: dict[str, float | str]
    """By the question's name."""
    called: str
    """The name, with the ID or else the code if the class has a namesake."""
    code: str
    setting: Setting | None
    """What the student was given. A key of format 1 does not say."""


class Key(NamedTuple):
    words: Words
    questions: list[Question]
    entries: dict[str, KeyEntry]
    """By code, in the order of the class."""


def key_book(words: Words, seed: int, questions: Sequence[Question], exercises: Sequence["Exercise"]) -> Book:
    book = Book(f"{words.title}: answer key")
    book.properties |= KEPT_PROPERTY
    # A code is in capitals, which are wide.
    fields = [text_field(heading)._replace(narrowest=18 if heading == "Code" else 9) for heading in _WHO]
    fields += [
        Field(asked.name, "result", "0.000%")
        if asked.kind == CHANCE
        else Field(asked.name, "result", AUTO, 10)
        for asked in questions
    ]
    rows = [
        [own.student.name, own.student.id, own.code, own.file_name, *(own.answers[q.name] for q in questions)]
        for own in exercises
    ]
    add_listing(book, "Answers", fields, rows)
    *texts, marks, tolerance = _QUESTION
    fields = [*(text_field(text, 80) for text in texts), Field(marks), Field(tolerance, "result", "0.0#%")]
    add_listing(book, "Questions", fields, questions)
    given = [{"Code": own.code} | setting_record(own.setting) for own in exercises]
    headings = [*max(given, key=len)]
    fields = [text_field("Code")._replace(narrowest=18), *map(Field, headings[1:])]
    add_listing(book, "Given", fields, [[*map(record.get, headings)] for record in given])
    about = [("Format", _FORMAT), *((name.title(), getattr(words, name)) for name in _WORDS)]
    about += [("Seed", str(seed)), ("Note", _ADVICE)]
    add_listing(book, "About", [text_field("Setting"), text_field("Value", 120)], about)
    return book


def read_key(path: Path) -> Key:
    with within(path):
        sheets = saved_sheets(file_content(path), 2 * MOST_STUDENTS)
        about = {row["Setting"]: row["Value"] for row in _records(sheets, "About", ("Setting", "Value"))}
        if about.get("Format") not in (1, _FORMAT):
            raise InputError(
                f"The key has format {shown(about.get('Format'))}, and this xladdin reads formats up to "
                f"{_FORMAT}. Update xladdin."
            )
        questions = [*map(_question, _records(sheets, "Questions", _QUESTION))]
        if not sum(question.marks for question in questions):
            raise InputError("No question has any marks. Give some on the sheet Questions.")
        for column in "Label", "Name":
            _check_distinct(
                [getattr(question, column.lower()) for question in questions], column, "Questions"
            )
        rows = _records(sheets, "Answers", [*_WHO[:3], *(question.name for question in questions)])
        names = Counter(_text(row["Student"]).casefold() for row in rows)
        settings = _settings(sheets)
        entries = [_entry(row, questions, names, settings) for row in rows]
        _check_distinct([entry.code for entry in entries], "Code", "Answers")
    words = Words(**{name: _text(about[name.title()]) for name in _WORDS if name.title() in about})
    questions = [question._replace(action=words.action) for question in questions]
    return Key(words, questions, {entry.code: entry for entry in entries})


def _settings(sheets: dict[str, list[list[Any]]]) -> dict[str, Setting]:
    if "Given" not in sheets:
        return {}
    header = next((row for row in sheets["Given"] if "Code" in row), ["Code"])
    with within("the sheet Given"):
        records = _records(sheets, "Given", [*filter(None, header)])
        return {record["Code"]: setting_in(record) for record in records}


def _records(sheets: dict[str, list[list[Any]]], name: str, headings: Sequence[str]) -> list[dict[str, Any]]:
    """The rows under the headings, but for those that are blank under all of them."""
    if name not in sheets:
        raise InputError(f"This is not an answer key: it has no sheet {name}. {_REMEDY}")
    rows = sheets[name]
    wanted = {_text(heading).casefold(): heading for heading in headings}
    spelt = [[wanted.get(_text(cell).casefold()) for cell in row] for row in rows[:_LOWEST_HEADER]]
    header = max(spelt, key=lambda row: len({*row} - {None}), default=[])
    if lacking := [heading for heading in headings if heading not in header]:
        raise InputError(
            f"This is not an answer key: its sheet {name} has no column {shown(lacking[0])}. Put the heading "
            f"back if it was changed. {_REMEDY}"
        )
    columns = {heading: header.index(heading) for heading in headings}
    records = (
        {heading: row[column] if column < len(row) else "" for heading, column in columns.items()}
        for row in rows[spelt.index(header) + 1 :]
    )
    return [record for record in records if any(value != "" for value in record.values())]


def _check_distinct(values: Sequence[str], heading: str, sheet: str) -> None:
    for value, count in Counter(values).items():
        if count > 1:
            raise InputError(f"The sheet {sheet} has the {heading} {shown(value)} on {count} rows. Keep one.")


def _entry(
    row: dict[str, Any], questions: Sequence[Question], names: Counter[str], settings: dict[str, Setting]
) -> KeyEntry:
    name, own_id, code = _text(row["Student"]), _text(row["ID"]), _text(row["Code"]).upper()
    with within(f"the row of {name}"):
        if not CODE.fullmatch(code):
            raise InputError(f"Its code is {shown(code)}. Copy the one on the student's sheet, X1-….")
        answers = {question.name: _answer(question, row[question.name]) for question in questions}
    called = name if names[name.casefold()] == 1 else f"{name} ({own_id or code})"
    return KeyEntry(name, own_id, answers, called, code, settings.get(code))


def _question(row: dict[str, Any]) -> Question:
    label, name, text, kind, marks, tolerance = row.values()
    label = _text(label).upper()
    with within(f"question {label}"):
        if not LABEL.fullmatch(label):
            raise InputError("Its label must be the one on the students' sheets: Q1, Q2 and so on.")
        if kind not in KINDS:
            raise InputError(f"Its kind is {shown(kind)}, but must be one of: {', '.join(KINDS)}.")
        marks, tolerance = _number(MARKS, marks), _number(TOLERANCE, tolerance)
        return Question(label, _text(name), _text(text), kind, marks, tolerance)


def _answer(question: Question, value: Any) -> float | str:
    if question.kind == VERDICT:
        return single(Input(question.name, "", "", default="act", kind="choice", choices=VERDICTS), value)
    return value if type(value) is float else _number(Input(question.name, "", "", ANY_NUMBER), value)


def _number(item: Input, cell: Any) -> float:
    """A number that was pasted in can be text."""
    if isinstance(cell, str):
        if len(found := readings(cell)) != 1:
            raise InputError(f"{item.name} is {shown(cell)}, but must be {item.allowed}. Type it again.")
        (cell,) = found
    return single(item, cell)


def _text(value: Any) -> str:
    return f"{value:.15g}" if isinstance(value, float) else str(value).strip()
