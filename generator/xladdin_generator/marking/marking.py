"""Marking returned files against a key."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from xladdin.errors import InputError, shown
from xladdin_generator.files.stamping import save_stamped
from xladdin_generator.files.writing import StrPath
from xladdin_generator.marking.attempts import Attempt
from xladdin_generator.marking.copying import likely_sources
from xladdin_generator.marking.feedback import feedback_path, planned_feedback
from xladdin_generator.marking.follow_through import (
    Consequences,
    consequences,
    followed_answers,
    other_side_alphas,
)
from xladdin_generator.marking.grade_lists import read_grade_list
from xladdin_generator.marking.gradebook import Gradebook, MarkingProblem, Result, write_gradebook
from xladdin_generator.marking.key import Key, KeyEntry, read_key
from xladdin_generator.marking.mistakes import mistake_in
from xladdin_generator.marking.platforms import name_letters, uploader_of
from xladdin_generator.marking.questions import VERDICT, Question
from xladdin_generator.marking.returned import Returned, read_returned
from xladdin_generator.marking.spellings import verdict_meant
from xladdin_generator.marking.submissions import Upload, uploads_in
from xladdin_generator.scenario.tables import within
from xladdin_generator.tabular.output_paths import table_path
from xladdin_generator.text.progress import progress


class _Submission(NamedTuple):
    upload: Upload
    returned: Returned


def mark(
    folder: StrPath,
    key: StrPath,
    output: StrPath | None = None,
    force: bool = False,
    *,
    feedback: StrPath | None = None,
    grades: StrPath | None = None,
    assignment: str | None = None,
    follow_through: bool = True,
) -> Gradebook:
    """Mark the files in a folder or zip file, and write the gradebook as .xlsx or .csv. No file stops it.

    `feedback` is a folder for a page for each student, or a .zip file for Moodle. `grades` is Moodle's
    grading worksheet or Canvas's gradebook export. A copy of it gets the marks, for Canvas in `assignment`.
    """
    key = Path(key)
    answer_key = read_key(key)
    path = Path(output or key.with_name(f"{key.stem.removesuffix('-key')}-gradebook.xlsx"))
    for source, what in (key, "the answer key"), (grades, "the list of grades"):
        # Path.exists raises on a name that is too long.
        if source and os.path.exists(path) and os.path.exists(source) and path.samefile(source):  # noqa: PTH110
            raise InputError(f"{path} is {what}. Give the gradebook another name.")
    path = table_path(path, force)
    pages = feedback_path(Path(feedback), Path(folder), force) if feedback else None
    grade_list = read_grade_list(Path(grades), assignment) if grades else None
    filled = table_path(Path(grades).with_name(f"{Path(grades).stem}-marked.csv"), force) if grades else None

    ours = {Path(own).resolve() for own in (key, path, pages, grades, filled) if own}
    with uploads_in(Path(folder), skip=ours) as uploads:
        submissions, problems = _read(uploads, answer_key)
    with within(key):
        results, more_problems = _class_results(answer_key, submissions, follow_through)
    handed_in = [result for result in results if result.marks]
    numbers = grade_list.numbers_of(handed_in) if grade_list else {}
    problems += [*more_problems, *(_unmatched(handed_in, numbers) if grade_list else ())]
    # A file that could not be marked may explain a missing student, so those come last.
    problems.sort(key=lambda problem: (problem.kind == "missing", problem))
    gradebook = Gradebook(
        path, answer_key.words.title, answer_key.questions, results, problems, pages, filled
    )

    participants = numbers if grade_list and grade_list.platform == "Moodle" else {}
    write_feedback = planned_feedback(gradebook, answer_key.words, participants, force)
    write_gradebook(gradebook)
    if grade_list and filled:
        totals = {numbers[own.student.code]: own.total for own in handed_in if own.student.code in numbers}
        save_stamped(filled, grade_list.filled(totals, gradebook.full_marks))
    write_feedback()
    return gradebook


def _read(uploads: Sequence[Upload], key: Key) -> tuple[list[_Submission], list[MarkingProblem]]:
    """The files that are exercises of this set, and what is the matter with the others."""
    submissions, problems = [], []
    by_name = {name_letters(entry.name): entry for entry in key.entries.values()}
    for upload in progress(uploads, "Marking", len(uploads)):
        try:
            returned = read_returned(upload.name, upload.read(), key.entries)
        except InputError as error:
            problems.append(MarkingProblem("unreadable", "", upload.name, str(error)))
            continue
        if not returned or returned.code not in key.entries:
            problems.append(MarkingProblem("foreign", "", upload.name, _why_foreign(returned)))
            continue
        owner, uploader = key.entries[returned.code], uploader_of(upload.name)
        sender = by_name.get(name_letters(uploader.name)) if uploader else None
        if sender and name_letters(sender.name) != name_letters(owner.name):
            detail = f"This is the exercise of {owner.called}, so it was not marked."
            problems.append(MarkingProblem("copied", sender.called, upload.name, detail))
        else:
            submissions.append(_Submission(upload, returned))
    return submissions, problems


def _why_foreign(returned: Returned | None) -> str:
    if returned is None:
        return "It holds no exercise sheet."
    if not returned.code:
        return "Its code was removed. Copy the student's code from the key into an empty cell of that sheet."
    return f"Its code, {returned.code}, is not in this key. It belongs to another set."


def _class_results(
    key: Key, submissions: list[_Submission], follow_through: bool
) -> tuple[list[Result], list[MarkingProblem]]:
    """Of a student's files the newest counts, but never an empty one before one with answers."""
    submissions.sort(
        key=lambda own: (bool(own.returned.filled), own.upload.saved, own.upload.name), reverse=True
    )
    questions = {question.name: question for question in key.questions}
    attempts = [
        Attempt(key.entries[code], questions, {own.name: answers.get(own.label) for own in key.questions})
        for _, (code, answers) in submissions
    ]
    led_to, by_code = consequences(attempts), defaultdict(list)
    for submission, attempt, own, other_alpha, source in zip(
        submissions,
        attempts,
        led_to,
        other_side_alphas(attempts),
        likely_sources(key, attempts, led_to),
        strict=True,
    ):
        result = _result(attempt, submission.upload.name, own, other_alpha, follow_through)
        by_code[attempt.entry.code].append((result, source))
    results, problems = [], []
    for code, entry in key.entries.items():
        result, own_problems = _counted(entry, by_code[code])
        results.append(result)
        problems += [*own_problems, *_unclear(result, key.questions)]
    return results, problems


