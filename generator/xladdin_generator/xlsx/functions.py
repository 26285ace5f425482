"""Worksheet functions that both Excel 2016 and LibreOffice have, each with the way to get its value."""

from collections.abc import Callable
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import reduce
from math import fsum, isnan
from typing import Any

import numpy as np
import scipy

from xladdin_generator.xlsx.formula import ERROR, Formula, Term, finite, is_error, number, term

Function = Callable[..., Formula]


def function(name: str, compute: Callable[..., Any], elementwise: bool = False) -> Function:
    """A worksheet function whose value is `compute` of its arguments' values."""

    def call(*arguments: Term) -> Formula:
        texts, values, needs_array = [], [], False
        for argument in map(term, arguments):
            texts.append(argument.text)
            values.append(argument.value)
            needs_array |= argument.needs_array
        value = compute(*values)
        needs_array |= elementwise and type(value) is np.ndarray
        return Formula(f"{name}({','.join(texts)})", value, needs_array)

    return call


def numeric(name: str, compute: Callable[..., Any]) -> Function:
    """A function of numbers that takes ranges element by element."""
    return function(name, lambda *values: finite(compute(*map(number, values))), elementwise=True)


def _aggregate(name: str, compute: Callable[[list[Any]], Any]) -> Function:
    """A function of all the numbers in its arguments. Text and blank cells are passed over."""

    def over_all(*values: Any) -> Any:
        numbers = []
        for value in values:
            if type(value) is np.ndarray:
                numbers += value.ravel().tolist()
            elif value is not None and not isinstance(value, str):
                numbers.append(value)
        result = ERROR if any(map(isnan, numbers)) else compute(numbers or [0.0])
        return result if compute in (all, any) else np.float64(result)

    return function(name, over_all)


def _if(condition: Any, yes: Any, no: Any) -> Any:
    if type(condition) is np.ndarray:
        return np.where(np.isnan(condition), ERROR, np.where(condition, number(yes), number(no)))
    chosen = ERROR if is_error(condition) else yes if condition else no
    return np.float64(0) if chosen is None else chosen


def _iferror(value: Any, fallback: Any) -> Any:
    if type(value) is np.ndarray:
        return np.where(np.isnan(value), number(fallback), value)
    return fallback if is_error(value) else value


def _pick(position: Any, options: Any) -> Any:
    return options[int(position) - 1] if 1 <= number(position) < len(options) + 1 else ERROR


def _match(value: Any, among: Any, _exact: Any) -> Any:
    found = np.flatnonzero(np.ravel(among) == value)
    return np.float64(found[0] + 1) if found.size else ERROR


def _small(values: Any, ranks: Any) -> Any:
    return np.sort(values, axis=None)[np.intp(ranks) - 1] + 0 * values.sum()


def _lookup(keys: Any, ascending: Any, results: Any) -> Any:
    return np.ravel(results)[np.searchsorted(np.ravel(ascending), keys, "right") - 1]


def _rounded(value: Any, decimals: Any) -> Decimal:
    return Decimal(f"{value:.15g}").quantize(Decimal(1).scaleb(-int(decimals)), ROUND_HALF_UP, Context(400))


def _fixed(value: Any, decimals: Any) -> Any:
    value, decimals = number(value), number(decimals)
    return (
        ERROR if is_error(value + decimals) else f"{_rounded(value, decimals) + 0:,.{max(int(decimals), 0)}f}"
    )


def _binomial(count: Any, size: Any, chance: Any, cumulative: Any) -> Any:
    rest = size - count
    if cumulative:
        return np.where(rest > 0, scipy.special.betaincc(count + 1, rest, chance), 1.0)[()]
    return scipy.special.comb(size, count) * chance**count * (1 - chance) ** rest


def _normal_density(x: Any, mean: Any, sd: Any, _cumulative: Any) -> Any:
    return np.exp((x - mean) ** 2 * (-0.5 / sd**2)) / (sd * np.sqrt(2 * np.pi))


def _beta_quantile(chance: Any, a: Any, b: Any) -> Any:
    """An error at 0 and at 1, as it may be in Excel though not in LibreOffice."""
    return np.where((chance > 0) & (chance < 1), scipy.special.betaincinv(a, b, chance), ERROR)[()]


def _trim(value: Any) -> Any:
    return " ".join(filter(None, (value or "").split(" "))) if isinstance(value, str | None) else value


IF = function("IF", _if, elementwise=True)
IFERROR = function("IFERROR", _iferror, elementwise=True)
ISNUMBER = function("ISNUMBER", lambda value: isinstance(value, float) and not is_error(value))
NA = function("NA", lambda: ERROR)
NOT = function("NOT", lambda value: value if is_error(value) else not value)
CHOOSE = function("CHOOSE", lambda position, *options: _pick(position, options), elementwise=True)
INDEX = function("INDEX", lambda values, position: _pick(position, np.ravel(values)))
MATCH = function("MATCH", _match)
SMALL = function("SMALL", _small, elementwise=True)
MMULT = function("MMULT", lambda a, b: np.dot(number(a), number(b)), elementwise=True)
TRANSPOSE = function("TRANSPOSE", np.transpose, elementwise=True)
SUMPRODUCT = function("SUMPRODUCT", lambda *values: np.sum(reduce(np.multiply, map(number, values))))
FIXED = function("FIXED", _fixed)
TRIM = function("TRIM", _trim)

AND = _aggregate("AND", all)
OR = _aggregate("OR", any)
MAX = _aggregate("MAX", max)
MIN = _aggregate("MIN", min)
SUM = _aggregate("SUM", fsum)

ABS = numeric("ABS", np.abs)
EXP = numeric("EXP", np.exp)
INT = numeric("INT", np.floor)
LN = numeric("LN", np.log)
LOG10 = numeric("LOG10", np.log10)
PI = numeric("PI", lambda: np.float64(np.pi))
SIGN = numeric("SIGN", np.sign)
SQRT = numeric("SQRT", np.sqrt)
GAMMALN = numeric("GAMMALN", lambda x: scipy.special.gammaln(x))
NORMDIST = numeric("NORMDIST", _normal_density)
NORMSDIST = numeric("NORMSDIST", lambda x: scipy.special.ndtr(x))
NORMSINV = numeric("NORMSINV", lambda x: scipy.special.ndtri(x))
BINOMDIST = numeric("BINOMDIST", _binomial)
TAN = numeric("TAN", np.tan)
ATAN = numeric("ATAN", np.arctan)
SIN = numeric("SIN", np.sin)
ASIN = numeric("ASIN", np.arcsin)
CHIDIST = numeric("CHIDIST", lambda x, df: scipy.special.chdtrc(df, x))
GAMMADIST = numeric("GAMMADIST", lambda x, shape, scale, _sum: scipy.special.gammainc(shape, x / scale))
BETAINV = numeric("BETAINV", _beta_quantile)
LOOKUP = function("LOOKUP", _lookup, elementwise=True)
BETADIST = numeric("BETADIST", lambda x, a, b: scipy.special.betainc(a, b, x))


def first_of(*cases: tuple[Term, Term], otherwise: Term) -> Formula:
    """The result of the first (condition, result) that holds."""
    return reduce(lambda rest, case: IF(*case, rest), reversed(cases), term(otherwise))


def is_blank(cell: Formula) -> Formula:
    """True also of a formula that gives empty text."""
    return cell.equals("")
