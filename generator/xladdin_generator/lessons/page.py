"""A lesson's sheet, from the top down: a question, a guess, cells, results, pictures and a takeaway."""

import re
import textwrap
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from xladdin.functions.inputs import Input
from xladdin_generator.formulas.fields import entry, is_allowed
from xladdin_generator.workbook.chart_data import x_data, y_data
from xladdin_generator.workbook.copies import guard_copies
from xladdin_generator.workbook.decision import Tools
from xladdin_generator.workbook.display import Display
from xladdin_generator.workbook.sheet_arithmetic import filled
from xladdin_generator.xlsx.book import Area, Chart, Series, Validation
from xladdin_generator.xlsx.formula import Formula, Term, term
from xladdin_generator.xlsx.functions import AND, FIXED, IF, IFERROR, NA, NOT, OR, first_of, is_blank
from xladdin_generator.xlsx.theme import AUTO

# An axis that follows its data may run on past 100%. It has no labels there.
CHANCE_AXIS = '[>1]"";0%'

_WIDTHS = (36, *[10] * 12)
_LAST, _MIDDLE, _PANEL = len(_WIDTHS), 5, 4
_LINE_LENGTH, _HELP_LENGTH = 180, 95
# In points: a row, and what fits on a landscape page at the scale that the widths give.
_ROW_HEIGHT, _PAGE_HEIGHT = 16.5, 590
# A line does not break inside an equation.
_OPERATOR = re.compile(" ([=<≤+−]) ")
_CHART_ROWS, _MOST_CHART_ROWS = 15, 21
_NO_PROBLEM = Display(term(""))


class Column(NamedTuple):
    heading: str
    number_format: str = AUTO
    style: str = "result"


def printed(number_format: str) -> Column:
    """A column of a paper's own figures."""
    return Column("Printed", number_format, "aside number")


def percent(chance: Formula) -> Formula:
    return IF(chance < 1e-4, "under 0.01", FIXED(100 * chance, IF(chance < 0.1, 2, 1))) & "%"


def _is_usable(item: Input, cell: Formula) -> Formula:
    allowed = is_allowed(item, cell)
    return OR(is_blank(cell), allowed) if item.default == np.inf else allowed


