"""A workbook as content: cells with roles, names, rules and charts. It checks Excel's limits as it fills."""

import re
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from openpyxl.utils import get_column_letter

from xladdin_generator.xlsx.formula import Formula

MOST_ROWS, MOST_COLUMNS = 1_048_576, 16_384
LONGEST_FORMULA, LONGEST_TEXT, LONGEST_SHEET_NAME = 8_192, 32_767, 31
_CELL_LIKE = re.compile(r"[A-Za-z]{1,3}\d+|[RrCc]|[Rr]\d*[Cc]\d*")
_TEXT_LITERAL = re.compile('"[^"]*"')


class Cell(NamedTuple):
    value: Any
    style: str
    number_format: str
    formula: str | None = None
    array: str | None = None
    """The range that an array formula fills."""


class Validation(NamedTuple):
    """`rule` holds the arguments of openpyxl's DataValidation."""

    rule: dict[str, str]
    title: str
    prompt: str
    error: str


class Series(NamedTuple):
    """`x` and `y` are references."""

    name: Formula | str
    x: Formula
    y: Formula
    line: str = "main"
    label: str = ""
    """Where the name stands beside the last point: t, b, l or r."""
    listed: bool = True
    """Whether the legend shows it."""
    points: bool = False
    """Markers and no line."""


class Chart(NamedTuple):
    title: str
    x_title: str
    y_title: str
    """Constant, since LibreOffice reads a title that is linked to a cell only when it opens the file."""
    series: Sequence[Series]
    y_format: str = "General"
    x_format: str = "General"
    log_x: bool = False
    log_y: bool = False
    y_max: float | None = None


class Area(NamedTuple):
    """Rows and columns count from 1, and the last ones are included."""

    top: int
    left: int
    bottom: int
    right: int

    def address(self, fixed: str = "") -> str:
        top, left, bottom, right = self
        first = f"{fixed}{get_column_letter(left)}{fixed}{top}"
        if top == bottom and left == right:
            return first
        return f"{first}:{fixed}{get_column_letter(right)}{fixed}{bottom}"


class LongTable(NamedTuple):
    """Rows of values that follow a sheet's cells. They are written one at a time, and never all kept."""

    looks: Sequence[tuple[str, str]]
    """Each column's style and number format."""
    length: int
    rows: Iterable[tuple[Sequence[Any], float | None]]
    """Each row's values, and its height if that is not the usual one."""


