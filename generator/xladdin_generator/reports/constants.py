"""The columns that have one value in each group, such as an input, an answer or a summary's `s`."""

import re
from functools import lru_cache
from typing import Any

import numpy as np

from xladdin.functions.inputs import MODEL_INPUTS
from xladdin.inference.moments import Marks, Positions
from xladdin.model.priors import TAILS
from xladdin.numerics.quadrature import Array
from xladdin_generator.reports.answer_columns import (
    ANSWERS_IN_NUMBERS,
    ANSWERS_IN_WORDS,
    refuse_other_answers,
)
from xladdin_generator.reports.groups import TextCodes
from xladdin_generator.reports.settings import FROM_DATA, DataSettings, Kind
from xladdin_generator.tabular.cells import Cells, distinct
from xladdin_generator.tabular.numbers import Numbers
from xladdin_generator.tabular.table import Table, name_key


class Constant:
    """One such column. Text in it stands as a number: its position in `texts`."""

    def __init__(self, role: str, column: str) -> None:
        self.role, self.column = role, column
        self.holds_text = role == "prior" or role in ANSWERS_IN_WORDS
        self.texts = TextCodes(TAILS if role == "prior" else ())
        self._least, self._most = np.zeros(0), np.zeros(0)
        self.unreadable: Marks = np.zeros(0, bool)

    @property
    def values(self) -> Array:
        """Each group's one value, or NaN."""
        return np.where(self._least == self._most, self._least, np.nan)

    @property
    def differs(self) -> Marks:
        return self._least < self._most

    def numbered(self, cells: Cells) -> Numbers:
        codes = self.texts.of(cells)
        known = codes < len(TAILS) if self.role == "prior" else True
        return Numbers(np.where((codes >= 0) & known, codes, np.nan), codes < 0)

    def add(self, numbers: Numbers, owners: Positions, groups: int) -> None:
        def grown(values: Any, start: Any) -> Any:
            return np.append(values, np.full(groups - values.size, start))

        self._least, self._most = grown(self._least, np.inf), grown(self._most, -np.inf)
        self.unreadable = grown(self.unreadable, False)
        np.fmin.at(self._least, owners, numbers.values)
        np.fmax.at(self._most, owners, numbers.values)
        self.unreadable[owners[np.isnan(numbers.values) & ~numbers.blank]] = True


def constants_in(table: Table, settings: DataSettings) -> dict[str, Constant]:
    """By their role: the columns that the settings name, and those that are named like an input."""
    stated = {"target": settings.target, "sd": settings.known_sd}
    named = {role: name for role, name in stated.items() if isinstance(name, str)}
    inputs = [name for name in MODEL_INPUTS if name not in FROM_DATA]
    optional = {name: _column_for(name, table) for name in (*inputs, *ANSWERS_IN_NUMBERS, *ANSWERS_IN_WORDS)}
    if settings.kind is Kind.SUMMARIES:
        named |= {"s": settings.s} | settings.error_columns
        for role in ("df",) if settings.error_columns else ("se", "df"):
            name = getattr(settings, role)
            (optional if name == role else named)[role] = name
        optional["n"] = "n"
    # A summary's s is a deviation already, unless a target is stated.
    if settings.target or not (settings.kind is Kind.SUMMARIES or settings.has_control):
        optional["target"] = "target"
    refuse_other_answers(table)
    taken = set(map(name_key, [*settings.columns, *named.values()]))
    found = {role: name for role, name in optional.items() if table.has(name) and name_key(name) not in taken}
    return {role: Constant(role, name) for role, name in (found | named).items()}


def _column_for(name: str, table: Table) -> str:
    """The column of that name, or else one that differs by hyphens, a plural or a unit in brackets."""
    # A column such as Prior (year) is far more common than one that gives the shape of the tails.
    if table.has(name) or name == "prior":
        return name
    return next((own for own in table.header if _stem(own) == _stem(name)), name)


@lru_cache(maxsize=1_000)
def _stem(name: str) -> str:
    return name_key(re.sub(r"[(\[].*|-", " ", name)).removesuffix("s")


def allow_infinity(numbers: Numbers, cells: Cells) -> None:
    """An infinite df is how tables of results mark a normal likelihood."""
    if np.any(np.isnan(numbers.values) & ~numbers.blank):
        spelt, codes = distinct(cells)
        numbers.values[np.array([name.lower() in ("inf", "infinity", "∞") for name in spelt])[codes]] = np.inf
