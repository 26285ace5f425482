"""Hidden sheets that hold intermediate results, each under a label."""

from collections import Counter
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import numpy as np
from openpyxl.utils import column_index_from_string

from xladdin_generator.xlsx.book import Area, Book, Sheet
from xladdin_generator.xlsx.formula import Formula, Term

_Made = TypeVar("_Made")
_FIRST_ROW = 3
# A new sheet is started well before Excel's last column.
_MOST_COLUMNS = 8_000


class Workings:
    def __init__(self, book: Book, name: str, stores_results: bool) -> None:
        self._new_sheet = lambda: book.add(name, hidden=True, stores_results=stores_results)
        self.sheet = self._new_sheet()
        self._used: Counter[str] = Counter()
        self._shared: dict[Hashable, Any] = {}

    def block(self, title: str) -> "Block":
        if self._used[self.sheet.name] > _MOST_COLUMNS:
            self.sheet = self._new_sheet()
        return Block(self, title)

    def columns(self, count: int, sheet: Sheet | None = None) -> int:
        """Reserve columns, by default on the newest sheet, and return the first."""
        name = (sheet or self.sheet).name
        self._used[name] += count
        return self._used[name] - count + 1

    def constants(self, label: str, values: Any) -> Formula:
        """A column of numbers, written once however many blocks use it."""
        numbers = np.array(values, float).reshape(-1, 1)
        return self.shared(numbers.tobytes(), "Constants", lambda block: block.stack(label, numbers))

    def shared(self, key: Hashable, title: str, make: Callable[["Block"], _Made]) -> _Made:
        """What `make` writes in a block of its own, the first time that `key` is asked for."""
        if key not in self._shared:
            self._shared[key] = make(Block(self, title))
        return self._shared[key]


class Block:
    """Single results run down a pair of columns, and each array takes columns of its own."""

    def __init__(self, workings: Workings, title: str) -> None:
        self._workings, self.sheet = workings, workings.sheet
        self._column, self._row = workings.columns(2), _FIRST_ROW
        self.sheet.put(1, self._column, title, "heading")
        self.constants, self.shared = workings.constants, workings.shared

    def let(self, label: str, content: Term) -> Formula:
        self._row += 1
        self.sheet.label(self._row - 1, self._column, label)
        return self.sheet.put(self._row - 1, self._column + 1, content)

    def stack(self, label: str, *contents: Any) -> Formula:
        """Numbers, formulas and columns, one under another, as one range."""
        column, row, parts = self._heading(label, 1), _FIRST_ROW, []
        for content in contents:
            parts.append(np.asarray(self.sheet.put(row, column, content).value).ravel())
            row += parts[-1].size
        values = np.concatenate(parts, dtype=float)[:, None]
        return self._range(column, column, values)

    def table(self, label: str, content: Formula) -> list[Formula]:
        """An array of several columns, as one range for each."""
        height, width = content.value.shape
        first = self._heading(label, width)
        self.sheet.put(_FIRST_ROW, first, content)
        columns = content.value.T[:, :, None] if height > 1 else content.value[0]
        return [self._range(column, column, values) for column, values in enumerate(columns, first)]

    def side_by_side(self, **columns: Formula) -> tuple[Formula, list[Formula]]:
        """Columns of one length as one range, and each alone."""
        own = [self.stack(label, content) for label, content in columns.items()]
        last = self._workings.columns(0, self.sheet) - 1
        return self._range(last - len(own) + 1, last, np.hstack([column.value for column in own])), own

    def slice(self, column: Formula, first: int, count: int) -> Formula:
        """Part of a column that this block made."""
        number = column_index_from_string(column.text.removeprefix(self.sheet.prefix).split("$")[1])
        top = _FIRST_ROW + first
        values = column.value[first : first + count]
        area = Area(top, number, top + count - 1, number)
        return self.sheet.reference(area, values if count > 1 else values[0, 0])

    def _heading(self, label: str, width: int) -> int:
        first = self._workings.columns(width, self.sheet)
        self.sheet.label(_FIRST_ROW - 1, first, label, "header")
        return first

    def _range(self, first: int, last: int, values: Any) -> Formula:
        bottom = _FIRST_ROW + (len(values) - 1 if np.ndim(values) else 0)
        return self.sheet.reference(Area(_FIRST_ROW, first, bottom, last), values)
