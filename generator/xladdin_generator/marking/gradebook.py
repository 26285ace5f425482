"""The marks of a class, and the file that shows them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from xladdin_generator.marking.key import KeyEntry
from xladdin_generator.marking.listing import Field, Flagged, add_listing, text_field
from xladdin_generator.marking.mistakes import Mistake
from xladdin_generator.marking.questions import VERDICT, Question
from xladdin_generator.tabular.output_paths import is_csv
from xladdin_generator.xlsx.book import Area, Book
from xladdin_generator.xlsx.formula import Formula
from xladdin_generator.xlsx.package import to_parts
from xladdin_generator.xlsx.saving import save

_WHO = ("Student", "ID", "Status")


class Result(NamedTuple):
    student: KeyEntry
    status: str
    """marked, empty, missing, copied, or duplicate if the student has more files than the marked one."""
    file: str
    given: dict[str, Any]
    marks: dict[str, float]
    """By the question's name, like `given`. A missing student has none."""
    right: frozenset[str] = frozenset()
    """The names of the questions answered rightly, also of those that carry no marks."""
    followed: Mapping[str, float | str] = {}
    """By name, the answers that count given the student's own earlier ones, with what those lead to."""
    mistakes: Mapping[str, Mistake] = {}
    """By the name of the question in which each was made."""

    @property
    def total(self) -> float:
        return sum(self.marks.values())


class MarkingProblem(NamedTuple):
    kind: str
    """missing, duplicate, copied, unclear, unreadable, foreign or unmatched."""
    student: str
    file: str
    detail: str


class Gradebook(NamedTuple):
    path: Path
    title: str
    questions: Sequence[Question]
    results: Sequence[Result]
    problems: Sequence[MarkingProblem]
    feedback: Path | None = None
    """The folder or zip file with the students' feedback."""
    grades: Path | None = None
    """The filled copy of Moodle's or Canvas's list."""

    @property
    def full_marks(self) -> float:
        return sum(question.marks for question in self.questions)

    @property
    def handed_in(self) -> list[Result]:
        return [result for result in self.results if result.marks]

    @property
    def mistakes(self) -> Counter[Mistake]:
        """How many students made each of the usual mistakes."""
        return Counter(mistake for own in self.results for mistake in dict.fromkeys(own.mistakes.values()))


def write_gradebook(gradebook: Gradebook) -> None:
    fields = [
        *map(text_field, _WHO),
        *(Field(question.label, narrowest=6) for question in gradebook.questions),
        Field("Total", "key result"),
        Field("Out of", "aside number"),
        text_field("File", 64),
        text_field("Follow-through"),
        text_field("Mistakes", 48),
    ]
    if is_csv(gradebook.path):
        # Only this needs pyarrow.
        from xladdin_generator.tabular.csv_output import save_csv

        rows = (
            _row(gradebook, own, own.status, own.total if own.marks else None) for own in gradebook.results
        )
        save_csv(gradebook.path, [field.heading for field in fields], zip(*rows, strict=True))
        return
    book = Book(f"{gradebook.title}: gradebook")
    add_listing(
        book, "Marks", fields, [_live_row(gradebook, *own) for own in enumerate(gradebook.results, 2)]
    )
    add_listing(
        book,
        "Problems",
        [text_field("Problem"), text_field("Student"), text_field("File", 56), text_field("Detail", 80)],
        gradebook.problems or [("none", "", "", "Every student has one file, and every file was marked.")],
    )
    _add_answers(book, gradebook)
    _add_questions(book, gradebook)
    _add_mistakes(book, gradebook)
    save(gradebook.path, to_parts(book))


def _row(gradebook: Gradebook, result: Result, status: object, total: object) -> list[Any]:
    marks = (result.marks.get(question.name) for question in gradebook.questions)
    followed = ", ".join(own.label for own in gradebook.questions if own.name in result.followed)
    mistakes = "; ".join(dict.fromkeys(mistake.label for mistake in result.mistakes.values()))
    who = result.student.name, result.student.id, status
    return [*who, *marks, total, gradebook.full_marks, result.file, followed, mistakes]


def _live_row(gradebook: Gradebook, row: int, result: Result) -> list[Any]:
    """The total follows a mark that the teacher changes, or types in for a missing student."""
    marks = Area(row, len(_WHO) + 1, row, len(_WHO) + len(gradebook.questions)).address()
    total = Formula(
        f'IF(SUMPRODUCT(1*ISNUMBER({marks}))>0,SUM({marks}),"")', result.total if result.marks else ""
    )
    return _row(
        gradebook, result, result.status if result.status == "marked" else Flagged(result.status), total
    )


def _add_answers(book: Book, gradebook: Gradebook) -> None:
    fields = [text_field("Student")]
    for question in gradebook.questions:
        fields += [
            Field(f"{question.label} given", widest=100),
            Field(f"{question.label} exact", "aside number"),
        ]
    rows = []
    for result in gradebook.handed_in:
        row: list[Any] = [result.student.called]
        for name, given in result.given.items():
            shown = given if given is None or type(given) in (int, float) else str(given)
            if shown is not None and name not in result.right:
                shown = Flagged(shown, "think" if name in result.followed else "warning")
            row += [shown, result.student.answers[name]]
        rows.append(row)
    add_listing(book, "Answers", fields, rows)


def _add_questions(book: Book, gradebook: Gradebook) -> None:
    handed_in = gradebook.handed_in
    rows = [
        [
            question.label,
            question.text,
            question.marks,
            None if question.kind == VERDICT else question.tolerance,
            sum(question.name in own.right for own in handed_in) / len(handed_in) if handed_in else None,
            sum(question.name in own.followed for own in handed_in) / len(handed_in) if handed_in else None,
        ]
        for question in gradebook.questions
    ]
    fields = [text_field("Label"), text_field("Question", 80), Field("Marks")]
    fields += [Field("Tolerance", "result", "0.0#%"), Field("Right", "key result", "0%")]
    fields += [Field("By follow-through", "result", "0%")]
    add_listing(book, "Questions", fields, rows)


def _add_mistakes(book: Book, gradebook: Gradebook) -> None:
    counts, size = gradebook.mistakes, len(gradebook.handed_in)
    rows = [
        [mistake.label, counts[mistake], counts[mistake] / size if size else None, mistake.advice]
        for mistake in sorted(Mistake, key=lambda own: -counts[own])
    ]
    fields = [text_field("Mistake", 48), Field("Students", "key result"), Field("Share", "result", "0%")]
    add_listing(book, "Mistakes", [*fields, text_field("What their feedback says", 80)], rows)
