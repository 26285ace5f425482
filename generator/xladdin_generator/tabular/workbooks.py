"""Tables in .xlsx workbooks, read by calamine."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from itertools import chain, islice
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import numpy as np
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from xladdin.errors import InputError, shown, unknown
from xladdin_generator.tabular.archives import check_archive, refusing_damage
from xladdin_generator.tabular.cells import UNSAVED_FORMULA, Percentage, as_text, folded
from xladdin_generator.tabular.sheet_markup import sheet_markings
from xladdin_generator.tabular.table import Batch, Table, find_header, name_key, no_rows

_BATCH, _FORMAT_DEPTH = 50_000, 20


def workbook_table(
    path: Path, wanted: Sequence[str], name: str | None, labels: Sequence[str], hidden_rows: bool | None
) -> Table:
    check_archive(path)
    with refusing_damage():
        with path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        names, candidates = _sheet_names(book, name), []
        with ZipFile(path) as archive:
            markings = sheet_markings(archive, names)
        for own in names:
            sheet = book.get_sheet_by_name(own, load_merged_cells=bool(labels))
            candidates.append((find_header(_rows(sheet), wanted), sheet))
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
    with refusing_damage():
        formats, marks = _formats(path, sheet, header.row), markings[sheet.name]
    keys = set(map(name_key, labels))
    label_places = {place for place, own in enumerate(header.names) if name_key(own) in keys}

    def batches(_: Sequence[int]) -> Iterator[Batch]:
        rows = _filled_rows(sheet, header.row, label_places, marks.unsaved)
        if marks.hidden and not hidden_rows:
            rows = _without_hidden(rows, marks.hidden, allowed=hidden_rows is False)
        return _batches(rows, sheet.total_height + 1, formats)

    # Text such as 1.234 in a sheet is as doubtful as between tabs: it may come from any country.
    return Table(header.names, batches, sheet=sheet.name, separator="\t")


def _sheet_names(book: CalamineWorkbook, name: str | None) -> list[str]:
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if name is None:
        return [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    if found := [sheet.name for sheet in sheets if folded(sheet.name) == folded(name)]:
        return found[:1]
    raise unknown("sheet", name, [sheet.name for sheet in sheets])


def _formats(path: Path, sheet: Any, header_row: int) -> dict[int, str]:
    """The format of each column whose first cells show 7 as 007, or 0.07 as 7%.

    Calamine gives no formats, so openpyxl is asked, and only if the workbook has such a format.
    """
    with ZipFile(path) as archive:
        styles = archive.read("xl/styles.xml") if "xl/styles.xml" in archive.namelist() else b""
    if not re.search(rb'formatCode="(00+|[^"]*%)"|numFmtId="(9|10)"[^>]* xfId', styles):
        return {}
    from openpyxl import load_workbook

    with closing(load_workbook(path, read_only=True)) as book:
        rows = book[sheet.name].iter_rows(
            header_row + 1, header_row + _FORMAT_DEPTH, sheet.start[1] + 1, sheet.end[1] + 1
        )
        formats = [(place, cell.number_format or "") for row in rows for place, cell in enumerate(row)]
    # A % sign in quotes or after a backslash is only a suffix.
    return {place: code for place, code in formats if re.fullmatch(r"00+|.*[0#] ?%", code)}


def _formatted(cells: list[Any], code: str) -> list[Any]:
    if code.endswith("%"):
        return [Percentage(cell) if type(cell) is float else cell for cell in cells]
    if not code:
        return cells
    return [
        as_text(cell).zfill(len(code)) if type(cell) is float and cell.is_integer() else cell
        for cell in cells
    ]


def _rows(sheet: Any) -> Iterator[list[Any]]:
    """Every row from row 1."""
    if sheet.start is None:
        return iter(())
    return sheet.iter_rows()


def _marked_rows(sheet: Any, unsaved: Mapping[int, list[int]]) -> Iterator[list[Any]]:
    """The same, with a text for each formula that has no result. Calamine takes those for empty cells."""
    beyond = ([""] * sheet.width for _ in range(sheet.end[0] + 1, max(unsaved, default=0)))
    for number, row in enumerate(chain(_rows(sheet), beyond), 1):
        for column in unsaved.get(number, ()):
            if 0 <= (place := column - 1 - sheet.start[1]) < len(row):
                row[place] = UNSAVED_FORMULA
        yield row


def _filled_rows(
    sheet: Any, header_row: int, labels: set[int], unsaved: Mapping[int, list[int]]
) -> Iterator[tuple[int, list[Any]]]:
    """The numbered rows below the header. In the columns at `labels`, merged cells are filled down."""
    starts = defaultdict[int, list[tuple[int, int]]](list)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges if labels else ():
        if (place := left - sheet.start[1]) in labels:
            starts[top].append((place, bottom))
    spans: list[tuple[int, int, Any]] = []
    rows = _marked_rows(sheet, unsaved) if unsaved else _rows(sheet)
    for index, row in islice(enumerate(rows), header_row, None):
        if unsaved and any(row[place] == UNSAVED_FORMULA for place in labels):
            raise InputError(
                f"The label in row {index + 1} is a {UNSAVED_FORMULA}. Open the file in a spreadsheet "
                "program, and save it."
            )
        if any(map(as_text, row)):
            if spans or index in starts:
                spans = [span for span in spans if span[1] >= index]
                spans += [(place, bottom, row[place]) for place, bottom in starts[index]]
                for place, _, label in spans:
                    row[place] = label
            yield index + 1, row


def _without_hidden(
    rows: Iterator[tuple[int, list[Any]]], hidden: set[int], allowed: bool
) -> Iterator[tuple[int, list[Any]]]:
    for number, row in rows:
        if number not in hidden:
            yield number, row
        elif not allowed:
            raise InputError(
                f"Row {number} is hidden, by a filter or by hand. Do hidden rows count? Under [data], set "
                "hidden_rows = true to count them, or hidden_rows = false to leave them out."
            )


def _batches(
    rows: Iterator[tuple[int, list[Any]]], height: int, formats: Mapping[int, str]
) -> Iterator[Batch]:
    while batch := list(islice(rows, _BATCH)):
        numbers, cells = zip(*batch, strict=True)
        columns = [
            _formatted(list(own), formats.get(place, ""))
            for place, own in enumerate(zip(*cells, strict=True))
        ]
        yield Batch(np.array(numbers), columns, min(numbers[-1] / height, 1))
