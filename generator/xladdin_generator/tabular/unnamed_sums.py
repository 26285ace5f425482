"""Rows that add up the rows before them, though no word says so."""

from typing import Any, NamedTuple

import numpy as np

from xladdin.inference.moments import group_order

# Counted in the figures other than 0 that are added up. With fewer than the first, as in 1 + 2 = 3, a sum
# is commonplace. With fewer than the second it may still be chance.
_FEWEST_FIGURES, _CONVINCING_FIGURES = 3, 6
# In a table of many groups, a few have a convincing sum by chance.
_FEWEST_GROUPS = 1 / 20
_PRECISION = 1e-8
# An end of a long table has at least so many rows, and so many for each group.
_END_ROWS, _END_ROWS_OF_GROUP = 5_000, 30


class Sums(NamedTuple):
    """Places of rows."""

    certain: Any
    doubtful: Any


class _GroupSums(NamedTuple):
    places: list[int]
    figures: int
    """How many figures they add up."""
    ends_in_one: bool


def unnamed_sums(figures: Any, groups: Any, has_gap: Any, among: Any) -> Sums:
    """The sums among the rows at which `among` is true: by group and in the whole table, down and up.

    `figures` has a line for each column, and `has_gap` says which rows lack a cell that most rows have.
    """
    certain, doubtful = np.zeros((2, among.size), bool)
    if not _ends_rule_out_a_sum(figures, groups, among) and all(map(_may_hold_a_sum, figures)):
        sizes = np.nan_to_num(abs(figures), copy=False)
        for scope in [groups, np.zeros_like(groups)] if groups.any() else [groups]:
            order = group_order(scope)
            for direction in order, order[::-1]:
                rows = direction[(among & ~certain)[direction]]
                found = _sums_in_order(sizes[:, rows], scope[rows], has_gap[rows])
                certain[rows[found.certain]] = doubtful[rows[found.doubtful]] = True
        rest = np.flatnonzero(among & ~certain)
        if not certain.any():
            doubtful[rest[_sums_of_the_others(sizes[:, rest], groups[rest])]] = True
        for rows in (rest, rest[::-1]) if len(sizes) > 1 and rest.size else ():
            doubtful[rows[_closing_subtotals(sizes[:, rows])]] = True
        # A row that is a group of its own counts nothing twice.
        doubtful &= np.bincount(groups)[groups] > 1 if doubtful.any() else False
    return Sums(np.flatnonzero(certain), np.flatnonzero(doubtful & ~certain))


def _ends_rule_out_a_sum(figures: Any, groups: Any, among: Any) -> bool:
    """In one long column, whether each end holds no sum and soon adds up to more than any figure."""
    count = int(groups.max()) + 1
    length = max(_END_ROWS, _END_ROWS_OF_GROUP * count)
    if len(figures) > 1 or groups.size < 4 * length or not among.any():
        return False
    largest = _largest(figures[0] if among.all() else figures[0, among])
    present = slice(None) if among.all() else np.flatnonzero(np.bincount(groups, among))
    for end in np.arange(length), -1 - np.arange(length):
        rows = end[among[end]]
        sizes, owners = abs(figures[:, rows]), groups[rows]
        if np.bincount(owners, sizes[0], count)[present].min() <= largest * (1 + _PRECISION):
            return False
        for scope in owners, np.zeros_like(owners):
            order = group_order(scope)
            if _groups_with_a_sum(sizes[:, order], *_bounds(scope[order])).size:
                return False
    return True


def _bounds(groups: Any) -> tuple[Any, Any]:
    """Where each group's rows start and end."""
    starts = np.flatnonzero(np.r_[True, groups[1:] != groups[:-1]])
    return starts, np.r_[starts[1:], groups.size]


def _may_hold_a_sum(column: Any) -> bool:
    """Weights, equal sample sizes and columns of 0 and 1 cannot, which spares most tables the search."""
    half = _largest(column) / 2
    return not half > 0 or bool(np.any((column != 0) & (-half <= column) & (column <= half)))


def _largest(column: Any) -> float:
    return max(np.fmax.reduce(column), -np.fmin.reduce(column))


