"""Numbers as people write them, with one decimal mark for the whole table."""

import re
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xladdin.errors import InputError, shown
from xladdin.functions.inputs import LARGEST
from xladdin_generator.tabular.cells import Cells, arrow_strings, as_text, chosen, matches, texts, to_numpy

MARKS = {".": "point", ",": "comma"}
_SPACERS = " \xa0\u202f\u2009'’"
_CURRENCY = f"^(-?)[€$£¥][{_SPACERS}]*|[{_SPACERS}]*[€$£¥%]$"
_DEBIT = r"^\(([€$£¥].+|.+[€$£¥])\)$"
_NUMERIC = {float, int, Decimal, np.float64, np.float32, np.int64}
_MOST_DOUBTS_A_VOTE = 3
_YES, _NO = "(?i)^(true|yes|y)$", "(?i)^(false|no|n)$"


def _other(mark: str) -> str:
    return "," if mark == "." else "."


def _pattern(mark: str) -> str:
    whole = rf"(\d+|[1-9]\d{{0,2}}([{_other(mark)}{_SPACERS}]\d{{3}})+)"
    return rf"^[+-]?({whole}([{mark}]\d*)?|[{mark}]\d+)([eE][+-]?\d+)?$"


class Numbers(NamedTuple):
    values: Any
    """NaN where the cell holds no number."""
    blank: Any


class NumberReader:
    """Reads batch after batch. The first batch that shows a decimal mark settles it."""

    def __init__(self, mark: str | None, separator: str, unit: str = "") -> None:
        """A `unit` such as g may follow any number."""
        self.mark, self._unit = mark, unit if unit[:1].isalpha() else ""
        self._separator = separator

    def read(
        self, columns: Sequence[Cells], rows: Any, yes_no: bool = False, spared: Sequence[int] = ()
    ) -> list[Numbers]:
        """`yes_no` lets the first column say TRUE or yes for 1, and FALSE or no for 0.

        At the places that are `spared`, a number that fits both marks is taken to have thousands.
        """
        parts = [(known, self._without_unit(text)) for known, text in map(_split, columns)]
        if self.mark is None and (written := [text for _, text in parts if text is not None]):
            self._settle(written, rows, spared)
        return [self._numbers(*part, yes_no and not index) for index, part in enumerate(parts)]

    def _without_unit(self, text: Any) -> Any:
        if text is None or not self._unit or not _holds(text, self._unit):
            return text
        return pc.replace_substring_regex(text, rf"(\d)[{_SPACERS}]*{re.escape(self._unit)}$", r"\1")

    def _trusts_point(self, columns: list[Any]) -> bool:
        """Where a point parts the thousands, spreadsheets save with semicolons or tabs."""
        if self._separator != "\t":
            return self._separator != ";"
        return not any(
            matches(text, r"^\d{3}$").any() and matches(text, r"^(\d{0,3}|\d\d?\.\d{3})$").all()
            for text in columns
            if _holds(text, ".")
        )

    def _settle(self, columns: list[Any], rows: Any, spared: Sequence[int]) -> None:
        trusts_point = self._trusts_point(columns)
        if trusts_point and not any(_holds(text, ",") for text in columns):
            self.mark = "." if any(_holds(text, ".") for text in columns) else None
            return
        text = pa.concat_arrays([_bare(column).cast(pa.large_string()) for column in columns])
        fits = {mark: matches(text, _pattern(mark)) for mark in MARKS}
        votes = {mark: np.count_nonzero(fits[mark] & ~fits[_other(mark)]) for mark in MARKS}
        mark = max(MARKS, key=votes.__getitem__)
        # These cells fit both marks. One mistyped cell must not multiply them all by a thousand.
        doubtful = _other(mark) if votes[mark] or trusts_point else ".,"
        unclear = np.flatnonzero(fits["."] & fits[","] & matches(text, f"[{doubtful}]"))
        unclear = unclear[~np.isin(unclear % rows.size, spared)]
        if unclear.size > _MOST_DOUBTS_A_VOTE * votes[mark]:
            raise _ambiguous(rows[unclear[0] % rows.size], text[unclear[0]].as_py())
        self.mark = mark if votes[mark] else None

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
        return Numbers(np.where(abs(values) <= LARGEST, values, np.nan), blank)

    def _parse(self, text: Any, yes_no: bool) -> Any:
        mark = self.mark or ("," if self._separator == ";" else ".")
        with suppress(pa.ArrowInvalid):
            if mark == "." or not _holds(text, "."):
                return _cast(text, mark)
        values, plain = np.full(len(text), np.nan), matches(text, rf"^-?\d+([{mark}]\d+)?$")
        values[plain] = _cast(chosen(text, np.flatnonzero(plain)), mark)
        values[~plain] = _dressed(chosen(text, np.flatnonzero(~plain)), mark, yes_no)
        return values


def _dressed(text: Any, mark: str, yes_no: bool) -> Any:
    """The numbers in cells that hold more than digits, or NaN."""
    bare, values = _bare(text), np.full(len(text), np.nan)
    sound = np.flatnonzero(matches(bare, _pattern(mark)))
    values[sound] = _cast(
        pc.replace_substring_regex(chosen(bare, sound), f"[{_other(mark)}{_SPACERS}]", ""), mark
    )
    values[to_numpy(pc.ends_with(text, "%"))] /= 100
    if yes_no:
        values[matches(text, _YES)], values[matches(text, _NO)] = 1, 0
    return values


def _ambiguous(row: int, cell: str) -> InputError:
    mark = "," if "," in cell else "."
    return InputError(
        f"Row {row} has {shown(cell)}, which is ambiguous: its {MARKS[mark]} may mark decimals or thousands. "
        f'Under [data], set decimal = "{mark}" for decimals or decimal = "{_other(mark)}" for thousands.'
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


def _bare(text: Any) -> Any:
    """Without a currency or percent sign, and with a plain minus, also for an accountant's ($5)."""
    signed = pc.replace_substring_regex(pc.replace_substring_regex(text, "[−–]", "-"), _DEBIT, r"-\1")
    return pc.replace_substring_regex(signed, _CURRENCY, r"\1")


def _cast(text: Any, mark: str) -> Any:
    return to_numpy((text if mark == "." else pc.replace_substring(text, ",", ".")).cast(pa.float64()))


def _holds(text: Any, mark: str) -> bool:
    content = text.buffers()[2]
    return content is not None and mark.encode() in content.to_pybytes()
