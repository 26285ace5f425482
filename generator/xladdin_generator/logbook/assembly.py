"""The log workbook, put together."""

from collections.abc import Sequence

import numpy as np

from xladdin.advice.arithmetic import ENDLESS
from xladdin_generator.formulas.workings import Block, Workings
from xladdin_generator.logbook import answers_sheet, now_sheet
from xladdin_generator.logbook.about_sheet import add_about
from xladdin_generator.logbook.answers_sheet import Given, fill_answers, typed_answers
from xladdin_generator.logbook.contents import Entry, Measure, Setup
from xladdin_generator.logbook.filtering.chain import LiveCheck
from xladdin_generator.logbook.filtering.records import Records, span
from xladdin_generator.logbook.filtering.tracking import track
from xladdin_generator.logbook.history_chart import add_chart
from xladdin_generator.logbook.lines import Overview
from xladdin_generator.logbook.log_sheet import ACTED, FIGURES, HEADER, TIME_HEADING, LogSheet, RowResults
from xladdin_generator.logbook.now_sheet import fill_now
from xladdin_generator.logbook.ordering import Columns, Order, in_order
from xladdin_generator.logbook.results import Amounts
from xladdin_generator.logbook.row_counts import counts_found
from xladdin_generator.logbook.row_readings import RowFigures, readings_found
from xladdin_generator.logbook.standings import standings
from xladdin_generator.xlsx.book import Book
from xladdin_generator.xlsx.formula import Formula, Term
from xladdin_generator.xlsx.functions import IF, IFERROR, MAX, SUM, first_of, is_blank
from xladdin_generator.xlsx.lookups import COUNT, COUNTA, ITEM, POSITION

# The workings reach this far past the last row, for rows that are inserted.
SPARE_ROWS = 10
_NEARLY_FULL = 0.96
_DAMAGED = "A heading, column or sheet was deleted or moved. Undo that, or copy your entries into a new log."
_LOST_FORMULAS = " of the Log has lost its formulas. Copy its columns A to E from another row."
_LITTLE_ROOM = "The Log is nearly full. Keep a copy, clear the old rows' yellow cells, and move the rest up."
_FULL = "Some figures lie outside the log's rows. Move them into it, or clear old rows to make room."


@np.errstate(all="ignore")
def log_book(setup: Setup, entries: Sequence[Entry], rows: int) -> Book:
    book = Book(setup.words.title, ordinary_formulas=True)
    now = book.add("Now", now_sheet.WIDTHS)
    log = LogSheet(book, setup.measure, entries, rows)
    answers = book.add("Answers", answers_sheet.WIDTHS, one_page=True)
    add_about(book, setup)
    stored = Workings(book, "Inputs", stores_results=True)
    workings = Workings(book, "Summary", stores_results=False)
    given = fill_answers(answers, stored.block("Answers"), workings, setup)
    block = workings.block("Summary")
    header_row = block.let("header's row", Formula(f"ROW({log.time_heading().text})", np.float64(HEADER)))
    columns = log.columns(header_row)

    order = in_order(book, block, columns, rows + SPARE_ROWS)
    findings = _findings(block, log, columns, order, setup, given)
    checks = [
        LiveCheck(row.used, row.first, finding.seen, finding.observation, row.acted)
        for row, finding in zip(order.rows, findings, strict=True)
    ]
    outcomes = track(book, given.runs, checks, _limits(setup.measure, given.target), given.corners)
    amounts = Amounts(block, setup, given)
    after_each = standings(order.rows, findings, outcomes, amounts)
    overview = Overview(block, order, after_each, columns, given.words["action"])

    # LibreOffice passes no change on through an array formula that it has not yet worked out, as after
    # opening the file. So each stored result also depends on all that can be typed, by way of this cell.
    typed = [log.whole(ACTED, log.remark), typed_answers(answers), Formula("log_picked", None)]
    status = stored.block("Status")
    trouble = _trouble(block, log, columns, order, given)
    problem = status.let("problem", IFERROR(IF(COUNTA(*typed) >= 0, trouble, ""), _DAMAGED))

    def live(result: Term) -> Formula:
        return IF(is_blank(problem), result, "")

    results = _by_row(book, order, overview)
    log.show(results, header_row, problem)
    decimals = status.let("decimals", live(IFERROR(amounts.level_decimals, "")))
    log.round_levels(book.define("log_decimals", decimals))
    notices = [
        _overwritten(book, log, results.verdict, header_row),
        *overview.notices(),
        _room(block, order, rows),
    ]
    notice = live(IFERROR(block.let("notice", first_of(*notices, otherwise="")), _DAMAGED))
    log.announce(IF(is_blank(problem), notice, problem))
    headline = IF(is_blank(problem), IFERROR(block.let("headline", overview.headline()), _DAMAGED), problem)
    fill_now(now, overview.lines, given.words["title"], headline, notice, live)
    add_chart(now, block, overview, given, setup.measure, live)
    return book


