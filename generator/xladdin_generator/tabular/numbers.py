"""Whole columns of numbers as people write them, with one decimal mark for the table."""

import re
from collections.abc import Container, Sequence
from contextlib import suppress
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xladdin.errors import InputError, shown
from xladdin.functions.inputs import LARGEST
from xladdin.functions.series import ACTED_WORDS
from xladdin.numerals import (
    MARKS,
    PERCENTAGE,
    SIMPLIFICATIONS,
    SPACERS,
    number_pattern,
    other_mark,
    thousands_pattern,
)
from xladdin_generator.tabular.cells import (
    Cells,
    Percentage,
    arrow_strings,
    as_text,
    chosen,
    matches,
    texts,
    to_numpy,
)

_NUMERIC = {float, int, Decimal, np.float64, np.float32, np.int64, Percentage}
_MOST_DOUBTS_A_VOTE = 3
# Among figures, an x more often stands for a missing one than for yes.
_YES, _NO = (
    f"(?i)^({'|'.join(word for word in ACTED_WORDS if ACTED_WORDS[word] == answer and word != 'x')})$"
    for answer in (1, 0)
)
_PERCENT_UNIT = re.compile(r"%.*|per ?cent(age)?( points?)?", re.IGNORECASE)
# Enough cells to show, in nearly every file, that the point is decimal.
_FIRST_CELLS = 1_000


class Numbers(NamedTuple):
    values: Any
    """NaN where the cell holds no number."""
    blank: Any


class NumberReader:
    """Reads batch after batch. The first batch that shows a decimal mark settles it."""

    def __init__(
        self,
        mark: str | None,
        separator: str,
        unit: str = "",
        target: float | None = None,
        whole: bool = False,
    ) -> None:
        """A `unit` such as g may follow any number.

        The `target` shows how large measurements should be, and `whole` says that the figures are counts.
        """
        self._whole = whole
        self.mark, self._unit = mark, unit if unit[:1].isalpha() else ""
        self._in_percent = bool(_PERCENT_UNIT.fullmatch(unit.strip()))
        self._separator, self.target = separator, target

    def read(
        self,
        columns: Sequence[Cells],
        rows: Any,
        yes_no: bool = False,
        spared: Sequence[int] = (),
        in_unit: Container[int] = (),
    ) -> list[Numbers]:
        """`yes_no` lets the first column say TRUE or yes for 1, and FALSE or no for 0.

        At the places that are `spared`, a number that fits both marks is taken to have thousands.
        `in_unit` has the indices of the columns that are in the unit, in which 95% is 95 if the unit is %.
        """
        parts = [(known, self._without_unit(text)) for known, text in map(_split, columns)]
        if self.mark is None and (written := [text for _, text in parts if text is not None]):
            self._settle(written, rows, spared)
        read = [self._numbers(*part, yes_no and not index) for index, part in enumerate(parts)]
        for index, (cells, numbers) in enumerate(zip(columns, read, strict=True)):
            if index in in_unit and (signed := _has_percent_sign(cells)).any():
                self._put_in_unit(numbers.values, signed, rows)
            if index == 0 and index in in_unit and self._in_percent:
                self._refuse_shares(numbers.values, rows)
        return read

    def _refuse_shares(self, values: Any, rows: Any) -> None:
        as_shares = self._near_target(100 * values)
        if 2 * as_shares.sum() > np.count_nonzero(~np.isnan(values)):
            first = np.argmax(as_shares)
            raise InputError(
                f"Row {rows[first]} has {shown(values[first])}, which looks like a share, but target is "
                f"{shown(self.target)}%. Write the data in percent, or target and the costs as shares "
                'without unit = "%".'
            )

    def bounds(self, cells: Cells, signs: str = "<>≤≥") -> Any:
        """The number in each cell such as <490, or NaN."""
        text, bound = texts(cells), rf"^[{signs}]=?\s*"
        values = self._parse(self._without_unit(pc.replace_substring_regex(text, bound, "")), yes_no=False)
        return np.where(matches(text, bound) & (abs(values) <= LARGEST), values, np.nan)

    def _without_unit(self, text: Any) -> Any:
        if text is None or not self._unit or not _holds(text, self._unit):
            return text
        return pc.replace_substring_regex(text, rf"(\d)[{SPACERS}]*{re.escape(self._unit)}$", r"\1")

    def _near_target(self, values: Any) -> Any:
        """Within a factor of 2."""
        target = abs(self.target or 0)
        return (target / 2 < abs(values)) & (abs(values) < 2 * target)

    def _put_in_unit(self, values: Any, signed: Any, rows: Any) -> None:
        """Scale the percentages among the values, unless the target is meant the other way."""
        shares, hundredths = values[signed], (100 * values[signed]).round(12)
        taken, other = (hundredths, shares) if self._in_percent else (shares, hundredths)
        if 2 * self._near_target(other).sum() > other.size:
            unit = 'remove unit = "%"' if self._in_percent else 'set unit = "%"'
            raise InputError(
                f"Row {rows[signed][0]} has {shown(hundredths[0])}%, which is read as {shown(taken[0])}, but "
                f"target is {shown(self.target)}. Write target and the costs on that scale, or {unit}."
            )
        values[signed] = taken

    def _settle(self, columns: list[Any], rows: Any, spared: Sequence[int]) -> None:
        if self._separator != ";" and not any(_holds(text, ",") for text in columns):
            if not any(_holds(text, ".") for text in columns):
                return
            if any(matches(text[:_FIRST_CELLS], r"\.(\d\d?|\d{4,})$|^-?0\.").any() for text in columns):
                self.mark = "."
                return
        text = pa.concat_arrays([_simplified(column).cast(pa.large_string()) for column in columns])
        fits = {mark: matches(text, number_pattern(mark)) for mark in MARKS}
        votes = {mark: np.count_nonzero(fits[mark] & ~fits[other_mark(mark)]) for mark in MARKS}
        mark = max(MARKS, key=votes.__getitem__)
        both = np.flatnonzero(fits["."] & fits[","] & matches(text, "[.,]"))
        both = both[~np.isin(both % rows.size, spared)]
        has_point = matches(chosen(text, both), "[.]")
        if votes[mark]:
            # One mistyped cell must not multiply all these by a thousand.
            unclear = both[has_point == (mark == ",")]
        else:
            unclear = both[~has_point] if self._trusts_point(chosen(text, both[has_point])) else both
        if unclear.size > _MOST_DOUBTS_A_VOTE * votes[mark]:
            raise _ambiguous(rows[unclear[0] % rows.size], text[unclear[0]].as_py())
        self.mark = mark if votes[mark] or both.size else None

    def _trusts_point(self, cells: Any) -> bool:
        """Whether the point is decimal in these cells, such as 1.002, when no other cell shows it."""
        values = _cast(cells, ".")
        if self._whole or self._near_target(1000 * values).any():
            return False
        # Where a point parts the thousands, spreadsheets save with semicolons or tabs.
        return self._separator not in (";", "\t") or bool(self._near_target(values).any())

    def _numbers(self, known: Any, text: Any, yes_no: bool) -> Numbers:
        if text is None:
            values, blank = known, np.isnan(known)
        else:
            written = to_numpy(pc.binary_length(text)) > 0
            values = np.full(len(text), np.nan) if known is None else known
            blank = ~written & np.isnan(values)
            if written.any():
                filled = text if written.all() else chosen(text, np.flatnonzero(written))
                values[written] = self._parse(filled, yes_no)
        if np.fmax.reduce(values, initial=0) > LARGEST or np.fmin.reduce(values, initial=0) < -LARGEST:
            values = np.where(abs(values) <= LARGEST, values, np.nan)
        return Numbers(values, blank)

    def _parse(self, text: Any, yes_no: bool) -> Any:
        mark = self.mark or ("," if self._separator == ";" else ".")
        with suppress(pa.ArrowInvalid):
            if mark == "." or not _holds(text, "."):
                return _cast(text, mark)
        values, plain = np.full(len(text), np.nan), matches(text, rf"^-?\d+([{mark}]\d+)?$")
        values[plain] = _cast(chosen(text, np.flatnonzero(plain)), mark)
        values[~plain] = _by_grammar(chosen(text, np.flatnonzero(~plain)), mark, yes_no)
        return values


