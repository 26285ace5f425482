"""Which rows are totals. docs/reading.md states the rule."""

from collections import defaultdict
from collections.abc import Sequence
from enum import Enum, auto
from typing import Any, NamedTuple

import numpy as np

from xladdin_generator.tabular.cells import as_text, is_blank
from xladdin_generator.tabular.named_summaries import holds_statistic
from xladdin_generator.tabular.summary_words import NamedRows, meaning
from xladdin_generator.tabular.table import Batch
from xladdin_generator.tabular.unnamed_sums import Sums, unnamed_sums

# A sum of two like rows is well over this many times the larger.
_STANDS_OUT = 1.5


class Totals(NamedTuple):
    """Each holds a telling cell by the number of its row."""

    certain: dict[int, str]
    doubtful: dict[int, str]
    counted: dict[int, str]
    """The first row of each Total or Average that proved to be data, but that names no group."""


class _Figures(NamedTuple):
    """The whole table, with the rows along the last axis."""

    rows: Any
    values: Any
    groups: Any
    has_gap: Any
    """Whether the row lacks a cell that most rows have."""


class _Family(NamedTuple):
    """Rows that are judged together: they have one text in one column, and all or none have a gap."""

    position: int
    text: str
    places: Any
    has_gap: bool


class _Standing(Enum):
    SUMMARY = auto()
    DOUBTFUL = auto()
    DATA = auto()


class TotalsSearch:
    """Takes a table's figures batch by batch, since only the whole shows what adds up."""

    def __init__(self, figures: Sequence[int], labels: Sequence[int]) -> None:
        """Both are positions of columns."""
        self._figures, self._labels = figures, labels
        self._parts: list[tuple[Any, ...]] = []
        self._named = defaultdict[tuple[int, str], list[Any]](list)
        self._gaps = defaultdict[int, list[Any]](list)
        self._count = 0

    def add(self, batch: Batch, named: list[NamedRows], values: Any, groups: Any) -> None:
        """`values` has a line for each column of figures, and `groups` each row's number of its group."""
        for position, text, places in named:
            self._named[position, text].append(self._count + places)
        for position, cells in enumerate(batch.columns):
            if position not in self._figures:
                self._gaps[position].append(self._count + np.flatnonzero(is_blank(cells)))
        self._parts.append((batch.rows.astype(np.int32, copy=False), values, groups))
        self._count += batch.rows.size

    def totals(self, named_only: bool = False) -> Totals:
        """With `named_only`, as among running totals or means, only a word can mark a row as a summary."""
        if not self._count:
            return Totals({}, {}, {})
        table = self._table()
        families, counted = self._families(table.has_gap), dict[int, str]()
        while True:
            data = ~np.isnan(table.values).all(axis=0)
            for family in families:
                data[family.places] = False
            sums = (
                Sums([], []) if named_only else unnamed_sums(table.values, table.groups, table.has_gap, data)
            )
            data[sums.certain] = False
            certain, doubtful, ordinary = _sorted_families(families, table, data)
            if not ordinary:
                break
            # These count toward the totals below them, so the others are judged again. Of Total Energies and
            # a failing Total, the first is the likelier name.
            names = [own for own in ordinary if not meaning(own.text).alone]
            names = names or [min(ordinary, key=lambda own: own.places[0])]
            released = set(map(id, names))
            families = [own for own in families if id(own) not in released]
            for position, text, places, _ in names:
                if meaning(text).plain and meaning(text).alone and position not in self._labels:
                    counted[int(table.rows[places[0]])] = text
        left_out = _cells(table, certain, sums.certain)
        unsure = {
            row: text for row, text in _cells(table, doubtful, sums.doubtful).items() if row not in left_out
        }
        return Totals(left_out, unsure, {row: text for row, text in counted.items() if row not in left_out})

    def _table(self) -> _Figures:
        if len(self._parts) > 1:
            self._parts = [tuple(map(np.hstack, zip(*self._parts, strict=True)))]
        rows, values, groups = self._parts[0]
        has_gap = np.zeros(self._count, bool)
        for places in map(np.concatenate, self._gaps.values()):
            has_gap[places] |= 2 * places.size <= self._count
        return _Figures(rows, values, groups, has_gap)

    def _families(self, has_gap: Any) -> list[_Family]:
        families = []
        for (position, text), parts in self._named.items():
            places = np.concatenate(parts)
            # Totals are fewer than what they add up. Otherwise the word is a label like any other.
            if 2 * places.size <= self._count:
                families += [
                    _Family(position, text, places[has_gap[places] == gap], gap) for gap in (False, True)
                ]
        return [family for family in families if family.places.size]


