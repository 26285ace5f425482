"""A copy of a sheet still reads the original's workings, so once its inputs differ it shows no results."""

from itertools import groupby

import numpy as np

from xladdin_generator.formulas.workings import Workings
from xladdin_generator.xlsx.book import Area, Sheet
from xladdin_generator.xlsx.formula import Formula, term

COPY = "This sheet is a copy, and copies do not calculate. Use the original, or copy the whole file."
_HEADLINE = 2, 1
_INPUT_NAMES = ("in_", "low_", "high_")
UNSEEN = ";;;"


def guard_copies(workings: Workings, sheet: Sheet) -> None:
    """Call it once the sheet is complete."""
    inputs = _inputs(sheet)
    if not inputs:
        return
    results = {place for place, cell in sheet.cells.items() if cell.formula and place not in inputs}
    differences = "+".join(_differences(workings, sheet, area) for area in _runs(inputs, results))
    flag = sheet.put(1, len(sheet.widths), Formula(differences, 0.0, True), number_format=UNSEEN)
    for place in results | {_HEADLINE}:
        cell = sheet.cells[place]
        notice = term(COPY if place == _HEADLINE else "")
        guarded = f"IF({flag.text}>0,{notice.text},{cell.formula or term(cell.value).text})"
        sheet.cells[place] = cell._replace(formula=sheet.local(Formula(guarded, cell.value)))


def _inputs(sheet: Sheet) -> set[tuple[int, int]]:
    """The yellow cells, and the inputs that follow an answer until someone types over them."""
    named = {text for name, text in sheet.book.names.items() if name.startswith(_INPUT_NAMES)}
    return {
        place
        for place, cell in sheet.cells.items()
        if cell.style.startswith("entry")
        or (cell.formula and sheet.prefix + Area(*place, *place).address("$") in named)
    }


def _runs(inputs: set[tuple[int, int]], results: set[tuple[int, int]]) -> list[Area]:
    """Stretches of columns that hold all of the inputs and none of the results."""
    runs = []
    down_the_columns = sorted(inputs | results, key=lambda place: place[::-1])
    for (column, are_inputs), places in groupby(down_the_columns, lambda place: (place[1], place in inputs)):
        if are_inputs:
            rows = [row for row, _ in places]
            runs.append(Area(rows[0], column, rows[-1], column))
    return runs


def _differences(workings: Workings, sheet: Sheet, area: Area) -> str:
    """A formula that counts the cells which differ from the original's. Copying moves only one side of it."""
    own = f'IFERROR({sheet.prefix}{area.address("$")}&"","error")'
    blanks = np.full((area.bottom - area.top + 1, 1), None)
    original = workings.sheet.put(1, workings.columns(1), Formula(own, blanks, True))
    return f"SUMPRODUCT(1*({own}<>{original.text}))"