def _by_grammar(text: Any, mark: str, yes_no: bool) -> Any:
    """The numbers in cells that hold more than digits, or NaN."""
    digits, values = _simplified(text), np.full(len(text), np.nan)
    sound = np.flatnonzero(matches(digits, number_pattern(mark)))
    values[sound] = _cast(
        pc.replace_substring_regex(chosen(digits, sound), thousands_pattern(mark), ""), mark
    )
    values[matches(text, PERCENTAGE)] /= 100
    if yes_no:
        values[matches(text, _YES)], values[matches(text, _NO)] = 1, 0
    return values


def _ambiguous(row: int, cell: str) -> InputError:
    mark = "," if "," in cell else "."
    return InputError(
        f"Row {row} has {shown(cell)}, which is ambiguous: its {MARKS[mark]} may mark decimals or thousands. "
        f'Under [data], set decimal = "{mark}" for decimals or decimal = "{other_mark(mark)}" for thousands.'
    )


def _split(cells: Cells) -> tuple[Any, Any]:
    """The cells that are numbers already, and the others as text. Either may be None."""
    if isinstance(cells, np.ndarray):
        return cells.astype(float, copy=False), None
    if isinstance(cells, pa.Array):
        return None, texts(cells)
    numeric = [type(cell) in _NUMERIC for cell in cells]
    if all(numeric):
        return np.array(cells, float), None
    known = np.array([cell if own else np.nan for cell, own in zip(cells, numeric, strict=True)], float)
    return known, arrow_strings(["" if own else as_text(c) for c, own in zip(cells, numeric, strict=True)])


def _has_percent_sign(cells: Cells) -> Any:
    if isinstance(cells, list):
        return np.array([type(cell) is Percentage or (type(cell) is str and "%" in cell) for cell in cells])
    if isinstance(cells, pa.DictionaryArray):
        return matches(texts(cells), "%")
    return matches(cells, "%") if isinstance(cells, pa.Array) and _holds(cells, "%") else np.False_


def _simplified(text: Any) -> Any:
    # Most columns have nothing but digits and marks, and these replacements are slow.
    for pattern, replacement in SIMPLIFICATIONS if matches(text, "[^-0-9.,]|-$").any() else ():
        text = pc.replace_substring_regex(text, pattern, replacement, max_replacements=1)
    return text


def _cast(text: Any, mark: str) -> Any:
    return to_numpy((text if mark == "." else pc.replace_substring(text, ",", ".")).cast(pa.float64()))


def _holds(text: Any, mark: str) -> bool:
    content = text.buffers()[2]
    return content is not None and mark.encode() in content.to_pybytes()
