"""The sheet Log: a row for each check, with its results on the left and what is typed on the right."""

from collections.abc import Sequence
from datetime import datetime, time
from typing import Any, NamedTuple

import numpy as np
from openpyxl.utils import get_column_letter
from openpyxl.utils.datetime import to_excel

from xladdin_generator.logbook.contents import FIGURE_HEADINGS, Entry, Measure, Typed
from xladdin_generator.logbook.ordering import Columns
from xladdin_generator.xlsx.book import Area, Book, Sheet, Validation
from xladdin_generator.xlsx.formula import Formula
from xladdin_generator.xlsx.functions import IF, IFERROR, is_blank
from xladdin_generator.xlsx.lookups import ITEM, own_row

HEADER = 3
VERDICT, WHY, LEVEL, CHANCE, LOSS, ACTED, TIME, LINE, FIGURES = range(1, 10)
TIME_HEADING = "Time"
FIX = "fix"
_AMOUNT = "[>=1]0.00##;General"
_LEVEL_FORMATS = {Measure.READINGS: _AMOUNT, Measure.COUNTS: "0.00%", Measure.EVENTS: _AMOUNT}
_MONEY = "[>=100]#,##0;[>=1]0.0;0.000"
_HINT = "Type or paste in the yellow columns. Time is a date or a number. A new name starts a line."
_ACTED = Validation(
    {"type": "list", "formula1": '"yes,no"'}, "Acted?", "", "Choose yes or no, or leave it blank."
)
_NUMBER = Validation(
    {"type": "decimal", "operator": "between", "formula1": "-1E+30", "formula2": "1E+30"},
    "Not a number",
    "",
    "Enter a number, or leave the cell blank.",
)


class RowResults(NamedTuple):
    """A row's results, or the ranges that hold all rows' results."""

    verdict: Formula
    why: Formula
    level: Formula
    chance: Formula
    loss: Formula