class Page:
    def __init__(self, tools: Tools, name: str, title: str, show_answers: Formula) -> None:
        """Until `show_answers` holds, each answer waits for a guess."""
        self.tools, self._show_answers = tools, show_answers
        self.sheet = tools.book.add(name, _WIDTHS)
        self.block = tools.workings.block(self.sheet.name)
        self.constants = tools.workings.constants
        self.display = _NO_PROBLEM
        self.sheet.put(1, 1, title, "title")
        self.sheet.heights[1] = 27
        self._row = self._top = 2
        self._answer_row = self._right = 0
        self._awaits_guess = term(False)
        self._name = ""
        self._explained: set[str] = set()
        self._block_starts: list[int] = []

    def setting(self, text: str) -> None:
        """What the class must know before the first question."""
        self._lines(text, "text")
        self.sheet.heights[self.next_row()] = 6

    def ask(self, name: str, question: str, guess: str = "Yes or no?") -> None:
        """Start a part of the lesson, with the cells `name_guess` and, once it is known, `name_answer`."""
        row, sheet = self._row, self.sheet
        self._block_starts.append(row)
        sheet.band(row, 1, _LAST, question, "verdict")
        sheet.put(row + 1, 1, "Your guess", "flag")
        guessed = sheet.put(row + 1, 2, None, "entry", name=f"{name}_guess")
        sheet.put(row + 1, 3, guess, "note")
        rule = {"type": "textLength", "operator": "lessThanOrEqual", "formula1": "100"}
        sheet.validations.append(
            (Area(row + 1, 2, row + 1, 2), Validation(rule, "Your guess", guess, "Keep it short."))
        )
        waiting = self.block.let("awaits a guess", AND(is_blank(guessed), NOT(self._show_answers)))
        # A conditional format reaches another sheet only through a name.
        self._awaits_guess = self.tools.book.define(f"{name}_awaits_guess", waiting)
        self._name, self._answer_row = name, row + 2
        sheet.heights |= {row: 30, row + 1: 21, row + 2: 21, row + 3: 6}
        self._row = self._top = row + 4
        self._right = 0

    def answer(self, template: str, **fields: Term) -> None:
        problem = self.tools.book.define(f"{self._name}_problem", self.display.problem)
        sentence = first_of(
            (problem.differs(""), problem),
            (self._awaits_guess, "Type your guess in the box above, and the answer shows."),
            otherwise=IFERROR(
                filled(template, **fields), "These inputs are beyond what the formulas can solve."
            ),
        )
        self.sheet.band(self._answer_row, 1, _LAST, sentence, "reason", f"{self._name}_answer")
        self.sheet.highlight(
            Area(self._answer_row, 1, self._answer_row, _LAST), problem.differs(""), "warning"
        )

    def inputs(self, prefix: str, *stated: tuple[Input, Any]) -> list[Formula]:
        """Cells to change, named `prefix_input`. Results wait until each holds an allowed value."""
        self._header("Change these", [Column("Value"), Column(""), Column("")])
        cells = []
        for item, value in stated:
            row = self.next_row()
            self.sheet.put(row, 1, ": ".join(filter(None, [item.label, item.symbol])))
            cells.append(entry(self.sheet, row, 2, item, value, f"{prefix}_{item.name}"))
            self.sheet.put(row, 3, item.unit or None)
            for line in textwrap.wrap(item.help, _HELP_LENGTH) if item.help not in self._explained else ():
                self.sheet.put(self._row, 1, line, "note")
                self.sheet.heights[self.next_row()] = 13.5
            self._explained.add(item.help)
        self.sheet.heights[self.next_row()] = 6
        self.require(
            *(
                (_is_usable(item, cell), f"{item.label.strip()} must be {item.allowed}.")
                for (item, _), cell in zip(stated, cells, strict=True)
            )
        )
        return cells

    def require(self, *rules: tuple[Formula, Term]) -> None:
        """Show a rule's message, and no results, while its condition fails."""
        earlier = self.display.problem
        broken = first_of(*((NOT(IFERROR(holds, False)), text) for holds, text in rules), otherwise="")
        self.display = Display(self.block.let("problem", IF(is_blank(earlier), broken, earlier)))

    def forget_inputs(self) -> None:
        """What follows does not depend on the cells so far."""
        self.display = _NO_PROBLEM

    def results(self, heading: str = "Results") -> None:
        self._header(heading, [Column("Value")])

    def result(self, label: str, value: Term, name: str, number_format: str = AUTO) -> Formula:
        row = self.next_row()
        self.sheet.put(row, 1, label, "label")
        self.cover(Area(row, 2, row, 2))
        return self.sheet.put(row, 2, self.display.number(value), "result", number_format, name)

    def cover(self, area: Area) -> None:
        """Hide these cells until the question above them has a guess."""
        if self._name:
            self.sheet.highlight(area, self._awaits_guess, "covered")

    def table(self, heading: str, columns: Sequence[Column], name: str) -> "LessonTable":
        self._header(heading, columns)
        return LessonTable(self, columns, name, self._row)

    def next_row(self) -> int:
        self._row += 1
        return self._row - 1

    def beside(self, chart: Chart) -> None:
        """A picture to the right of what follows the question or the last picture."""
        bottom = self._top + min(max(self._row - self._top, _CHART_ROWS), _MOST_CHART_ROWS) - 1
        self.sheet.charts.append((Area(self._top, self._right + 2, bottom, _LAST), self._drawable(chart)))
        self._row = self._top = max(self._row, bottom + 1) + 1

    def side_by_side(self, left: Chart, right: Chart) -> None:
        # A page that started on the pictures' edge would leave that edge on the page before.
        self._block_starts.append(self._row - 1)
        bottom = self._row + _CHART_ROWS - 1
        self.sheet.charts += [
            (Area(self._row, 1, bottom, _MIDDLE), self._drawable(left)),
            (Area(self._row, _MIDDLE + 1, bottom, _LAST), self._drawable(right)),
        ]
        self._row = bottom + 2

    def takeaway(self, text: str, exercise: str) -> None:
        self._block_starts.append(top := self._row)
        self._lines(f"Takeaway: {text}", "reason")
        self._lines(f"Try this: {exercise}", "text")
        self.cover(Area(top, 1, self._row - 1, _LAST))
        self._row = self._top = self._row + 1

    def notes(self, *notes: str) -> None:
        self._block_starts.append(self._row)
        for note in notes:
            self._lines(note, "note")
        self._row += 1

    def skip(self) -> None:
        self._row += 1

    def finish(self) -> None:
        """Break the printed pages between blocks, and keep a copy of the sheet from showing these results."""
        charts = [area for area, _ in self.sheet.charts]
        starts = [row for row in self._block_starts if not any(own.top < row <= own.bottom for own in charts)]
        top = 1
        for start, end in pairwise([*starts, self._row - 1]):
            if sum(self.sheet.heights.get(row, _ROW_HEIGHT) for row in range(top, end)) > _PAGE_HEIGHT:
                self.sheet.page_breaks.append(top := start)
        guard_copies(self.tools.workings, self.sheet)

    def line(self, name: str, x: Term, y: Term, look: str = "main") -> Series:
        """Unusable inputs leave the picture empty."""
        return Series(name, self.x(x), y_data(self.block, y, is_blank(self.display.problem)), look)

    def x(self, values: Term) -> Formula:
        return x_data(self.block, term(values))

    def dot(self, name: str, x: Term, y: Term, look: str = "observed") -> Series:
        return self.line(name, x, y, look)._replace(points=True)

    def upright(self, name: str, x: Formula, bottom: Term, top: Term, label: str = "r") -> Series:
        ends = self.constants("ends", [0, 1])
        line = self.line(name, x + 0 * ends, IF(ends.equals(0), bottom, top), "marker")
        return line._replace(label=label, listed=False)

    def _drawable(self, chart: Chart) -> Chart:
        """Excel raises an alert at every redraw while a logarithmic axis has a value of 0 or less."""
        series = []
        for own in chart.series:
            x = x_data(self.block, IF(own.x > 0, own.x, 1)) if chart.log_x else own.x
            y = y_data(self.block, IF(own.y > 0, own.y, NA())) if chart.log_y else own.y
            series.append(own._replace(x=x, y=y))
        return chart._replace(series=series)

    def _header(self, heading: str, columns: Sequence[Column]) -> None:
        headings = [column.heading or None for column in columns]
        row = self.next_row()
        # A question stays on one page with what follows it.
        if row != self._answer_row + 2:
            self._block_starts.append(row)
        self.sheet.put(row, 1, heading, "header")
        self.sheet.row(row, 2, headings, "header number")
        self._right = max(self._right, len(headings) + 1)
        for column in range(1, len(headings) + 2):
            self.sheet.fit(row, column)

    def _lines(self, text: str, style: str) -> None:
        # Without merged cells, a paragraph takes a row for each line.
        for line in textwrap.wrap(_OPERATOR.sub("\xa0\\1\xa0", text), _LINE_LENGTH):
            self.sheet.band(self.next_row(), 1, _LAST, line, style)


