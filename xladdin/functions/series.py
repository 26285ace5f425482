"""Declaring a function whose last axis is time."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from xladdin.errors import InputError, refuse
from xladdin.functions.declare import Declaration, Given, common_shape
from xladdin.functions.inputs import Input

MOST_CHECKS = 1_000_000
ACTED_WORDS = dict.fromkeys(("yes", "y", "true", "1", "x", "ja"), 1.0) | dict.fromkeys(
    ("no", "n", "false", "0", "nee", "nein"), 0.0
)


def acted_in(text: str) -> float | None:
    """1 for yes and 0 for no, NaN for a blank, and None for other text. pandas saves 1 as 1.0."""
    word = text.strip().lower()
    return ACTED_WORDS.get(word.removesuffix(".0")) if word else np.nan


class Acted(Input):
    """Yes, no or blank, which a body receives as 1, 0 or NaN."""

    @property
    def allowed(self) -> str:
        return "True, False or blank"

    @property
    def fallback(self) -> Any:
        return np.float64(np.nan)

    def option(self, position: Any) -> Any:
        return position

    def check(self, value: Any, required: bool = False) -> Any:
        values, absent = self._as_array(value)
        if values.dtype.kind in "biuf":
            numbers = values.astype(float)
        else:
            numbers = np.reshape([*map(_as_acted, values.flat)], values.shape)
        numbers = np.where(absent, np.nan, numbers)
        wrong = ~np.isin(numbers, (0, 1)) & ~np.isnan(numbers)
        refuse(wrong, f"{self.name} is {{}}, but must be {self.allowed}.", values)
        return numbers[()]


def _as_acted(item: Any) -> float:
    """−1 for what is none of the three."""
    if isinstance(item, str):
        return -1.0 if (acted := acted_in(item)) is None else acted
    if isinstance(item, bool | int | float | np.bool_ | np.number):
        return float(item)
    # pandas has a blank of its own.
    return np.nan if item is None or str(item) == "<NA>" else -1.0


class SeriesDeclaration(Declaration):
    """Its `columns` may change from check to check, and other inputs from series to series.

    The body receives series that share those other inputs, with a row for each check and a column for each
    series, and NaN for a blank. It returns a named tuple of such tables.
    """

    def evaluate(self, values: Mapping[str, Any]) -> Any:
        _check_layout(self.columns[0], values.get(self.columns[0]))
        blanked = {name: _nan_as_blank(values.get(name)) for name in self.columns}
        given, shapes = self._each_checked({**values, **blanked})
        shape = common_shape(shapes)
        checks = shape[-1] if shape else 1
        if 0 in shape or checks > MOST_CHECKS:
            found = "no" if 0 in shape else f"{checks:,}"
            raise InputError(f"There are {found} checks. Give 1 to {MOST_CHECKS:,} in a series.")
        tables = {
            name: np.broadcast_to(given[name], shape).reshape(-1, checks).T
            for name in (*self.columns, *shapes)
        }
        constants = {name: _constant(name, tables.pop(name)) for name in shapes if name not in self.columns}
        wholes: list[Any] = []
        for series, own in _groups(constants):
            own |= {name: table[:, series] for name, table in tables.items()}
            with np.errstate(all="ignore"):
                result = self.body(self._jointly_checked(given | own))
            wholes = wholes or [np.empty(tables[self.columns[0]].T.shape, part.dtype) for part in result]
            for whole, part in zip(wholes, result, strict=True):
                whole[series] = part.T
        return result._make(whole.reshape(shape) if shape else whole.item() for whole in wholes)

    def evaluate_cells(self, values: Mapping[str, Any]) -> tuple[Any, ...]:
        """For ranges, where time runs down a column unless the data are one row. The results are columns."""
        data = np.shape(values.get(self.columns[0], 0))
        if not (data and data[0] == 1):
            values = {name: own.T if isinstance(own, np.ndarray) else own for name, own in values.items()}
        return tuple(part.T if np.ndim(part) else part for part in self.evaluate(values))


def _check_layout(name: str, data: Any) -> None:
    """A data frame usually has its dates down the rows, which would be taken for so many series."""
    rows = getattr(data, "axes", [None])[0]
    if getattr(rows, "inferred_type", "") in ("datetime64", "date", "period") and data.ndim == 2:
        raise InputError(f"{name} has dates down its rows, but time must be the last axis. Give {name}.T.")


def _nan_as_blank(value: Any) -> Any:
    if isinstance(value, list | tuple):
        value = np.array(value, object)
    if value is None or np.asarray(value).dtype.kind not in "fO":
        return value
    data = np.asarray(value)
    try:
        blank = data != data
    except (TypeError, ValueError):
        return value
    return np.ma.array(data, mask=blank | np.ma.getmask(value)) if np.any(blank) else value


def _constant(name: str, table: Any) -> Any:
    """Each series' value of an input that time must not change."""
    if not np.array_equal(table, np.broadcast_to(table[0], table.shape), equal_nan=True):
        raise InputError(
            f"{name} changes from check to check (down a column, or along an array's last axis), but must be "
            "one value for a whole series. Start a new series where it changes."
        )
    return table[0]


def _groups(constants: Mapping[str, Any]) -> Iterator[tuple[Any, Given]]:
    """The positions of the series that share their constants, and those constants."""
    if not constants:
        yield slice(None), {}
        return
    members: dict[bytes, list[int]] = {}
    for series, row in enumerate(np.column_stack([*constants.values()])):
        members.setdefault(row.tobytes(), []).append(series)
    for group in members.values():
        yield group, {name: own[group[0]] for name, own in constants.items()}
