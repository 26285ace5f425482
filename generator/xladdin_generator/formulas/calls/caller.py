"""Calls of the cell functions by the names of their inputs.

Each call is a whole formula, on cells of its own sheet. The Excel add-in enters only such formulas again
when a workbook opens, and Calc cannot tell a typed 0 from a skipped argument.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from xladdin.cells.signatures import in_more
from xladdin.functions.declare import DECLARATIONS, Declaration
from xladdin_generator.formulas.calls.call_formula import call_formula, copy_of
from xladdin_generator.formulas.calls.call_table import CallTable
from xladdin_generator.formulas.protocol import CURVE_AT, CURVE_COST, SPECIFICATION, Range, curve_rows
from xladdin_generator.formulas.workings import Workings
from xladdin_generator.scenario.model_tables import SETTABLE
from xladdin_generator.xlsx.book import Area
from xladdin_generator.xlsx.formula import Formula, Term, term
from xladdin_generator.xlsx.functions import TRANSPOSE

_TOP = 3


class Caller:
    """`prefix` is what a file puts before the functions' names."""

    def __init__(self, workings: Workings, prefix: str) -> None:
        self._workings, self._prefix = workings, prefix
        self._block = workings.block("Calls and their inputs")
        self._made: dict[Any, Formula] = {}
        self._tables: dict[Any, CallTable] = {}

    def call(self, name: str, /, **cells: Term | Mapping[str, Range]) -> Formula:
        """The cells that hold a function's results. Of a case's cells, it takes those that it knows.

        Ranges of cells broadcast, but only as arguments of their own. Several outputs stand side by side.
        """
        declaration = DECLARATIONS[name]
        known = _known(declaration, cells)
        arguments = [self._argument(own, known.get(own)) for own in declaration.arguments]
        more = [(other, known[other]) for other in in_more(declaration) if other in known]
        more += _loss_shape_rows(declaration, cells)
        formula = call_formula(self._prefix, name, [*arguments, self._range_of("more", more)])
        height, width = _shape(declaration, known)
        if np.ndim(formula.value) == 0 and height * width > 1:
            # An error for the whole call fills every cell of the array.
            formula = formula.filling((height, width))
        return self._placed(name.upper(), formula)

    def call_in_table(self, name: str, /, **cells: Term) -> Formula:
        """As `call`, but all uses with the same function and inputs share one call, a row each.

        So no input may depend on another row's result. An input that is a column gives a row of results.
        """
        declaration = DECLARATIONS[name]
        known = _known(declaration, cells)
        if _loss_shape_rows(declaration, cells):
            # A call has one loss curve or specification, so these cannot share it.
            results = self.call(name, **cells)
            return TRANSPOSE(results) if len(np.atleast_2d(results.value)) > 1 else results
        widths = {other: np.size(term(cell).value) for other, cell in known.items()}
        key = name, frozenset(widths.items())
        if key not in self._tables:
            self._tables[key] = CallTable(self._workings, self._prefix, declaration, widths)
        return self._tables[key].add(known)

    def _argument(self, name: str, cell: Term | Mapping[str, Range] | None) -> Term | None:
        if isinstance(cell, Mapping):
            return self._range_of(name, [(varied, *ends) for varied, ends in cell.items()])
        if cell is None or isinstance(cell, str | bool):
            return cell
        return self._placed(name, cell if np.ndim(term(cell).value) else copy_of(cell))

    def _placed(self, label: str, content: Term) -> Formula:
        """A reference to cells that hold `content`. Equal contents are written once."""
        formula, sheet = term(content), self._block.sheet
        if formula.text in self._made:
            return self._made[formula.text]
        if np.ndim(formula.value):
            left = self._workings.columns(formula.value.shape[1], sheet)
            sheet.put(_TOP - 1, left, label, "header")
            self._made[formula.text] = sheet.put(_TOP, left, content)
        else:
            self._made[formula.text] = self._block.let(label, content)
        return self._made[formula.text]

    def _range_of(self, label: str, rows: Sequence[Sequence[Term]]) -> Formula | None:
        """A range that holds copies of these cells. Equal ranges are written once."""
        if not rows:
            return None
        key = tuple(tuple(term(cell).text for cell in cells) for cells in rows)
        if key not in self._made:
            sheet, width = self._block.sheet, len(rows[0])
            left = self._workings.columns(width, sheet)
            sheet.put(_TOP - 1, left, label, "header")
            values = []
            for row, cells in enumerate(rows, _TOP):
                if any(np.ndim(term(cell).value) for cell in cells):
                    raise ValueError(f"{cells[0]} has no argument of its own, so it takes a single cell.")
                values.append([cell.value for cell in sheet.row(row, left, [*map(copy_of, cells)], "text")])
            area = Area(_TOP, left, _TOP + len(rows) - 1, left + width - 1)
            self._made[key] = sheet.reference(area, np.array(values, object))
        return self._made[key]


def _known(declaration: Declaration, cells: Mapping[str, Any]) -> dict[str, Any]:
    others = cells.keys() - declaration.inputs.keys() - SETTABLE.keys()
    if strangers := [name for name in others if not name.startswith((CURVE_AT, CURVE_COST, SPECIFICATION))]:
        raise ValueError(f"{declaration.name} has no input {sorted(strangers)}.")
    return {name: cell for name, cell in cells.items() if name in declaration.inputs}


def _loss_shape_rows(declaration: Declaration, cells: Mapping[str, Any]) -> list[tuple[Any, Any]]:
    """The points of a loss curve and the parts of a specification, as `more` takes them."""
    if "loss_curve" not in declaration.inputs:
        return []
    return [
        *curve_rows(cells),
        *((name, cell) for name, cell in cells.items() if name.startswith(SPECIFICATION)),
    ]


def _shape(declaration: Declaration, cells: Mapping[str, Any]) -> tuple[int, int]:
    """The rows and columns of a call's results."""
    shapes = [np.shape(term(cell).value) for name, cell in cells.items() if declaration.broadcasts(name)]
    height, width = np.broadcast_shapes((1, 1), *shapes)
    outputs = len(declaration.outputs)
    return (outputs, width) if height == 1 and width > 1 else (height, width * outputs)
