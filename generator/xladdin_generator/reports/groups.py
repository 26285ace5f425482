"""Which group each row belongs to."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from xladdin.errors import InputError, shown
from xladdin_generator.tabular.cells import Cells, distinct, folded, texts

# A sheet's rows, less one for the header.
MOST_GROUPS = 2**20 - 1
_EARLY_ROWS = 10_000


class Groups:
    """Numbers the groups as they first appear. Letter case and stray spaces do not part a group."""

    def __init__(self, names: Sequence[str], one_a_row: bool) -> None:
        self.names = list(names) or ["row"] * one_a_row
        self.labels: list[tuple[str, ...]] = []
        self._one_a_row = one_a_row
        self._spellings = [_Spellings() for _ in names]
        self._pairs: list[dict[tuple[int, int], int]] = [{} for _ in names[1:]]
        """For each further column, the numbers of (the labels before it, its own label)."""

    def __len__(self) -> int:
        return len(self.labels)

    def assign(self, columns: Sequence[Cells], rows: Any) -> Any:
        """The group of each of a batch's rows."""
        if self._one_a_row:
            cells = [texts(column).to_pylist() for column in columns] or [map(str, rows.tolist())]
            self.labels += zip(*cells, strict=True)
            numbers = np.arange(len(self) - rows.size, len(self))
        else:
            numbers = self._by_label(columns, rows.size)
        if len(self) > MOST_GROUPS:
            raise InputError(
                f"There are more than {MOST_GROUPS:,} groups, which is more than a sheet has rows. "
                "Group by coarser columns, or split the data."
            )
        return numbers

    def remarks(self) -> list[str]:
        """Which different spellings were taken as one label."""
        return [
            f"In {name}, {shown(other)} was taken to be {shown(spellings.spelt[code])}."
            for name, spellings in zip(self.names, self._spellings, strict=False)
            for other, code in spellings.items()
            if other != spellings.spelt[code]
        ]

    def _by_label(self, columns: Sequence[Cells], size: int) -> Any:
        coded = [distinct(column) for column in columns]
        local = coded[0][1] if coded else np.zeros(size, np.intp)
        for spelt, codes in coded[1:]:
            local = local.astype(np.int64) * len(spelt) + codes
            local = local if local.max() < size else np.unique(local, return_inverse=True)[1]
        first = _first_places(local)
        found = self._numbered([(spelt, codes[first]) for spelt, codes in coded])
        numbers = np.zeros(local[first].max() + 1, np.int32)
        numbers[local[first]] = found
        return local if np.array_equal(numbers, np.arange(numbers.size)) else numbers.take(local, mode="clip")

    def _numbered(self, coded: Sequence[tuple[list[str], Any]]) -> Any:
        """The groups of some rows, from each column's texts and the rows' places in those."""
        if not coded:
            self.labels = [()]
            return 0
        codes = [
            spellings.codes(map(spelt.__getitem__, places.tolist()))
            for spellings, (spelt, places) in zip(self._spellings, coded, strict=True)
        ]
        numbers = codes[0]
        for pairs, own in zip(self._pairs, codes[1:], strict=True):
            keys = zip(numbers.tolist(), own.tolist(), strict=True)
            numbers = np.array([pairs.setdefault(key, len(pairs)) for key in keys])
        # A new group's number is greater than any before it.
        fresh = numbers > np.maximum.accumulate(np.append(len(self) - 1, numbers[:-1]))
        labels = [
            map(spellings.spelt.__getitem__, own[fresh].tolist())
            for spellings, own in zip(self._spellings, codes, strict=True)
        ]
        self.labels += zip(*labels, strict=True)
        return numbers


def _first_places(codes: Any) -> Any:
    """Where each code first stands, in rising order. In a long table all have mostly appeared early."""
    first = np.full(codes.max() + 1, codes.size)
    for length in min(_EARLY_ROWS, codes.size), codes.size:
        np.minimum.at(first, codes[:length], np.arange(length))
        if np.all(first < codes.size):
            break
    return np.sort(first[first < codes.size])


class _Spellings(dict[str, int]):
    """Numbers one column's texts as they first appear. Letter case and stray spaces do not count."""

    def __init__(self) -> None:
        self.spelt: list[str] = []
        """Each text as it was first spelt."""
        self._folded: dict[str, int] = {}

    def __missing__(self, spelling: str) -> int:
        code = self[spelling] = self._folded.setdefault(folded(spelling), len(self.spelt))
        if code == len(self.spelt):
            self.spelt.append(spelling)
        return code

    def codes(self, spellings: Iterable[str]) -> Any:
        return np.fromiter(map(self.__getitem__, spellings), np.int32)


class TextCodes(_Spellings):
    """The same for cells that may be empty."""

    def __init__(self, known: Iterable[str] = ()) -> None:
        super().__init__()
        self._folded[""] = -1
        self.codes(known)

    def of(self, cells: Cells) -> Any:
        """Each cell's position in `spelt`, or −1 if it is empty."""
        spellings, places = distinct(cells)
        return self.codes(spellings)[places]
