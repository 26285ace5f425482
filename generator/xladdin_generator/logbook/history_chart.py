"""The chart on the sheet Now: the latest checks of the line that the user picks."""

from typing import NamedTuple

from xladdin_generator.formulas.workings import Block
from xladdin_generator.logbook.answers_sheet import Given
from xladdin_generator.logbook.contents import FIRST_DATE, LAST_DATE, Measure
from xladdin_generator.logbook.filtering.chain import YES
from xladdin_generator.logbook.filtering.records import Record, Records, span
from xladdin_generator.logbook.lines import Overview, Sequenced
from xladdin_generator.logbook.now_sheet import HEADER, NAMES, WIDTHS, Live
from xladdin_generator.xlsx.book import Area, Chart, Series, Sheet, Validation
from xladdin_generator.xlsx.formula import Formula
from xladdin_generator.xlsx.functions import IF, IFERROR, ISNUMBER, MAX, MIN, NA, TRIM, is_blank
from xladdin_generator.xlsx.lookups import ITEM, POSITION

MOST_POINTS = 60
_LEFT, _ROWS = 6, 10
_TIME_FORMAT = f"[<{FIRST_DATE}]General;[>{LAST_DATE}]General;d mmm"


class _ChartPoint(NamedTuple):
    """An error leaves a gap."""

    time: Formula
    level: Formula
    target: Formula
    think: Formula
    act: Formula
    acted: Formula


def add_chart(
    sheet: Sheet, block: Block, overview: Overview, given: Given, measure: Measure, live: Live
) -> None:
    checks, lines = overview.checks, overview.lines
    rank = _picked(sheet, block, overview)
    last = block.let("last point", ITEM(span([line.last for line in lines]), rank))
    start = POSITION(ITEM(checks.series, last), checks.series, 0)
    first = block.let("first point", MAX(start, last - (MOST_POINTS - 1)))
    records = Records(sheet.book, "Chart", MOST_POINTS, stores_results=True).rows
    # The last check repeats, since LibreOffice misplaces a series with errors among its times.
    places = [
        record.let("place", live(IFERROR(MIN(first + step, last), ""))) for step, record in enumerate(records)
    ]
    points = [
        _point(record, place, checks, given.target) for record, place in zip(records, places, strict=True)
    ]
    drawn = _ChartPoint(*map(span, zip(*points, strict=True)))
    # LibreOffice reads an axis title only when it opens the file, so the live words name the series.
    name, unit = ITEM(span([line.name for line in lines]), rank), given.words["unit"]
    y_title = "Mean" if measure is Measure.READINGS else "Rate"
    with_unit = IF(is_blank(name), y_title, name) & IF(is_blank(unit), "", " (" & unit & ")")
    label = records[0].let("name", IF(ISNUMBER(places[0]), with_unit, "no checks"))
    series = [
        Series(label, drawn.time, drawn.level, "context"),
        Series("target", drawn.time, drawn.target, "second"),
        Series("think", drawn.time, drawn.think, "think", points=True),
        Series("act", drawn.time, drawn.act, "act", points=True),
        Series("you acted", drawn.time, drawn.acted, "second", points=True),
    ]
    y_format = "0.0%" if measure is Measure.COUNTS else "General"
    chart = Chart("The latest checks", "Time", y_title, series, y_format, _TIME_FORMAT)
    sheet.charts.append((Area(HEADER + 1, _LEFT, HEADER + _ROWS, len(WIDTHS)), chart))


def _picked(sheet: Sheet, block: Block, overview: Overview) -> Formula:
    """Write the cell in which a line is picked, and return that line's rank."""
    sheet.put(HEADER, _LEFT, "Chart of line", "header")
    picked = sheet.put(HEADER, _LEFT + 1, None, "entry words", name="log_picked")
    sheet.put(HEADER, _LEFT + 2, "Blank shows the first line.", "note")
    rule = {"type": "list", "formula1": NAMES.address("$")}
    choice = Validation(rule, "Chart of line", "", "Choose a line from the list.")
    sheet.validations.append((Area(HEADER, _LEFT + 1, HEADER, _LEFT + 1), choice))
    wanted = block.let("picked", TRIM(picked & ""))
    ranks = (line.name.equals(wanted) * rank for rank, line in enumerate(overview.lines, 1))
    return block.let("its rank", IF(is_blank(wanted), 1, MAX(1, *ranks)))


def _point(record: Record, place: Formula, checks: Sequenced, target: Formula) -> _ChartPoint:
    let = record.let
    time = let("time", IF(ISNUMBER(place), MAX(ITEM(checks.time, place), 0), 0))
    figure, verdict = ITEM(checks.shown.level, place), ITEM(checks.shown.verdict, place)
    level = let("level", IF(ISNUMBER(figure), figure, NA()))
    return _ChartPoint(
        time,
        level,
        let("target", IF(ISNUMBER(place), target, NA())),
        let("think", IF(verdict.equals("think"), level, NA())),
        let("act", IF(verdict.equals("act"), level, NA())),
        let("acted", IF(ITEM(checks.acted, place).equals(YES), target, NA())),
    )