def _sorted_families(
    families: list[_Family], table: _Figures, data: Any
) -> tuple[list[_Family], list[_Family], list[_Family]]:
    """Those that are summaries, those that may be, and those that are data."""
    if not families:
        return [], [], []
    holds, averages = _matches(families, table, data)
    largest = np.fmax.reduce(abs(table.values), axis=1, initial=0, where=data, keepdims=True)
    total = np.nansum(table.values, axis=1, where=data)

    def throughout(family: _Family) -> bool:
        return bool(holds[family.places].all() or averages[family.places].all())

    several = len({own.places[0] for own in families if throughout(own)}) > 1

    def standing(family: _Family) -> _Standing:
        word, values = meaning(family.text), table.values[:, family.places]
        if np.isnan(values).all():
            return _Standing.SUMMARY if word.plain and word.alone else _Standing.DATA
        stands_out = word.statistic == "sum" and _stands_out(values, largest)
        if stands_out and np.allclose(np.nansum(values, axis=1), total, rtol=1e-9):
            return _Standing.SUMMARY
        set_apart = family.has_gap or word.never_a_name
        if throughout(family) and (set_apart or several):
            return _Standing.SUMMARY
        # Any row of zeros fits a sum of zeros.
        fits = holds[family.places] | averages[family.places]
        proofs = np.count_nonzero(fits & np.nan_to_num(values).any(axis=0))
        if throughout(family) and proofs:
            # One ordinary row can be the maximum, or a Total at the mean.
            telling = stands_out or (word.plain and holds[family.places].all())
            return _Standing.SUMMARY if telling else _Standing.DOUBTFUL
        mostly_fits = 2 * proofs > max(family.places.size, 2)
        unsure = stands_out or mostly_fits or (set_apart and word.plain)
        return _Standing.DOUBTFUL if unsure else _Standing.DATA

    found: dict[_Standing, list[_Family]] = {own: [] for own in _Standing}
    for family in families:
        found[standing(family)].append(family)
    return found[_Standing.SUMMARY], found[_Standing.DOUBTFUL], found[_Standing.DATA]


def _matches(families: list[_Family], table: _Figures, data: Any) -> tuple[Any, Any]:
    """Which rows hold the statistic that they name, and which say Total of a mean, as pivot tables do."""
    kinds = defaultdict[tuple[int, str], list[Any]](list)
    for family in families:
        kinds[family.position, meaning(family.text).statistic].append(family.places)
    holds, averages = np.zeros((2, data.size), bool)
    for (_, statistic), parts in kinds.items():
        places = np.sort(np.concatenate(parts))
        holds[places] |= holds_statistic(statistic, places, table.values, table.groups, data)
        if statistic == "sum" and not holds[places].all():
            averages[places] |= holds_statistic("mean", places, table.values, table.groups, data)
    return holds, averages


def _stands_out(values: Any, largest: Any) -> bool:
    """Whether half the rows are far larger than all the data, in each of their figures but 0."""
    larger, telling = abs(values) > _STANDS_OUT * largest, abs(values) > 0
    return bool(((larger | ~telling).all(axis=0) & telling.any(axis=0)).mean() >= 0.5)


def _cells(table: _Figures, families: list[_Family], unnamed: Any) -> dict[int, str]:
    cells = {int(table.rows[place]): as_text(np.fmax.reduce(table.values[:, place])) for place in unnamed}
    return cells | {row: own.text for own in families for row in table.rows[own.places].tolist()}
