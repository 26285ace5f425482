"""Rows that look like totals, and enough about the rows between them to check their figures."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from xladdin_generator.tabular.cells import cell_text, distinct, folded, holding, is_blank
from xladdin_generator.tabular.table import Batch

# A sum stands out above the rows that it adds up. One with no name needs to stand out further.
STANDS_OUT, STANDS_FAR_OUT = 1.5, 3
_LAST_ROW = -1

_LOUD = {
    "sum": r"(?:sub[ -]?)?totals?|sum|overall|totaal|totale|gesamt|summe|somme",
    "mean": r"average|mean|avg|mittelwert|moyenne",
}
# These are as often a name, a unit or a state.
_QUIET = {
    "sum": "all",
    "median": "median",
    "least": "min(?:imum)?",
    "most": "max(?:imum)?",
    "n": "count",
    "sd": r"sd|std|std?\.? ?dev|standard deviation",
}
_MOST_QUIET = 1_000
_ANY_LOUD, _ANY_QUIET = "|".join(_LOUD.values()), "|".join(_QUIET.values())
_NAMED = rf"^({_ANY_LOUD})\b|\b({_ANY_LOUD})[ .:]*$|^({_ANY_QUIET})[ .:]*$"
_NEVER_A_NAME = re.compile(r"grand .*|sub.*|.*:")


class Family(NamedTuple):
    """Suspects that are judged together, such as all the subtotals in one column."""

    position: int
    statistic: str
    named: bool


class Suspect(NamedTuple):
    row: int
    cell: str
    family: Family
    loud: bool
    """Whether the cell is Total, Average or the like, and nothing else."""
    odd: bool
    """Whether more than a name sets it apart from data, such as a gap in a column that has none."""


class Stretches(NamedTuple):
    """Statistics of stretches of rows. Each is an array with a line for each column of figures."""

    n: Any
    sum: Any
    squares: Any
    least: Any
    most: Any

    @classmethod
    def of_rows(cls, figures: Any) -> "Stretches":
        known = np.nan_to_num(figures)
        return cls(~np.isnan(figures), known, known * known, figures, figures)

    def joined(self, starts: Any) -> "Stretches":
        """Longer stretches, which begin at `starts`."""
        joins = np.add, np.add, np.add, np.fmin, np.fmax
        return Stretches(
            *(join.reduceat(own, starts, 1, float) for join, own in zip(joins, self, strict=True))
        )


def named_rows(batch: Batch) -> dict[int, tuple[int, str]]:
    """The position and text of each cell with a word such as Total, by the place of its row."""
    found: dict[int, tuple[int, str]] = {}
    for position, cells in enumerate(batch.columns):
        for cell, places in holding(cells, f"{_ANY_LOUD}|{_ANY_QUIET}", _NAMED).items():
            loud = _meaning(cell)[1]
            # Totals are fewer than what they add up. Otherwise the word is a label like any other.
            if places.size <= min(max(batch.rows.size / 2, 3), np.inf if loud else _MOST_QUIET):
                for place in places.tolist():
                    if place not in found or loud > _meaning(found[place][1])[1]:
                        found[place] = position, cell
    return found


class Suspects:
    """The table as stretches of ordinary rows, between which each suspect is a stretch of its own."""

    def __init__(self, figures: Sequence[int], labels: Sequence[int]) -> None:
        """Both are positions of columns."""
        self._figures, self.labels = figures, labels
        self.rows: dict[int, Suspect] = {}
        """By the number of their stretch."""
        self._parts: list[Stretches] = []
        self._count = 0
        self._last = -1
        """The stretch of a suspect that rests on being the last row so far."""

    def stretches(self) -> Stretches:
        return Stretches(*map(np.hstack, zip(*self._parts, strict=True)))

    def add(self, batch: Batch, named: dict[int, tuple[int, str]], figures: Any) -> None:
        ordinary = ~np.isnan(figures).all(axis=0)
        ordinary[[*named]] = False
        gaps = {
            position: blank
            for position, cells in enumerate(batch.columns)
            if position not in self._figures and (blank := is_blank(cells)).any()
        }
        found = self._unnamed(batch, abs(figures), ordinary, gaps)
        lacking = np.zeros(batch.rows.size, bool)
        for blank in gaps.values():
            lacking |= blank & (ordinary.any() and not blank[ordinary].any())
        among_numbers = {
            position: _only_numbers(batch.columns[position], ordinary)
            for position in {position for position, _ in named.values()}.difference(self.labels)
        }
        for place, (position, cell) in named.items():
            statistic, loud, never_a_name = _meaning(cell)
            odd = never_a_name or lacking[place] or among_numbers.get(position, False)
            found[place] = Suspect(int(batch.rows[place]), cell, Family(position, statistic, True), loud, odd)
        places = sorted(found)
        starts = np.setdiff1d([0, *places, *(place + 1 for place in places)], batch.rows.size)
        numbers = (self._count + np.searchsorted(starts, places)).tolist()
        if ordinary.any():
            self.rows.pop(self._last, None)
        for number, place in zip(numbers, places, strict=True):
            self.rows[number] = found[place]
            self._last = number if found[place].family.position == _LAST_ROW else self._last
        self._parts.append(Stretches.of_rows(figures).joined(starts))
        self._count += starts.size

    def _unnamed(self, batch: Batch, sizes: Any, ordinary: Any, gaps: dict[int, Any]) -> dict[int, Suspect]:
        """Rows with a gap, if they tend to be larger than the others, and a last row that is far larger."""
        found = {}

        def suspect(place: int, position: int, odd: bool) -> None:
            cell = next(filter(None, (cell_text(batch.columns[own], place) for own in self._figures)))
            found[place] = Suspect(int(batch.rows[place]), cell, Family(position, "sum", False), False, odd)

        usual = {
            position: blank
            for position, blank in gaps.items()
            if 2 * (blank & ordinary).sum() <= ordinary.sum()
        }
        for position, blank in reversed(usual.items()):
            if (own := blank & ordinary).any():
                lacking, others = (
                    np.nan_to_num(sizes[:, rows]).mean(axis=1) for rows in (own, ordinary & ~own)
                )
                for place in np.flatnonzero(own).tolist() if np.any(lacking > STANDS_OUT * others) else ():
                    suspect(place, position, True)
        for last in np.flatnonzero(ordinary)[-1:].tolist():
            largest = np.fmax.reduce(sizes[:, :last], axis=1, initial=0, where=ordinary[:last])
            odd = any(
                blank[last]
                for position, blank in gaps.items()
                if position in usual or position in self.labels
            )
            # A group with all its labels is data: the worst lot's count can equal the others' sum by chance.
            if np.any(sizes[:, last] > STANDS_FAR_OUT * largest) and (odd or not self.labels):
                suspect(last, _LAST_ROW, odd)
        return found


@lru_cache(maxsize=1_000)
def _meaning(cell: str) -> tuple[str, bool, bool]:
    """The statistic that a cell names, whether it is loud, and whether it could not be a label."""
    key = folded(cell)
    for statistic, words in reversed(_LOUD.items()):
        if re.search(rf"\b({words})\b", key):
            loud = bool(re.fullmatch(rf"(grand )?({words})[ .:]*", key))
            return statistic, loud, loud and bool(_NEVER_A_NAME.fullmatch(key))
    return (
        next((statistic for statistic, words in _QUIET.items() if re.match(words, key)), "sum"),
        False,
        False,
    )


def _only_numbers(cells: Any, rows: Any) -> bool:
    """Whether the column holds numbers or dates in these rows."""
    spelt, codes = distinct(cells)
    return bool(rows.any() and np.array([own[:1].isdigit() for own in spelt])[codes[rows]].all())