def _result(
    attempt: Attempt, file: str, own: Consequences, other_alpha: float | None, follow_through: bool
) -> Result:
    followed = followed_answers(attempt, own)
    unexplained = [name for name in attempt.wrong if name not in followed]
    mistakes = {name: found for name in unexplained if (found := mistake_in(attempt, name, own, other_alpha))}
    credited = followed if follow_through else {}
    marks = {
        name: question.marks * (name in attempt.right or name in credited)
        for name, question in attempt.questions.items()
    }
    status = "marked" if attempt.right or attempt.wrong else "empty"
    return Result(attempt.entry, status, file, dict(attempt.given), marks, attempt.right, credited, mistakes)


def _counted(
    entry: KeyEntry, found: list[tuple[Result, KeyEntry | None]]
) -> tuple[Result, list[MarkingProblem]]:
    """The first of a student's results, each of which comes with the student whose answers it has, if any."""
    if not found:
        missing = MarkingProblem("missing", entry.called, "", "No file has this student's code.")
        return Result(entry, "missing", "", {}, {}), [missing]
    (result, source), *others = found
    counts = f"The marks are those of {result.file}, which gets {result.total:g}."
    problems = [
        MarkingProblem("duplicate", entry.called, other.file, f"It would get {other.total:g}. {counts}")
        for other, _ in others
    ]
    if source:
        detail = (
            f"Its answers match the exercise of {source.called}, and not its own. It was marked as usual."
        )
        problems.append(MarkingProblem("copied", entry.called, result.file, detail))
    return result._replace(status="copied" if source else "duplicate" if others else result.status), problems


def _unclear(result: Result, questions: Sequence[Question]) -> list[MarkingProblem]:
    """A verdict that could not be read, for the teacher to judge."""
    detail = "{} is {}, which is not clearly act, think or ignore. It got 0: change that if it is right."
    return [
        MarkingProblem("unclear", result.student.called, result.file, detail.format(own.label, shown(given)))
        for own in questions
        if own.kind == VERDICT
        and (given := result.given.get(own.name)) is not None
        and verdict_meant(given, own.action) is None
    ]


def _unmatched(results: Iterable[Result], numbers: dict[str, str]) -> list[MarkingProblem]:
    detail = "No one row of the list of grades has this student's ID or name. Enter the mark by hand."
    return [
        MarkingProblem("unmatched", own.student.called, own.file, detail)
        for own in results
        if own.student.code not in numbers
    ]