class LessonTable:
    """Rows under a header. The figures, without the labels, carry the table's name."""

    def __init__(self, page: Page, columns: Sequence[Column], name: str, top: int) -> None:
        self._page, self._columns, self._name, self._top = page, columns, name, top
        self._row, self._filled = top - 1, 0

    def row(self, label: str, *values: Any) -> list[Formula]:
        self._start(label, "General")
        return self.more(*values)

    def row_for(self, symbol: str, value: float, number_format: str = "General") -> Formula:
        """Start a row whose label is a number that its formulas use."""
        return self._start(value, f'"{symbol} = "{number_format}')

    def _start(self, label: Term, number_format: str) -> Formula:
        self._row, self._filled = self._page.next_row(), 0
        return self._page.sheet.put(self._row, 1, label, "label", number_format)

    def more(self, *values: Any) -> list[Formula]:
        """Go on with the row, and return the new cells."""
        cells = []
        for value in values:
            _, number_format, style = self._columns[self._filled]
            shown = self._page.display.number(value) if isinstance(value, Formula) else value
            cells.append(self._page.sheet.put(self._row, self._filled + 2, shown, style, number_format))
            self._filled += 1
        return cells

    def __enter__(self) -> "LessonTable":
        return self

    def __exit__(self, *_: object) -> None:
        sheet, figures = self._page.sheet, Area(self._top, 2, self._row, len(self._columns) + 1)
        sheet.book.define(self._name, sheet.reference(figures, ""))
        self._page.cover(figures)
