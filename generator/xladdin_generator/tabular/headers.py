"""Headers below the first: repeated ones, as in joined files, and those of another table."""

import re
import sys
from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np

from xladdin.errors import InputError, shown
from xladdin_generator.tabular.cells import UNSAVED_FORMULA, cell_text, chosen, distinct, holding
from xladdin_generator.tabular.table import Batch, Table, name_key

_MISSING = {"n/a", "n.a.", "na", "nan", "null", "none", "missing", UNSAVED_FORMULA}


class LaterHeaders:
    """Watches the batches go by."""

    def __init__(self, table: Table, positions: Sequence[int], figures: Sequence[int]) -> None:
        """`positions` are those of all the columns that are read, and `figures` of those with the data."""
        self._table, self._positions, self._figures = table, positions, figures
        self.repeated: dict[int, str] = {}
        """A cell of each row that repeats the header, by its number."""
        self._last_row, self._first_figures = 0, sys.maxsize
        self._other: tuple[int, str] | None = None

    def add(self, batch: Batch, values: Any) -> None:
        """Stop at figures below the header of another table. `values` has a line for each of `figures`."""
        self.repeated |= self._repeated(batch)
        has_figures = ~np.isnan(values).all(axis=0)
        rows = batch.rows if has_figures.all() else batch.rows[has_figures]
        self._first_figures = min([self._first_figures, *rows[:1].tolist()])
        self._other = self._other or self._other_header(batch, has_figures)
        self._last_row = int(batch.rows[-1])
        if self._other and rows.max(initial=0) > self._other[0]:
            raise InputError(
                f"Row {self._other[0]} ({shown(self._other[1])}) looks like the start of a second table. "
                "Move that table to another sheet or file, or delete the row if the data go on below it."
            )

    def _repeated(self, batch: Batch) -> dict[int, str]:
        header, positions = self._table.header, self._positions
        names = {name_key(name): name for name in header if any(map(str.isalpha, name))}
        if len(positions) < 2 or not names:
            return {}
        words = "|".join(map(re.escape, names.values()))
        found = {}
        # The last column holds numbers, so a name is rare there.
        for place in chain(*holding(batch.columns[positions[-1]], words, f"^({words})$").values()):
            keys = [name_key(cell_text(batch.columns[position], place)) for position in positions]
            if keys == [name_key(header[position]) for position in positions]:
                found[int(batch.rows[place])] = header[positions[0]]
            elif len(names.keys() & keys) > 1:
                raise InputError(
                    f"Row {batch.rows[place]} is a second header, with other columns or another order. "
                    "Give all rows the same columns, or split the file."
                )
        return found

    def _other_header(self, batch: Batch, has_figures: Any) -> tuple[int, str] | None:
        """The first row that starts another table. docs/reading.md states the rule."""
        unbroken = int(batch.rows[-1]) - max(self._last_row, self._first_figures - 1) == batch.rows.size
        if unbroken and has_figures.all():
            return None
        after_break = np.diff(batch.rows, prepend=self._last_row) > 1
        eligible = (after_break | ~has_figures) & (batch.rows > self._first_figures)
        if not eligible.any():
            return None
        filled, own_name, words = np.zeros((3, batch.rows.size), int)
        for position, (name, cells) in enumerate(zip(self._table.header, batch.columns, strict=True)):
            spelt, codes = distinct(chosen(cells, np.flatnonzero(eligible)))
            keys = [*map(name_key, spelt)]
            filled[eligible] += np.array([*map(bool, keys)])[codes]
            own_name[eligible] |= np.array([key == name_key(name) != "" for key in keys])[codes]
            if position in self._figures:
                is_word = np.array([key[:1].isalpha() and key not in _MISSING for key in keys])
                words[eligible] += is_word[codes]
        is_title = (filled == 1) & ~has_figures & (len(batch.columns) > 1)
        after_title = np.r_[False, is_title[:-1]]
        set_apart, only_words = after_break | after_title, ~has_figures & (words > 0)
        signs = np.count_nonzero([set_apart, own_name, only_words], axis=0)
        # Words in several columns of figures are sign enough, and so is a title with a break above it.
        heads = np.where(is_title, after_break, (signs >= 2) | (words > 1))
        places = np.flatnonzero(heads & ~np.isin(batch.rows, [*self.repeated]))
        for place in _unique_rows(batch, places).tolist():
            texts = [text for cells in batch.columns if (text := cell_text(cells, place))]
            if len(set(texts)) == len(texts):
                return int(batch.rows[place]), ", ".join(texts)
        return None


def _unique_rows(batch: Batch, places: Any) -> Any:
    """Those of the `places` at which no text is found again in its column, as a label would be."""
    for cells in batch.columns if places.size else ():
        spelt, codes = distinct(cells)
        is_label = (np.bincount(codes, minlength=len(spelt)) > 1) & np.array(
            [text[:1].isalpha() for text in spelt]
        )
        places = places[~is_label[codes[places]]]
    return places
