"""A sheet's cells as XML. openpyxl cannot store a formula with its result, so they are written here."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from html import escape
from itertools import groupby
from operator import itemgetter
from typing import Any

import numpy as np
from openpyxl.utils import get_column_letter

from xladdin_generator.xlsx.book import LONGEST_TEXT, Cell, LongTable, Sheet

# XML has no way to hold these. The second kind would be read as Excel's own escape.
_UNWRITABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_TRUTH_VALUES = bool, np.bool_
# What a file puts before the name of a web add-in's function.
WEB_FUNCTION = "_xldudf_"


def sheet_data(sheet: Sheet, style_id: Callable[[Cell], int], all_as_arrays: bool) -> Iterator[bytes]:
    """The XML a row at a time, since a string for each cell of a long table would take gigabytes.

    `all_as_arrays` enters each formula that has a stored result as an array formula.
    """
    yield b"<sheetData>"
    trusted = sheet.book.trusts_stored_results
    places = sorted([*sheet.cells, *((row, 0) for row in sheet.heights)])
    for row, in_row in groupby(places, key=itemgetter(0)):
        parts = [_row_tag(row, sheet.heights.get(row))]
        for place in in_row:
            if cell := sheet.cells.get(place):
                address = f"{get_column_letter(place[1])}{row}"
                opening = f'<c r="{address}" s="{style_id(cell)}"'
                if cell.formula is None:
                    parts.append(f"{opening}{_content(cell.value)}</c>")
                    continue
                array = cell.array or (address if all_as_arrays and cell.value is not None else None)
                if array in (None, address) and _calls_web_function(cell.formula):
                    # Excel stores such a call as a dynamic array, whose kind is in xl/metadata.xml. Larger
                    # arrays stay fixed, so that an error fills them and leaves no blank to be read as 0.
                    array, opening = address, f'{opening} cm="1"'
                is_due = trusted and (sheet.always_recalculated or cell.value is None)
                parts.append(f"{opening}{_content(cell.value, _formula(cell.formula, array, is_due))}</c>")
        yield "".join([*parts, "</row>"]).encode()
    if sheet.long_table:
        yield from _long_rows(sheet.long_table, places[-1][0] + 1, style_id)
    yield b"</sheetData>"


def _row_tag(row: int, height: float | None) -> str:
    return f'<row r="{row}">' if height is None else f'<row r="{row}" ht="{height}" customHeight="1">'


def _long_rows(table: LongTable, top: int, style_id: Callable[[Cell], int]) -> Iterator[bytes]:
    @lru_cache(maxsize=1_000, typed=True)
    def rest(column: int, value: Any) -> str:
        cell = Cell(value, *table.looks[column])
        return f'" s="{style_id(cell)}"{_content(value)}</c>'

    openings = [f'<c r="{get_column_letter(column + 1)}' for column in range(len(table.looks))]
    for row, (values, height) in enumerate(table.rows, top):
        cells = [f"{openings[column]}{row}{rest(column, value)}" for column, value in enumerate(values)]
        yield "".join([_row_tag(row, height), *cells, "</row>"]).encode()


def _calls_web_function(formula: str) -> bool:
    # A user's words, in a literal or a sheet's name, do not count.
    return WEB_FUNCTION in formula and WEB_FUNCTION in re.sub("\"[^\"]*\"|'[^']*'", "", formula)


def _formula(text: str, array: str | None, is_due: bool) -> str:
    kind = f' t="array" ref="{array}"' if array else ""
    due = ' ca="1"' if is_due else ""
    return f"<f{kind}{due}>{escape(text, quote=False)}</f>"


def _content(value: Any, formula: str = "") -> str:
    """The rest of a cell's opening tag, and what stands inside it."""
    if value is None:
        return f">{formula}"
    if isinstance(value, str):
        text = xml_text(value)
        if formula:
            return f' t="str">{formula}<v>{text}</v>'
        return f' t="inlineStr"><is><t xml:space="preserve">{text}</t></is>'
    if isinstance(value, _TRUTH_VALUES):
        return f' t="b">{formula}<v>{int(value)}</v>'
    if not abs(value) < np.inf:
        return f' t="e">{formula}<v>#N/A</v>'
    # Excel has no numbers below the smallest normal double.
    return f">{formula}<v>{float(value) if abs(value) > 2.3e-308 else 0!r}</v>"


@lru_cache(maxsize=1_000)
def xml_text(text: str) -> str:
    return escape(writable(text), quote=False)


def writable(text: str) -> str:
    """`text` within Excel's length, with Excel's escapes for what XML cannot hold."""
    return _UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", text[:LONGEST_TEXT])