class LogSheet:
    def __init__(self, book: Book, measure: Measure, entries: Sequence[Entry], rows: int) -> None:
        """Writes all but the results."""
        headings = FIGURE_HEADINGS[measure]
        self.measure, self.rows, self.remark = measure, rows, FIGURES + len(headings)
        widths = (10, 43, 10, 12, 12, 9, 16, 12, *[10] * len(headings), 30)
        self.sheet = sheet = book.add("Log", widths, freeze=f"B{HEADER + 1}", landscape=False)
        # No print area follows the filled cells, and the readings' columns would triple the pages.
        sheet.printed_columns = LINE if measure is Measure.READINGS else None
        sheet.filter = Area(HEADER, 1, HEADER + rows, self.remark)
        sheet.put(1, 1, "Log", "title")
        sheet.heights |= {1: 27, HEADER: 42}
        level = "Mean" if measure is Measure.READINGS else "Rate"
        sheet.row(HEADER, VERDICT, ["Verdict", "Why"], "header")
        sheet.row(HEADER, LEVEL, [level, "Chance nothing is wrong", "Expected loss"], "header number")
        sheet.row(HEADER, ACTED, ["Acted?", TIME_HEADING, "Line", *headings, "Remark"], "header")
        for row, typed in enumerate([*entries, *[Entry()] * (rows - len(entries))], HEADER + 1):
            self._write(row, typed)
        sheet.validations += [(self._body(ACTED), _ACTED), (self._body(FIGURES, self.remark - 1), _NUMBER)]
        named = {"time": TIME, "group": LINE, "acted": ACTED, "remark": self.remark, "verdict": VERDICT}
        named |= {"posterior_null": CHANCE, "expected_loss": LOSS}
        areas = {name: self._body(column) for name, column in named.items()}
        if measure is Measure.READINGS:
            areas["values"] = self._body(FIGURES, self.remark - 1)
        else:
            areas |= {"count": self._body(FIGURES), "size": self._body(FIGURES + 1)}
        for name, area in areas.items():
            book.define(f"log_{name}", sheet.reference(area, ""))

    def columns(self, header_row: Formula) -> Columns:
        figures = self.whole(FIGURES, self.remark - 1)
        return Columns(
            header_row,
            self.whole(TIME),
            self.whole(LINE),
            figures,
            self.whole(ACTED),
            self.whole(self.remark),
        )

    def whole(self, left: int, right: int | None = None) -> Formula:
        """Whole columns."""
        rows = [
            [self._value(row, column) for column in range(left, (right or left) + 1)]
            for row in range(1, HEADER + self.rows + 1)
        ]
        address = f"${get_column_letter(left)}:${get_column_letter(right or left)}"
        return Formula(self.sheet.prefix + address, rows if right else [cell for (cell,) in rows])

    def time_heading(self) -> Formula:
        return self.sheet.reference(Area(HEADER, TIME, HEADER, TIME), TIME_HEADING)

    def verdicts_shown(self) -> Formula:
        """From the header to just below the last row, so that it takes in every inserted row."""
        area = Area(HEADER, VERDICT, HEADER + self.rows + 1, VERDICT)
        return self.sheet.reference(
            area, [self._value(row, VERDICT) for row in range(area.top, area.bottom + 1)]
        )

    def show(self, results: RowResults, header_row: Formula, problem: Formula) -> None:
        """Every row has the same formulas, which find their results by the row's number."""
        looks = (
            ("label", "General"),
            ("label", "General"),
            ("result", _LEVEL_FORMATS[self.measure]),
            ("result", "0.0%"),
            ("result", _MONEY),
        )
        for row in range(HEADER + 1, HEADER + self.rows + 1):
            for column, (cells, look) in enumerate(zip(results, looks, strict=True), VERDICT):
                result = IFERROR(ITEM(cells, own_row(row) - header_row), "")
                self.sheet.put(row, column, IF(is_blank(problem), result, ""), *look)
        highlight_verdicts(self.sheet, self._body(VERDICT, WHY), VERDICT)

    def round_levels(self, decimals: Formula) -> None:
        """`decimals` is a defined name. A share of items keeps its format."""
        if self.measure is not Measure.COUNTS:
            self.sheet.live_decimals.append((self._body(LEVEL), decimals))

    def announce(self, message: Formula) -> None:
        shown = self.sheet.put(2, 1, IF(is_blank(message), _HINT, message), "note")
        self.sheet.highlight(Area(2, 1, 2, LINE), shown.differs(_HINT), "warning")

    def _body(self, left: int, right: int | None = None) -> Area:
        return Area(HEADER + 1, left, HEADER + self.rows, right or left)

    def _value(self, row: int, column: int) -> Any:
        cell = self.sheet.cells.get((row, column))
        return np.float64(cell.value) if cell and isinstance(cell.value, float) else cell and cell.value

    def _write(self, row: int, typed: Entry) -> None:
        figures = [*typed.figures, *[None] * (self.remark - FIGURES - len(typed.figures))]
        for column, content in enumerate(
            [typed.acted, typed.time, typed.line, *figures, typed.remark], ACTED
        ):
            style = "entry" if FIGURES <= column < self.remark else "entry words"
            self.sheet.put(row, column, *_as_cell(content, style))


def _as_cell(content: Typed, style: str) -> tuple[float | str | None, str, str]:
    if not isinstance(content, datetime):
        return content, style, "General"
    return float(to_excel(content)), style, "yyyy-mm-dd" if content.time() == time() else "yyyy-mm-dd hh:mm"


def highlight_verdicts(sheet: Sheet, area: Area, column: int) -> None:
    """Colour each row of `area` by the verdict in `column`."""
    verdict = Formula(f"${get_column_letter(column)}{area.top}", "")
    for word, style in ("act", "act"), (FIX, "warning"), ("think", "think"), ("unsure", "think"):
        sheet.highlight(area, verdict.equals(word), style)