def _sums_of_the_others(sizes: Any, groups: Any) -> Any:
    """The rows that add up the rest of their group from its midst, as after sorting, if most have one."""
    is_sum = np.ones(groups.size, bool)
    for column in sizes:
        is_sum &= abs(np.bincount(groups, column)[groups] - 2 * column) <= _PRECISION * column
    rows = np.bincount(groups)
    half_of_the_groups = np.count_nonzero(rows >= 3) / 2
    if is_sum.sum() <= half_of_the_groups:
        return np.zeros(0, int)
    figures = np.count_nonzero(sizes, axis=0)
    others = np.bincount(groups, figures)[groups] - figures
    is_sum &= (rows[groups] >= 3) & (others >= _FEWEST_FIGURES)
    convincing = others[is_sum].sum() >= _CONVINCING_FIGURES and sizes[:, is_sum].size > 1
    return np.flatnonzero(is_sum & convincing & (is_sum.sum() > half_of_the_groups))


def _closing_subtotals(sizes: Any) -> Any:
    """The last rows, if together they are the sum of at least twice as many before them."""
    running, count = np.cumsum(sizes, axis=1), sizes.shape[1]
    halves = np.flatnonzero((abs(2 * running - running[:, -1:]) < _PRECISION * running).all(axis=0)) + 1
    first = halves[0] if halves.size else count
    return np.arange(first, count) if 2 <= count - first <= first / 2 else []


def _sums_in_order(sizes: Any, groups: Any, has_gap: Any) -> Sums:
    """Each group's rows stand together."""
    starts, ends = _bounds(groups)
    count = np.count_nonzero(ends - starts >= 3)
    candidates = _groups_with_a_sum(sizes, starts, ends) if count else []
    if len(candidates) < _FEWEST_GROUPS * count or not count:
        return Sums([], [])
    found = [_group_sums(sizes, starts[group], ends[group]) for group in candidates]
    places = [place for own in found for place in own.places]
    ending = sum(own.ends_in_one for own in found)
    convincing = sum(own.figures for own in found) >= _CONVINCING_FIGURES
    # One number alone is too little: the worst lot's count can equal all the others'.
    convincing &= sizes[:, places].size > 1
    if ending == count and (convincing or has_gap[places].all()):
        # The sum of a group of one row only repeats it.
        pairs = starts[ends - starts == 2]
        return Sums([*places, *pairs[(sizes[:, pairs] == sizes[:, pairs + 1]).all(axis=0)] + 1], [])
    often = sum(own.figures >= _CONVINCING_FIGURES for own in found) >= _FEWEST_GROUPS * count
    return Sums([], places if often or 2 * ending > count else [])


def _groups_with_a_sum(sizes: Any, starts: Any, ends: Any) -> Any:
    """The groups in which some row is the sum of all the rows before it."""
    adds_up = np.ones(sizes.shape[1], bool)
    for column in sizes:
        before = np.cumsum(column) - column
        before -= np.repeat(before[starts], ends - starts)
        adds_up &= abs(before - column) <= _PRECISION * column
    places = np.flatnonzero(adds_up)
    if not places.size:
        return places
    owners = np.searchsorted(ends, places, side="right")
    figures = np.append(0, np.cumsum(np.count_nonzero(sizes, axis=0)))
    return np.unique(owners[figures[places] - figures[starts[owners]] >= _FEWEST_FIGURES])


def _group_sums(sizes: Any, start: int, end: int) -> _GroupSums:
    """Read down the group as a person would. A sum covers the rows since the last one, or all of them."""
    largest = sizes[:, start:end].max(axis=1) * (1 + _PRECISION)
    since_last, since_start = np.zeros((2, len(sizes)))
    places, figures, pending = list[int](), 0, 0
    for place in range(start, end):
        row = sizes[:, place]
        adds_up = any((abs(own - row) <= _PRECISION * row).all() for own in (since_last, since_start))
        # Once there is a sum, a second straight after it or one that ends the group needs no more figures.
        if adds_up and (pending >= _FEWEST_FIGURES or (places and (place == end - 1 or not pending))):
            places.append(place)
            figures, pending = figures + pending, 0
            since_last[:] = 0
        else:
            pending += int(np.count_nonzero(row))
            since_last += row
            since_start += row
        if (since_last > largest).any():
            break
    return _GroupSums(places, figures, end - 1 in places)
