"""The parts of each row of a report: its rows of totals, or its days."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from xladdin.inference.disagreement import Parts
from xladdin.inference.moments import Positions, group_order
from xladdin_generator.reports.part_columns import PartNames
from xladdin_generator.reports.raw_data import Basis
from xladdin_generator.reports.tally import Tally


class NamedParts(NamedTuple):
    parts: Parts
    name: Callable[[int], str]
    """Of the part at a place."""
    by: str
    """What parts them, such as "day"."""


def parts_of(basis: Basis, tally: Tally) -> NamedParts | None:
    """None where nothing was added up that could disagree."""
    observed, groups = basis.observations, basis.moments.n.size
    if observed.value.size <= groups:
        return None
    if basis.control is None:
        if observed.size is None:
            return None
        filled = observed.at(observed.size > 0)
        return NamedParts(
            Parts(filled.group, filled.moments, None), lambda at: f"row {filled.row[at]}", "row"
        )
    if named := tally.part_columns.parts(observed.group, basis.control):
        return _paired_parts(basis, basis.control, named)
    return None if observed.size is None else _paired_parts(basis, basis.control, _in_order(basis))


def _in_order(basis: Basis) -> PartNames:
    """Without a column to match them by, an arm's first row goes with its control's first, and so on."""
    group = basis.observations.group
    order = group_order(group)
    rank = np.empty_like(order)
    rank[order] = np.arange(group.size) - np.searchsorted(group[order], group[order])
    return PartNames(rank, None, "the row")


def _paired_parts(basis: Basis, control: Positions, named: PartNames) -> NamedParts:
    observed, width = basis.observations, int(named.part.max()) + 1
    keys = observed.group.astype(np.int64) * width + named.part
    cells, first, owners = np.unique(keys, return_index=True, return_inverse=True)
    moments = observed.moments.merged(owners, cells.size)
    row_of_group = np.full(basis.moments.n.size + 1, -1)
    row_of_group[basis.group] = np.arange(basis.group.size)
    row, part = row_of_group[cells // width], cells % width
    wanted = control[row] * width + part
    partner = np.minimum(np.searchsorted(cells, wanted), cells.size - 1)
    own = np.flatnonzero((row >= 0) & (cells[partner] == wanted) & (moments.n > 0) & (moments.n[partner] > 0))

    def name(at: int) -> str:
        return named.names[part[own[at]]] if named.names else f"row {observed.row[first[own[at]]]}"

    return NamedParts(Parts(row[own], moments.at(own), moments.at(partner[own])), name, named.by)
