"""What one cell means. Nothing becomes a number unless it can only be that number."""

import re
from datetime import date, time
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np

from xladdin.errors import InputError, shown
from xladdin.functions.inputs import Input

# Windows hands over an error cell as one of these integers. Its numbers are all floats.
COM_ERRORS = range(-2146826288, -2146826188)
_ERROR_TEXT = re.compile(r"#[A-Z_/0]+[!?]?")
_NUMBER_TEXT = re.compile(
    r"(?P<sign>[+-]?)\s*[$€£¥]?\s*(?P<digits>[\d.,]*\d[.,]?)(?P<power>[eE][+-]?\d+)?\s*(?P<unit>[%$€£¥]?)"
)
# Each pair is a thousands separator and a decimal mark.
_CONVENTIONS = {
    (group, mark): re.compile(rf"(\d*|[1-9]\d{{0,2}}(\{group}\d{{3}})+)(\{mark}\d*)?")
    for group, mark in (",.", ".,")
}
# Thousands parted by spaces or apostrophes, as in 1 234,5.
_SPACED = re.compile(r"(?<![\d.,])[1-9]\d{0,2}([ '’])\d{3}(\1\d{3})*(?!\d)")
_TRUTHS = {"true": True, "false": False, 1: True, 0: False}


def is_blank(cell: Any) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def value_of(item: Input, cell: Any) -> Any:
    """A cell that is not blank as a value for `item`."""
    if (type(cell) is int and cell in COM_ERRORS) or (isinstance(cell, str) and _ERROR_TEXT.fullmatch(cell)):
        raise _refusal(item, "an error value")
    if isinstance(cell, date | time):
        raise _refusal(item, "a date")
    if item.kind == "choice":
        return cell
    if item.kind == "flag":
        return _TRUTHS.get(cell.strip().lower() if isinstance(cell, str) else cell, cell)
    if isinstance(cell, bool | np.bool_):
        raise _refusal(item, str(cell).upper())
    if isinstance(cell, Real | Decimal):
        return float(cell)
    readings = _readings(cell) if isinstance(cell, str) else []
    if len(readings) > 1:
        either = " or ".join(map(shown, readings))
        raise InputError(
            f"{item.name} is the text {shown(cell)}, which may be {either}. Enter it as a number."
        )
    if not readings:
        raise _refusal(item, shown(cell))
    return readings[0]


def _readings(text: str) -> list[float]:
    """The numbers that a text can stand for, with a decimal point or a decimal comma."""
    text = " ".join(text.replace("−", "-").split())
    found = _NUMBER_TEXT.fullmatch(_SPACED.sub(lambda spaced: spaced[0].replace(spaced[1], ""), text, 1))
    if not found:
        return []
    sign, digits, power, unit = found.groups("")
    return sorted(
        {
            float(sign + digits.replace(group, "").replace(mark, ".") + power) / (100 if unit == "%" else 1)
            for (group, mark), pattern in _CONVENTIONS.items()
            if pattern.fullmatch(digits) and not (power and group in digits)
        }
    )


def _refusal(item: Input, what: str) -> InputError:
    return InputError(f"{item.name} is {what}, but must be {item.allowed}.")
