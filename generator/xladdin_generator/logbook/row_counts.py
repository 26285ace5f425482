"""A row's count and size as a check, and the warning on a size that looks mistyped."""

from collections.abc import Sequence
from typing import NamedTuple

from xladdin_generator.logbook.contents import FIGURE_HEADINGS, WILD_SIZE, WILD_SIZE_COUNT, Measure
from xladdin_generator.logbook.filtering.check_evidence import Events, FaultyItems
from xladdin_generator.logbook.line_columns import LineColumns
from xladdin_generator.logbook.ordering import Order, Row
from xladdin_generator.logbook.row_readings import RowFigures
from xladdin_generator.xlsx.formula import Formula, Term
from xladdin_generator.xlsx.functions import AND, IF, IFERROR, INT, ISNUMBER, NOT, TRIM, first_of, is_blank
from xladdin_generator.xlsx.lookups import HIGHEST, ITEM, MEDIAN


class _Counted(NamedTuple):
    problem: Formula
    sound: Formula
    """Whether the row has a count and no problem. If not, `found` is 0 and `size` is 1."""
    found: Formula
    size: Formula


def counts_found(
    order: Order, counts: Formula, sizes: Formula, target: Formula, measure: Measure
) -> list[RowFigures]:
    """`counts` and `sizes` are whole columns. A row without a count is a missed check."""
    samples = [_counted(row, counts, sizes, measure) for row in order.rows]
    evidence = FaultyItems if measure is Measure.COUNTS else Events
    left_out = f"Left out: “{FIGURE_HEADINGS[measure][1]}” is very large. A typing error?"
    return [
        RowFigures(
            problem=problem,
            obstacle=left_out,
            warning="",
            seen=row.record.let("seen", AND(sound, NOT(wild))),
            level=row.record.let("level", IF(sound, count / size, "")),
            observation=evidence(count, size, target),
            inconclusive=wild,
        )
        for row, (problem, sound, count, size), wild in zip(
            order.rows, samples, _wild_sizes(order, samples), strict=True
        )
    ]


def _counted(row: Row, counts: Formula, sizes: Formula, measure: Measure) -> _Counted:
    let = row.record.let
    count, size = ITEM(counts, row.number), ITEM(sizes, row.number)
    count_name, size_name = (f"“{heading}”" for heading in FIGURE_HEADINGS[measure])
    counted = let("counted", AND(row.used, IFERROR(TRIM(count).differs(""), True)))
    cases: list[tuple[Term, Term]] = [
        (row.problem.differs(""), row.problem),
        (NOT(counted), ""),
        (NOT(_is_whole(count, 0)), f"{count_name} must be a whole number, 0 or more."),
    ]
    if measure is Measure.COUNTS:
        cases += [
            (NOT(_is_whole(size, 1)), f"{size_name} must be a whole number, 1 or more."),
            (count > size, f"{count_name} is larger than {size_name}."),
        ]
    else:
        cases.append((IF(ISNUMBER(size), size <= 0, True), f"{size_name} must be a number above 0."))
    problem = let("any problem", first_of(*cases, otherwise=""))
    sound = let("sound", AND(counted, is_blank(problem)))
    return _Counted(problem, sound, let("count", IF(sound, count, 0)), let("size", IF(sound, size, 1)))


def _is_whole(cell: Formula, least: int) -> Formula:
    return IF(ISNUMBER(cell), AND(cell >= least, cell.equals(INT(cell))), False)


def _wild_sizes(order: Order, samples: Sequence[_Counted]) -> list[Formula]:
    """The rule of a report over time: the size is far above the line's usual one, yet the count is not."""
    columns = LineColumns(order)
    sizes = columns.summaries("usual size", MEDIAN, (IF(own.sound, own.size, -1) for own in samples))
    of_usual_size = (
        IF(AND(own.sound, own.size <= size), own.found, -1) for own, size in zip(samples, sizes, strict=True)
    )
    counts = columns.summaries("usual count", HIGHEST, of_usual_size)
    return [
        row.record.let(
            "wild size", AND(own.sound, own.size >= WILD_SIZE * size, own.found < WILD_SIZE_COUNT * count)
        )
        for row, own, size, count in zip(order.rows, samples, sizes, counts, strict=True)
    ]
