"""The cells that could not be used, counted for each group and listed by row."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

import numpy as np

from xladdin.errors import shown
from xladdin.inference.moments import group_order
from xladdin.model.priors import TAILS
from xladdin_generator.tabular.cells import Cells, cell_text

MOST_LISTED = 1_000
KEEP_TOTALS = "If a row taken for totals is ordinary data, set keep_totals = true under [data]."
_EXAMPLES = 5


class Fault(StrEnum):
    EMPTY = "is empty"
    TEXT = "is not a number"
    NOT_A_COUNT = "is not a whole number of at least 0"
    NOT_A_PRIOR = f"is not one of {', '.join(TAILS)}"
    NEGATIVE = "is below 0"
    ABOVE_SIZE = "is above the size"
    NO_EXPOSURE = "is above 0 in no exposure"
    NOT_YES_NO = "is neither 0 nor 1, and [data] names no size"
    TOTAL = "marks a row of totals"
    HEADER = "repeats the header"
    UNITS = "gives the units"


class Omission(NamedTuple):
    row: int
    column: str
    cell: str
    fault: str

    def __str__(self) -> str:
        if self.fault == Fault.TOTAL:
            return f"Row {self.place} holds totals, and was left out."
        if self.fault in (Fault.HEADER, Fault.UNITS):
            return f"Row {self.row} {self.fault}, and was left out."
        return f"{self.column} {self.fault} in row {self.place}."

    @property
    def place(self) -> str:
        return f"{self.row} ({shown(self.cell)})" if self.cell else str(self.row)


@dataclass
class _Repeats:
    count: int = 0
    examples: list[Omission] = field(default_factory=list)


class Omissions:
    def __init__(self) -> None:
        self._listed: dict[Fault, list[Omission]] = {}
        self._runs: dict[tuple[int, str, Fault], _Repeats] = {}

    def add(self, fault: Fault, at_fault: Any, column: str, cells: Cells, rows: Any, groups: Any) -> None:
        places = np.flatnonzero(at_fault)
        if not places.size:
            return

        def described(some: Any) -> list[Omission]:
            return [Omission(int(rows[i]), column, cell_text(cells, i), fault.value) for i in some.tolist()]

        listed = self._listed.setdefault(fault, [])
        listed += described(places[: MOST_LISTED - len(listed)])
        places = places[group_order(groups[places])]
        owners, starts, counts = np.unique(groups[places], return_index=True, return_counts=True)
        for group, start, count in zip(owners.tolist(), starts.tolist(), counts.tolist(), strict=True):
            run = self._runs.setdefault((group, column, fault), _Repeats())
            run.count += count
            if wanted := min(count, _EXAMPLES - len(run.examples)):
                run.examples += described(places[start : start + wanted])

    def add_rows(self, fault: Fault, cells: dict[int, str]) -> None:
        """Rows that belong to no group, each with the cell that gives it away."""
        self._listed[fault] = [
            Omission(row, "", cells[row], fault.value) for row in sorted(cells)[:MOST_LISTED]
        ]

    def groups_with(self, fault: Fault) -> list[int]:
        return [group for group, _, own in self._runs if own is fault]

    def listed(self) -> list[Omission]:
        """The first few of each fault, so that many empty cells cannot hide one typing error."""
        return sorted(omission for own in self._listed.values() for omission in own)

    def notes(self) -> Iterator[tuple[int, str]]:
        """A group, and a sentence about one fault in one of its columns."""
        for (group, column, fault), run in self._runs.items():
            more = f" and {run.count - _EXAMPLES:,} more" if run.count > _EXAMPLES else ""
            places = ", ".join(example.place for example in run.examples)
            remedy = " If that column is no input, rename it." if fault is Fault.NOT_A_PRIOR else ""
            yield group, f"{column} {fault} in {'row' if run.count == 1 else 'rows'} {places}{more}.{remedy}"
