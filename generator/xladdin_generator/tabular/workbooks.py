"""Tables in .xlsx workbooks, read by calamine."""

import re
import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import numpy as np
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from xladdin.errors import InputError, shown, unknown
from xladdin_generator.tabular.archives import check_archive
from xladdin_generator.tabular.cells import as_text, folded
from xladdin_generator.tabular.table import Batch, Table, find_header, name_key, no_rows

# Calamine holds the whole rectangle around a sheet's filled cells, at 32 bytes a cell.
MOST_CELLS = 40_000_000
_BATCH, _FORMAT_DEPTH = 50_000, 20
_CELL_PAST_Z = re.compile(rb' r="([A-Z]{2,3})\d+"[^>/]*>')
_CELL_ROW = re.compile(rb'.* r="[A-Z]+(\d+)"[^>/]*>', re.DOTALL)


def workbook_table(path: Path, wanted: Sequence[str], name: str | None, labels: Sequence[str]) -> Table:
    check_archive(path)
    try:
        check_extents(path)
        with path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        candidates = []
        for own in _sheet_names(book, name):
            sheet = book.get_sheet_by_name(own, load_merged_cells=bool(labels))
            candidates.append((find_header(_rows(sheet), wanted), sheet))
    except (CalamineError, BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(f"This workbook cannot be read ({error}). Save it again as .xlsx.") from None
    candidates = [candidate for candidate in candidates if candidate[0].filled]
    if not candidates:
        raise no_rows()
    header, sheet = max(candidates, key=lambda candidate: candidate[0].matches)
    rivals = [other.name for own, other in candidates if own.matches == header.matches > 0]
    if len(rivals) > 1:
        raise InputError(
            f"The sheets {', '.join(map(shown, rivals))} all have the columns. "
            f'Choose one, like sheet = "{rivals[0]}".'
        )
    paddings = _paddings(path, sheet, header.row)
    keys = set(map(name_key, labels))
    merged = {place for place, own in enumerate(header.names) if name_key(own) in keys}
    return Table(header.names, lambda _: _batches(sheet, header.row, paddings, merged), sheet=sheet.name)


def _sheet_names(book: CalamineWorkbook, name: str | None) -> list[str]:
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if name is None:
        return [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    if found := [sheet.name for sheet in sheets if folded(sheet.name) == folded(name)]:
        return found[:1]
    raise unknown("sheet", name, [sheet.name for sheet in sheets])


def check_extents(path: Path) -> None:
    """Refuse a sheet with a stray cell so far out that its rectangle would not fit in memory."""
    with ZipFile(path) as archive:
        for name in (own for own in archive.namelist() if own.startswith("xl/worksheets/")):
            column, height = b"Z", 0
            with archive.open(name) as part:
                while block := part.read(1 << 22) + part.readline(200):
                    column = max({column, *_CELL_PAST_Z.findall(block)}, key=lambda own: (len(own), own))
                    height = max(height, int(last[1]) if (last := _CELL_ROW.match(block)) else 0)
            width = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(column)))
            if width * height > MOST_CELLS:
                raise InputError(
                    f"A sheet reaches to column {column.decode()} and row {height:,}, and the limit is "
                    f"{MOST_CELLS:,} cells. Delete any stray cells, or save the data as CSV."
                )


def _paddings(path: Path, sheet: Any, header_row: int) -> dict[int, int]:
    """The digits of each column whose first cells have a format such as 000, which shows 7 as 007.

    Calamine gives no formats, so openpyxl is asked, and only if the workbook has such a format.
    """
    with ZipFile(path) as archive:
        styles = archive.read("xl/styles.xml") if "xl/styles.xml" in archive.namelist() else b""
    if not re.search(rb'formatCode="00+"', styles):
        return {}
    from openpyxl import load_workbook

    with closing(load_workbook(path, read_only=True)) as book:
        rows = book[sheet.name].iter_rows(
            header_row + 1, header_row + _FORMAT_DEPTH, sheet.start[1] + 1, sheet.end[1] + 1
        )
        formats = [(place, cell.number_format or "") for row in rows for place, cell in enumerate(row)]
    return {place: len(code) for place, code in formats if re.fullmatch("00+", code)}


def _padded(cells: list[Any], digits: int | None) -> list[Any]:
    if digits is None:
        return cells
    return [
        as_text(cell).zfill(digits) if type(cell) is float and cell.is_integer() else cell for cell in cells
    ]


def _rows(sheet: Any) -> Iterator[list[Any]]:
    """Every row from row 1."""
    if sheet.start is None:
        return iter(())
    return sheet.iter_rows()


def _unmerged(sheet: Any, header_row: int, places: set[int]) -> Iterator[tuple[int, list[Any]]]:
    """The numbered rows below the header. In the columns at `places`, merged cells are filled down."""
    starts = defaultdict[int, list[tuple[int, int]]](list)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges if places else ():
        if (place := left - sheet.start[1]) in places:
            starts[top].append((place, bottom))
    spans: list[tuple[int, int, Any]] = []
    for index, row in islice(enumerate(_rows(sheet)), header_row, None):
        if any(map(as_text, row)):
            if spans or index in starts:
                spans = [span for span in spans if span[1] >= index]
                spans += [(place, bottom, row[place]) for place, bottom in starts[index]]
                for place, _, label in spans:
                    row[place] = label
            yield index + 1, row


def _batches(sheet: Any, header_row: int, paddings: Mapping[int, int], merged: set[int]) -> Iterator[Batch]:
    filled = _unmerged(sheet, header_row, merged)
    while batch := list(islice(filled, _BATCH)):
        numbers, rows = zip(*batch, strict=True)
        columns = [
            _padded(list(own), paddings.get(place)) for place, own in enumerate(zip(*rows, strict=True))
        ]
        yield Batch(np.array(numbers), columns, numbers[-1] / (sheet.end[0] + 1))
