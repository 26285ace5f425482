"""From a `Book` to the parts of an .xlsx file."""

import re
from functools import reduce
from io import BytesIO
from math import ceil
from operator import iadd
from typing import Any
from zipfile import ZipFile

from openpyxl import Workbook
from openpyxl.drawing.spreadsheet_drawing import AnchorMarker, TwoCellAnchor
from openpyxl.formatting.formatting import ConditionalFormatting
from openpyxl.packaging.custom import StringProperty
from openpyxl.utils import coordinate_to_tuple, get_column_letter
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.pagebreak import Break
from openpyxl.worksheet.properties import PageSetupProperties
from openpyxl.writer.excel import ExcelWriter

from xladdin.errors import InputError
from xladdin_generator.xlsx import theme
from xladdin_generator.xlsx.book import Area, Book, Sheet
from xladdin_generator.xlsx.cell_xml import sheet_data
from xladdin_generator.xlsx.charts import ChartPlace, chart_xml
from xladdin_generator.xlsx.saving import DIGEST_PROPERTY, Parts
from xladdin_generator.xlsx.styles import Styles, auto_format_rules, decimals_rules, highlight_rule

# In characters. A much wider table would print too small on one page.
_PAGE_WIDTH = 170
# Excel recalculates a file that names an older calculation engine than its own.
_NEWEST_ENGINE = 191029
_LONGEST_PROMPT, _LONGEST_PROMPT_TITLE = 255, 32


def to_parts(book: Book) -> Parts:
    """The file's parts by name. Hidden sheets go last."""
    workbook: Any = Workbook()
    workbook.remove(workbook.active)
    workbook.properties.title, workbook.properties.creator = book.title, "xladdin"
    if book.trusts_stored_results:
        workbook.calculation.calcId, workbook.calculation.fullCalcOnLoad = _NEWEST_ENGINE, None
    for name, value in (book.properties | DIGEST_PROPERTY).items():
        workbook.custom_doc_props.append(StringProperty(name, value))
    for name, reference in book.names.items():
        workbook.defined_names[name] = DefinedName(name, attr_text=reference)
    sheets = sorted(book.sheets, key=lambda sheet: sheet.hidden)
    has_arrays = any(cell.array for sheet in sheets for cell in sheet.cells.values())
    # LibreOffice trusts an ordinary formula's stored result, but not an array formula's, and an array that it
    # has not yet worked out passes no change on. An ordinary formula below one would miss the first edit.
    all_as_arrays = has_arrays and not book.ordinary_formulas
    styles = Styles(workbook)
    contents = []
    for sheet in sheets:
        extent = _extent(sheet)
        _lay_out(workbook.create_sheet(sheet.name), sheet, extent)
        rows = sheet_data(sheet, styles.id, all_as_arrays)
        contents.append((extent.address(), reduce(iadd, rows, bytearray())))
    buffer = BytesIO()
    try:
        ExcelWriter(workbook, ZipFile(buffer, "w")).save()
    except OSError as error:
        raise InputError(
            f"Cannot write in the temporary folder: {error.strerror}. Make room there."
        ) from None
    with ZipFile(buffer) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    for number, (dimension, data) in enumerate(contents, 1):
        name = f"xl/worksheets/sheet{number}.xml"
        before, after = re.split(rb"<sheetData\s*/>|<sheetData></sheetData>", parts[name])
        # In place, since a long table's XML is large.
        data[:0] = before.replace(b'ref="A1:A1"', f'ref="{dimension}"'.encode())
        parts[name] = iadd(data, after)
    for number, (_, chart) in enumerate((placed for sheet in sheets for placed in sheet.charts), 1):
        parts[f"xl/charts/chart{number}.xml"] = chart_xml(chart)
    # Without the time of the build, the same inputs give the same bytes.
    parts["docProps/core.xml"] = re.sub(rb"<dcterms:(\w+) .*?</dcterms:\1>", b"", parts["docProps/core.xml"])
    parts["xl/styles.xml"] = re.sub(rb"<font>(.*?)</font>", _in_schema_order, parts["xl/styles.xml"])
    return parts