@dataclass
class Sheet:
    book: "Book"
    name: str
    widths: Sequence[float] = ()
    hidden: bool = False
    stores_results: bool = True
    """False leaves out the formulas' results, for workings that nobody reads."""
    always_recalculated: bool = False
    """Excel works it out on opening, even if it trusts the rest of the workbook."""
    landscape: bool = True
    one_page: bool = False
    """Prints on one page, and not only on one page's width."""
    printed_columns: int | None = None
    """Prints only so many columns from the left."""
    freeze: str | None = None
    repeated_row: int | None = None
    """Heads each later printed page. Frozen rows do so anyway."""
    filter: Area | None = None
    cells: dict[tuple[int, int], Cell] = field(default_factory=dict)
    long_table: LongTable | None = None
    heights: dict[int, float] = field(default_factory=dict)
    page_breaks: list[int] = field(default_factory=list)
    """The rows that start a printed page."""
    validations: list[tuple[Area, Validation]] = field(default_factory=list)
    highlights: list[tuple[Area, Formula, str]] = field(default_factory=list)
    live_decimals: list[tuple[Area, Formula]] = field(default_factory=list)
    """Each area shows as many decimals, 0 to 8, as a defined name holds."""
    charts: list[tuple[Area, Chart]] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.prefix = "'" + self.name.replace("'", "''") + "'!"

    def put(
        self,
        row: int,
        column: int,
        content: Any,
        style: str = "text",
        number_format: str = "General",
        name: str | None = None,
    ) -> Formula:
        """Fill a cell and return a reference to it. Only a `Formula` becomes one: text always stays text.

        An array, or a formula whose value is one, fills the range that starts at the cell.
        """
        is_formula = type(content) is Formula
        value = content.value if is_formula else content
        if type(value) is int:
            value = float(value)
        height, width = value.shape if type(value) is np.ndarray else (1, 1)
        area = Area(row, column, row + height - 1, column + width - 1)
        if area.bottom > MOST_ROWS or area.right > MOST_COLUMNS or (row, column) in self.cells:
            raise ValueError(f"{self.name}: row {row}, column {column} is taken or off the sheet.")
        if is_formula and value is None:
            value = 0.0
        first = value if self.stores_results or not is_formula else None
        if type(first) is np.ndarray:
            for down, values in enumerate(first.tolist(), row):
                for across, item in enumerate(values, column):
                    self.cells[down, across] = Cell(item, style, number_format)
            first = first.item(0)
        formula = self.local(content) if is_formula else None
        array = area.address() if is_formula and (content.needs_array or height * width > 1) else None
        self.cells[row, column] = Cell(first, style, number_format, formula, array)
        reference = self.reference(area, value)
        return self.book.define(name, reference) if name else reference

    def label(self, row: int, column: int, text: str, style: str = "text") -> None:
        """Fill a cell to which nothing will refer. It lies beside or above one that `put` checks."""
        self.cells[row, column] = Cell(text, style, "General")

    def attach(self, area: Area, formula: str) -> None:
        """Make the values in `area` the stored results of an array formula, in place of any smaller one."""
        first = area.top, area.left
        self.cells[first] = self.cells[first]._replace(formula=formula, array=area.address())

    def reference(self, area: Area, value: Any = None) -> Formula:
        """A reference to `area`. Without a value, it takes the numbers that the cells hold."""
        if value is None and (area.bottom > area.top or area.right > area.left):
            rows, columns = range(area.top, area.bottom + 1), range(area.left, area.right + 1)
            value = np.array([[self.cells[row, column].value for column in columns] for row in rows], float)
        return Formula(self.prefix + area.address("$"), value)

    def local(self, formula: Formula) -> str:
        """A formula's text as it stands on this sheet."""
        # Even parts lie outside string literals.
        parts = formula.text.split('"')
        parts[::2] = [part.replace(self.prefix, "") for part in parts[::2]]
        text = '"'.join(parts)
        if len(text) > LONGEST_FORMULA:
            raise ValueError(f"{self.name}: a formula has {len(text)} characters.")
        return text

    def band(
        self, row: int, left: int, right: int, content: Any, style: str, name: str | None = None
    ) -> Formula:
        """Text that runs across several columns, with no merged cells."""
        for column in range(left + 1, right + 1):
            self.put(row, column, None, style)
        return self.put(row, left, content, style, name=name)

    def row(
        self, row: int, left: int, contents: Sequence[Any], style: str, form: str = "General"
    ) -> list[Formula]:
        return [self.put(row, column, content, style, form) for column, content in enumerate(contents, left)]

    def fit(self, row: int, column: int) -> None:
        """Make a row tall enough for a cell's wrapped text. No program does so when it opens a file."""
        needed = text_height(str(self.cells[row, column].value), self.widths[column - 1])
        self.heights[row] = max(self.heights.get(row, 0), needed)

    def highlight(self, area: Area, condition: Formula, style: str) -> None:
        """Show `area` in the colours of `style` while `condition`, on this sheet's cells or names, holds."""
        if "!" in _TEXT_LITERAL.sub("", self.local(condition)):
            raise ValueError(f"Excel refuses a conditional format that names another sheet: {condition.text}")
        self.highlights.append((area, condition, style))


@dataclass
class Book:
    title: str
    sheets: list[Sheet] = field(default_factory=list)
    names: dict[str, str] = field(default_factory=dict)
    properties: dict[str, str] = field(default_factory=dict)
    """Custom document properties."""
    trusts_stored_results: bool = False
    """Excel then works a formula out only after an edit, and not when it opens the file."""
    ordinary_formulas: bool = False
    """Enters no formula as an array unless it needs to be, so that rows can be sorted and inserted."""

    def add(self, name: str, widths: Sequence[float] = (), **options: Any) -> Sheet:
        """A new last sheet, under the nearest name that Excel accepts and no other sheet has."""
        wanted = " ".join(
            re.sub(r'[\[\]:*?/\\"\x00-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)', " ", name).split()
        )
        taken = {sheet.name.casefold() for sheet in self.sheets} | {"history"}
        number, suffix = 1, ""
        while (title := _shortened(wanted, LONGEST_SHEET_NAME - len(suffix)) + suffix).casefold() in taken:
            number += 1
            suffix = f" ({number})"
        self.sheets.append(Sheet(self, title, widths, **options))
        return self.sheets[-1]

    def define(self, name: str, reference: Formula) -> Formula:
        if (
            _CELL_LIKE.fullmatch(name)
            or not name.isidentifier()
            or name.lower() in map(str.lower, self.names)
        ):
            raise ValueError(f"Excel would refuse the name {name!r}.")
        self.names[name] = reference.text
        return Formula(name, reference.value)


@lru_cache(maxsize=1_000)
def text_height(text: str, width: float) -> float:
    """Of a row that shows all of `text`, wrapped in a column of that `width`."""
    lines = len(textwrap.wrap(text, int(width * 1.05))) if len(text) > width else 1
    return min(13.5 * lines + 3, 409)


def _shortened(name: str, length: int) -> str:
    # Excel counts UTF-16 units.
    return name.encode("utf-16-le")[: 2 * length].decode("utf-16-le", "ignore").strip("' ") or "Sheet"
