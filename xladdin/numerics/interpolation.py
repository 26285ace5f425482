"""A costly function of many lanes that differ in one input only, from its values at a few."""

from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.polynomial import chebyshev

from xladdin.numerics.lanes import FEW, Lanes, patch, take

Inputs: TypeAlias = Mapping[str, Any]

_NODES = chebyshev.chebpts2(14)
_TO_COEFFICIENTS = np.linalg.inv(chebyshev.chebvander(_NODES, _NODES.size - 1)).T
_SHORTEST_RUN = 4 * _NODES.size
_TOLERANCE = 1e-9


def interpolated(function: Callable[[Any], Lanes], inputs: Inputs, name: str) -> Lanes:
    """`function(inputs)`: from `polynomials` where they fit, and else once for each set of equal lanes."""
    if np.size(inputs[name]) <= FEW:
        return function(inputs)
    order, opens_run = _in_runs(inputs, name)
    is_new = opens_run | (np.diff(inputs[name][order], prepend=0) != 0)
    different, result = take(inputs, order[is_new]), np.empty(order.size)
    values = polynomials(function, different, name, _SHORTEST_RUN)
    result[order] = patch(values, np.isnan(values), function, different)[np.cumsum(is_new) - 1]
    return result


def polynomials(function: Callable[[Any], Lanes], inputs: Inputs, name: str, shortest_run: int) -> Lanes:
    """`function(inputs)` in the lanes of long runs, and NaN in the others.

    The lanes of a run differ only in the positive input `name`, and get a polynomial in its logarithm. A run
    that no polynomial fits to nine digits is quartered.
    """
    x = np.log(inputs[name])
    result = np.full(x.size, np.nan)
    if x.size < shortest_run:
        return result
    order, opens_run = _in_runs(inputs, name)
    starts = np.flatnonzero(np.append(opens_run, True))
    runs = [order[starts[run] : starts[run + 1]] for run in np.flatnonzero(np.diff(starts) >= shortest_run)]
    while runs:
        firsts, lasts = np.transpose([run[[0, -1]] for run in runs])
        middles, radii = (x[lasts] + x[firsts]) / 2, (x[lasts] - x[firsts]) / 2
        nodes = np.exp(middles[:, None] + radii[:, None] * _NODES)
        values = function({**take(inputs, firsts.repeat(_NODES.size)), name: nodes.ravel()})
        quarters = []
        for run, own, middle, radius in zip(runs, values.reshape(nodes.shape), middles, radii, strict=True):
            if np.all(own == own[0]):
                result[run] = own[0]
            elif radius > 0 and (coefficients := _fitted(own)) is not None:
                result[run] = chebyshev.chebval((x[run] - middle) / radius, coefficients)
            else:
                quarters += np.array_split(run, 4)
        runs = [run for run in quarters if run.size >= shortest_run]
    return result


def _in_runs(inputs: Inputs, name: str) -> tuple[Any, Any]:
    """The lanes run by run, with `name` rising in each, and which of them open a run."""
    others = [own for key, own in inputs.items() if key != name and type(own) is np.ndarray]
    # As bits, an input that is left out equals itself.
    varying = [bits for own in others if ((bits := np.asarray(own, float).view(np.int64)) != bits[0]).any()]
    order = np.lexsort((inputs[name], *varying))
    opens_run = np.arange(order.size) == 0
    for bits in varying:
        opens_run[1:] |= np.diff(bits[order]) != 0
    return order, opens_run


def _fitted(values: Any) -> Any:
    """The coefficients of the polynomial through the values at the nodes, or None if it cannot be trusted."""
    if not np.isfinite(values).all():
        return None
    coefficients = values @ _TO_COEFFICIENTS
    return coefficients if abs(coefficients[-3:]).max() <= _TOLERANCE * abs(values).min() else None
