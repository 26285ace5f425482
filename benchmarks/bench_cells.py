"""What the cell interface adds to the engine's time, through xlwings' CallUDF and in real Calc."""

import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import openpyxl
from openpyxl.worksheet.formula import ArrayFormula

import xladdin
from measure import Row, best_time
from xladdin_generator import addin_install

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.calc import Calc
from support.pywin32 import windows

# A table may take at most twice the engine's time.
_GOAL = 0.5
_COSTS, _CHANCES = np.linspace(0.5, 8, 100)[None, :], np.linspace(0.05, 0.95, 100)[:, None]
_TABLE = partial(xladdin.implied_alpha, 0.1, _COSTS, _CHANCES, 4, 20)
_ONE = partial(xladdin.implied_alpha, 0.1, 3.0, 0.5, 4.0, 20.0)
_SINGLE_CELLS = 20
# Added to a copy of the bridge, so that two functions give a ready result by the usual route.
_READY = """
_ready = {
    "BREAKEVEN_S": ArrayWrapper(True, tuple(tuple(i + j / 7 for j in range(100)) for i in range(100))),
    "IMPLIED_COST": 0.5,
}
_usual = _Bridge.invoke
_Bridge.invoke = lambda self, called, *_: (
    (_ready[called[0]], (), ()) if called[0] in _ready else _usual(self, called)
)
"""


def run() -> Iterator[Row]:
    yield from _through_xlwings()
    with TemporaryDirectory() as folder:
        profile = Path(folder, "profile")
        addin_install(profile=profile)
        (bridge,) = profile.rglob("xladdin_bridge.py")
        bridge.write_text(bridge.read_text() + _READY)
        with Calc(profile) as office:
            yield from _in_calc(office, Path(folder, "timed.xlsx"))


def _through_xlwings() -> Iterator[Row]:
    cell = partial(windows().call, "IMPLIED_ALPHA", 0.1)
    row, column = _COSTS.tolist(), _CHANCES.tolist()
    spoiled = [["n/a"], [1.5], *column[2:]]
    full = [np.broadcast_to(values, (100, 100)).tolist() for values in (_COSTS, _CHANCES)]
    for work, timed in (
        ("100 × 100 table from a row and a column", lambda: cell(row, column, 4.0, 20.0)),
        ("100 × 100 table from two full ranges", lambda: cell(*full, 4.0, 20.0)),
        ("100 × 100 table with two bad cells", lambda: cell(row, spoiled, 4.0, 20.0)),
    ):
        yield Row(work, best_time(timed), "the engine", best_time(_TABLE), _GOAL)
    yield Row("One cell", best_time(lambda: cell(3.0, 0.5, 4.0, 20.0)), "the engine", best_time(_ONE))
    p_values = np.linspace(0.001, 0.5, 100_000)
    long = partial(windows().call, "HODGES_POSTERIOR", tuple(zip(p_values.tolist())), 0.1)
    engine = best_time(lambda: xladdin.hodges_posterior(p_values, 0.1))
    yield Row("A column of 100,000 p-values", best_time(long), "the engine", engine)


def _in_calc(office: Calc, path: Path) -> Iterator[Row]:
    def seconds(formula: str, table: bool) -> float:
        book = openpyxl.Workbook()
        sheet = book.active
        sheet.append([0.1, *_COSTS[0]])
        for chance in _CHANCES:
            sheet.append([*chance])
        if table:
            sheet["B2"] = ArrayFormula("B2:CW101", formula)
        else:
            for row in range(_SINGLE_CELLS):
                sheet.cell(row + 2, 2, formula)
        book.save(path)
        if not isinstance(office.open(path)["Sheet!B2"], float):
            raise RuntimeError(f"{formula} gives no number in Calc.")
        return best_time(office.recalculate, budget=1) / (1 if table else _SINGLE_CELLS)

    arguments = "(0.1,B1:CW1,A2:A101,4,20)"
    work, ours = "Calc: 100 × 100 table", seconds(f"=IMPLIED_ALPHA{arguments}", table=True)
    engine, ready = best_time(_TABLE), seconds(f"=BREAKEVEN_S{arguments}", table=True)
    yield Row(work, ours, "the engine", engine, _GOAL)
    yield Row(work, ours, "a ready table from a Python macro", ready)
    yield Row(work, ours, "the engine plus that macro", engine + ready)
    yield Row(work, ours, "Calc's own row times a column", seconds("=B1:CW1*A2:A101", table=True))
    for kind, arguments in ("numbers", "(0.1,3,0.5,4,20)"), ("references", "(A1,B1,A2,C1,CW1)"):
        work, ours = f"Calc: one cell of five {kind}", seconds(f"=IMPLIED_ALPHA{arguments}", table=False)
        ready = seconds(f"=IMPLIED_COST{arguments}", table=False)
        yield Row(work, ours, "the engine", best_time(_ONE))
        yield Row(work, ours, "a ready number from a Python macro", ready)
