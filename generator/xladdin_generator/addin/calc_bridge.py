"""Passes xladdin's calls from LibreOffice Basic to the Python that has xladdin.

`xladdin addin install` copies this file into the user's profile. It runs on LibreOffice's own Python, so it
imports only UNO and the standard library.
"""

from __future__ import annotations

import os
import pickle
import subprocess
from datetime import date
from functools import lru_cache
from typing import Any

import unohelper
from com.sun.star.script import ArrayWrapper
from com.sun.star.script.provider import XScript
from com.sun.star.util.NumberFormat import DATE, LOGICAL


def connect(interpreter: str, most_cells: int, too_large: str) -> _Bridge:
    """An object for Basic to keep. A script is slow: LibreOffice formats its values for a debug log."""
    return _Bridge(interpreter, most_cells, too_large)


class _Bridge(unohelper.Base, XScript):
    def __init__(self, interpreter: str, most_cells: int, too_large: str) -> None:
        self._interpreter, self._most_cells, self._too_large = interpreter, most_cells, too_large

    def invoke(self, called: tuple[Any, ...], *_: Any) -> tuple[Any, ...]:
        name, arguments = called
        request = name, [*map(self._plain, arguments)]
        try:
            rows = _ask(_engine(self._interpreter), request)
        except (OSError, EOFError):
            # The process may have been ended since the last call.
            _engine.cache_clear()
            rows = _ask(_engine(self._interpreter), request)
        if len(rows) == len(rows[0]) == 1:
            return rows[0][0], (), ()
        # This reaches Basic as one two-dimensional array. UNO reads tuples quicker than lists.
        return ArrayWrapper(True, tuple(map(tuple, rows))), (), ()

    def _plain(self, argument: Any) -> Any:
        if argument is None or isinstance(argument, (str, int, float, tuple)):
            return argument
        whole = argument.getRangeAddress()
        size = (whole.EndRow - whole.StartRow + 1) * (whole.EndColumn - whole.StartColumn + 1)
        return self._too_large if size > self._most_cells else _rows(argument, whole)


@lru_cache(maxsize=1)
def _engine(interpreter: str) -> Any:
    """The child process. It ends when LibreOffice does, since its input then closes."""
    return subprocess.Popen(
        # LibreOffice points PYTHONHOME, PYTHONPATH and LD_LIBRARY_PATH at its own Python.
        [interpreter, "-E", "-P", "-m", "xladdin.hosts.libreoffice"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env={key: value for key, value in os.environ.items() if key != "LD_LIBRARY_PATH"},
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def _ask(engine: Any, request: Any) -> Any:
    pickle.dump(request, engine.stdin, protocol=4)
    engine.stdin.flush()
    return pickle.load(engine.stdout)


def _rows(cells: Any, whole: Any) -> list[Any]:
    rows = [
        ["#VALUE!" if cell is None else cell for cell in row] if None in row else row
        for row in cells.getDataArray()
    ]
    # Dates and truth values are numbers, which only their format gives away.
    single = len(rows) == len(rows[0]) == 1
    for alike in [cells] if single else cells.getUniqueCellFormatRanges():
        kind = _format_kind(cells, alike.getPropertyValue("NumberFormat"))
        if not kind & (DATE | LOGICAL):
            continue
        for part in [whole] if single else alike.getRangeAddresses():
            columns = range(part.StartColumn - whole.StartColumn, part.EndColumn - whole.StartColumn + 1)
            for index in range(part.StartRow - whole.StartRow, part.EndRow - whole.StartRow + 1):
                row = rows[index] = list(rows[index])
                for place in columns:
                    if isinstance(row[place], float):
                        row[place] = date.min if kind & DATE else bool(row[place])
    return rows


def _format_kind(cells: Any, key: int) -> int:
    if not key:
        return 0
    # A range does not know its document, but its sheet's forms do.
    document = cells.getSpreadsheet().getDrawPage().getForms().getParent()
    return document.getNumberFormats().getByKey(key).getPropertyValue("Type")


g_exportedScripts = (connect,)
