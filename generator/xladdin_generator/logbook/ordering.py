"""The Log's rows as checks: found by row number, and put in order of line and time.

The workings refer only to whole columns of the Log, so no reference to it is lost or moved when rows are
sorted, cut, inserted or deleted.
"""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

from xladdin.functions.series import ACTED_WORDS
from xladdin_generator.formulas.workings import Block
from xladdin_generator.logbook.contents import DATE_MARKS, MOST_DIGITS
from xladdin_generator.logbook.filtering.chain import NO, UNRECORDED, YES
from xladdin_generator.logbook.filtering.records import Record, Records, span
from xladdin_generator.xlsx.book import Book
from xladdin_generator.xlsx.formula import Formula, Term
from xladdin_generator.xlsx.functions import (
    AND,
    IF,
    IFERROR,
    ISNUMBER,
    MAX,
    NOT,
    OR,
    TRIM,
    first_of,
    is_blank,
)
from xladdin_generator.xlsx.lookups import (
    COUNT,
    COUNTA,
    DATE,
    FIND,
    ITEM,
    LEFT,
    LEN,
    MID,
    POSITION,
    RANK,
    RIGHT,
    SUBSTITUTE,
    UPPER,
    VALUE,
    row_of,
    visibly_filled,
)

_UNREADABLE = "#"
_TYPE_A_DATE = " Type dates like 2026-11-16."
# MATCH takes the first of each pair as a wildcard, and finds no text of more than 255 characters.
_STAND_INS, _LONGEST_NAME = {"*": "∗", "?": "¿", "~": "˜"}, 200


class Columns(NamedTuple):
    """Whole columns of the Log."""

    header_row: Formula
    time: Formula
    line: Formula
    figures: Formula
    acted: Formula
    remark: Formula


class Row(NamedTuple):
    """A row of the Log in its place among the checks. Rows without a check come last."""

    record: Record
    number: Formula
    used: Formula
    series: Formula
    """A number that the rows of one line share."""
    first: Formula
    time: Formula
    """A number that rises with time."""
    acted: Formula
    problem: Formula
    """What is wrong with the time, the line or the action, or empty text."""


class Order(NamedTuple):
    rows: list[Row]
    places: list[Formula]
    """For each row of the Log from the top, its position in `rows`."""
    series: Formula
    """The range of all rows' `series`."""


class _Typed(NamedTuple):
    number: Formula
    name: Formula
    time: Formula
    acted: Formula
    has_figures: Formula


def in_order(book: Book, block: Block, columns: Columns, count: int) -> Order:
    """The first `count` rows under the Log's header."""
    records = Records(book, "Rows", count).rows
    typed = [_typed(record, columns, slot) for slot, record in enumerate(records, 1)]
    named = span(
        [
            record.let("has a name", own.name.differs("") * 1)
            for record, own in zip(records, typed, strict=True)
        ]
    )
    has_names = block.let("lines have names", MAX(named) > 0)
    used = [_is_used(record, own, has_names) for record, own in zip(records, typed, strict=True)]
    keys = [_line_key(*parts) for parts in zip(records, typed, used, strict=True)]
    stems, times = zip(
        *(_time(record, own.time) for record, own in zip(records, typed, strict=True)), strict=True
    )
    all_keys, all_stems, all_times = span(keys), span(stems), span(times)
    lines, ranks, actions, problems = [], [], [], []
    for slot, (record, own) in enumerate(zip(records, typed, strict=True)):
        let = record.let
        lines.append(let("series", IF(used[slot], POSITION(keys[slot], all_keys, 0), count + 1)))
        in_time = IF(used[slot], RANK(times[slot], all_times, 1), 0)
        ranks.append(let("sort key", (lines[-1] * (count + 1) + in_time) * (count + 1) + slot))
        actions.append(let("acted", _action(own.acted)))
        first_stem = ITEM(all_stems, lines[-1])
        unlike = AND(stems[slot].differs(first_stem), first_stem.differs(_UNREADABLE))
        problem = first_of(
            (NOT(used[slot]), ""),
            (AND(has_names, is_blank(own.name)), "Give the line's name."),
            (is_blank(own.time), "Give the time: a date or a number."),
            (stems[slot].equals(_UNREADABLE), "Not read as a date." + _TYPE_A_DATE),
            (unlike, "Time unlike row " & (columns.header_row + lines[-1]) & "'s." + _TYPE_A_DATE),
            (NOT(ISNUMBER(actions[-1])), "Under “Acted?”, put yes, no or nothing."),
            otherwise="",
        )
        problems.append(let("problem", problem))
    all_ranks = span(ranks)
    places = [
        record.let("place", RANK(rank, all_ranks, 1)) for record, rank in zip(records, ranks, strict=True)
    ]
    rows = _sorted(book, columns, span(places), span(lines), all_times, span(actions), span(problems))
    return Order(rows, places, span([row.series for row in rows]))


