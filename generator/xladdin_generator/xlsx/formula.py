"""Formulas that know their own value, so that every cell can be stored with its result.

Python's operators build them: `2 * cell + 1`, `cell > 0`, `"Act: " & cell`. A value is a number,
a truth value, text, None (a blank cell), NaN (an error) or a two-dimensional array of numbers.
"""

import operator
from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np

ERROR = np.float64("nan")
_LONGEST_LITERAL = 255
_COMPARE, _JOIN, _SUM, _PRODUCT, _POWER, _ATOM = range(6)

Term: TypeAlias = "Formula | float | str | bool"


def number(value: Any) -> Any:
    """A value as arithmetic sees it."""
    if type(value) is np.float64:
        return value
    if type(value) is np.ndarray:
        return value.astype(float, copy=False)
    return ERROR if isinstance(value, str) else np.float64(value or 0)


def finite(value: Any) -> Any:
    """A spreadsheet has no infinity: overflow and division by zero are errors."""
    if type(value) is np.ndarray:
        endless = np.isinf(value)
        return np.where(endless, ERROR, value) if np.count_nonzero(endless) else value
    return value if abs(value) < np.inf else ERROR


def is_error(value: Any) -> bool:
    return isinstance(value, float) and value != value


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else "" if value is None else f"{value:.15g}"


def _arithmetic(symbol: str, rank: int, operation: Callable[[Any, Any], Any]) -> tuple[Any, Any]:
    can_be_infinite = symbol in "/^"

    def forward(left: "Formula", other: Term) -> "Formula":
        right = other if type(other) is Formula else _constant(other)
        value = operation(number(left.value), number(right.value))
        return _binary(left, symbol, right, rank, finite(value) if can_be_infinite else value)

    return forward, lambda right, left: forward(term(left), right)


def _among_text(value: Any) -> tuple[int, Any]:
    """Text ignores case, equals a blank if it is empty, and is greater than any number."""
    return (1, (value or "").lower()) if value is None or isinstance(value, str) else (0, value)


def _comparison(symbol: str, operation: Callable[[Any, Any], Any]) -> Callable[["Formula", Term], "Formula"]:
    def compare(left: "Formula", other: Term) -> "Formula":
        right = term(other)
        a, b = left.value, right.value
        value: Any
        if is_error(a) or is_error(b):
            value = ERROR
        elif isinstance(a, str) or isinstance(b, str):
            value = operation(_among_text(a), _among_text(b))
        else:
            a, b = number(a), number(b)
            value = operation(a, b)
            if type(value) is np.ndarray and np.count_nonzero(errors := np.isnan(a + b)):
                value = np.where(errors, ERROR, value)
        return _binary(left, symbol, right, _COMPARE, value)

    return compare


class Formula:
    """`needs_array` is true once a range has been used element by element."""

    __slots__ = ("needs_array", "rank", "text", "value")
    # Makes numpy's scalars hand arithmetic over to this class.
    __array_ufunc__ = None

    def __init__(self, text: str, value: Any, needs_array: bool = False, rank: int = _ATOM) -> None:
        self.text, self.value, self.needs_array, self.rank = text, value, needs_array, rank

    __add__, __radd__ = _arithmetic("+", _SUM, operator.add)
    __sub__, __rsub__ = _arithmetic("-", _SUM, operator.sub)
    __mul__, __rmul__ = _arithmetic("*", _PRODUCT, operator.mul)
    __truediv__, __rtruediv__ = _arithmetic("/", _PRODUCT, operator.truediv)
    __pow__, __rpow__ = _arithmetic("^", _POWER, operator.pow)
    __lt__, __le__ = _comparison("<", operator.lt), _comparison("<=", operator.le)
    __gt__, __ge__ = _comparison(">", operator.gt), _comparison(">=", operator.ge)
    equals, differs = _comparison("=", operator.eq), _comparison("<>", operator.ne)

    def __neg__(self) -> "Formula":
        # Excel reads -x^2 as (-x)^2, so only an atom goes without brackets.
        text, value = self.text if self.rank == _ATOM else f"({self.text})", -number(self.value)
        return Formula(f"-{text}", value, self.needs_array or type(value) is np.ndarray, _SUM)

    def __and__(self, other: Term) -> "Formula":
        right = term(other)
        failed = is_error(self.value) or is_error(right.value)
        return _binary(
            self, "&", right, _JOIN, ERROR if failed else as_text(self.value) + as_text(right.value)
        )

    def __rand__(self, other: Term) -> "Formula":
        return term(other) & self

    def __bool__(self) -> bool:
        raise TypeError("A formula is decided in the sheet. Use IF, or read its value.")

    def filling(self, shape: tuple[int, ...]) -> "Formula":
        """The formula as an array of this shape, which a single result fills throughout."""
        return Formula(self.text, np.full(shape, number(self.value)), True, self.rank)

    def used_if(self, taken: bool) -> "Formula":
        """For one branch of an IF. Unless that is `taken`, no time goes into its value."""
        return self if taken else Formula(self.text, ERROR, self.needs_array, self.rank)


def _binary(left: Formula, symbol: str, right: Formula, rank: int, value: Any) -> Formula:
    # Programs differ in how they read a^b^c.
    before = left.text if left.rank >= rank + (rank == _POWER) else f"({left.text})"
    after = right.text if right.rank > rank else f"({right.text})"
    needs_array = left.needs_array or right.needs_array or type(value) is np.ndarray
    return Formula(before + symbol + after, value, needs_array, rank)


def term(item: Term) -> Formula:
    """A constant as a formula."""
    return item if type(item) is Formula else _constant(item)


@lru_cache(maxsize=1024, typed=True)
def _constant(item: Any) -> Formula:
    if isinstance(item, str):
        if len(item) > _LONGEST_LITERAL:
            return term(item[:_LONGEST_LITERAL]) & item[_LONGEST_LITERAL:]
        return Formula('"' + item.replace('"', '""') + '"', item)
    if isinstance(item, bool):
        return Formula(str(item).upper(), item)
    value = np.float64(item)
    if not abs(value) < np.inf:
        raise ValueError(f"A formula cannot hold {value}.")
    return Formula(repr(float(value)).upper().removesuffix(".0"), value, rank=_SUM if value < 0 else _ATOM)
