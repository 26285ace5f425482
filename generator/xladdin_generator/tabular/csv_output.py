"""CSV that a spreadsheet opens with its accents intact and its text still text."""

import io
import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv

from xladdin_generator.files.stamping import save_stamped
from xladdin_generator.tabular.cells import arrow_strings, chosen

# What a spreadsheet would run as a formula. A negative number, such as the label -5, is harmless.
_FORMULA = re.compile(r"[\t\r]|\s*[=+@]|\s*-(?!\d+(\.\d+)?\Z)")


def save_csv(path: Path, header: Sequence[str], columns: Iterable[Any]) -> None:
    """Write the file, stamped so that `table_path` can tell whether anyone has edited it."""
    save_stamped(path, csv_bytes(header, columns))


def csv_bytes(header: Sequence[str], columns: Iterable[Any]) -> bytes:
    """Each column holds texts or numbers. None and NaN are empty, and numbers keep every digit."""
    # Without the byte order mark, Excel reads the file in the computer's own code page.
    (content := io.BytesIO()).write(BOM_UTF8)
    table = pa.Table.from_arrays([*map(_arrow_column, columns)], [*map(_inert, header)])
    pyarrow.csv.write_csv(table, content)
    return content.getvalue()


def _arrow_column(column: Any) -> Any:
    if isinstance(column, np.ndarray) and column.dtype == object:
        column = column.tolist()
    if not isinstance(column, np.ndarray) and any(isinstance(value, str) for value in column):
        places = {text: place for place, text in enumerate(dict.fromkeys(column))}
        written = arrow_strings([_inert(text or "") for text in places])
        return chosen(written, np.fromiter(map(places.__getitem__, column), np.int64))
    # From buffers, since pyarrow.array would load pandas.
    numbers = np.array(column, float)
    filled = np.packbits(~np.isnan(numbers), bitorder="little")
    return pa.Array.from_buffers(pa.float64(), numbers.size, [pa.py_buffer(filled), pa.py_buffer(numbers)])


def _inert(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text