def _typed(record: Record, columns: Columns, slot: int) -> _Typed:
    number = record.let("row", columns.header_row + slot)

    def cell(label: str, column: Formula) -> Formula:
        content = ITEM(column, number)
        text = TRIM(SUBSTITUTE(content, "\xa0", " "))
        return record.let(label, IFERROR(IF(ISNUMBER(content), content, text), _UNREADABLE))

    figures = row_of(columns.figures, number)
    # The first two cases only save time.
    has_figures = first_of(
        (COUNT(figures) > 0, True),
        (COUNTA(figures).equals(0), False),
        otherwise=IFERROR(visibly_filled(figures) > 0, True),
    )
    return _Typed(
        number,
        cell("line", columns.line),
        cell("time", columns.time),
        cell("action", columns.acted),
        record.let("has figures", has_figures),
    )


def _is_used(record: Record, typed: _Typed, has_names: Formula) -> Formula:
    """A time and a line without figures are a missed check. Either alone was only filled in ahead."""
    missed = AND(typed.time.differs(""), OR(typed.name.differs(""), NOT(has_names)))
    return record.let("used", OR(typed.has_figures, typed.acted.differs(""), missed))


def _line_key(record: Record, typed: _Typed, used: Formula) -> Formula:
    key = UPPER(LEFT(typed.name, _LONGEST_NAME))
    for wildcard, stand_in in _STAND_INS.items():
        key = SUBSTITUTE(key, wildcard, stand_in)
    return record.let("line's key", IF(used, "line " & key, "none"))


def _time(record: Record, typed: Formula) -> tuple[Formula, Formula]:
    """The words before a time's number, as in "week 12", and that number. A date has no words."""
    is_text = AND(NOT(ISNUMBER(typed)), typed.differs(""))
    is_iso = AND(LEN(typed).equals(10), (MID(typed, 5, 1) & MID(typed, 8, 1)).equals("--"))
    as_date = IFERROR(DATE(VALUE(LEFT(typed, 4)), VALUE(MID(typed, 6, 2)), VALUE(RIGHT(typed, 2))), "")
    plain = record.let("time, if a number", IF(is_text, IF(is_iso, as_date, ""), typed))
    not_digits = [
        (NOT(_starts_with_digit(RIGHT(_UNREADABLE & typed, place + 1))), place)
        for place in range(MOST_DIGITS)
    ]
    unmarked = reduce(lambda text, mark: SUBSTITUTE(text, mark, ""), DATE_MARKS, typed)
    unread_date = AND(_starts_with_digit(typed), LEN(typed) - LEN(unmarked) > 1)
    digits = first_of((ISNUMBER(plain), 0), (unread_date, 0), *not_digits, otherwise=MOST_DIGITS)
    digits = record.let("its last digits", digits)
    stem = first_of(
        (ISNUMBER(plain), ""),
        (digits > 0, TRIM(UPPER(LEFT(typed, LEN(typed) - digits)))),
        otherwise=_UNREADABLE,
    )
    # A time that cannot be read comes first, since it may be before any of the others.
    value = first_of((ISNUMBER(plain), plain), (digits > 0, VALUE(RIGHT(typed, digits))), otherwise=-1e300)
    return record.let("time's words", stem), record.let("time's number", value)


def _starts_with_digit(text: Formula) -> Formula:
    return ISNUMBER(FIND(LEFT(text & _UNREADABLE, 1), "0123456789"))


def _action(typed: Formula) -> Formula:
    """YES, NO, UNRECORDED, or text if it is none of them."""
    said = typed & ""
    meanings: Sequence[tuple[Term, Term]] = [
        (OR(*(said.equals(word) for word, means in ACTED_WORDS.items() if means == acted)), code)
        for acted, code in ((True, YES), (False, NO))
    ]
    return first_of((is_blank(typed), UNRECORDED), *meanings, otherwise=_UNREADABLE)


def _sorted(
    book: Book,
    columns: Columns,
    places: Formula,
    lines: Formula,
    times: Formula,
    actions: Formula,
    problems: Formula,
) -> list[Row]:
    count = len(places.value)
    rows: list[Row] = []
    for place, record in enumerate(Records(book, "Checks", count).rows, 1):
        let = record.let
        slot = let("slot", POSITION(place, places, 0))
        series, time = let("series", ITEM(lines, slot)), let("time", ITEM(times, slot))
        first = let("first of its line", series.differs(rows[-1].series) if rows else True)
        used, problem = let("used", series <= count), ITEM(problems, slot)
        if rows:
            twice = AND(used, NOT(first), time.equals(rows[-1].time), is_blank(problem))
            problem = IF(twice, "Row " & rows[-1].number & " has the same line and time.", problem)
        number = let("row", columns.header_row + slot)
        acted = let("acted", ITEM(actions, slot))
        rows.append(Row(record, number, used, series, first, time, acted, let("problem", problem)))
    return rows
