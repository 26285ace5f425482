"""The column that records whether someone acted."""

from typing import Any

import numpy as np

from xladdin.errors import InputError, shown
from xladdin.functions.series import acted_in
from xladdin.inference.moments import Positions
from xladdin.numerics.quadrature import Array
from xladdin_generator.tabular.cells import Cells, distinct, folded


class RecordedActions:
    """A check may have several rows, and a yes in any of them counts."""

    def __init__(self, column: str | None) -> None:
        self.column = column
        self._filled: list[tuple[Positions, Array]] = []
        self._unreadable: dict[int, str] = {}

    def add(self, cells: Cells, groups: Positions, rows: Any) -> None:
        spelt, codes = distinct(cells)
        answers = [acted_in(folded(text)) for text in spelt]
        if None in answers:
            code = answers.index(None)
            self._unreadable[int(rows[np.argmax(codes == code)])] = spelt[code]
        self._filled.append((groups, np.array(answers, float)[codes]))

    def of_groups(self, count: int) -> Array:
        """1, 0 or NaN for each. Only now is it known that an unreadable cell is not in a repeated header."""
        for row, text in self._unreadable.items():
            raise InputError(f"{self.column} is {shown(text)} in row {row}, but must be yes, no or empty.")
        acted = np.full(count, np.nan)
        for groups, answers in self._filled:
            np.fmax.at(acted, groups, answers)
        return acted
