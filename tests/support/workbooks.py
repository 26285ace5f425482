"""Checks that every generated workbook must pass."""

import json
import re
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import openpyxl
import pytest
from openpyxl.formula import Tokenizer

VALIDATOR = Path(sys.prefix, "validator", "node_modules", ".bin", "ooxml-validator")
# All of these are in Microsoft's list of Excel functions with no version marker, so in Excel 2007.
PLAIN_FUNCTIONS = """
AVERAGE COUNT COUNTIF DEVSQ LARGE LEN MEDIAN
ABS AND BETADIST BETAINV BINOMDIST CHOOSE EXP FIXED GAMMALN IF IFERROR INDEX INT ISNUMBER LN LOG10
LOOKUP MATCH MAX MIN MMULT NA NORMDIST NORMSDIST NORMSINV NOT OR PI SIGN SMALL SQRT SUM SUMPRODUCT TAN
TRANSPOSE TRIM
"""


def assert_sound(path, more_functions=()):
    assert_valid_open_xml(path)
    assert_within_excel_limits(path, more_functions)
    assert_values_are_stored(path)


def assert_valid_open_xml(path):
    run = subprocess.run([VALIDATOR, path], capture_output=True, text=True, check=False)
    assert json.loads(run.stdout)["errors"] == []


def assert_within_excel_limits(path, more_functions=()):
    """The limits of Microsoft's "Excel specifications and limits", which the validator does not check."""
    book = openpyxl.load_workbook(path)
    allowed = {*PLAIN_FUNCTIONS.split(), *more_functions}
    for names in book.sheetnames, list(book.defined_names):
        assert len({name.lower() for name in names}) == len(names)
    for name in book.defined_names:
        assert not re.fullmatch(r"[A-Z]{1,3}\d+|R\d*C?\d*|C\d*", name.upper())
        assert name.upper() not in allowed
    for sheet in book:
        assert re.fullmatch(r"(?!')[^\[\]:*?/\\]{1,31}(?<!')", sheet.title)
        assert sheet.title.lower() != "history"
        assert not sheet.merged_cells.ranges
        for rule in sheet.data_validations.dataValidation:
            assert rule.showErrorMessage
            assert max(len(rule.prompt or ""), len(rule.error or ""), len(rule.formula1)) <= 255
            assert max(len(rule.promptTitle or ""), len(rule.errorTitle or "")) <= 32
        for formula in {
            getattr(c.value, "text", c.value) for c in sheet._cells.values() if c.data_type == "f"
        }:
            _assert_formula_fits(formula, allowed)
    with ZipFile(path) as archive:
        for name in archive.namelist():
            assert not re.search(rb"<v>-?(nan|inf)", archive.read(name)), name


def _assert_formula_fits(formula, allowed):
    assert len(formula) <= 8192
    depth = 0
    for token in Tokenizer(formula).items:
        if token.type == "FUNC":
            depth += 1 if token.subtype == "OPEN" else -1
            assert depth <= 64
            assert token.subtype != "OPEN" or token.value.strip(":(") in allowed, token.value
        assert token.subtype != "TEXT" or len(token.value) <= 257


def assert_values_are_stored(path):
    with_values, with_formulas = (openpyxl.load_workbook(path, data_only=only) for only in (True, False))
    for sheet in with_formulas:
        for cell in sheet._cells.values() if sheet.sheet_state == "visible" else ():
            stored = with_values[sheet.title][cell.coordinate]
            assert stored.data_type != "e", f"{sheet.title}!{cell.coordinate}"
            if cell.data_type == "f":
                assert stored.value is not None or stored.data_type == "str", (
                    f"{sheet.title}!{cell.coordinate}"
                )


def assert_stored_values_match(path, calc, sheets=None):
    assert_stored_values_equal(path, calc.open(path), sheets)


def assert_stored_values_equal(path, recalculated, sheets=None):
    """What Protected View shows is what Calc or Gnumeric works out, by default on the visible sheets."""
    book = openpyxl.load_workbook(path, data_only=True)
    for name in sheets or [sheet.title for sheet in book if sheet.sheet_state == "visible"]:
        fresh = recalculated.sheet(name)
        for cell in book[name]._cells.values():
            if cell.value is not None:
                expected = None if cell.data_type == "e" else cell.value
                found = fresh[cell.row - 1][cell.column - 1]
                if isinstance(expected, int | float):
                    expected = pytest.approx(float(expected), rel=1e-6, abs=1e-12)
                assert found == expected, f"{name}!{cell.coordinate}: {found!r} is not {expected!r}"


def stored(path, name):
    """The stored value of a named cell."""
    book = openpyxl.load_workbook(path, data_only=True, read_only=True)
    ((sheet, address),) = book.defined_names[name].destinations
    value = book[sheet][address.replace("$", "")].value
    book.close()
    return value
