"""The sheet Now: what to do for each line, the most urgent first."""

from collections.abc import Callable, Sequence

from xladdin_generator.logbook.lines import MOST_LINES, LineStatus
from xladdin_generator.logbook.log_sheet import highlight_verdicts
from xladdin_generator.xlsx.book import Area, Sheet
from xladdin_generator.xlsx.formula import Formula, Term

WIDTHS = (14, 12, 9, 84, 2, 15, 18, 34)
HEADER = 5
_LINE, _CHECKED, _VERDICT, _ADVICE = range(1, 5)
NAMES = Area(HEADER + 1, _LINE, HEADER + MOST_LINES, _LINE)

Live = Callable[[Term], Formula]
"""Makes a result fit to be stored: it follows the first edit, and is empty while the log is broken."""


def fill_now(
    sheet: Sheet, lines: Sequence[LineStatus], title: Formula, headline: Formula, notice: Formula, live: Live
) -> None:
    last = len(WIDTHS)
    sheet.put(1, 1, title, "title")
    sheet.band(2, 1, last, headline, "verdict", "log_headline")
    shown = sheet.band(3, 1, last, notice, "text", "log_notice")
    sheet.highlight(Area(3, 1, 3, last), shown.differs(""), "warning")
    sheet.heights |= {1: 27, 2: 30, 4: 6}
    sheet.row(HEADER, _LINE, ["Line", "Last check", "Verdict", "What to do now"], "header")
    for row, line in enumerate(lines, HEADER + 1):
        sheet.heights[row] = 30
        sheet.row(
            row, _LINE, [*map(live, (line.name, line.checked, line.verdict, line.advice))], "text wrapped"
        )
    body = NAMES._replace(right=_ADVICE)
    highlight_verdicts(sheet, body, _VERDICT)
    sheet.book.define("log_now", sheet.reference(body, ""))
