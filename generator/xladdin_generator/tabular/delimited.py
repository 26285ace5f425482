"""CSV and TSV files. Arrow parses plain blocks of lines, and `csv` the ragged or multi-line ones."""

import codecs
import csv
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from io import StringIO
from itertools import chain, filterfalse, islice
from pathlib import Path
from typing import Any, TextIO

import numpy as np
import pyarrow as pa
from pyarrow.csv import ConvertOptions, ParseOptions, ReadOptions, read_csv

from xladdin.errors import InputError, shown
from xladdin_generator.tabular.cells import Cells, arrow_strings, is_blank
from xladdin_generator.tabular.summary_words import SUMMARY_CELL, meaning
from xladdin_generator.tabular.table import Batch, Header, Table, find_header, no_rows

LARGEST_FILE = 4_000_000_000
# The comma comes late so that it does not split a lone column of decimal commas.
_SEPARATORS = "\t;,|"
# Each block looks its labels up anew, so large ones suit many groups.
_BLOCK, _HEAD = 1 << 24, 1 << 20
_NUMBER = re.compile(r" *-?\d[\d.,]* *")


def delimited_table(path: Path, wanted: Sequence[str], encoding: str | None) -> Table:
    if (size := path.stat().st_size) > LARGEST_FILE:
        raise InputError(f"It has {size:,} bytes, and the limit is {LARGEST_FILE:,}. Split it.")
    encoding = encoding or _encoding(path)
    with _opened(path, encoding) as file:
        head = file.read(_HEAD).lstrip("\ufeff")
    if "\0" in head:
        raise InputError(
            'This is not plain text. Save it as CSV or .xlsx, or name its encoding: encoding = "utf-16-le".'
        )
    headers = {separator: find_header(_first_rows(head, separator), wanted) for separator in _SEPARATORS}
    separator = max(headers, key=lambda separator: headers[separator].merit)
    header = headers[separator]
    if not header.filled:
        raise no_rows()
    return Table(header.names, lambda _: _batches(path, encoding, separator, header), separator=separator)


def _encoding(path: Path) -> str:
    """Any encoding reads ASCII, so the first block that holds something else decides."""
    with path.open("rb") as file:
        blocks = iter(lambda: file.read(_BLOCK) + file.readline(_BLOCK), b"")
        sample = next(filterfalse(bytes.isascii, blocks), None)
    if sample is None:
        return "utf-8"
    from bs4.dammit import UnicodeDammit

    # In UTF-16 a line's end has a second byte.
    sample += bytes(len(sample) % 2)
    return str(UnicodeDammit(sample, user_encodings=["utf-8", "windows-1252", "latin-1"]).original_encoding)


@contextmanager
def _opened(path: Path, encoding: str) -> Iterator[TextIO]:
    try:
        file = path.open(encoding=encoding)
    except LookupError:
        raise InputError(f'encoding is {shown(encoding)}, but must be a name like "windows-1250".') from None
    with file:
        try:
            yield file
        except UnicodeError:
            raise InputError(
                f"Not all of it is {codecs.lookup(encoding).name} text. Save it again as CSV UTF-8, "
                'or name its encoding, like encoding = "windows-1250".'
            ) from None


def _reader(lines: Any, separator: str) -> Any:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _first_rows(head: str, separator: str) -> Iterator[list[str]]:
    # The wrong separator can make one endless cell.
    with suppress(csv.Error):
        yield from _reader(StringIO(head), separator)


def _batches(path: Path, encoding: str, separator: str, header: Header) -> Iterator[Batch]:
    size, width, first = path.stat().st_size, len(header.names), header.row + 1
    with _opened(path, encoding) as file:
        top = chain([file.readline().lstrip("\ufeff")], iter(file.readline, ""))
        for _ in islice(_reader(top, separator), header.row):
            pass
        while block := file.read(_BLOCK):
            block += file.readline(_BLOCK)
            columns = _plain_block(block, separator, width) or _any_block(
                block, file, separator, width, first
            )
            rows, blank = first + np.arange(len(columns[0])), is_blank(columns[0])
            for column in columns[1:]:
                blank = blank & is_blank(column) if blank.any() else blank
            if not blank.all():
                yield Batch(rows, columns, file.buffer.tell() / size).only(~blank)
            first += rows.size


def _plain_block(block: str, separator: str, width: int) -> list[Cells] | None:
    """The columns, if each line is one row of the header's width."""
    if '"' in block and (f'{separator} "' in block or block[block.rfind("\n", 0, -1) + 1 :].count('"') % 2):
        return None
    content, names = block.encode(), [*map(str, range(width))]
    try:
        parsed = read_csv(
            pa.BufferReader(content),
            ReadOptions(use_threads=False, block_size=len(content) + 1, column_names=names),
            ParseOptions(delimiter=separator, ignore_empty_lines=False),
            ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        )
    except pa.ArrowInvalid:
        return None
    if '"' in block and parsed.num_rows != block.count("\n", 0, -1) + 1:
        return None
    return [pa.concat_arrays(column.chunks) for column in parsed.columns]


def _any_block(block: str, file: TextIO, separator: str, width: int, first: int) -> list[Cells]:
    """The same for any lines. A quoted cell may run on into `file`."""

    def unending() -> Iterator[str]:
        yield from chain(lines, iter(partial(file.readline, _BLOCK), ""))
        raise csv.Error

    lines = StringIO(block).readlines()
    reader, cells = _reader(unending(), separator), list[str]()
    try:
        while (line := reader.line_num) < len(lines):
            row = next(reader)
            if reader.line_num > line + 1 and _swallows_rows(row, separator, width):
                raise csv.Error
            extra = "".join(row[width:]).strip()
            if extra and (place := _place_of_name(extra, row[:width])) is not None:
                row[place] = extra
            elif extra:
                raise InputError(
                    f"Row {first + len(cells) // width} has {len(row)} cells, but the header has {width}. "
                    f"Put quotes around any cell that holds a {shown(separator)}, or name the extra column."
                )
            cells += row if len(row) == width else (row + [""] * width)[:width]
    except csv.Error:
        raise InputError(
            f"Row {first + len(cells) // width} has a cell that does not end on its line. "
            "Close or remove its quotation mark."
        ) from None
    return [arrow_strings(cells[position::width]) for position in range(width)]


def _place_of_name(extra: str, cells: list[str]) -> int | None:
    """Some exports name a total in a cell beyond the header. Only a sure name takes a filled cell's place."""
    if not re.search(SUMMARY_CELL, extra, re.IGNORECASE):
        return None
    if "" in cells:
        return cells.index("")
    return 0 if meaning(extra).never_a_name else None


def _swallows_rows(row: list[str], separator: str, width: int) -> bool:
    """Whether a stray quotation mark has run into a cell a line that is shaped like the row's own."""
    own, *others = (line.split(separator) for line in separator.join(row).split("\n"))
    return any(
        _NUMBER.fullmatch(above) and _NUMBER.fullmatch(below)
        for other in others
        if len(other) >= width <= len(own)
        for above, below in zip(own, other, strict=False)
    )
