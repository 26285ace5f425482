"""A run of one column's cells, and those cells as text."""

from collections.abc import Sequence
from datetime import datetime, time
from itertools import accumulate
from typing import Any, TypeAlias
from unicodedata import normalize

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xladdin.inference.moments import group_order

# Arrow strings, perhaps as a dictionary; whole numbers; floats of any width with NaN for a blank; or a list
# of values of any type.
Cells: TypeAlias = Any

# Stands for a cell that a program wrote and no spreadsheet has calculated.
UNSAVED_FORMULA = "formula with no saved result"

# Whole numbers below this serve as their own positions.
_FEW_CODES = 100


class Percentage(float):
    """A number that its sheet shows with a % sign: 0.951 for 95.1%."""


def as_text(value: Any) -> str:
    """A value as a sheet shows it, with dates in ISO order."""
    if isinstance(value, str):
        return value.strip()
    if value is None or value != value:
        return ""
    if isinstance(value, bool | np.bool_):
        return str(value).upper()
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() and abs(value) < 1e16 else f"{value:.15g}"
    if isinstance(value, np.floating):
        # Widened as it is, a float32's 0.1 would become 0.100000001490116.
        return as_text(float(value if value.is_integer() else str(value)))
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    return str(value)


def folded(text: str) -> str:
    """What is left of a name or label when letter case and stray spaces do not count."""
    return " ".join(normalize("NFKC", text).casefold().replace("\u200b", "").replace("\ufeff", "").split())


def texts(cells: Cells) -> Any:
    """The cells as trimmed Arrow strings."""
    if isinstance(cells, pa.DictionaryArray):
        return texts(cells.dictionary).take(cells.indices)
    if isinstance(cells, pa.Array):
        return pc.utf8_trim_whitespace(cells)
    return arrow_strings([*map(as_text, cells)])


def distinct(cells: Cells) -> tuple[list[str], Any]:
    """A list that has the text of every cell, and each cell's position in it."""
    if isinstance(cells, np.ndarray):
        if (
            cells.dtype.kind in "iu"
            and cells.size
            and cells.min() >= 0
            and (most := cells.max()) < _FEW_CODES
        ):
            return [*map(str, range(most + 1))], cells
        values, positions = np.unique(cells, return_inverse=True)
        return [*map(as_text, values)], positions
    # A dictionary comes back as it is.
    coded = pc.dictionary_encode(cells if isinstance(cells, pa.Array) else texts(cells))
    return texts(coded.dictionary).to_pylist(), to_numpy(coded.indices)


def cell_text(cells: Cells, index: int) -> str:
    return as_text(cells[index].as_py() if isinstance(cells, pa.Array) else cells[index])


def is_blank(cells: Cells) -> Any:
    if isinstance(cells, pa.DictionaryArray):
        blank = is_blank(cells.dictionary)
        return blank[to_numpy(cells.indices)] if blank.any() else np.zeros(len(cells), bool)
    if isinstance(cells, pa.Array):
        return (to_numpy(pc.binary_length(cells)) == 0) | to_numpy(pc.utf8_is_space(cells))
    return np.isnan(cells) if isinstance(cells, np.ndarray) else np.array([cell == "" for cell in cells])


def matches(text: Any, pattern: str) -> Any:
    return to_numpy(pc.match_substring_regex(text, pattern))


def holding(cells: Cells, words: str, pattern: str) -> dict[str, Any]:
    """The places of each text that matches `pattern`. Each has one of the `words`, another pattern."""
    if isinstance(cells, np.ndarray):
        return {}
    if not isinstance(cells, pa.Array):
        if str not in set(map(type, cells)):
            return {}
        cells = arrow_strings([cell if isinstance(cell, str) else "" for cell in cells])
    # One search through the whole column is much quicker than one for each cell.
    content = (cells.dictionary if isinstance(cells, pa.DictionaryArray) else cells).buffers()[2]
    if content is None or not matches(_strings(content, [0, content.size]), f"(?i){words}")[0]:
        return {}
    coded = pc.dictionary_encode(texts(cells))
    found, codes = matches(coded.dictionary, f"(?i){pattern}"), to_numpy(coded.indices)
    places = np.flatnonzero(found[codes])
    places = places[group_order(codes[places])]
    parts = np.split(places, np.flatnonzero(np.diff(codes[places])) + 1)
    return dict(zip(chosen(coded.dictionary, np.flatnonzero(found)).to_pylist(), parts, strict=False))


# Arrow's own conversions import pandas wherever it is installed, which takes longer than most reports.
def to_numpy(array: Any) -> Any:
    if pa.types.is_boolean(array.type):
        return np.from_dlpack(array.cast(pa.uint8())).view(bool)
    return np.from_dlpack(array)


def arrow_strings(strings: Sequence[str]) -> Any:
    encoded = [string.encode(errors="replace") for string in strings]
    return _strings(
        pa.py_buffer(b"".join(encoded)), np.fromiter(accumulate(map(len, encoded), initial=0), np.int64)
    )


def _strings(content: Any, ends: Any) -> Any:
    return pa.LargeStringArray.from_buffers(len(ends) - 1, pa.py_buffer(np.asarray(ends, np.int64)), content)


def chosen(cells: Cells, places: Any) -> Cells:
    if isinstance(cells, pa.Array):
        positions = pa.py_buffer(np.ascontiguousarray(places, np.int64))
        return cells.take(pa.Array.from_buffers(pa.int64(), len(places), [None, positions]))
    return cells[places] if isinstance(cells, np.ndarray) else [cells[place] for place in places.tolist()]
