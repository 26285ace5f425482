"""What a workbook's XML shows and calamine does not: hidden rows, unsaved formulas, and a sheet's extent."""

import re
from collections import defaultdict
from collections.abc import Container, Iterator
from typing import IO, NamedTuple
from xml.etree import ElementTree
from zipfile import ZipFile

from xladdin.errors import InputError, shown

# Calamine holds the whole rectangle around a sheet's filled cells, at 32 bytes a cell.
MOST_CELLS = 40_000_000
_BLOCK = 1 << 22
_CELL_PAST_Z = re.compile(rb' r="([A-Z]{2,3})\d+"[^>/]*>')
_LAST_CELL_ROW = re.compile(rb'.* r="[A-Z]+(\d+)"[^>/]*>', re.DOTALL)
_HIDDEN_ROW = re.compile(rb'row (?=[^>]*\bhidden="(?:1|true)")[^>]*?\br="(\d+)"')
_FORMULA = re.compile(rb' r="([A-Z]+)(\d+)"([^>]*)>\s*<f\b[^>]*(?:/>|>[^<]*</f>)\s*(?:<v>([^<]*))?')


class Markings(NamedTuple):
    hidden: set[int]
    """The numbers of the hidden rows."""
    unsaved: dict[int, list[int]]
    """By row, the numbers of the columns whose formula has no result."""


def sheet_markings(archive: ZipFile, names: Container[str] | None = None) -> dict[str, Markings]:
    """Of the sheets with these `names`, or of all. One that would not fit in memory is refused."""
    workbook = archive.read("xl/workbook.xml")
    relations = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    parts = {own.get("Id"): own.get("Target", "").lstrip("/").removeprefix("xl/") for own in relations}
    markings = {}
    for sheet in ElementTree.fromstring(workbook).iterfind(".//{*}sheet"):
        name = sheet.get("name", "")
        if names is None or name in names:
            part = next((parts[value] for key, value in sheet.items() if key.endswith("}id")), "")
            with archive.open(f"xl/{part}") as file:
                markings[name] = _markings(name, file, b"fullCalcOnLoad" in workbook)
    return markings


def _markings(name: str, file: IO[bytes], awaits_calculation: bool) -> Markings:
    hidden, widest, height = set[int](), b"Z", 0
    unsaved, zeros = defaultdict[int, list[int]](list), defaultdict[int, list[int]](list)
    for block in _blocks(file):
        widest = max({widest, *_CELL_PAST_Z.findall(block)}, key=_column_number)
        height = max(height, int(last[1]) if (last := _LAST_CELL_ROW.match(block)) else 0)
        hidden.update(map(int, _HIDDEN_ROW.findall(block)) if b"hidden=" in block else ())
        for letters, row, attributes, result in _FORMULA.findall(block) if b"<f" in block else ():
            if not result and b't="str"' not in attributes:
                unsaved[int(row)].append(_column_number(letters))
            elif result != b"0":
                awaits_calculation = False
            elif awaits_calculation:
                zeros[int(row)].append(_column_number(letters))
    if _column_number(widest) * height > MOST_CELLS:
        raise InputError(
            f"The sheet {shown(name)} reaches to column {widest.decode()} and row {height:,}, and the limit "
            f"is {MOST_CELLS:,} cells. Delete any stray cells, or save the data as CSV."
        )
    # XlsxWriter stores 0 for every formula, and asks for a calculation when the file is opened.
    return Markings(hidden, unsaved or (zeros if awaits_calculation else {}))


def _blocks(file: IO[bytes]) -> Iterator[bytes]:
    """The XML in pieces that end with a row."""
    rest = b""
    while block := file.read(_BLOCK):
        rows, end, unfinished = block.rpartition(b"row>")
        yield rest + rows + end
        rest = unfinished
    yield rest


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
