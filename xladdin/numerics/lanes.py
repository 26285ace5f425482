"""One code path for one scenario and for many.

A *lane* is one scenario. A quantity is a numpy scalar when there is one lane and a flat array
when there are more. Scalars are ten times quicker than arrays of length one, and arrays drop
their finished lanes, so that a hard scenario never slows the easy ones.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy import ndarray

# A numpy scalar or a flat array. numpy's own types cannot say that the two behave alike.
Lanes: TypeAlias = Any
Bundle = TypeVar("Bundle")

ZERO, ONE, INFINITY = np.array([0.0, 1.0, np.inf])
# Up to this many lanes are quicker one by one.
FEW = 4
# More lanes than this at once gain no speed, and take memory.
MANY = 12_000


def where(condition: Lanes, yes: Lanes, no: Lanes) -> Lanes:
    if type(condition) is ndarray:
        return np.where(condition, yes, no)
    return yes if condition else no


def larger(a: Lanes, b: Lanes) -> Lanes:
    if type(a) is ndarray or type(b) is ndarray:
        return np.maximum(a, b)
    return b if b > a else a


def smaller(a: Lanes, b: Lanes) -> Lanes:
    if type(a) is ndarray or type(b) is ndarray:
        return np.minimum(a, b)
    return b if b < a else a


def anywhere(condition: Lanes) -> bool:
    return bool(np.count_nonzero(condition) if type(condition) is ndarray else condition)


def like(lanes: Lanes, value: Lanes) -> Lanes:
    """`value` in each of the lanes."""
    return np.full(lanes.shape, value, dtype=float) if type(lanes) is ndarray else np.float64(value)


def given_or(value: Lanes, fallback: Lanes) -> Lanes:
    """An optional input, which is NaN in the lanes where it was left out."""
    return where(value != value, fallback, value)


def take(bundle: Bundle, index: Any) -> Bundle:
    """The chosen lanes of an array, or of every array in nested tuples and dicts."""
    item: Any = bundle
    if type(item) is ndarray:
        item = item[index]
    elif isinstance(item, tuple):
        parts = [part[index] if type(part) is ndarray else take(part, index) for part in item]
        item = tuple.__new__(type(item), parts)
    elif isinstance(item, dict):
        item = {name: take(part, index) for name, part in item.items()}
    return item


def spread(bundle: Bundle, index: Any) -> Bundle:
    """Like `take`, but a single lane's scalars become arrays too."""
    item: Any = bundle
    if isinstance(item, np.ndarray | np.generic):
        item = np.atleast_1d(item)[index] if np.size(item) > 1 else np.full(len(index), item)
    elif isinstance(item, tuple):
        item = tuple.__new__(type(item), [spread(part, index) for part in item])
    elif isinstance(item, dict):
        item = {name: spread(part, index) for name, part in item.items()}
    return item


def stacked(bundles: Sequence[Bundle], lanes: Lanes) -> Bundle:
    """Nested tuples of one form, each with such `lanes`, as one that has all their lanes in a row.

    A single value that they all share stays single.
    """
    item: Any = bundles[0]
    if isinstance(item, tuple):
        item = tuple.__new__(type(item), [stacked(parts, lanes) for parts in zip(*bundles, strict=True)])
    elif type(item) is ndarray or len(set(map(id, bundles))) > 1:
        single = type(lanes) is not ndarray
        item = np.array(bundles) if single else np.concatenate([np.full(lanes.shape, own) for own in bundles])
    return item


def are_equal(first: Any, second: Any) -> bool:
    """Whether two nested tuples agree in all lanes."""
    if isinstance(first, tuple):
        return len(first) == len(second) and all(map(are_equal, first, second))
    return not anywhere(first != second)


def portions(count: int, size: int = MANY) -> Iterator[slice]:
    return (slice(start, start + size) for start in range(0, count, size))


def in_portions(function: Callable[..., Lanes], lanes: Lanes, *arguments: Any) -> Lanes:
    """`function(*arguments)`, for at most `MANY` lanes at once. A few are quicker as scalars, one by one."""
    if type(lanes) is not ndarray or FEW < lanes.size <= MANY:
        return function(*arguments)
    if lanes.size <= FEW:
        return np.array([function(*take(arguments, lane)) for lane in range(lanes.size)])
    return np.concatenate([function(*take(arguments, own)) for own in portions(lanes.size)])


def both(function: Callable[..., Any], lanes: Lanes, first: Any, second: Any) -> tuple[Any, Any]:
    """The tuples `function(*first)` and `function(*second)`. Arrays share the overhead of one call."""
    if type(lanes) is not ndarray:
        return function(*first), function(*second)
    results = function(*stacked([first, second], lanes))
    return take(results, slice(lanes.size)), take(results, slice(lanes.size, None))


def patch(values: Any, condition: Lanes, function: Callable[..., Any], *arguments: Any) -> Any:
    """`values` (or a tuple of them), with `function(*arguments)` run and put in where `condition` holds."""
    if type(condition) is not ndarray:
        return function(*arguments) if condition else values
    count = np.count_nonzero(condition)
    if count == 0:
        return values
    if count == condition.size:
        return function(*arguments)
    index = np.flatnonzero(condition)
    fresh = function(*take(arguments, index))

    def merged(old: Lanes, new: Lanes) -> Lanes:
        result = np.full(condition.shape, old, dtype=np.result_type(old, new))
        result[index] = new
        return result

    return tuple(map(merged, values, fresh)) if isinstance(values, tuple) else merged(values, fresh)


def iterate(step: Callable[[Any, Any], tuple[Lanes, Any]], context: Any, state: Any) -> Any:
    """Repeat `done, state = step(context, state)`, and return each lane's state as it was when done.

    `state` is a flat tuple of lanes. `step` must see to it that every lane finishes.
    """
    done, state = step(context, state)
    if type(done) is not ndarray:
        while not done:
            done, state = step(context, state)
        return state
    final = np.empty((len(state), done.size))
    lanes = np.arange(done.size)
    while True:
        finished = np.flatnonzero(done)
        if finished.size:
            places = lanes[finished]
            for row, values in zip(final, take(state, finished), strict=True):
                row[places] = values
        if lanes.size - finished.size <= 1:
            for lane in np.flatnonzero(~done):
                final[:, lanes[lane]] = iterate(step, *take((context, state), lane))
            return tuple.__new__(type(state), final)
        if finished.size:
            context, state, lanes = take((context, state, lanes), np.flatnonzero(~done))
        done, state = step(context, state)