def _findings(
    block: Block, log: LogSheet, columns: Columns, order: Order, setup: Setup, given: Given
) -> list[RowFigures]:
    if setup.measure is Measure.READINGS:
        return readings_found(block, columns, order, given.target, given.sd, -1 if setup.shortfall else 1)
    return counts_found(order, log.whole(FIGURES), log.whole(FIGURES + 1), given.target, setup.measure)


def _limits(measure: Measure, target: Formula) -> tuple[Term, Term] | None:
    if measure is Measure.READINGS:
        return None
    return -target, 1 - target if measure is Measure.COUNTS else ENDLESS


def _trouble(block: Block, log: LogSheet, columns: Columns, order: Order, given: Given) -> Formula:
    """What stands in the way of every verdict, or empty text."""
    figures = columns.figures
    within = Formula(
        f"INDEX({figures.text},{columns.header_row.text},1):"
        f"INDEX({figures.text},{columns.header_row.text}+{len(order.rows)},COLUMNS({figures.text}))",
        figures.value,
    )
    # This is an error once a column has been deleted.
    present = Formula("+".join(f"COLUMNS({own.text})" for own in columns[1:]), np.float64(1))
    trouble = first_of(
        (given.problem.differs(""), "On the sheet Answers: " & given.problem),
        (log.time_heading().differs(TIME_HEADING), _DAMAGED),
        (present < 1, _DAMAGED),
        (COUNT(figures) > COUNT(within), _FULL),
        otherwise="",
    )
    return block.let("trouble", trouble)


def _by_row(book: Book, order: Order, overview: Overview) -> RowResults:
    """The results in the order of the Log's rows."""
    rows = [*zip(Records(book, "Results", len(order.places)).rows, order.places, strict=True)]

    def column(label: str, cells: Formula) -> Formula:
        return span([record.let(label, IFERROR(ITEM(cells, place), "error")) for record, place in rows])

    return RowResults(*map(column, RowResults._fields, overview.checks.shown))


def _overwritten(book: Book, log: LogSheet, verdicts: Formula, header_row: Formula) -> tuple[Term, Term]:
    """Whether the Log shows another verdict than it should, and what to say then."""
    shown, cells = log.verdicts_shown(), []
    for slot, record in enumerate(Records(book, "Comparison", len(verdicts.value)).rows, 1):
        in_log = IFERROR(ITEM(shown, slot + 1) & "", "")
        cells.append(record.let("differs", ITEM(verdicts, slot).differs(in_log) * 1))
    row = POSITION(1, span(cells), 0) + header_row
    return MAX(span(cells)) > 0, "Row " & row & _LOST_FORMULAS


def _room(block: Block, order: Order, rows: int) -> tuple[Term, Term]:
    used = block.let("rows used", SUM((order.series <= len(order.rows)) * 1))
    return used > _NEARLY_FULL * rows, _LITTLE_ROOM