def _in_schema_order(font: re.Match[bytes]) -> bytes:
    """The Open XML SDK wants a font's settings in an order that openpyxl does not keep."""
    order = b"b i strike u vertAlign sz color name family charset scheme".split()
    settings = sorted(re.findall(rb"(<(\w+)[^>]*>)", font[1]), key=lambda setting: order.index(setting[1]))
    return b"<font>" + b"".join(element for element, _ in settings) + b"</font>"


def _extent(sheet: Sheet) -> Area:
    corners = [(1, 1), *sheet.cells, *((area.bottom, area.right) for area, _ in sheet.charts)]
    bottom = max(row for row, _ in corners) + (sheet.long_table.length if sheet.long_table else 0)
    return Area(1, 1, bottom, max(column for _, column in corners))


def _lay_out(native: Any, sheet: Sheet, extent: Area) -> None:
    """Everything on a sheet but its cells."""
    for column, width in enumerate(sheet.widths, 1):
        native.column_dimensions[get_column_letter(column)].width = width
    if sheet.hidden:
        native.sheet_state = "hidden"
        return
    native.sheet_view.showGridLines = False
    native.sheet_format.defaultRowHeight, native.sheet_format.customHeight = 16.5, True
    native.freeze_panes = sheet.freeze
    if sheet.filter:
        native.auto_filter.ref = sheet.filter.address()
    native.sheet_properties.pageSetUpPr = PageSetupProperties(fitToPage=True)
    native.page_setup.orientation = "landscape" if sheet.landscape else "portrait"
    native.page_setup.fitToHeight, native.page_setup.paperSize = int(sheet.one_page), native.PAPERSIZE_A4
    printed_width = sum(sheet.widths[: sheet.printed_columns])
    if sheet.filter and printed_width > 1.25 * _PAGE_WIDTH:
        native.page_setup.fitToWidth = ceil(printed_width / _PAGE_WIDTH)
    if sheet.repeated_row:
        native.print_title_rows = f"{sheet.repeated_row}:{sheet.repeated_row}"
    if sheet.freeze:
        row, column = coordinate_to_tuple(sheet.freeze)
        native.print_title_rows = f"1:{row - 1}" if row > 1 else None
        native.print_title_cols = f"A:{get_column_letter(column - 1)}" if column > 1 else None
    for row in sheet.page_breaks:
        native.row_breaks.append(Break(row - 1))
    margins = native.page_margins
    margins.left = margins.right = margins.top = margins.bottom = 0.4
    last_printed = sheet.printed_columns or max(extent.right, len(sheet.widths))
    native.print_area = extent._replace(right=last_printed).address()
    for area, (rule, title, prompt, error) in sheet.validations:
        heading = title[:_LONGEST_PROMPT_TITLE]
        native.add_data_validation(
            DataValidation(
                sqref=area.address(),
                allow_blank=True,
                showErrorMessage=True,
                showInputMessage=bool(prompt),
                promptTitle=heading,
                errorTitle=heading,
                prompt=prompt[:_LONGEST_PROMPT],
                error=error[:_LONGEST_PROMPT],
                **rule,  # type: ignore[arg-type]
            )
        )
    for area, condition, role in sheet.highlights:
        native.conditional_formatting.add(area.address(), highlight_rule(sheet.local(condition), role))
    for area, name in sheet.live_decimals:
        for decimals_rule in decimals_rules(name.text):
            native.conditional_formatting.add(area.address(), decimals_rule)
    live = [place for place, cell in sheet.cells.items() if cell.formula and cell.number_format == theme.AUTO]
    cells = ConditionalFormatting(" ".join(Area(*place, *place).address() for place in live))
    for auto_rule in auto_format_rules() if live else ():
        native.conditional_formatting.add(cells, auto_rule)
    for area, _ in sheet.charts:
        corners = (
            AnchorMarker(col=area.left - 1, row=area.top - 1),
            AnchorMarker(col=area.right, row=area.bottom),
        )
        native.add_chart(ChartPlace(), TwoCellAnchor("twoCell", *corners))
